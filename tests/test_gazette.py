from greek_legal_code.classifiers.filing import file_documents
from greek_legal_code.text.gazette import split_acts
from greek_legal_code.text.inputs import Document
from greek_legal_code.text.layout import read_layout

FORMULA = "Ο ΠΡΟΕΔΡΟΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ"
SIGNED = "Αθήνα, 18 Ιανουαρίου 2018\nΟ Πρόεδρος της Δημοκρατίας\nΟ Υπουργός Παιδείας\n"
BACK_PAGE = (
    "Φύλλων της Εφημερίδας της Κυβερνήσεως (ΦΕΚ), όσο και για τις εκτυπωτικές - εκδοτικές ανάγκες.\n"
    "Τα ΦΕΚ σε ηλεκτρονική μορφή διατίθενται στο www.et.gr\nΚαποδιστρίου 34\nΩράριο για το κοινό:"
)
LIGHTS = "Συντήρηση των φάρων και των φανών από τους φαροφύλακες."
BOOKS = "Δανεισμός βιβλίων και χειρογράφων από τις βιβλιοθήκες."


def decree(number, title):
    preamble = "Έχοντας υπόψη: 1. Τις διατάξεις για τα ελαιοτριβεία, αποφασίζουμε:"
    return (
        f"ΠΡΟΕΔΡΙΚΟ ΔΙΑΤΑΓΜΑ ΥΠ’ ΑΡΙΘΜ. {number} ({number})\n{title}\n{FORMULA}\n{preamble}\nΆρθρο 1\n{title}\n{SIGNED}"
    )


ISSUE = f"ΠΕΡΙΕΧΟΜΕΝΑ\n1 {LIGHTS}\n2 {BOOKS}\n{decree(1, LIGHTS)}{decree(2, BOOKS)}{BACK_PAGE}"


def test_an_issue_gets_one_answer_for_each_act_and_a_row_is_never_split(model):
    records = [record for record, _ in file_documents(model, [Document("issue", ISSUE), Document("table", ISSUE, 7)])]
    assert [record["act"] for record in records] == [1, 2, 7]
    assert [record["answer"]["subject"] for record in records[:2]] == ["ΦΑΡΟΙ", "ΔΗΜΟΣΙΕΣ ΒΙΒΛΙΟΘΗΚΕΣ"]
    assert records[1]["title"].endswith(BOOKS)


def test_an_issue_splits_the_same_without_its_line_ends():
    assert [act.start for act in split_acts(ISSUE.replace("\n", " "))] == [act.start for act in split_acts(ISSUE)]


def test_preamble_signatures_and_back_page_are_not_the_act():
    words = read_layout(decree(1, LIGHTS) + BACK_PAGE).words
    assert words.count("φαροφυλακεσ") == 2 and not any(word in words for word in ("ελαιοτριβεια", "παιδειασ", "φεκ"))


def test_each_part_of_a_law_gets_its_own_answer(model):
    parts = f"ΜΕΡΟΣ Α΄\nΦΑΡΟΙ\nΆρθρο 1 {LIGHTS}\nΜΕΡΟΣ Β΄\nΒΙΒΛΙΟΘΗΚΕΣ\nΆρθρο 2 {BOOKS}\n"
    body = parts.replace(LIGHTS, LIGHTS * 3)
    law = (
        f"ΝΟΜΟΣ ΥΠ’ ΑΡΙΘΜ. 9999\nΔιάφορα.\n{FORMULA}\nΕκδίδομε τον ακόλουθο νόμο:\nΠΙΝΑΚΑΣ ΠΕΡΙΕΧΟΜΕΝΩΝ\n{parts}{body}"
    )
    ((record, _),) = file_documents(model, [Document("law", law)])
    assert [part["answer"]["subject"] for part in record["parts"]] == ["ΦΑΡΟΙ", "ΔΗΜΟΣΙΕΣ ΒΙΒΛΙΟΘΗΚΕΣ"]
