import pandas as pd
import pytest

from fitlimits import InputError, read_table
from fitlimits.tables import reader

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
    monkeypatch.setattr(reader, "CELLS_IN_MEMORY", 4)
    monkeypatch.setattr(reader, "MAX_ROWS", 10)
    assert list(read(tmp_path, "id,answer\n" + "1,2\n\n" * 4).index) == [2, 4, 6, 8]
    with pytest.raises(InputError, match="limit of 10 rows"):
        read(tmp_path, "id,answer\n" + "1,2\n" * 11)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('id,answer,note\n1,yes,"\n2,no,\n\n3,no,"\n4,no,\n', "Row 2 .* stray quote"),
        ('id,answer,a,b\n1,yes,",\n2,no,,"\n', "Row 2 .* stray quote"),
        ('id,answer,note\n1,yes,"late\n2,no,\n3,no,5"\n', "Row 2 .* stray quote"),
        ("id answer\n1 yes\n", "Separate cells"),
    ],
)
def test_text_that_would_be_misread(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_note_may_have_several_lines(tmp_path):
    assert list(read(tmp_path, 'id,answer,note\n1,yes,"late, cold,\ntired"\n2,no,\n')["id"]) == [
        "1",
        "2",
    ]


def test_parquet_keeps_large_ids_beside_a_null(tmp_path):
    ids = [2**60, 2**60 + 1]
    pd.DataFrame({"id": pd.array([*ids, None], "Int64")}).to_parquet(tmp_path / "file.parquet")
    assert list(read_table(tmp_path / "file.parquet", "id")["id"]) == ids
