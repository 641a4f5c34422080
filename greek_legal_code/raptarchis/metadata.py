"""One act's lines as an `Act`, and what identifies it across subjects."""

import re

from rapidfuzz import fuzz

from greek_legal_code.acts import Act
from greek_legal_code.raptarchis.nomothesia import legal_uri
from greek_legal_code.raptarchis.pages import Line
from greek_legal_code.raptarchis.sequence import HEADING_LINES
from greek_legal_code.taxonomy import LabelPath
from greek_legal_code.text.citations import NUMBERED_KINDS
from greek_legal_code.text.furniture import Span, position_codes
from greek_legal_code.text.greek import name_key, skeleton, skeleton_offsets
from greek_legal_code.text.heading import read_heading

# Άρθρ.5.- | Άρθρον μόνον | Άρθρο Πρώτο
_ARTICLE = re.compile(
    r"\W{0,2} αρθρ?(?:ον?|α)? [.\s]* (?:\d|μονο|πρωτ|δευτερ|τριτ|τεταρτ|πεμπτ|εκτ|εβδομ|ογδο|ενατ|δεκατ)", re.VERBOSE
)


def read_act(lines: list[Line], title_at: int, subject: str | None) -> Act:
    """The act has no path yet: a file does not always hold its own headings."""
    lines = _without_running_heads([Line(lines[0].text[title_at:], lines[0].skeleton[title_at:]), *lines[1:]], subject)
    opening = "\n".join(line.text[:300] for line in lines[:HEADING_LINES])
    heading, offsets = read_heading(skeleton(opening)), skeleton_offsets(opening)

    def quote(span: Span | None) -> str | None:
        return " ".join(opening[offsets[span[0]] : offsets[span[1]]].split()) if span else None

    title_end = heading.date[0] if heading.date else heading.end
    title = quote((0, title_end)) if heading.date or heading.number else lines[0].text[:200]
    starts = [n for n, line in enumerate(lines) if n and _ARTICLE.match(line.skeleton) and not line.text[0].islower()]
    header, *articles = (
        "\n".join(line.text for line in lines[start:end])
        for start, end in zip([0, *starts], [*starts, len(lines)], strict=True)
    )
    number = quote(heading.number)
    return Act(
        text="\n".join([header, *articles]),
        path=LabelPath(),
        title=title,
        type=heading.kind,
        year=heading.year,
        law_id=number,
        leg_uri=legal_uri(heading.kind, heading.year, number),
        gazette=quote(heading.gazette),
        header=header[offsets[heading.end] :].lstrip(" .,\n"),
        articles=articles,
    )


def identity(act: Act) -> tuple[object, ...]:
    """Equal for two entries of the same act.

    Ministries number their decisions on their own, and most old decrees have no number, so those are told apart by
    their whole heading, with its dates, and by their first words.
    """
    if act.type in NUMBERED_KINDS and act.law_id and act.year:
        return act.type, act.year, name_key(act.law_id)
    heading = read_heading(opening := skeleton(act.text[:500]))
    date = re.findall(r"\d+|(?<=\d )[α-ω]{3}", opening[slice(*heading.date)]) if heading.date else []
    if act.law_id and date:
        return act.type, name_key(act.law_id), *date
    return act.type, *date, name_key((act.header or act.text)[:400])[:120]


def _without_running_heads(lines: list[Line], subject: str | None) -> list[Line]:
    """Drop each position code that has a line to itself, and the subject's short title above or below it."""
    heads = set()
    for number, line in enumerate(lines):
        if len(line.text) < 24 and (0, len(line.skeleton)) in position_codes(line.skeleton):
            title = skeleton(subject or "")
            beside = [n for n in (number - 1, number + 1) if 0 < n < len(lines) and len(lines[n].text) < 90]
            heads |= {number, *(n for n in beside if fuzz.WRatio(lines[n].skeleton, title) >= 70)}
    return [line for number, line in enumerate(lines) if number not in heads]
