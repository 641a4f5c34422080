"""What a method provides. Ranking, calibration, saving and scoring are shared, in `Classifier`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from greek_legal_code.acts import Act
from greek_legal_code.errors import UserError
from greek_legal_code.settings import Options
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout, read_layout


@dataclass(frozen=True)
class Task:
    taxonomy: Taxonomy
    train: list[Act]
    validation: list[Act]
    keep_page_furniture: bool
    output: Path
    trainer_options: Options
    notes: dict[str, Any] = field(default_factory=dict)
    """What a method wants on the model's card."""

    def layouts(self, acts: Sequence[Act]) -> list[Layout]:
        return [read_layout(act.text, self.keep_page_furniture) for act in acts]

    def paths(self, acts: Sequence[Act]) -> np.ndarray:
        return self.taxonomy.ids(act.path for act in acts)


class Explanation(NamedTuple):
    words: list[tuple[int, int, float]]
    """Spans of the layout's skeleton, and what each added to the path's score."""
    similar: list[dict[str, Any]]


class Method(ABC):
    light: ClassVar[bool] = False
    """Whether an act takes it about a millisecond, on one core. Its batches are then read on several threads."""

    @property
    @abstractmethod
    def prior(self) -> Sequence[float]:
        """A weight for each piece of evidence, where the validation split is too small to say otherwise."""

    @classmethod
    @abstractmethod
    def fit(cls, task: Task, settings: Any) -> Self: ...

    @abstractmethod
    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        """Each piece is (acts, paths); a path's logit is their weighted sum. A row must not depend on the others."""

    def assess(self, layouts: Sequence[Layout]) -> tuple[list[np.ndarray], np.ndarray]:
        """The evidence, and how familiar each text's wording is, from 0 to 1, where the method can tell."""
        return self.evidence(layouts), np.ones(len(layouts))

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Any) -> Self: ...

    def explain(self, layout: Layout, path: int) -> Explanation:
        raise UserError("--explain needs a model of the linear method; train one, or leave the option out.")


def spread(taxonomy: Taxonomy, scores: Sequence[np.ndarray], classes: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Evidence from one model per level, whose columns are the names in `classes`. Other names get the row's least."""
    evidence = []
    for level, level_scores, known in zip(taxonomy.levels, scores, classes, strict=True):
        filled = np.repeat(level_scores.min(axis=1, keepdims=True) - 0.1, len(taxonomy.names(level)), axis=1)
        filled[:, known] = level_scores
        evidence.append(filled[:, taxonomy.name_ids(level)].astype(np.float32))
    return evidence
