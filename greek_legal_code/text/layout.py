"""One act as a classifier reads it: cleared of what was printed around it, with its sections told apart."""

import re
from dataclasses import dataclass

from greek_legal_code.text.furniture import Span, cut, furniture
from greek_legal_code.text.greek import repair, skeleton, skeleton_offsets
from greek_legal_code.text.printing import printed_matter, signatures

READ_CHARACTERS = 30_000
_TITLE_WITHIN = 3000
_NOTHING = (0, 0)
# Ο ΠΡΟΕΔΡΟΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ Εκδίδομε τον ακόλουθο νόμο που ψήφισε η Βουλή:
ENACTING_FORMULA = re.compile(
    r"""προεδροσ [\s*]+ τησ\s+ ελληνικησ\s+ δημοκρατιασ (?= [\s*]+ (?:εκδιδ|εχοντ) )
    (?: [\s*]+ εκδιδ [^:]{0,120} : )?""",
    re.VERBOSE,
)
# Έχοντας υπόψη: 1. Τις διατάξεις
_PREAMBLE = re.compile(r"εχοντ[αε]σ\s+ υπ\W{0,3}οψ[α-ω]+ \s* (?: : | 1\s?[.)] | α\) | τ[αι]σ\s+διαταξεισ )", re.VERBOSE)
_DECIDES = re.compile(
    r"""(?:αποφασι[ζσ]|ψηφιζ|ανακοινων) (?: (?:ουμε|ομεν?|αμεν?)\b | ει (?=\s*:|\s*\n|\ τον\ κανονισμο) ) \s*:?""",
    re.VERBOSE,
)
# Where no "αποφασίζουμε" ends a preamble: the first article, or the end of the last recital.
_FIRST_ARTICLE = re.compile(
    r"(?<![α-ω]\ )(?<![α-ω])(?<![α-ω]\n) αρθρ(?:ον?\s|\.\s?) (?:1|μονον?|πρωτον?)\b", re.VERBOSE
)
_RECITAL = re.compile(r"(?<!\S) (\d\d?) [.)] \s* τ(?:ον?|ην?|α|ισ|ουσ?|ησ|ων)\s", re.VERBOSE)  # 7. Το γεγονός ότι
_RECITAL_END = re.compile(r"[α-ω]{6}\.\s|προυπολογισμου")
_LONGEST_PREAMBLE, _LONGEST_RECITAL, _USUAL_RECITAL = 15_000, 5000, 250
_CONTENTS = re.compile(r"πινακασ\s+περιεχομενων|περιεχομενα[\s#*]+(?=μεροσ|κεφαλαιο|αρθρο)")
_FIRST_DIVISION = re.compile(r"(?:μεροσ|κεφαλαιο)\s+(?:α|πρωτο)\b")


@dataclass(frozen=True, slots=True)
class Layout:
    """Offsets are into `skeleton`, where spaces stand for what was dropped."""

    text: str
    """As given, up to the length that is read."""
    skeleton: str
    dropped: list[Span]
    title_end: int
    """0 where no enacting formula closes the title."""
    contents: Span
    preamble: Span

    @property
    def words(self) -> str:
        """The skeleton without the preamble, which cites the laws of other subjects."""
        return cut(self.skeleton, [self.preamble])

    @property
    def prose(self) -> str:
        """The same stretch of the text itself, repaired, for models with a tokenizer of their own."""
        offsets = skeleton_offsets(self.text)
        spans = [*self.dropped, self.preamble, (len(self.skeleton), len(offsets) - 1)]
        return " ".join(repair(cut(self.text, [(offsets[start], offsets[end]) for start, end in spans])).split())


def read_layout(text: str, keep_page_furniture: bool = False) -> Layout:
    # The limit counts the skeleton's characters, so that it falls at the same word in NFC and in NFD.
    text = text[: READ_CHARACTERS * 4 // 3]
    folded = skeleton(text)[:READ_CHARACTERS]
    dropped = printed_matter(folded) + ([] if keep_page_furniture else furniture(folded))
    folded = cut(folded, dropped, blank=True)
    signed = signatures(folded)
    formula = ENACTING_FORMULA.search(folded, 0, _TITLE_WITHIN + len(folded) - len(folded.lstrip()))
    preamble = _preamble(folded)
    formulas = [formula.span(), *signed] if formula else signed
    folded = cut(folded, formulas, blank=True)
    contents = _contents(folded, max(preamble[1], formula.end())) if formula else _NOTHING
    return Layout(text, folded, dropped + formulas, formula.start() if formula else 0, contents, preamble)


def _preamble(folded: str) -> Span:
    opening = _PREAMBLE.search(folded)
    if opening is None:
        return _NOTHING
    window = opening.end(), opening.end() + _LONGEST_PREAMBLE
    if decides := _DECIDES.search(folded, *window):
        return opening.start(), decides.end()
    article = _FIRST_ARTICLE.search(folded, *window)
    ends = [end for end in (article and article.start(), _last_recital(folded, opening.start(), window[1])) if end]
    return (opening.start(), min(ends)) if ends else _NOTHING


def _last_recital(folded: str, start: int, end: int) -> int | None:
    """Where the numbered recitals end."""
    number, at = 0, start
    for found in _RECITAL.finditer(folded, start, end):
        if number < int(found[1]) <= number + 3 and found.start() < at + _LONGEST_RECITAL:
            number, at = int(found[1]), found.end()
    stop = _RECITAL_END.search(folded, at, at + _USUAL_RECITAL)
    return None if number < 2 else stop.end() if stop else min(len(folded), at + _USUAL_RECITAL)


def _contents(folded: str, start: int) -> Span:
    """The list names Άρθρο 1, and the body begins where that comes again."""
    caption = _CONTENTS.search(folded, start, start + 200)
    listed = caption and _FIRST_ARTICLE.search(folded, caption.end())
    if not (caption and listed):
        return _NOTHING
    again = _FIRST_ARTICLE.search(folded, listed.end())
    if again is None:
        return caption.start(), len(folded)
    division = _FIRST_DIVISION.search(folded, max(listed.end(), again.start() - 600), again.start())
    return caption.start(), (division or again).start()
