"""The indexes and the table of contents that close a volume file."""

import re
from typing import NamedTuple

from greek_legal_code.raptarchis.pages import Line
from greek_legal_code.text.greek import capitals

# ΤΟΜΟΣ 21Β heads each part of the contents.
_VOLUME = re.compile(r"τομοσ (?P<number>\d{1,2}|ι)\S{0,4}")
# ΑΛΦΑΒΗΤΙΚΟΝ ΕΥΡΕΤΗΡΙΟΝ, ΠΙΝΑΚΑΣ ΠΕΡΙΕΧΟΜΕΝΩΝ
_BACK_MATTER = re.compile(rf"(?:[α-ω]+ )?(?:ευρετηρι(?:ον?|α)|πινα(?:κασ|ξ) περιεχομενων)|{_VOLUME.pattern}")
# Ε.ΑΥΤΟΚΙΝΗΤΑ, or β)Άδειες οδηγών αυτοκινήτων " 209
_ENTRY = re.compile(
    r"""(?P<letter>[α-ω]{1,2}) [.)]\ ? (?P<title>.+?) (?P<page> (?:\.\.|\ ) (?:[.\ "΄]|σελ)*+ \d[\d,\ ]*+)?""",
    re.VERBOSE,
)


class Contents(NamedTuple):
    volume_number: int | None
    titles: dict[tuple[str, str], str]
    """By the letters of the chapter and the subject."""


def find_back_matter(lines: list[Line], after: int) -> int:
    """The line where the indexes or the contents begin; the number of lines where there are none."""
    for number, line in enumerate(lines[after:], after):
        if len(line.text) < 50 and line.text.isupper() and _BACK_MATTER.fullmatch(line.skeleton):
            return number
    return len(lines)


def read_contents(back_matter: list[Line]) -> Contents:
    volume_number, chapter, titles = None, "", {}
    for line in back_matter:
        if volume := _VOLUME.fullmatch(line.skeleton):
            volume_number = 1 if volume["number"] == "ι" else int(volume["number"])
        elif len(line.text) < 250 and (entry := _ENTRY.fullmatch(line.skeleton)):
            if line.text.isupper():
                chapter = entry["letter"]
            elif entry["page"]:  # Without a page, the title runs on to another line.
                titles[chapter, entry["letter"]] = capitals(line.text[slice(*entry.span("title"))])
    return Contents(volume_number, titles)
