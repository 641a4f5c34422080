"""The first thesis's scores for one level: P, R, F1, R@K and nDCG@K, over all labels and in each band."""

from collections.abc import Mapping, Sequence

import numpy as np

from greek_legal_code.scoring.classes import score_labels

BANDS = ("all", "frequent", "few", "zero")
_MOST_IN_FEW_SHOT = 10


def band_of(training_documents: int) -> str:
    return "frequent" if training_documents > _MOST_IN_FEW_SHOT else "few" if training_documents else "zero"


def score_level(
    gold: Sequence[str], scores: np.ndarray, names: Sequence[str], training_counts: Mapping[str, int]
) -> dict[str, dict[str, float]]:
    """`scores` is (documents, names). A band with no document is left out.

    A band's P, R and F1 are micro-averaged over its labels, and its R@K and nDCG@K rank only its labels. A gold name
    outside `names` is a miss at every K.
    """
    column = {name: number for number, name in enumerate(names)}
    bands = {name: band_of(training_counts.get(name, 0)) for name in {*names, *gold}}
    predicted = [names[number] for number in scores.argmax(axis=1)]
    gold_columns = np.array([column.get(name, -1) for name in gold])
    own = scores[np.arange(len(gold)), gold_columns, None]
    # Ties go to the earlier name, as they do in argmax.
    ahead = (scores > own) | (scores == own) & (np.arange(len(names)) < gold_columns[:, None])
    result = {}
    for band in BANDS:
        members = {name for name in bands if band in ("all", bands[name])}
        rows = np.array([name in members for name in gold])
        if rows.any():
            ranks = 1 + ahead[np.ix_(rows, np.array([name in members for name in names]))].sum(axis=1)
            ranks = np.where(gold_columns[rows] < 0, np.inf, ranks)
            classes = score_labels(gold, predicted, members)
            result[band] = {
                **classes["micro"],
                "macro_f1": classes["macro"]["f1"],
                **{f"r@{k}": float(np.mean(ranks <= k)) for k in (3, 5)},
                **{f"ndcg@{k}": float(np.mean((ranks <= k) / np.log2(1 + ranks))) for k in (3, 5)},
                "documents": int(rows.sum()),
            }
    return result


def score_confidence(confidence: np.ndarray, right: np.ndarray) -> dict[str, float]:
    """Expected calibration error over 15 equal bins, and the share that can be answered at 95% precision."""
    bins = np.minimum((confidence * 15).astype(int), 14)
    order = np.argsort(-confidence, kind="stable")
    answered = np.arange(1, len(right) + 1)
    can_stop = np.append(np.diff(confidence[order]) != 0, True)
    precise = answered[can_stop & (np.cumsum(right[order]) >= 0.95 * answered)]
    return {
        "ece": float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right)),
        "coverage@95": float(precise.max(initial=0) / len(right)),
    }
