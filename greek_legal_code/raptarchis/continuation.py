"""Headings that a file lacks, taken from the file that it plainly continues, or from its own table of contents."""

import re
from dataclasses import dataclass

from greek_legal_code.raptarchis.outline import Outline
from greek_legal_code.text.greek import name_key

_ALPHABET = "αβγδεζηθικλμνξοπρστυφχψω"
# 19Α; 153 and 15(3) for volume 15, part 3; 15Β2
_VOLUME_ID = re.compile(r"(?P<number>\d\d?) [.\ ]? (?P<letter>[α-ω]?) [.(]? (?P<part>\d?) \)?", re.VERBOSE)


@dataclass(frozen=True, order=True)
class VolumeId:
    number: int
    letter: int
    part: int

    def directly_precedes(self, other: "VolumeId") -> bool:
        return other in (VolumeId(self.number, self.letter, self.part + 1), VolumeId(self.number, self.letter + 1, 1))


def complete_headings(outlines: list[Outline]) -> None:
    for outline in sorted(outlines, key=lambda each: _volume_id(each) or VolumeId(100, 0, 0)):
        earlier = [other for other in outlines if other is not outline and _continues(outline, other)]
        if len({(other.volume, other.subjects[-1].chapter) for other in earlier}) == 1:
            outline.volume = outline.volume or earlier[0].volume
            last = earlier[0].subjects[-1]
            for subject in outline.subjects:
                if subject.chapter is not None or subject.letter in ("α", None):
                    break
                subject.chapter_letter, subject.chapter = last.chapter_letter, last.chapter
        _titles_from_contents(outline)


def _volume_id(outline: Outline) -> VolumeId | None:
    found = _VOLUME_ID.fullmatch(outline.volume_id or "")
    if found is None:
        return None
    letter = _ALPHABET.index(found["letter"]) + 1 if found["letter"] else 0
    return VolumeId(int(found["number"]), letter, int(found["part"] or 1))


def _continues(outline: Outline, earlier: Outline) -> bool:
    own, other = _volume_id(outline), _volume_id(earlier)
    if not (other and outline.subjects and earlier.subjects):
        return False
    first, last = outline.subjects[0], earlier.subjects[-1]
    if not (other.directly_precedes(own) if own else other.number == outline.contents.volume_number):
        return False
    if first.chapter is None:
        return _is_next(last.letter, first.letter)
    return _is_next(last.chapter_letter, first.chapter_letter) or last.chapter == first.chapter


def _is_next(letter: str | None, following: str | None) -> bool:
    """β is followed by γ, or by βα where the editors added a subject."""
    if not (letter and following and letter.isalpha() and following.isalpha()):
        return False
    step = _ALPHABET.find(following[0]) - _ALPHABET.find(letter[0])
    return step == 1 or step == 0 and following > letter or (letter, following) in (("ε", "στ"), ("στ", "ζ"))


def _titles_from_contents(outline: Outline) -> None:
    """The contents are older than the pages, so they are trusted only where they agree on another subject."""
    listed = [outline.contents.titles.get((each.chapter_letter or "", each.letter or "")) for each in outline.subjects]
    agreeing = {
        subject.chapter_letter
        for subject, title in zip(outline.subjects, listed, strict=True)
        if title and subject.title and name_key(title) == name_key(subject.title)
    }
    for subject, title in zip(outline.subjects, listed, strict=True):
        if subject.title is None and subject.chapter_letter in agreeing:
            subject.title = title
