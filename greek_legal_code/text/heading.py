"""An act's own heading: ΝΟΜΟΣ υπ' αριθ. 1558 της 26/26 Ιουλ. 1985 (ΦΕΚ Α΄ 137). The patterns read a `skeleton`."""

import re
from typing import NamedTuple

from greek_legal_code.text.citations import KIND, MONTH, NUMBER_SIGN, kind_name
from greek_legal_code.text.furniture import RUNNING_NUMBER, Span

_WITHIN = 400  # characters; several ministers can sign one decision
_YEAR = r"(?:1[789]\d\d|20\d\d)(?!\d)"
_DAY = r"\d\d?(?:ησ|ασ|η)?[΄']?"
# της 3/7 Δεκ. 1909, or της 28 Δεκ. 1933/5 Ιαν. 1934: the day signed, then the day published
DATE = re.compile(
    rf"""(?:τησ\s*)? (?:-?/)? (?<!\d) (?:
        {_DAY} (?:\s*[/-]\s*{_DAY})? [\s./]* {MONTH} [\s.,]* (?:{_YEAR})? (?:\s*[/-]?\s*{_DAY}[\s.]*{MONTH}[\s.,]*)?
        (?:\(αναδημ[^()]{{1,20}}\)\s*)?
        | (?<=τησ\ ) {_DAY} (?:[^\d\n]{{1,14}}\d\d?){{0,2}} [^\d\n]{{1,14}}?    # a misprinted month, or 3.7.1909
    ) /? (?P<year>{_YEAR}) (?:\s*[/-]\s*{_DAY}[\s.]*{MONTH}[\s.,]*(?P<later>{_YEAR}))?""",
    re.VERBOSE,
)
# (ΦΕΚ Α΄ 137)
_GAZETTE = re.compile(r"[\s.,]* \(\s* (?P<reference>φ\.?ε\.?κ[^()\n]{1,40}) \)?", re.VERBOSE)
# The 4η or Γ΄ of "Γ΄ ΨΗΦΙΣΜΑ"
_ORDINAL = re.compile(r"[\s#*`\"«.-]* (?:(?:\d+η|[α-ω]{1,3}[΄'’])\s*)?", re.VERBOSE)
# 1558, or the Greek numeral ΓΥΝΕ΄, straight after the kind
_SERIAL = re.compile(
    rf"""\.?\s* (?:{NUMBER_SIGN}|υπ\W{{1,3}})? (?P<number> \d{{1,5}}[α-ω]? (?!\w|/\d\d?\ ?{MONTH}|\ ?{MONTH})
        | (?!τησ|περι)[α-ω4]{{1,6}} (?:[΄'’]|(?=\s+τησ\s)) ) (?:/(?P<year>{_YEAR}))?""",
    re.VERBOSE,
)
# Αριθ. Β-οικ. 68425/4765, after the names of the ministers
_PROTOCOL = re.compile(rf"(?<![α-ω]) {NUMBER_SIGN} (?P<number>[^\n]{{0,30}}?\d[^\n]{{0,30}}?) [\s.,]*\Z", re.VERBOSE)
_ANY_YEAR = re.compile(rf"(?<![\d,]){_YEAR}")


class Heading(NamedTuple):
    kind: str | None
    number: Span | None
    date: Span | None
    year: int | None
    """The year of publication, by which Greek acts are cited."""
    gazette: Span | None
    end: int


def read_heading(skeleton: str) -> Heading:
    """The heading that opens `skeleton`. What it lacks is None."""
    opening = skeleton[:_WITHIN]
    running = RUNNING_NUMBER.match(opening)
    ordinal = _ORDINAL.match(opening, running.end() if running else 0)
    assert ordinal is not None
    kind = KIND.match(opening, ordinal.end())
    end = kind.end() if kind else ordinal.start()
    serial = _SERIAL.match(opening, end) if kind else None
    # A date after the word περί belongs to the title, and so to some other act.
    title = re.search(r"(?<![α-ω])περι\s|\n\s*\n\s*\n|\Z", opening)
    assert title is not None
    date = DATE.search(opening, serial.end() if serial else end, title.start())
    number = serial or date and _PROTOCOL.search(opening, end, date.start())
    end = date.end() if date else serial.end() if serial else end
    gazette = _GAZETTE.match(opening, end)
    year = date and (date["later"] or date["year"]) or serial and serial["year"]
    if not year and kind and (bare := _ANY_YEAR.search(opening, end, min(title.start(), end + 60))):
        year = bare[0]
    return Heading(
        kind=kind_name(kind) if kind else None,
        number=number.span("number") if number else None,
        date=date.span() if date else None,
        year=int(year) if year else None,
        gazette=gazette.span("reference") if gazette else None,
        end=gazette.end() if gazette else end,
    )
