"""The likeliest sequence of IOB2 tags in which I- only ever continues its own type."""

from collections.abc import Sequence

import numpy as np
from numba import njit


def best_tags(scores: np.ndarray, tags: Sequence[str]) -> np.ndarray:
    """`scores` is (words, tags), in logarithms, and `tags[0]` is O."""
    allowed = np.array([[after[0] != "I" or before[2:] == after[2:] for after in tags] for before in tags])
    return np.asarray(_viterbi(scores, allowed))


@njit(cache=True, nogil=True)
def _viterbi(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    words, tags = scores.shape
    came_from, totals = np.zeros((words, tags), np.int16), np.full((words + 1, tags), -np.inf)
    totals[0, 0] = 0
    for word in range(words):
        for after in range(tags):
            for before in range(tags):
                total = totals[word, before] + scores[word, after]
                if allowed[before, after] and total > totals[word + 1, after]:
                    totals[word + 1, after], came_from[word, after] = total, before
    path, tag = np.empty(words, np.int64), totals[words].argmax()
    for word in range(words - 1, -1, -1):
        path[word], tag = tag, came_from[word, tag]
    return path
