"""One neural head for all levels: each level's names side by side, with a softmax for each."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import log_softmax

from greek_legal_code.acts import Act
from greek_legal_code.classifiers.method import Task, spread
from greek_legal_code.taxonomy import Taxonomy


class LevelHeads:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.sizes = [len(taxonomy.names(level)) for level in taxonomy.levels]
        self.prior = [1 / len(self.sizes) ** 0.5] * len(self.sizes)

    def names(self) -> list[str]:
        levels = self.taxonomy.levels
        return [
            name if len(levels) == 1 else f"{level}: {name}" for level in levels for name in self.taxonomy.names(level)
        ]

    def labels(self, task: Task, acts: Sequence[Act]) -> np.ndarray:
        """(acts, levels)"""
        return np.stack([self.taxonomy.name_ids(level)[task.paths(acts)] for level in self.taxonomy.levels], axis=1)

    def loss(self, logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        levels = zip(torch.split(logits, self.sizes, dim=1), labels.unbind(1), strict=True)
        return torch.stack([torch.nn.functional.cross_entropy(*level) for level in levels]).mean()

    def validation_scores(self, logits: np.ndarray, labels: np.ndarray) -> dict[str, float]:
        levels = zip(self.taxonomy.levels, self._by_level(logits), labels.T, strict=True)
        right = {f"{level}_f1": float(np.mean(each.argmax(axis=1) == gold)) for level, each, gold in levels}
        loss = self.loss(torch.from_numpy(logits), torch.from_numpy(labels)).item()
        return {"loss": loss, "f1": float(np.mean(list(right.values()))), **right}

    def evidence(self, logits: np.ndarray) -> list[np.ndarray]:
        scores = [log_softmax(each, axis=1) for each in self._by_level(logits)]
        return spread(self.taxonomy, scores, [np.arange(size) for size in self.sizes])

    def _by_level(self, logits: np.ndarray) -> list[np.ndarray]:
        return np.split(logits, np.cumsum(self.sizes)[:-1], axis=1)
