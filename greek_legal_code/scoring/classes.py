"""Precision, recall and F1 from counts, per class and averaged."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

_METRICS = ("precision", "recall", "f1")


def precision_recall_f1(right: int, predicted: int, gold: int) -> dict[str, float]:
    return {
        "precision": right / predicted if predicted else 0.0,
        "recall": right / gold if gold else 0.0,
        "f1": 2 * right / (predicted + gold) if right else 0.0,
    }


def score_items(gold: Iterable[tuple[str, Hashable]], predicted: Iterable[tuple[str, Hashable]]) -> dict[str, Any]:
    """Each item is a class and a place, such as a row or a span. An item is right where both sides have it."""
    golds, predictions = set(gold), set(predicted)
    right, guessed, support = (
        Counter(name for name, _ in items) for items in (golds & predictions, predictions, golds)
    )
    per_class = {
        name: {**precision_recall_f1(right[name], guessed[name], support[name]), "support": support[name]}
        for name in sorted(support | guessed)
    }
    rows = per_class.values()
    return {
        "per_class": per_class,
        "micro": precision_recall_f1(right.total(), guessed.total(), support.total()),
        "macro": {key: sum(row[key] for row in rows) / max(1, len(rows)) for key in _METRICS},
        "weighted": {key: sum(row[key] * row["support"] for row in rows) / max(1, len(golds)) for key in _METRICS},
    }


def score_labels(gold: Sequence[str], predicted: Sequence[str], only: set[str] | None = None) -> dict[str, Any]:
    """One label for each row; with `only`, the other labels are left out of the averages."""
    sides = (
        [(name, row) for row, name in enumerate(side) if only is None or name in only] for side in (gold, predicted)
    )
    return score_items(*sides)
