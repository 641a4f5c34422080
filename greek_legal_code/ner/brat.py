"""brat's standoff files, converted by offsets.

One word has one tag. So of spans that overlap the longest is kept, and each fragment of a discontinuous span is an
entity of its own, unless only white space parts them: that is how brat writes a span over several lines.
"""

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from greek_legal_code.errors import UserError
from greek_legal_code.ner.annotated import Sentence
from greek_legal_code.ner.words import split_words
from greek_legal_code.text.furniture import Span

# T1 <tab> ORG 10 25;26 31 <tab> the quoted text
_TEXT_BOUND = re.compile(
    r"(?P<id>T\S*) \s (?P<type>\S+) \ (?P<spans>\d+\ \d+(?:;\d+\ \d+)*) (?:\s(?P<quoted>.*))?", re.VERBOSE
)


class _Mark(NamedTuple):
    id: str
    type: str
    spans: list[Span]
    quoted: str

    def fits(self, text: str) -> bool:
        inside = all(start < end <= len(text) for start, end in self.spans)
        return inside and "".join("".join(text[a:b] for a, b in self.spans).split()) == "".join(self.quoted.split())


def read_brat(text: str, annotations: str, name: str, changes: Counter[str]) -> list[Sentence]:
    marks = _marks(annotations, name)
    # The offsets count one character for each line end or two, and the file may have been saved the other way since.
    bare = text.replace("\r\n", "\n")
    readings = [text, bare, bare.replace("\n", "\r\n")]
    text = max(
        [*readings, *(f"\ufeff{each}" for each in readings)], key=lambda each: sum(mark.fits(each) for mark in marks)
    )
    if wrong := next((mark for mark in marks if not mark.fits(text)), None):
        found = " ".join(text[start:end] for start, end in wrong.spans)
        raise UserError(
            f"{name}, {wrong.id} quotes {wrong.quoted[:60]!r} but points at {found[:60]!r}; correct its offsets."
        )
    entities = _flat(marks, text, changes)
    # An entity can begin or end inside a word, which is then cut there.
    edges = sorted({edge for start, end, _ in entities for edge in (start, end)})
    words = [
        piece
        for start, end in split_words(text)
        for piece in pairwise([start, *edges[bisect_left(edges, start + 1) : bisect_left(edges, end)], end])
    ]
    starts, tags = [start for start, _ in words], ["O"] * len(words)
    for start, end, kind in entities:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        tags[first:last] = [f"{'I' if word > first else 'B'}-{kind}" for word in range(first, last)]
        changes["spans with no word, dropped"] += first == last
    breaks = [n for n in range(1, len(words)) if "\n" in text[words[n - 1][1] : starts[n]] and tags[n][0] != "I"]
    texts = [re.sub(r"-\s+", "", text[start:end]) for start, end in words]
    return [Sentence(tuple(texts[a:b]), tuple(tags[a:b])) for a, b in pairwise([0, *breaks, len(words)]) if a < b]


def _marks(annotations: str, name: str) -> list[_Mark]:
    marks: list[_Mark] = []
    for number, line in enumerate(annotations.replace("\r\n", "\n").split("\n"), 1):
        if found := _TEXT_BOUND.fullmatch(line):
            spans = [(int(start), int(end)) for start, end in map(str.split, found["spans"].split(";"))]
            marks.append(_Mark(found["id"], found["type"], spans, found["quoted"] or ""))
        elif re.match(r"T\d+\s", line) or not marks and line.strip() and "\t" not in line:
            raise UserError(
                f"{name}, line {number} is not a brat annotation; give an id, a type, offsets and the text."
            )
        elif marks and "\t" not in line:  # Some exporters let a quoted text run over lines.
            marks[-1] = marks[-1]._replace(quoted=marks[-1].quoted + line)
    return marks


def _flat(marks: list[_Mark], text: str, changes: Counter[str]) -> list[tuple[int, int, str]]:
    fragments: list[tuple[int, int, str]] = []
    for mark in marks:
        first = len(fragments)
        for start, end in sorted(mark.spans):
            if len(fragments) > first and not text[fragments[-1][1] : start].strip():
                start = fragments.pop()[0]
            fragments.append((start, end, mark.type))
        changes["discontinuous spans, split"] += len(fragments) > first + 1
    taken, kept = bytearray(len(text)), []
    for start, end, kind in sorted(fragments, key=lambda each: (each[0] - each[1], each)):
        if any(taken[start:end]):
            changes["nested or overlapping spans, dropped"] += 1
        else:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, kind))
    return kept
