import csv
import json
import re
import zipfile
from datetime import time, timedelta

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitlimits import InputError, read_table
from fitlimits.tables import delimited
from fitlimits.tables.dates import by_format
from fitlimits.tables.times import read_axes

CLEAN = {"id": ["01", "1", "NA"], "answer": ["yes", "no", ""]}


def read(tmp_path, content, name="file.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(tmp_path / name, "id,answer")


@pytest.mark.parametrize(
    "content",
    [
        "id,answer\n01,yes\n1,no\nNA,\n",
        "\ufeffID;Answer\r\n01;yes\r\n1;no\r\nNA;\r\n",
        "note\tanswer\tid\na, b\tyes\t01\n\tno\t1\n\t\tNA",
        'Pilot, day 1\n\n,,\nid, answer,\n"01", yes,\n\n,,\n1 ,no,\nid,answer,\nNA,,\n\n',
        "Title\r\rid,answer\r01,yes\r1,no\rNA,\r",
        '"a, b", "c, d", "id", answer\n1, 2, 01, yes\n1, 2, 1, no\n1, 2, NA,\n',
        "id|answer\r01|yes|\r1|no|\rNA||\r",
    ],
)
def test_text_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content).to_dict("list") == CLEAN


def test_excel_with_a_title_and_a_cover_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["a pilot"]}).to_excel(book, sheet_name="cover")
        pd.DataFrame(CLEAN).to_excel(book, sheet_name="data", startrow=2, index=False)
    table = read_table(tmp_path / "book.xlsx", "id,answer")
    assert table.to_dict("list") == CLEAN
    assert list(table.index) == [4, 5, 6]


def test_parquet_with_a_stored_index(tmp_path):
    pd.DataFrame(CLEAN).set_index("id").to_parquet(tmp_path / "file.parquet")
    assert read_table(tmp_path / "file.parquet", "id,answer").to_dict("list") == CLEAN


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "is empty"),
        ("id,answers\n1,2", "a.csv", "no column 'answer'. Did you mean 'answers'"),
        ("id,answer,id\n1,2,3", "a.csv", "2 columns are named 'id'"),
        ("title\nid,answer\n1,2\n1,2,3", "a.csv", "Row 4 has more cells"),
        ('id,answer\n"1,2\n3,4', "a.csv", "cannot be read"),
        ("id,answer\né,1".encode("latin-1"), "a.csv", "UTF-8"),
        ("id,answer\n1,1".encode("utf-16"), "a.csv", "UTF-8"),
        ("id,answer", "a.xlsx", "cannot be read"),
        ("id,answer", "a.parquet", "cannot be read"),
    ],
)
def test_unreadable_file_names_the_cause(tmp_path, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, name)


def test_chunks_keep_row_numbers_and_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CELLS_IN_MEMORY", 4)
    monkeypatch.setattr(delimited, "MAX_ROWS", 10)
    assert list(read(tmp_path, "id,answer\n" + "1,2\n\n" * 4).index) == [2, 4, 6, 8]
    with pytest.raises(InputError, match="limit of 10 rows"):
        read(tmp_path, "id,answer\n" + "1,2\n" * 11)


def test_an_unknown_separator_is_named(tmp_path):
    with pytest.raises(InputError, match="Separate cells"):
        read(tmp_path, "id:answer\n1:yes\n")


@pytest.mark.parametrize(
    "content",
    [
        'id,answer,note\n1,yes,"\n2,no,\n\n3,no,"\n4,no,\n',
        'id,answer,a,b\n1,yes,",\n2,no,,"\n',
        'id,answer,note\n1,yes,"late\n2,no,\n3,no,5"\n',
    ],
)
def test_a_quote_that_may_have_swallowed_rows_is_named(tmp_path, content):
    with pytest.warns(UserWarning, match="Row 2 .* stray"):
        read(tmp_path, content)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("note", ["late, cold,\ntired", "\n\nYes, it is.", "Buy:\na, b, c, d\nMix"])
def test_a_note_may_have_several_lines(tmp_path, note):
    assert list(read(tmp_path, f'id,note,answer\n1,"{note}",yes\n2,,no\n')["id"]) == ["1", "2"]


@pytest.mark.filterwarnings("ignore:.*look like whole rows")
@settings(max_examples=300)
@given(
    st.lists(st.text('a1 ,;|#"\t\n\r\0', max_size=20), min_size=1, max_size=6),
    st.permutations(["id", "answer", "note"]),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_whatever_the_csv_module_writes_is_read(tmp_path_factory, notes, header, mark, quoting):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, header, delimiter=mark, quoting=quoting)
        writer.writeheader()
        writer.writerows({"id": n, "answer": "yes", "note": note} for n, note in enumerate(notes))
    table = read_table(path, ["id", "answer"], "note")
    assert list(table["id"]) == [str(n) for n in range(len(notes))]
    assert [note.split() for note in table["note"]] == [note.split() for note in notes]


def test_parquet_keeps_large_ids_beside_a_null(tmp_path):
    ids = [2**60, 2**60 + 1]
    pd.DataFrame({"id": pd.array([*ids, None], "Int64")}).to_parquet(tmp_path / "file.parquet")
    assert list(read_table(tmp_path / "file.parquet", "id")["id"]) == ids


@pytest.mark.parametrize(
    "content",
    [
        "id,answer\n01,yes\nAnswer,ID\nno,1\n\ufeffid,answer\nNA,\n",
        'id,answer,a\n01,yes,0\n\ufeff"answer","id"\nno,1\nb,id,answer\n0,NA,\n',
        '"id","answer"\n"1","01","yes"\n"2","1","no"\n"3","NA",""\n',
        "# id,answer\n01,yes\n1,no\nNA,\n",
        '# the answer by id\n#  answer id\n  yes 01\n# a remark of many words\n\nno\t1\n"" NA\n',
        '"answer" "id"\n"a" "yes" 01\n"b" "no" 1\n"c" "" NA\n',
    ],
)
@pytest.mark.parametrize("cells", [1, 1000])
def test_joined_files_comments_and_row_names(tmp_path, monkeypatch, content, cells):
    monkeypatch.setattr(delimited, "CELLS_IN_MEMORY", cells)
    assert read(tmp_path, content).to_dict("list") == CLEAN


@given(st.lists(st.permutations(["id", "answer", "note"]), min_size=1, max_size=5), st.data())
def test_files_read_the_same_joined_as_apart(tmp_path_factory, orders, data):
    folder, cells = tmp_path_factory.mktemp("files"), st.sampled_from(["1", "a b", "x,y", "é"])
    rows = st.lists(st.fixed_dictionaries(dict.fromkeys(orders[0], cells)), min_size=1, max_size=4)
    tables = [pd.DataFrame(data.draw(rows))[order] for order in orders]
    files = [folder / f"{number}.csv" for number in range(len(tables))]
    for table, file in zip(tables, files, strict=True):
        table.to_csv(file, index=False, encoding="utf-8-sig")
    expected = pd.concat(tables)[["id", "answer"]].to_dict("list")
    assert read_table(files, "id,answer").to_dict("list") == expected
    assert read(folder, b"".join(file.read_bytes() for file in files)).to_dict("list") == expected


def test_a_first_part_that_lacks_a_column_is_not_skipped_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="above row 3 are skipped"):
        assert len(read(tmp_path, "id,key\n1,2\nid,answer\n1,3\n")) == 1


def test_a_value_may_be_a_columns_name(tmp_path):
    (tmp_path / "a.csv").write_text("left,right,choice,correct\na,b,left,right\na,b,left,left\n")
    assert len(read_table(tmp_path / "a.csv", "left,right,choice")) == 2


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("id,answer,a\n1,2,3\nid,key,a\n1,2,3", "a.csv", "a.csv: Row 3 is another header"),
        ("id,answer\n1,2\nid,a,b,answer\n1,2,3,4", "a.csv", "separate files"),
        ("id,answer\n1,2\nanswer;id\n2;1", "a.csv", "Row 3 .* another separator"),
        ("id\tanswer\n1\t2\nid,a,answer\n1,0,2", "a.tsv", "Row 3 .* another separator"),
        ("id a answer\n1 2 3\n1 3\n", "a.dat", "Row 3 has fewer cells"),
        ("id answer\n2024-01-01 10:00 3\n", "a.dat", "Row 2 has more cells"),
        ("id,answer\n1,49,72\n2,49,97\n", "a.csv", "Row 2 has more cells"),
        ("1,2\n3,4\n", "a.csv", "--columns"),
        ("id,answer\né,1".encode("cp1252"), "a.csv", "--encoding"),
        ("", "a.mat", "writetable"),
        ("", "a.npy", "savetxt"),
    ],
)
def test_refusals_name_the_remedy(tmp_path, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, name)


@pytest.mark.parametrize("content", ["1,5;2\n1;2\n", "# a b c\n\n1,5 2\n1 2\n", "1,5\t2\t\n1\t2\t"])
def test_a_file_without_a_header(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    table = read_table(tmp_path / "a.txt", "y,x", names="x,y")
    assert table.to_dict("list") == {"y": ["2", "2"], "x": ["1,5", "1"]}
    with pytest.raises(InputError, match="4 names"):
        read_table(tmp_path / "a.txt", "x", names="x,y,z,w")


def test_a_header_of_numbers_is_doubted(tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n3,1\n1,2\n4,4\n")
    with pytest.warns(UserWarning, match="looks like data"):
        assert len(read_table(tmp_path / "a.csv", "1,2")) == 3
    with pytest.raises(InputError, match="looks like data"):
        read_table(tmp_path / "a.csv", "1,3")


@pytest.mark.parametrize(
    ("where", "kept"),
    [("b=1", "xy"), ("b!=1,2", "w"), ("b=", "w"), (["b!=", "a!=X"], "yz"), ("b=2,", "zw")],
)
@pytest.mark.filterwarnings("ignore:--where takes")
def test_where(tmp_path, where, kept):
    (tmp_path / "a.csv").write_text("a,b\nx,1\ny,1.0\nz,2\nw,\n")
    table = read_table(tmp_path / "a.csv", "a", where=where)
    assert table.to_dict("list") == {"a": list(kept)}


def test_where_with_a_slip(tmp_path):
    (tmp_path / "a.csv").write_text("a\ntest\npractice\n")
    with pytest.warns(UserWarning, match="no row has 'practise'"):
        read_table(tmp_path / "a.csv", "a", where="a!=practise")
    for where, cause in ("a=tset", "leaves no rows"), ("a", "COL=A,B"), ("b=1", "no column 'b'"):
        with pytest.raises(InputError, match=cause):
            read_table(tmp_path / "a.csv", "a", where=where)


def test_several_files_have_their_names_and_count_once(tmp_path):
    (tmp_path / "b").mkdir()
    files = [tmp_path / "s.1.csv", tmp_path / "b/s2.parquet", tmp_path / "b/s.1.csv"]
    for file in files[::2]:
        file.write_text("id\n-9.0\n")
    pd.DataFrame({"ID": [7]}).to_parquet(files[1])
    table = read_table(files[:2], "file,id", missing=-9).dropna()
    assert table.to_dict("list") == {"file": ["s2"], "id": [7]}
    assert list(read_table(files, "file,id")["file"]) == list(map(str, files))
    with pytest.raises(InputError, match="given twice"):
        read_table([files[0], tmp_path / "b/../s.1.csv"], "id")


@pytest.mark.parametrize(
    ("decimal", "expected"),
    [(",", ["1.234", "-5678", "31.01.2024"]), (".", ["1234", "-5.678", "31.01.2024"])],
)
def test_the_decimal_mark_respells_numbers_and_nothing_else(tmp_path, decimal, expected):
    (tmp_path / "a.csv").write_text("id;a\n01;1,234\n1;-5.678\nx,y;31.01.2024\n")
    table = read_table(tmp_path / "a.csv", "id,a", decimal=decimal)
    assert table.to_dict("list") == {"id": ["01", "1", "x,y"], "a": expected}


def test_an_unknown_encoding_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("id\n1\n")
    with pytest.raises(InputError, match=r"not ansi-x text\. Name its encoding"):
        read_table(tmp_path / "a.csv", "id", encoding="ansi-x")


def test_excel_errors_and_long_times(tmp_path):
    book = openpyxl.Workbook()
    for row in ("id", "answer"), (time(23, 30), "#DIV/0!"), (timedelta(hours=25.5), 1), (1.25, 2):
        book.active.append(row)
    book.active["A4"].number_format = "h:mm"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="1 in 'answer'"):
        table = read_table(tmp_path / "a.xlsx", "id,answer")
    assert list(table["answer"]) == ["", "1", "2"]
    assert list(read_axes(table, ["id"])["id"].values / 3600) == [23.5, 25.5, 30]


def test_excel_errors_in_text_are_missing(tmp_path):
    with pytest.warns(UserWarning, match="2 in 'answer'"):
        table = read(tmp_path, "id,answer\n1,#DIV/0!\n2,#REF!\n3,#ff0000\n")
    assert list(table["answer"]) == ["", "", "#ff0000"]


def edited_workbook(path, rows, old=b"", new=b""):
    """Save the rows with openpyxl, which calculates nothing, and replace a piece of the XML."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(re.search(old, part) for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(old, new, part))
    return path


def test_a_formula_needs_a_stored_value(tmp_path):
    path, rows = tmp_path / "a.xlsx", [("id", "answer", "other"), (1, 2, "=1"), (2, "=1+2")]
    with pytest.raises(InputError, match="Row 3 has a formula whose value is not stored"):
        read_table(edited_workbook(path, rows), "id,answer")
    with pytest.raises(InputError, match="Row 2 has a formula"):
        read_table(edited_workbook(path, [("id", "answer"), ("=1", "=2")]), "id,answer")
    formula, rows[1] = rb'<c r="B3">.*?</c>', (1, 2)
    for stored in b"><f>1+2</f><v>0</v>", b' t="str"><f>1+2</f>':  # XlsxWriter's, and R's openxlsx
        edited_workbook(path, rows, formula, b'<c r="B3"%s</c>' % stored)
        with pytest.raises(InputError, match="Row 3 has a formula"):
            read_table(path, "id,answer")
    for stored, value in (b"><f>1+2</f><v>3</v>", "3"), (b' t="str"><f>""</f><v></v>', ""):
        edited_workbook(path, rows, formula, b'<c r="B3"%s</c>' % stored)
        assert list(read_table(path, "id,answer")["answer"]) == ["2", value]


def test_a_strict_workbook_is_told_how_to_be_saved(tmp_path):
    usual, strict = (
        b"schemas.openxmlformats.org/spreadsheetml/2006",
        b"purl.oclc.org/ooxml/spreadsheetml",
    )
    with pytest.raises(InputError, match="Strict Open XML"):
        read_table(edited_workbook(tmp_path / "a.xlsx", [("id",), (1,)], usual, strict), "id")


def test_one_of_two_sheets(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        for sheet in "Raw", "clean":
            pd.DataFrame({"id": [sheet]}).to_excel(book, sheet_name=sheet)
    assert list(read_table(path, "id", sheet="raw")["id"]) == ["Raw"]
    for sheet, cause in (None, "Choose one with --sheet"), ("new", "Choose from 'Raw', 'clean'"):
        with pytest.raises(InputError, match=cause):
            read_table(path, "id", sheet=sheet)


@pytest.mark.parametrize("separator", ",;\t")
def test_commas_in_names(tmp_path, separator):
    columns = ["Time, UTC", "a,b", "c"]
    table = pd.DataFrame({"c": ["1"], "a,b": ["2"], "Time, UTC": ["3"]})
    table.to_csv(tmp_path / "a.csv", sep=separator, index=False)
    assert read_table(tmp_path / "a.csv", columns).iloc[0].to_dict() == table.iloc[0].to_dict()


@pytest.mark.parametrize("keyed", [True, False])
def test_the_conversion_of_json_works(tmp_path, monkeypatch, keyed):
    monkeypatch.chdir(tmp_path)
    items = {"01": {"id": "007", "answer": "a"}, "02": {"id": "008", "answer": "b"}}
    with pytest.raises(InputError) as refusal:
        read(tmp_path, json.dumps(items if keyed else list(items.values())), "it's.json")
    exec(str(refusal.value).partition("In Python: ")[2], {"pandas": pd})
    assert read_table("data.csv", "id,answer").to_dict("records") == list(items.values())
    assert list(read_table("data.csv", "json_key")["json_key"]) == list(items if keyed else "01")


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_file_is_refused_by_name(tmp_path, suffix):
    file, refused = tmp_path / f"a{suffix}", 0
    getattr(pd.DataFrame(CLEAN), {".xlsx": "to_excel", ".parquet": "to_parquet"}[suffix])(file)
    whole = file.read_bytes()
    for place in range(0, len(whole), len(whole) // 40):
        try:
            read(tmp_path, whole[:place] + b"\xff" * 8 + whole[place + 8 :], file.name)
        except InputError as error:
            refused += str(error).startswith(file.name)
    assert refused > 5


def test_files_of_drawn_and_given_points_are_told_how_to_join(tmp_path):
    (tmp_path / "drawn.dat").write_text("1,0.5\n")
    (tmp_path / "shown.dat").write_text("1,0.5,4\n")
    with pytest.raises(InputError, match=r"header line instead.*`given`"):
        read_table(tmp_path / "*.dat", "x", names="x,y")
    (tmp_path / "drawn.dat").write_text("x,given\n1,0\n")
    (tmp_path / "shown.dat").write_text("x,other,given\n2,4,1\n")
    assert list(read_table(tmp_path / "*.dat", "x,given")["given"]) == ["0", "1"]


def test_a_year_of_one_digit_is_named_and_not_taken_for_a_missing_value():
    months = pd.DataFrame({"month": [f"1-{month:02}" for month in range(1, 13)]})
    with pytest.raises(InputError, match="two digits for %y") as error:
        by_format(months, "%y-%m")
    assert "--missing" not in str(error.value)
