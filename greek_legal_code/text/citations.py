"""Kinds of act, and references to acts such as ν. 590/1977. The patterns read a `skeleton`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LAW, PRESIDENTIAL_DECREE, DECISION = "ΝΟΜΟΣ", "ΠΡΟΕΔΡΙΚΟ ΔΙΑΤΑΓΜΑ", "ΑΠΟΦΑΣΗ"
CABINET_ACT, LEGISLATIVE_ACT = "ΠΡΑΞΗ ΥΠΟΥΡΓΙΚΟΥ ΣΥΜΒΟΥΛΙΟΥ", "ΠΡΑΞΗ ΝΟΜΟΘΕΤΙΚΟΥ ΠΕΡΙΕΧΟΜΕΝΟΥ"
_DECREE = r"\.?\s* δ(?:ια[α-ω]*|/[α-ω]+|\b)"
# Kinds that the state numbers in one series, so that kind, number and year name one act. The stems allow for
# inflection, abbreviation and misprints.
NUMBERED_KINDS = {
    "ΑΝΑΓΚΑΣΤΙΚΟΣ ΝΟΜΟΣ": r"αν(?:αγ[α-ω]*)?[.,]?\s* νομ[α-ω]* | α\.\ ?ν\b",
    "ΝΟΜΟΘΕΤΙΚΟ ΔΙΑΤΑΓΜΑ": rf"(?:ν[α-ω]{{1,4}}θ[α-ω]*|νομ|ν) {_DECREE}",
    "ΒΑΣΙΛΙΚΟ ΔΙΑΤΑΓΜΑ": rf"(?:βα[σδ][α-ω]*?|β) {_DECREE}",
    PRESIDENTIAL_DECREE: rf"(?:πρ[οει]{{1,3}}[δρ][α-ω]*?|πρ?) {_DECREE}",
    CABINET_ACT: r"πραξ[α-ω]*\.?\s* (?:του\s+)? υπ[α-ω]*\.?\s* συμβ[α-ω]* | π\.?υ\.?σ\b",
    LAW: r"(?:κωδικοπ[α-ω]*\.?\s*)? νο[μν]{1,2}(?:οσ|ου|ον|ο|ων|\b) | ν\b",
}
OTHER_KINDS = {
    LEGISLATIVE_ACT: r"πραξ[α-ω]*\s+ νομοθ[α-ω]*\.?\s* περιεχ[α-ω]* | π\.?ν\.?π\b",
    "ΣΥΝΤΑΚΤΙΚΗ ΠΡΑΞΗ": r"συντ[α-ω]*\.?\s* πραξ[α-ω]*",
    "ΚΑΝΟΝΙΣΤΙΚΟ ΔΙΑΤΑΓΜΑ": rf"(?:κανον[α-ω]*|κ) {_DECREE}",
    "ΔΙΑΤΑΓΜΑ": r"διαταγμα[α-ω]* | δ/γ?μα",
    "ΑΓΟΡΑΝΟΜΙΚΗ ΔΙΑΤΑΞΗ": r"αγορ[α-ω]*\.?\s* διατ[α-ω]*",
    "ΑΣΤΥΝΟΜΙΚΗ ΔΙΑΤΑΞΗ": r"αστυν[α-ω]*\.?\s* διατ[α-ω]*",
    "ΥΓΕΙΟΝΟΜΙΚΗ ΔΙΑΤΑΞΗ": r"υγειον[α-ω]*\.?\s* διατ[α-ω]*",
    DECISION: r"(?:(?:κοινη|υπουργικη|κανονιστικη)\s+){0,2} α\ ?(?:π|ιι)[οα0]φ(?:α?σ(?:η|ισ|εισ|εωσ|ι\b)σ?|\b)",
    "ΠΡΑΞΗ": r"πραξ(?:η|ισ)",
    "ΕΓΚΥΚΛΙΟΣ": r"ε[γκ]{2}υκ?λιο[α-ω]*",
    "ΚΑΝΟΝΙΣΜΟΣ": r"(?:γενικοσ\s+|ειδικοσ\s+)? κανονισμο[συ]",
    "ΨΗΦΙΣΜΑ": r"ψηφισμα[α-ω]*",
    "ΑΝΑΚΟΙΝΩΣΗ": r"ανακοινωσ[α-ω]*",
    "ΣΥΜΒΑΣΗ": r"(?:συλ[α-ω]*\.?\s*)? συμβασ(?:η|ισ)",
    "ΣΥΝΘΗΚΗ": r"συνθηκη",
    "ΠΡΩΤΟΚΟΛΛΟ": r"πρωτοκολλον?",
    "ΣΥΝΤΑΓΜΑ": r"συνταγμα\b",
    "ΕΓΓΡΑΦΟ": r"εγγραφον?\b",
    "ΔΗΛΩΣΗ": r"δηλωσ(?:η|ισ)",
    "ΔΙΑΚΗΡΥΞΗ": r"διακηρυξ[α-ω]*",
    "ΓΝΩΜΟΔΟΤΗΣΗ": r"γνωμοδοτησ(?:η|ισ)",
    "ΚΑΤΑΣΤΑΤΙΚΟ": r"καταστατικον?\b",
    "ΔΙΑΤΑΓΗ": r"(?:γενικη\s+)? διαταγη",
}
_KINDS = NUMBERED_KINDS | OTHER_KINDS
_KIND_NAMES = list(_KINDS)
KIND = re.compile("|".join(f"({pattern})" for pattern in _KINDS.values()), re.VERBOSE)
NUMBER_SIGN = r"(?:(?:υπ|με)\W{0,3})? (?:αρ(?:ιθ(?:μ(?:ον?)?)?)?\b\W{0,3})"
MONTH = r"(?:ιαν|φεβ|μαρ|απρ|μαι|ιουν|ιουλ|αυγ|σεπ|οκτ|νοε|δεκ)[α-ω]*"

# /1977, /46, /940, or /29 Απρ.-18 Μαΐου 1983, after a number
_YEAR_AFTER = re.compile(
    rf"""/(?<=\d/) \s? (?:
        \d\d? (?:-\d\d?)? \ ?{MONTH} \.? (?:\ ?-\ ?\d\d?\ ?{MONTH}\.?)? \ ?(?P<dated>\d{{4}})
        | (?P<year>1[89]\d\d|20\d\d|[89]\d\d|\d\d) (?![\d/]|[.-]\d|\ ?{MONTH}) )""",
    re.VERBOSE,
)
_NUMBER_BEFORE = re.compile(r"(?<![\d/]) (?<!\d[.,-]) \d{1,6} \Z", re.VERBOSE)
_KIND_BEFORE = re.compile(rf"(?<![α-ω]) (?:{KIND.pattern}) \.?\s* (?:{NUMBER_SIGN})? \Z", re.VERBOSE)


class Citation(NamedTuple):
    start: int
    end: int
    number: int
    year: int


def kind_name(found: re.Match[str]) -> str:
    """The usual name of the kind that `KIND` matched."""
    assert found.lastindex is not None
    return _KIND_NAMES[found.lastindex - 1]


def citations(skeleton: str) -> Iterator[Citation]:
    """Each number/year. A year of two digits is read as 1910 to 2009: later laws write it in full."""
    for tail in _YEAR_AFTER.finditer(skeleton):
        if number := _NUMBER_BEFORE.search(skeleton, max(0, tail.start() - 6), tail.start()):
            year = int(tail["dated"] or tail["year"])
            year += 0 if year > 999 else 1000 if year > 99 else 1900 if year > 9 else 2000
            yield Citation(number.start(), tail.end(), int(number[0]), year)


def cited_kind(skeleton: str, citation: Citation) -> str | None:
    """The kind of act named just before a citation's number."""
    found = _KIND_BEFORE.search(skeleton, max(0, citation.start - 60), citation.start)
    return kind_name(found) if found else None
