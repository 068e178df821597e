import pytest

from fitlimits import read_table
from fitlimits.errors import InputError

ROWS = """id;size;when;rt>200
u;m;UTC;
a;-1,5;2020-01-31;yes
b;2;2020-12-31T18:30:00+02:00;no
c;10;2021-01-01;yes
d;NA;;no
"""


@pytest.fixture
def kept(tmp_path):
    (tmp_path / "a.csv").write_text(ROWS)
    return lambda *where: "".join(
        read_table(tmp_path / "a.csv", "id", where=[*where, "id!=u"])["id"]
    )


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["size<2"], "a"),
        (["size <= 2"], "ab"),
        (["size>2"], "c"),
        (["size>=-1.5", "size<1e1"], "ab"),
        (["when<=2020-12-31"], "ab"),
        (["when>2020-12-31"], "c"),
        (["when>=2020-12-31 18:30"], "bc"),
        (["when<2021"], "ab"),
        (["when<=2020-01"], "a"),
        (["rt>200=yes"], "ac"),
    ],
)
def test_ranges_of_numbers_and_dates(kept, where, ids):
    assert kept(*where) == ids


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("size<big", "Give a number"),
        ("size<1,5", "Give a number"),
        ("when<31/01/2020", "Give an ISO date"),
        ("when<2020-13-01", "Give an ISO date"),
        ("id<3", "must be a number or an ISO date"),
        ("size<2020-01-01", "only in ISO form"),
        ("size>99", "leaves no rows"),
    ],
)
def test_what_cannot_be_compared_is_refused(kept, where, message):
    with pytest.raises(InputError, match=message):
        kept(where)
