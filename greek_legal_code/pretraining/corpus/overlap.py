"""Runs of words that a text shares with evaluation data, whatever their case, accents and punctuation."""

from collections.abc import Iterable

import numpy as np
from numba import njit

from greek_legal_code.text.furniture import Span
from greek_legal_code.text.greek import skeleton

RUN = 12  # words; shorter runs are mostly the stock phrases of all legislation


def known_runs(texts: Iterable[str]) -> np.ndarray:
    """Sorted hashes."""
    return np.unique(np.concatenate([np.zeros(0, np.int64), *(_runs(_codes(skeleton(text)))[0] for text in texts)]))


def shared_spans(folded: str, known: np.ndarray) -> list[Span]:
    if not len(known):
        return []
    hashes, spans = _runs(_codes(folded))
    shared = spans[known.take(known.searchsorted(hashes), mode="clip") == hashes]
    opens = np.flatnonzero(shared[1:, 0] > shared[:-1, 1]) + 1
    return [(int(run[0, 0]), int(run[-1, 1])) for run in np.split(shared, opens) if len(run)]


def _codes(folded: str) -> np.ndarray:
    return np.frombuffer(f"{folded} ".encode("utf-16-le", "replace"), np.uint16)


@njit(cache=True, nogil=True)
def _runs(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hash and the span of each run of words or numbers."""
    words = np.zeros((len(codes) // 2 + 1, 3), np.int64)  # hash, start, end
    count, inside = 0, False
    for at, code in enumerate(codes):
        if 945 <= code <= 969 or 97 <= code <= 122 or 48 <= code <= 57:
            words[count, 0] = words[count, 0] * 1_000_003 + code
            words[count, 1], inside = words[count, 1] if inside else at, True
        elif inside:
            words[count, 2], count, inside = at, count + 1, False
    hashes, spans = np.zeros(max(0, count - RUN + 1), np.int64), np.zeros((max(0, count - RUN + 1), 2), np.int64)
    for first in range(len(hashes)):
        for word in range(first, first + RUN):
            hashes[first] = (hashes[first] ^ hashes[first] >> 29) * 0x2545F4914F6CDD1D + words[word, 0]
        spans[first, 0], spans[first, 1] = words[first, 1], words[first + RUN - 1, 2]
    return hashes, spans
