"""TF-IDF and scikit-learn's LinearSVC, one model for each level."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from greek_legal_code.classifiers.arrays import load_arrays, save_arrays
from greek_legal_code.classifiers.bag_of_words import WordVectors
from greek_legal_code.classifiers.method import Method, Task, spread
from greek_legal_code.classifiers.methods import Svm
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout

_SMALLEST_WEIGHT = 0.002  # Most weights are smaller, and kept they would take gigabytes.


@dataclass
class SvmMethod(Method):
    taxonomy: Taxonomy
    vectors: WordVectors
    arrays: dict[str, Any]

    @property
    def prior(self) -> list[float]:
        return [6.0 / len(self.taxonomy.levels)] * len(self.taxonomy.levels)

    @classmethod
    def fit(cls, task: Task, settings: Svm) -> Self:
        vectors, matrix = WordVectors.fit(task.layouts(task.train), settings)
        arrays = {}
        for level in task.taxonomy.levels:
            labels = task.taxonomy.name_ids(level)[task.paths(task.train)]
            classes = np.unique(labels)
            weights, intercepts = [], []
            # One class at a time is LinearSVC's own scheme, less its dense matrix of every class's weights.
            for label in classes if len(classes) > 1 else ():
                model = LinearSVC(C=settings.cost, random_state=settings.seed).fit(matrix, labels == label)
                weights.append(
                    sparse.csr_array(model.coef_ * (np.abs(model.coef_) > _SMALLEST_WEIGHT), dtype=np.float32)
                )
                intercepts.append(model.intercept_[0])
            arrays[f"{level}.weights"] = sparse.vstack(weights or [sparse.csr_array((1, matrix.shape[1]))]).T.tocsr()
            arrays |= {f"{level}.intercepts": np.array(intercepts or [0.0]), f"{level}.classes": classes}
        return cls(task.taxonomy, vectors, arrays)

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        matrix, levels = self.vectors(layouts), self.taxonomy.levels
        scores = [(matrix @ self.arrays[f"{n}.weights"]).toarray() + self.arrays[f"{n}.intercepts"] for n in levels]
        return spread(self.taxonomy, scores, [self.arrays[f"{level}.classes"] for level in levels])

    def save(self, folder: Path) -> None:
        self.vectors.save(folder)
        save_arrays(folder / "svm.safetensors", self.arrays)

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Svm) -> Self:
        return cls(taxonomy, WordVectors.load(folder, settings), load_arrays(folder / "svm.safetensors"))
