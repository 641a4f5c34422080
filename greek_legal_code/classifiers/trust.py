"""How far calibrated confidence holds for a text. It was fitted on acts like the training ones, and on nothing else."""

import re
from collections.abc import Sequence

import numpy as np

from greek_legal_code.text.greek import greek_words
from greek_legal_code.text.layout import Layout

_FOREIGN = 0.45  # Of the usual familiarity; everyday Greek has about this much.
_LEAST_FOR_AN_ACT = 0.8
# Άρθρο 1, (ΦΕΚ Α΄ 12), ΥΠ’ ΑΡΙΘΜ., Έχοντας υπόψη
_MARK_OF_AN_ACT = re.compile(r"αρθρ(?:ον?|\.)\s?(?:\d|μονο|πρωτο) | φεκ\b | υπ\W{1,3}αρ | εχοντ[αε]σ\s+υπ", re.VERBOSE)


def trust(layouts: Sequence[Layout], familiarity: np.ndarray, usual: float) -> np.ndarray:
    """A factor for each text's confidence: 1 for an ordinary act, less for unfamiliar wording, 0 for no Greek."""
    factors = np.clip((familiarity / usual - _FOREIGN) / (1 - _FOREIGN), 0, 1) if usual else np.ones(len(layouts))
    for row in np.flatnonzero(factors < _LEAST_FOR_AN_ACT).tolist():
        if layouts[row].title_end or _MARK_OF_AN_ACT.search(layouts[row].skeleton):
            factors[row] = _LEAST_FOR_AN_ACT
    return np.asarray(factors * [_readable(layout) for layout in layouts])


def _readable(layout: Layout) -> float:
    """0 for text that is not Greek, rising to 1 at a few words. A treaty's title is enough, whatever follows it."""
    start = len(layout.skeleton) - len(layout.skeleton.lstrip())
    for opening in layout.text[start : start + 150], layout.text:
        greek, others = greek_words(opening)
        if greek >= 4 and greek >= others:
            return 1.0
    return min(1.0, greek / 4, greek / (greek + others + 1e-9) * 4) * (start < len(layout.skeleton))
