"""Trained models together. Their log-probabilities are the evidence, so calibration weighs them on validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from greek_legal_code.classifiers.classifier import KIND, Classifier
from greek_legal_code.classifiers.method import Explanation, Method, Task
from greek_legal_code.classifiers.methods import Ensemble
from greek_legal_code.dataset.splits import digest
from greek_legal_code.errors import UserError
from greek_legal_code.storage import saving
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout


@dataclass
class EnsembleMethod(Method):
    taxonomy: Taxonomy
    members: list[Classifier]

    def __post_init__(self) -> None:
        # Members meet the ensemble by name; -1 picks the column that `evidence` appends for a path they lack.
        self._columns = [
            member.taxonomy.ids(path.only(member.taxonomy.levels) for path in self.taxonomy.paths)
            for member in self.members
        ]

    @property
    def prior(self) -> list[float]:
        return [1 / len(self.members)] * len(self.members)

    @classmethod
    def fit(cls, task: Task, settings: Ensemble) -> Self:
        if len(settings.members) < 2:
            raise UserError("An ensemble needs two or more trained models; name their folders with --members.")
        method = cls(task.taxonomy, [Classifier.load(folder) for folder in settings.members])
        held_out = [digest(act.text) for act in task.validation]
        for folder, member, columns in zip(settings.members, method.members, method._columns, strict=True):
            if member.keep_page_furniture != task.keep_page_furniture:
                raise UserError(f"{folder} differs in --keep-page-furniture; train every member with the same setting.")
            if columns.max() < 0:
                raise UserError(f"{folder} shares no label with the data; give models trained on this taxonomy.")
            if np.isin(held_out, member.training_digests).mean() > 0.5:
                raise UserError(f"{folder} was trained on the validation acts; train it on this data's train split.")
        return method

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        return self.assess(layouts)[0]

    def assess(self, layouts: Sequence[Layout]) -> tuple[list[np.ndarray], np.ndarray]:
        evidence, least = [], np.ones(len(layouts))
        for member, columns in zip(self.members, self._columns, strict=True):
            own, familiarity = member.method.assess(layouts)
            ranking, least = member.calibration.rank(own, least, member.taxonomy), np.minimum(least, familiarity)
            evidence.append(np.log(np.pad(ranking.probabilities, ((0, 0), (0, 1))) + 1e-9)[:, columns])
        return evidence, least

    def explain(self, layout: Layout, path: int) -> Explanation:
        for member, columns in zip(self.members, self._columns, strict=True):
            if member.name == "linear" and columns[path] >= 0:
                return member.method.explain(layout, int(columns[path]))
        return super().explain(layout, path)

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self.members):
            with saving(folder / f"member-{number}", KIND) as inner:
                member.write(inner)

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Ensemble) -> Self:
        return cls(taxonomy, [Classifier.load(folder / f"member-{number}") for number in range(len(settings.members))])
