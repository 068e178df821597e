import json

ENTRY = """
own_data:
  ceiling: {a: {file: "lab/*.csv", stimulus: image, response: key, by: file, where: phase=test}}
"""


def test_a_folder_with_one_file_a_session(fresh):
    (lab := fresh.root / "lab").mkdir()
    (fresh.root / "tiny.yaml").write_text(ENTRY)
    assert "own_data.ceiling.a.file: There is no file" in fresh.run("own_data", status=2)

    rows = "image,key,phase\n+,,pause\na,L,test\na,L,test\nb,R,test\nb,{},test\n"
    (lab / "ann's [first] day.csv").write_text(rows.format("R"))
    (lab / "bo.csv").write_text(rows.format("L"))
    fresh.run("own_data")
    results = json.loads((fresh.results / "own_data/ceiling/a.json").read_text())
    found = {result["group"]["file"]: result["consistency"] for result in results}
    assert found == {"ann's [first] day": 1, "bo": 0.5}
    assert fresh.planned("own_data") == set()

    (lab / "bo.csv").rename(lab / "cy.csv")  # same bytes, same date, another group
    assert "own_analysis" in fresh.planned("own_data")

    (lab / "cy.csv").rename(lab / "{cy}.csv")
    assert "cannot take the braces" in fresh.run("own_data", status=2)
