"""A volume's text as clean lines, without the page furniture."""

import re
from typing import NamedTuple

from greek_legal_code.text.furniture import PAGE_NUMBER, page_marks, without
from greek_legal_code.text.greek import repair, skeleton


class Line(NamedTuple):
    text: str
    skeleton: str


# Σελ. 252,28 | -697- | Τεύχος 533 - 131 | (Μετά τη σελ. 66), each on a line of its own
_PAGE_LINE = re.compile(
    rf"""(?:ευρετ\.\ ?)? (?:{PAGE_NUMBER.pattern} | σελ) [\s.)]* | [-.]\ ?\d+\ ?[-.] | τευχοσ [^a-z]{{0,4}}\d[\d\s.-]*
    | \(?\ ?(?:αντι|μετα)\ .{{0,14}} σελ (?:[^α-ω]|σελ|ευρετ|και|τομ|ιδα|\b[α-ω]{{1,2}}\b)*""",
    re.VERBOSE,
)
_PAGE_LINE_OPENS = ("σελ", "ευρετ", "-", ".", "τευχοσ", "(αντι", "(μετα", "( ", "αντι ", "μετα ")


def clean_lines(text: str) -> list[Line]:
    """The lines that are not blank and not furniture, repaired and with single spaces."""
    text = repair(text)
    text = without(text, page_marks)
    texts = [line for raw in text.split("\n") if (line := " ".join(raw.split()))]
    # A bar before each line end keeps a final hyphen from joining two lines.
    skeletons = skeleton("|\n".join(texts)).split("|\n")
    return [
        Line(text, folded)
        for text, folded in zip(texts, skeletons, strict=False)
        # A lower-case σελ. is the wrapped end of an editor's note.
        if not (folded.startswith(_PAGE_LINE_OPENS) and not text[0].islower() and _PAGE_LINE.fullmatch(folded))
    ]
