import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from fitlimits import InputError
from fitlimits.collection.ids import checked_id, folded


@given(st.text("aZ7éÉñÅжЖσΣ李", min_size=1, max_size=30))
def test_case_and_the_form_of_accents_make_no_other_person(name):
    spellings = name, name.upper(), name.lower(), unicodedata.normalize("NFD", name)
    assert len({folded(checked_id(spelling)) for spelling in spellings}) == 1


@given(st.text("aé1=+-@ .\t\u0301", max_size=3))
def test_an_id_is_refused_or_is_one_word_that_no_spreadsheet_runs(text):
    try:
        name = checked_id(text)
    except InputError:
        assert not text.isalnum()
    else:
        assert name.split() == [name] == [checked_id(name)]
        assert not name.startswith(("=", "+", "-", "@"))
