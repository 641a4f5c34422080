import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greek_legal_code.text.citations import citations, cited_kind
from greek_legal_code.text.greek import fold, name_key, repair, skeleton, skeleton_offsets

GREEK_TEXT = st.text("αάβεέιίϊΐοόσςΣΑΆΟνΝ .,-\n’µ∆aoK\u00ad1", max_size=40)


@pytest.mark.parametrize(
    ("damaged", "whole"),
    [
        ("’ρθρο 5", "Άρθρο 5"),
        ("΄Αρθρον", "Άρθρον"),
        ("νόµος του ∆ήµου", "νόμος του Δήμου"),
        ("τωv NOMΩN", "των ΝΟΜΩΝ"),
        ("σύ\u00adστα\uf020ση", "σύσταση"),
        ("σύ\ufffeσταση και σύ-\nσταση", "σύσταση και σύσταση"),
    ],
)
def test_damage_is_repaired(damaged, whole):
    assert repair(damaged) == whole


@pytest.mark.parametrize(
    "text", ["η Microsoft και το NATO", "Παράρτημα XIV", "ο όρος ’δημόσιο’ εδώ", "κατ’ έτος", "5 μg", "«Α»"]
)
def test_sound_text_is_left_alone(text):
    assert repair(text) == text


def test_case_accents_and_look_alikes_meet():
    assert fold("ΝΟΜΟΣ") == fold("νόμος") == "νομοσ"
    assert name_key("ΔHMOΣIA  ΕΡΓΑ.") == name_key("Δημόσια έργα")


@given(GREEK_TEXT)
def test_a_skeleton_is_the_same_in_nfc_and_nfd(text):
    assert skeleton(unicodedata.normalize("NFD", text)) == skeleton(text)


@given(st.text(max_size=40) | GREEK_TEXT)
def test_offsets_cover_the_skeleton(text):
    offsets = skeleton_offsets(text).tolist()
    assert len(offsets) == len(skeleton(text)) + 1 and offsets == sorted(set(offsets))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("του ν. 590/1977", [("ΝΟΜΟΣ", 590, 1977)]),
        ("το π.δ. 63/2005 (Α΄ 98)", [("ΠΡΟΕΔΡΙΚΟ ΔΙΑΤΑΓΜΑ", 63, 2005)]),
        ("Α.Ν. 1846/51", [("ΑΝΑΓΚΑΣΤΙΚΟΣ ΝΟΜΟΣ", 1846, 1951)]),
        ("στις 12/3/1999", []),
    ],
)
def test_citations_give_kind_number_and_year(text, expected):
    folded = skeleton(text)
    assert [(cited_kind(folded, each), each.number, each.year) for each in citations(folded)] == expected
