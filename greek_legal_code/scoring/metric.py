"""The same scores as an `evaluate.Metric`. Nothing imports this module, because `evaluate` loads torch."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import numpy as np

from greek_legal_code.scoring.ranking import score_level


class LegalTopicMetric(evaluate.Metric):
    """`predictions` score every label, `references` are label ids, and `training_counts` count each one's acts."""

    def _info(self) -> evaluate.MetricInfo:
        features = {"predictions": datasets.List(datasets.Value("float64")), "references": datasets.Value("int64")}
        return evaluate.MetricInfo(
            description="Micro P, R and F1, macro-F1, R@K and nDCG@K, per band of label frequency.",
            citation="",
            features=datasets.Features(features),
        )

    def _compute(
        self, predictions: Sequence[Sequence[float]], references: Sequence[int], training_counts: Sequence[int] = ()
    ) -> dict[str, Any]:
        scores = np.array(predictions)
        names = [str(number) for number in range(scores.shape[1])]
        bands = score_level(list(map(str, references)), scores, names, dict(zip(names, training_counts, strict=False)))
        return bands if len(training_counts) else {"all": bands["all"]}
