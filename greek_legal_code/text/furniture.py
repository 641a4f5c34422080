"""What the Raptarchis book prints around a law: page marks, position codes, running titles and running numbers.

These give the label away, and no new law has them. The patterns read a `skeleton`, and each opens with a literal,
which `re` finds many times faster than a class of characters.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from greek_legal_code.text.greek import skeleton, skeleton_offsets

Span = tuple[int, int]

_PAGE = r"\d+ (?:[,.]\ ?\d+)? (?:\ ?\([α-ω]{1,2}\)?)?"
# Σελ. 16,03(α)
PAGE_NUMBER = re.compile(rf"σελ(?<!\wσελ) \.?\ * (?:ευρετ\.\ ?)? {_PAGE}", re.VERBOSE)
# Τεύχος Ι-11-2 Σελ. 81
FOOTER = re.compile(r"τευχοσ \s* (?:[α-ω]{0,3} [\d\s-]{1,9}){0,3}? σελ (?![α-ω]) \.?\ *\d*", re.VERBOSE)
# (Αντί για τη σελ. 16,03) Σελ. 16,03(α)
REPLACED_PAGE = [
    re.compile(
        rf"""{opening}\ + (?:για\ +)? τ(?:η|ην|ησ|ισ|ων|ασ)\ * σελ(?:ιδα)?\.?\ * {_PAGE}
        (?:\ *(?:-|και)\ * {_PAGE})? \ *\)? \s* {PAGE_NUMBER.pattern}""",
        re.VERBOSE,
    )
    for opening in ("αντι", "μετα")
]
# .Λ.α.58 of 15.Λ.α.58. A numbered citation (2.Ν.Δ.136/46) looks the same up to its year.
_CODE_TAIL = re.compile(
    r"""\.(?<=[\dα-ε]\.) (?:
        [α-ω]{1,2}\. [α-ω]{1,2}\. \d{1,3}[α-ω]? (?:-\d{1,3}[α-ω]?)* (?![\w]|\ ?/|[.,]\d|\ τησ\ \d)
        | (?P<reference> \ ?[α-ω]{2,3}\. \ ?\d{1,3}[α-ω]?\) ) )   # (28. Γα. 3), an editor's pointer to another act
    """,
    re.VERBOSE,
)
_CODE_HEAD = re.compile(r"(?<![\w.,/]) (?:[1-9]|[1-3]\d|40) (?:\.?[α-ε]\d?)? \Z", re.VERBOSE)
# 17. or 5α.-
RUNNING_NUMBER = re.compile(
    r"\s* (?P<number>\d{1,3}) (?P<suffix>[α-ω]{0,2}) \ ?[΄']? [.)][-.\s]* (?=[^\d\s])", re.VERBOSE
)

_TITLE_WORD = r"(?!αρθρ|[α-ω]{1,2}\)) [^\s\d]+ (?!\S)"
_TITLE_AFTER = re.compile(rf"\s+ {_TITLE_WORD} (?:[ \t]+ {_TITLE_WORD}){{0,9}}", re.VERBOSE)
# The few words between a page mark, a line end or a full stop, and the code.
_TITLE_BEFORE = re.compile(
    r"""(?: (?P<page>σελ\.?\ *[\d,]+(?:\([α-ω]+\))?) | \n | [α-ω]{7}\. | [\d»")]\. ) \s*
    (?P<title> (?:(?! [^\s\d]*(?:[α-ω]{7}|[»")])\.\s ) [^\s\d]+ [ \t]*(?!\S(?<=\S\S))){1,10} ) \s* \Z""",
    re.VERBOSE,
)


def position_codes(skeleton: str) -> Iterator[Span]:
    """Codes such as 15.Λ.α.58, which name the volume, the chapter and the subject."""
    return (span for span, is_reference in _codes(skeleton) if not is_reference)


def page_marks(skeleton: str) -> Iterator[Span]:
    """Footers and notices of replaced pages, which are never part of a sentence."""
    for pattern in FOOTER, *REPLACED_PAGE:
        for found in pattern.finditer(skeleton):
            yield found.start() - skeleton.endswith("(", 0, found.start()), found.end()


def furniture(skeleton: str) -> list[Span]:
    """Every clue to the label that the book adds to one act. The spans may overlap."""
    spans = [found.span() for found in PAGE_NUMBER.finditer(skeleton)]
    if spans or "τευχοσ" in skeleton:
        spans += page_marks(skeleton)
    if number := RUNNING_NUMBER.match(skeleton):
        spans.append(number.span())
    for (start, end), is_reference in _codes(skeleton):
        # Odd pages print the running title before the code, and even pages after it.
        before = None if is_reference else _TITLE_BEFORE.search(skeleton, max(0, start - 150), start)
        after = None if is_reference or before and before["page"] else _TITLE_AFTER.match(skeleton, end)
        spans.append((before.start("title") if before else start, after.end() if after else end))
    return spans


def without(text: str, find: Callable[[str], Iterable[Span]]) -> str:
    """`text` less the spans that `find` sees in its skeleton."""
    folded = skeleton(text)
    spans = list(find(folded))
    if spans and len(folded) != len(text):
        offsets = skeleton_offsets(text)
        spans = [(offsets[start], offsets[end]) for start, end in spans]
    return cut(text, spans)


def cut(text: str, spans: list[Span], blank: bool = False) -> str:
    """`text` without the spans; with `blank`, spaces stand in for them, so that offsets hold."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], " " * (end - max(start, done)) if blank else " "]
            done = end
    return "".join([*pieces, text[done:]])


def _codes(skeleton: str) -> Iterator[tuple[Span, bool]]:
    for tail in _CODE_TAIL.finditer(skeleton):
        if head := _CODE_HEAD.search(skeleton, max(0, tail.start() - 6), tail.start()):
            yield (head.start(), tail.end()), tail["reference"] is not None
