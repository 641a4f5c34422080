"""Raw text as words, cut the way the legal NER set is: ν., Ο.Τ.Α., 3242/2004 and Α΄ are one word each."""

import re

from greek_legal_code.text.furniture import Span

# Letters and digits, with accents in NFD, the sign that stands in for Δ, and the hyphens that a PDF leaves in a word.
_RUN = r"(?:[^\W_]|[\u0300-\u036f∆\u00ad\u200b-\u200d\ufffe])++"
_JOINT = r"[΄’'´]?[./\-−] | [΄’'´] | (?<=\d)[,:](?=\d) | -[ \t]*\r?\n[ \t]*(?=[ά-ώ])"
_WORD = re.compile(
    rf"""(?P<word> {_RUN} (?: (?:{_JOINT}) {_RUN} )*+ [΄’'´]? ) (?P<stop> \.(?!\.) )?
    | [^\s\#*|_\ufeff]    # any other mark but Markdown's
    """,
    re.VERBOSE,
)
# Greek words end in a vowel, ς or ν, so a stop after another consonant closes an abbreviation: παρ., αριθμ.
_ABBREVIATION = re.compile(
    r"(?: ^\w | ^\d\d | \.[^\W\d]{1,4} | [βγδζθκλμπρτφχ] | ^(?:αν|ιαν|ιουν|κων|εν) )$", re.VERBOSE | re.IGNORECASE
)
_GOES_ON = re.compile(r"\s*[,;)ά-ώ]")
_RARELY_KEPT = frozenset(",()[]«»\"“”'‘’;;·!")


def split_words(text: str, punctuation: bool = True) -> list[Span]:
    """Without `punctuation`, commas, brackets and quotation marks are passed over."""
    spans = []
    for found in _WORD.finditer(text):
        start, end = found.span()
        if found["stop"] and not (_ABBREVIATION.search(found["word"][-6:]) or _GOES_ON.match(text, end)):
            spans += [(start, end - 1), (end - 1, end)]
        elif punctuation or found[0] not in _RARELY_KEPT:
            spans.append((start, end))
    return spans


def has_punctuation(words: list[str]) -> bool:
    """In Greek legal text about one word in ten is such a mark."""
    return sum(word in _RARELY_KEPT for word in words) > len(words) / 100
