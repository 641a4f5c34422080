"""The headings of one volume file: ΤΟΜΟΣ, ΚΕΦΑΛΑΙΟ and ΘΕΜΑ, each with its letter and title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from greek_legal_code.raptarchis.contents import Contents, find_back_matter, read_contents
from greek_legal_code.raptarchis.pages import Line
from greek_legal_code.raptarchis.sequence import ActStart, find_acts
from greek_legal_code.text.greek import capitals

_COVER_LINES = 40
# ΘΕΜΑ, with its letter on the same line or the next
_HEADING = re.compile(
    r"(?P<word>τομοσ|κεφαλαιον?|[θο0]εμα) (?:\ (?P<letter>[α-ω]{1,2}|\d[\w.()]{0,4})[.)]?)?", re.VERBOSE
)
_LETTER = re.compile(r"([α-ω]{1,3}|\d[\w.() ]{0,4}?)[.)΄']?")
# Βλ. και άρθρ. 72 του Κώδικος
_NOTE = re.compile(
    r"""\b(?:βλ|βλεπε|πρβλ|αρθρ|αρθρ[οα]ν?|ανωτ|κατωτ|κατωτερω|ανωτερω|σελ|τομ|φεκ|παρατιθε[α-ω]+)\b | \d/\d""",
    re.VERBOSE,
)
_OPENS_SENTENCE = re.compile(
    r"\(?(?:ο|η|το|οι|αι|τα|την|περι|μη|με|για|δια|ωσ|εισ|κατα|συμφωνα|δυναμει|πλην|ηδη) |\W*\d"
)
_NEEDS_MORE = re.compile(r"(?:[-,&]|\b(?:και|τησ|του|των|για|περι|στ[α-ω]{1,3}))$")
_LONGEST_TITLE_LINE = 130


@dataclass
class Subject:
    """A heading that the file lacks is None."""

    chapter_letter: str | None
    chapter: str | None
    letter: str | None
    title: str | None
    lines: list[Line]
    starts: list[ActStart]


@dataclass
class Outline:
    volume_id: str | None
    """As printed: 19Α, or 153 for volume 15, part 3."""
    volume: str | None
    contents: Contents
    subjects: list[Subject]


def read_outline(lines: list[Line]) -> Outline:
    outline = Outline(None, None, Contents(None, {}), [])
    chapter_letter = chapter = previous = None
    headings = _headings(lines)
    if not headings:
        return outline
    if headings[0][0] != "τομοσ" or headings[0][2] > _COVER_LINES:
        headings.insert(0, ("", None, 0, 0))
    ends = [start for _, _, start, _ in headings[1:]] + [len(lines)]
    for (word, letter, _, first), end in zip(headings, ends, strict=True):
        under = lines[first:end]
        starts = find_acts(under)
        title = _title(under[: starts[0].line] if starts else under, in_capitals=word != "θεμα")
        if word == "τομοσ":
            outline.volume_id, outline.volume = letter, title
        elif word.startswith("κεφαλαιο"):
            chapter_letter, chapter = letter, title
        elif letter == "α" and previous not in (None, "α"):  # The subjects start again, so a chapter heading is lost.
            chapter_letter = chapter = None
        previous = letter if word == "θεμα" else None
        if word != "θεμα":
            letter = title = None
        if word == "θεμα" or starts:
            outline.subjects += _split_at_restarts(Subject(chapter_letter, chapter, letter, title, under, starts))
    if outline.subjects:
        last = outline.subjects[-1]
        end = find_back_matter(last.lines, last.starts[-1].line if last.starts else 0)
        outline.contents = read_contents(last.lines[end:])
        del last.lines[end:]
    return outline


def _split_at_restarts(subject: Subject) -> Iterator[Subject]:
    """Acts that count 1, 2 again belong to a subject whose heading is lost."""
    for index, start in enumerate(subject.starts[1:], 1):
        following = subject.starts[index + 1].number if index + 1 < len(subject.starts) else None
        if start.order == (1, "") and following in (2, None) and subject.starts[index - 1].order > (1, "ω"):
            yield replace(subject, lines=subject.lines[: start.line], starts=subject.starts[:index])
            rest = [later._replace(line=later.line - start.line) for later in subject.starts[index:]]
            lost = replace(subject, letter=None, title=None, lines=subject.lines[start.line :], starts=rest)
            yield from _split_at_restarts(lost)
            return
    yield subject


def _headings(lines: list[Line]) -> list[tuple[str, str | None, int, int]]:
    """The word, the letter, the heading's first line, and the first line after its letter."""
    found: list[tuple[str, str | None, int, int]] = []
    for number, line in enumerate(lines):
        if len(line.text) > 14 or line.text.islower() or not (heading := _HEADING.fullmatch(line.skeleton)):
            continue
        word, letter, after = heading["word"], heading["letter"], number + 1
        word = "θεμα" if word.endswith("εμα") else word  # Scans give ΟΕΜΑ.
        while after < len(lines) and not heading["letter"] and (alone := _LETTER.fullmatch(lines[after].skeleton)):
            if letter and len(alone[1]) > 2:
                break
            letter, after = alone[1], after + 1
        if word != "τομοσ" or not found and number < _COVER_LINES:
            found.append((word, letter, number, after))
    return [
        heading
        for heading, following in zip(found, [*found[1:], None], strict=False)
        if _belongs_to_the_book(heading, following, lines)
    ]


def _belongs_to_the_book(
    heading: tuple[str, str | None, int, int], following: tuple[str, str | None, int, int] | None, lines: list[Line]
) -> bool:
    """Acts have chapters too, and circulars a ΘΕΜΑ of their own."""
    word, letter, start, after = heading
    if word == "θεμα":
        starts = [] if letter else find_acts(lines[after : after + 8])
        return bool(letter or starts and starts[0].number == 1)
    if word == "τομοσ":
        return True
    if following is None or following[0] != "θεμα" or letter is None or not letter.isalpha():
        return False
    between = lines[after : following[2]]
    if any(line.skeleton.startswith("αρθρ") for line in between[:4]) or len(between) > 40:
        return False
    # The book prints the letter on a line of its own; otherwise only a first subject shows a new chapter.
    return after > start + 1 and lines[start + 1].text.isalpha() or following[1] == "α" and len(between) <= 3


def _title(lines: list[Line], in_capitals: bool) -> str | None:
    """The opening lines that are a title, and not an editor's note or the first words of an act."""
    taken: list[Line] = []
    for line in lines[:4]:
        if len(line.text) > _LONGEST_TITLE_LINE or _NOTE.search(line.skeleton) or not any(map(str.isalpha, line.text)):
            break
        if _OPENS_SENTENCE.match(line.skeleton) and len(line.text) > 70:
            break
        if taken and not (line.text[0].islower() or _NEEDS_MORE.search(taken[-1].skeleton)):
            changes_case = line.text.isupper() != taken[0].text.isupper() and not line.text.startswith(("(", '"', "«"))
            is_initials = line.text.count(".") > 3 and not in_capitals
            if changes_case and not is_initials or _OPENS_SENTENCE.match(line.skeleton) and not line.text.isupper():
                break
        taken.append(line)
    title = capitals(" ".join(line.text for line in taken)).rstrip(" -,")
    # A final stop goes, unless it closes an abbreviation.
    return re.sub(r"(?<=\w{4})\.$|(?<=\))\.$", "", title) or None
