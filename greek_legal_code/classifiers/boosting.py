"""XGBoost on TF-IDF, one model for each level. It grows a tree for every class in every round, so it is slow."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import xgboost

from greek_legal_code.classifiers.bag_of_words import WordVectors
from greek_legal_code.classifiers.method import Method, Task, spread
from greek_legal_code.classifiers.methods import Xgboost
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout

log = logging.getLogger(__name__)


@dataclass
class XgboostMethod(Method):
    taxonomy: Taxonomy
    vectors: WordVectors
    boosters: list[xgboost.Booster]

    @property
    def prior(self) -> list[float]:
        return [1.0 / len(self.boosters)] * len(self.boosters)

    @classmethod
    def fit(cls, task: Task, settings: Xgboost) -> Self:
        vectors, matrix = WordVectors.fit(task.layouts(task.train), settings)
        train, validation = xgboost.DMatrix(matrix), xgboost.DMatrix(vectors(task.layouts(task.validation)))
        boosters = []
        for level in task.taxonomy.levels:
            train.set_label(task.taxonomy.name_ids(level)[task.paths(task.train)])
            validation.set_label(task.taxonomy.name_ids(level)[task.paths(task.validation)])
            options = {
                "objective": "multi:softprob",
                "eval_metric": "mlogloss",
                "num_class": max(2, len(task.taxonomy.names(level))),
                "max_depth": settings.max_depth,
                "min_child_weight": settings.min_child_weight,
                "learning_rate": settings.learning_rate,
                "colsample_bytree": settings.colsample,
                "max_bin": 16,  # Whether a word occurs says nearly everything, and 256 bins take many times as long.
                "max_delta_step": 3,  # A rare class has a tiny Hessian, and so a step that overshoots.
                "seed": settings.seed,
            }
            stop = xgboost.callback.EarlyStopping(rounds=settings.patience, save_best=True)
            evals = [(validation, "validation")]
            boosters.append(
                xgboost.train(options, train, settings.trees, evals=evals, callbacks=[stop], verbose_eval=False)
            )
            task.notes[f"Rounds at {level} level"] = boosters[-1].num_boosted_rounds()
            log.info("Kept %d rounds at %s level.", boosters[-1].num_boosted_rounds(), level)
        return cls(task.taxonomy, vectors, boosters)

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        matrix = xgboost.DMatrix(self.vectors(layouts))
        classes = [np.arange(len(self.taxonomy.names(level))) for level in self.taxonomy.levels]
        scores = [np.log(booster.predict(matrix) + 1e-12) for booster in self.boosters]
        return spread(self.taxonomy, [each[:, known] for each, known in zip(scores, classes, strict=True)], classes)

    def save(self, folder: Path) -> None:
        self.vectors.save(folder)
        for level, booster in zip(self.taxonomy.levels, self.boosters, strict=True):
            booster.save_model(folder / f"xgboost-{level}.json")

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Xgboost) -> Self:
        boosters = [xgboost.Booster(model_file=folder / f"xgboost-{level}.json") for level in taxonomy.levels]
        return cls(taxonomy, WordVectors.load(folder, settings), boosters)
