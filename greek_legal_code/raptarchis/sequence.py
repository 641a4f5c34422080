"""Where each act of a subject starts.

Acts are numbered within their subject, but so are paragraphs and lists. A heading in capitals with a date is taken as
it stands. A doubtful one is taken only where its number fills a gap in the sequence.
"""

import re
from typing import NamedTuple

from greek_legal_code.raptarchis.pages import Line
from greek_legal_code.text.citations import KIND
from greek_legal_code.text.heading import read_heading

HEADING_LINES = 7
# 5α.- as running numbers are printed and misprinted; ?? is one that the conversion from Word lost.
_NUMBER = re.compile(
    r"(?: (?P<number>\d{1,3}) \ ?(?P<suffix>[α-ω]{1,2}(?=[΄']?[.)]))? [΄']? | \?\? ) [-.,)`\s]*", re.VERBOSE
)
# ΝΟΜΟΣ or Γ΄ ΨΗΦΙΣΜΑ, but not the Ν.Δ. that opens an item in a list of repealed acts
_CAPITAL_WORD = re.compile(r"(?:\w{1,3}[΄'] ?|\w )?[Ά-ΫA-Z0]{4}")
_SENTENCE = re.compile(r"(?:[(\"«]|(?:ο|η|το|οι|αι|τα|τη|την|τησ|του|των|τον|τισ|τασ|με|δια|για|εν|απο|εισ|κατα)\b)")


class ActStart(NamedTuple):
    line: int
    number: int | None
    suffix: str
    title_at: int
    """Where the heading starts in its line, after the running number."""

    @property
    def order(self) -> tuple[int, str]:
        return self.number or 0, self.suffix


def find_acts(lines: list[Line]) -> list[ActStart]:
    sure: list[ActStart] = []
    doubtful: list[ActStart] = []
    for number, line in enumerate(lines):
        found = _NUMBER.match(line.skeleton)
        at = found.end() if found else 0
        capitals = _CAPITAL_WORD.match(line.text, at) is not None and not line.text.startswith(")", at - 1)
        if not (capitals or found and (len(line.text) < 60 or KIND.match(line.skeleton, at))):
            continue
        if not found and not KIND.match(line.skeleton) or _SENTENCE.match(line.skeleton, at) and not capitals:
            continue
        opening = "\n".join(each.skeleton[:300] for each in lines[number : number + HEADING_LINES])[at:]
        heading = read_heading(opening)
        running = int(found["number"]) if found and found["number"] else None
        start = ActStart(number, running, found and found["suffix"] or "", at)
        # The lines between the first and the date name the issuer, in capitals, or give the number.
        above = opening.count("\n", 0, heading.date[0] + 4) if heading.date else 0
        dated = heading.date is not None and all(
            len(each.text) < 100 and not _NUMBER.match(each.skeleton) or each.text[:9].isupper()
            for each in lines[number + 1 : number + above]
        )
        on_own_line = heading.date is not None and opening.startswith("\nτησ", heading.date[0] - 1)
        if running is None:
            if heading.kind and dated and on_own_line:
                doubtful.append(start)
        elif heading.kind and capitals and (dated or heading.number and heading.year):
            sure.append(start)
        elif heading.kind and (capitals or dated and above <= 2 or heading.number) or dated and on_own_line:
            doubtful.append(start)
    return _fill_gaps(sure, doubtful, len(lines))


def _fill_gaps(sure: list[ActStart], doubtful: list[ActStart], end: int) -> list[ActStart]:
    starts: list[ActStart] = []
    after = -1
    for following in [*sure, None]:
        before = following.line if following else end
        between = [start for start in doubtful if after < start.line < before]
        highest = following.order if following else (1000, "")
        numbered = [start for start in between if start.number is not None]
        for start in between:
            previous = starts[-1].order if starts else (0, "")
            if start.number is None:
                # An act whose number is lost: only where one is missing and nothing else supplies it.
                missing = previous[0] + 1
                if (following and missing < highest[0] or not starts and not following) and not any(
                    other.number == missing or 0 < start.line - other.line < 3 for other in [*numbered, *starts[-1:]]
                ):
                    starts.append(start._replace(number=missing))
            elif previous < start.order < highest and start.number <= previous[0] + (3 if following else 1):
                starts.append(start)
        if following:
            starts.append(following)
        after = before
    return starts
