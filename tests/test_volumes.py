import json

import pytest

from greek_legal_code.acts import Act
from greek_legal_code.dataset.splits import split_by_subject
from greek_legal_code.downloads import PoliteSession
from greek_legal_code.raptarchis.nomothesia import enrich
from greek_legal_code.raptarchis.volumes import parse_volumes
from greek_legal_code.taxonomy import LabelPath
from greek_legal_code.text.files import SourceFile
from greek_legal_code.text.layout import read_layout

COVER = "ΤΟΜΟΣ\n19\nΝΑΥΤΙΛΙΑ\nΚΕΦΑΛΑΙΟΝ\nΑ\nΛΙΜΕΝΕΣ\n"


def act(running, number, kind="ΝΟΜΟΣ", body="’ρθρ.1.-Ο φάρος ανάβει.\n’ρθρ.2.-Ο φάρος σβήνει."):
    return f"{running}. {kind} υπ’ αριθ. {number}\nτης 3/7 Δεκ. 1959 (ΦΕΚ Α΄ 12)\nΠερί φάρων {running}.\n{body}\n"


def parse(*texts):
    return parse_volumes(SourceFile.of_bytes(f"{n}.txt", text.encode()) for n, text in enumerate(texts))


def test_an_act_has_its_path_and_metadata():
    (first,) = parse(COVER + "ΘΕΜΑ\nα\nΦάροι και\nφανοί\n" + act(1, 4001)).acts
    assert first.path == ("ΝΑΥΤΙΛΙΑ", "ΛΙΜΕΝΕΣ", "ΦΑΡΟΙ ΚΑΙ ΦΑΝΟΙ")
    assert (first.type, first.year, first.law_id, first.header) == ("ΝΟΜΟΣ", 1959, "4001", "Περί φάρων 1.")
    assert first.articles == ["Άρθρ.1.-Ο φάρος ανάβει.", "Άρθρ.2.-Ο φάρος σβήνει."]


def test_an_acts_own_chapters_and_an_editors_note_are_no_labels():
    body = "ΚΕΦΑΛΑΙΟ Β\nΠΟΙΝΕΣ\nΆρθρ.1.-Ο φάρος ανάβει."
    acts = parse(COVER + "ΘΕΜΑ\nα\nΦάροι\nΒλ. και άρθρ. 72 του Κώδικος\n" + act(1, 4001, body=body) + act(2, 4002)).acts
    assert [each.path for each in acts] == [("ΝΑΥΤΙΛΙΑ", "ΛΙΜΕΝΕΣ", "ΦΑΡΟΙ")] * 2


def test_a_law_under_two_subjects_is_dropped_and_a_gap_is_listed():
    parsed = parse(COVER + "ΘΕΜΑ\nα\nΦάροι\n" + act(1, 4001) + act(3, 4003) + "ΘΕΜΑ\nβ\nΠλοηγοί\n" + act(1, 4001))
    assert [each.law_id for each in parsed.acts] == ["4003"] and len(parsed.dropped) == 2
    assert parsed.numbering[0].missing == [2]


def test_a_lost_heading_is_never_guessed():
    parsed = parse("ΤΟΜΟΣ\n2\nΔΙΟΙΚΗΣΗ\nΘΕΜΑ\nδ\nΑρχεία\n" + act(1, 4001))
    assert not parsed.acts and len(parsed.dropped) == 1


def test_the_books_clues_are_hidden_unless_asked_for():
    text = "17. ΝΟΜΟΣ 5 Περί φάρων των ακτών. 15.Λ.α.58 Εργατικά Ατυχήματα"
    assert not any(clue in read_layout(text).words for clue in ("17", "58", "ατυχηματα"))
    assert "περι φαρων των ακτων" in read_layout(text).words and "15.λ.α.58" in read_layout(text, True).words


def test_the_split_does_not_depend_on_order():
    acts = [Act(f"πράξη {n}", LabelPath(subject=str(n % 2))) for n in range(100)]
    splits = split_by_subject(acts, 1)
    assert [len(splits[name]) for name in ("train", "validation", "test")] == [60, 20, 20]
    assert splits == split_by_subject(acts[::-1], 1) != split_by_subject(acts, 2)


@pytest.mark.parametrize(
    "articles", [{"content": "λέξη " * 50}, [{"Title": "Άρθρο 1", "Paragraph": [{"content": ["λέξη " * 50, 5]}]}]]
)
def test_nomothesia_gives_the_longer_text_and_is_asked_once(serve, articles):
    asked = []

    def reply(_, path, __):
        asked.append(path)
        if "/3/" in path or len(asked) == 1:
            return 503, b""
        found = {"a": {"dc:title": "Περί φάρων", "b": {"Article": articles}}}
        return (200, json.dumps(found).encode()) if "/1/" in path else (404, b"")

    url = serve(reply)
    acts = [Act("σύντομο", LabelPath("α"), leg_uri=f"http://127.0.0.1/eli/law/1999/{n}") for n in (1, 2, 3)]
    for _ in range(2):
        enriched, outcomes = enrich(acts, url, PoliteSession(pause=0, retries=1))
        assert enriched[0].text.count("λέξη") == 50 and enriched[1:] == acts[1:]
        assert outcomes == {"enriched": 1, "kept_own": 0, "not_found": 1, "failed": 1}
    assert asked.count("/eli/law/1999/1/data/json") == 2  # One failure, and one success that is then cached.
