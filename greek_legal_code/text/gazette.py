"""A Gazette issue as its acts, and a law as its Parts. Any other document is one act."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from greek_legal_code.text.furniture import Span, cut
from greek_legal_code.text.greek import repair, skeleton, skeleton_offsets
from greek_legal_code.text.layout import ENACTING_FORMULA
from greek_legal_code.text.printing import SIGNATURE, printed_matter

_KINDS = r"(?:προεδρικο\s+διαταγμα|νομοσ|κανονισμοσ)\s+ (?:υπ\W{1,3})? αρ(?:ιθμ?)?\W{1,3} \d+ (?:/\d{4})?"
# An issue of several acts counts them: ΠΡΟΕΔΡΙΚΟ ΔΙΑΤΑΓΜΑ ΥΠ' ΑΡΙΘΜ. 24 (2), Αριθμ. Φ. 0544/ΑΣ 54323 (2)
_COUNT = re.compile(r"\((\d\d?)\)")
_COUNTED_HEADING = re.compile(
    rf"""(?: {_KINDS} | πραξη\s+ (?:υπ\W{{1,3}}αρ(?:ιθμ?)?\W{{1,3}})? \d+\s+ τησ\s+ [\d\s./-]{{6,12}}
        | (?<!\w)(?<!υπ\W)(?<!υπ\W\W) αριθμ?\b (?:(?!αριθ)[^\n()]){{0,45}} \d[α-ω]?
        | διορθωσ[α-ω]+\s+σφαλμα[α-ω]+ | πραξη\s+νομοθετικου\s+περιεχομενου
        | (?:ανακοινωσεισ|αποφασεισ|κανονισμοι|συμβασεισ|\d{{4}}\s [α-ω\s.†]{{10,200}}\s ι) ) \s* \Z""",
    re.VERBOSE,
)
_OWN_LINE_HEADING = re.compile(rf"^[#*\ ]* ({_KINDS}) [*\ ]*$", re.VERBOSE | re.MULTILINE)
# The rule under the signatures comes out of the PDF as the letter Ι.
_END_OF_NAMES = re.compile(r"\sι\s+|\n\n")
_LIST_OF_ACTS = re.compile(r"\W*περιεχομενα\s")
# ΜΕΡΟΣ Β΄: ΔΙΑΤΑΞΕΙΣ ΓΙΑ ΤΗΝ ΥΓΕΙΑ
_NUMERALS = [tens + unit for tens in ("", "ι", "κ") for unit in ("", *"αβγδε", "στ", *"ζηθ")][1:]
_ORDINALS = "πρωτο δευτερο τριτο τεταρτο πεμπτο εκτο εβδομο ογδοο ενατο δεκατο ενδεκατο δωδεκατο".split()
_PART = re.compile(
    rf"μεροσ\ + ({'|'.join(_ORDINALS + _NUMERALS)}) (?:[΄'’´ʹ`]|\b) (?![,.]|\ *τ(?:ου|ησ)\ )", re.VERBOSE
)
_TITLE_END = re.compile(
    r"""(?:\b[οη][\s*]+)? (?:εχοντ[αε]σ\s+υπ | (?<!\w) αρθρ(?:ον?\s|\.\s?)(?:\d|μονο|πρωτο) | κεφαλαιο\s | \|)""",
    re.VERBOSE,
)
_LONGEST_TITLE = 400


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    """The document's own characters from `start` on, so that offsets carry over."""
    start: int
    parts: list["Passage"] = field(default_factory=list)


def split_acts(text: str) -> list[Passage]:
    folded = skeleton(text)
    offsets = skeleton_offsets(text)
    folded = cut(folded, printed_matter(folded), blank=True)

    def passage(start: int, end: int, parts: list[Passage]) -> Passage:
        own = text[offsets[start] : offsets[end]]
        return Passage(title_of(own), own, int(offsets[start]), parts)

    starts = _act_starts(folded)
    return [
        passage(
            start,
            end,
            [passage(*span, []) for span in _parts(folded, start, end, lambda at: text[offsets[at]].isupper())],
        )
        for start, end in zip(starts, [*starts[1:], len(folded)], strict=True)
    ]


def title_of(text: str) -> str:
    """The heading and title that open an act or a Part, on one line."""
    opening = repair(text[: 3 * _LONGEST_TITLE])
    folded = skeleton(opening)
    ends = [found.start() for pattern in (ENACTING_FORMULA, _TITLE_END) if (found := pattern.search(folded, 12))]
    title = " ".join(re.sub("[#*]", " ", opening[: skeleton_offsets(opening)[min(ends, default=-1)]]).split())
    title = re.sub(" [ΟΗOH]$", "", title)
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rpartition(" ")[0] + "…"


def _act_starts(folded: str) -> list[int]:
    first = len(folded) - len(folded.lstrip())
    listed = _LIST_OF_ACTS.match(folded, first) is not None
    starts: list[int] = []
    count = 0
    for found in _COUNT.finditer(folded):
        # One heading may be lost in extraction. With no list of acts, only an opening (1) starts the count.
        is_next = count < int(found[1]) <= count + 2 and (listed or count or found.start() < first + 200)
        if is_next and (heading := _COUNTED_HEADING.search(folded, max(0, found.start() - 220), found.start())):
            starts.append(found.start() if heading[0][0].isdigit() else heading.start())
            count = int(found[1])
    for found in _OWN_LINE_HEADING.finditer(folded):
        if ENACTING_FORMULA.search(folded, found.end(), found.end() + 3000):
            starts.append(found.start(1))
    # An act whose heading is lost still follows the signatures of the one before.
    # A law is printed alone, and the signed acts inside it are those that it ratifies.
    for signed in () if starts and not listed and folded.startswith("νομοσ", starts[0]) else SIGNATURE.finditer(folded):
        formula = ENACTING_FORMULA.search(folded, signed.end(), signed.end() + 1500)
        closing = formula or listed and SIGNATURE.search(folded, signed.end() + 400)
        if closing and not any(signed.start() < start < closing.start() for start in starts):
            names = _END_OF_NAMES.search(folded, signed.end(), closing.start())
            starts.append(names.end() if names else signed.end())
    starts = sorted(set(starts))
    # What comes before the first heading is the list of acts, a caption, or else an act with no heading.
    if not starts or starts[0] - first > (300 if not listed else 1000 * (len(starts) + 2)):
        starts.insert(0, first if starts or folded[first:] else 0)
    return starts


def _parts(folded: str, start: int, end: int, in_capitals: Callable[[int], bool]) -> list[Span]:
    runs: list[list[int]] = []
    last = 0
    for found in _PART.finditer(folded, start, end):
        opens_line = folded[max(0, found.start() - 8) : found.start()].rstrip("#* ").endswith("\n")
        number = (_ORDINALS if found[1] in _ORDINALS else _NUMERALS).index(found[1]) + 1
        if not (
            opens_line
            or number in (last + 1, 1)
            and in_capitals(found.start() + 1)
            and folded[found.start() - 1] != "«"
        ):
            continue
        if number == 1:
            runs.append([])
        if runs and (number == 1 or last < number <= last + 2):
            runs[-1].append(found.start())
            last = number
    # The contents list names the Parts first. Parts that begin further in belong to an annex or a ratified treaty.
    formula = ENACTING_FORMULA.search(folded, start, start + 3000)
    if not runs or re.search(r"αρθρο\s+(?:1|πρωτο)\s", folded[formula.end() if formula else start : runs[0][0]]):
        return []
    body = max(runs[:2], key=lambda run: run[-1] - run[0])
    return list(zip(body, [*body[1:], end], strict=True)) if len(body) > 1 else []
