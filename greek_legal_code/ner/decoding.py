"""The likeliest sequence of IOB2 tags in which I- only ever continues its own type."""

from collections.abc import Sequence

import numpy as np
from numba import njit

# What O and B- may cost. A model that is unsure inside a long entity would otherwise break it into pieces.
COSTS = [(outside, opening) for outside in (0.0, 0.5, 1.0, 1.5, 2.0) for opening in (0.0, 0.5, 1.0, 1.5, 2.0)]


def best_tags(scores: np.ndarray, tags: Sequence[str], costs: Sequence[float] = (0, 0)) -> np.ndarray:
    """`scores` is (words, tags), in logarithms, and `tags[0]` is O. `costs` come off each O and each B-."""
    scores = scores - np.array([{"O": costs[0], "B": costs[1], "I": 0}[tag[0]] for tag in tags], scores.dtype)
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
