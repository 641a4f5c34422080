"""The first thesis's SVM: libsvm's one-against-one machine with a linear or an RBF kernel, one for each level.

A fitted SVC can be saved only as a pickle, so its decision is worked out here from its support vectors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from greek_legal_code.classifiers.arrays import load_arrays, save_arrays
from greek_legal_code.classifiers.bag_of_words import WordVectors
from greek_legal_code.classifiers.method import Method, Task, spread
from greek_legal_code.classifiers.methods import Svc
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout

_GAMMA = 1.0  # What scikit-learn's default comes to for sparse rows of unit length.


@dataclass
class SvcMethod(Method):
    taxonomy: Taxonomy
    kernel: str
    vectors: WordVectors
    arrays: dict[str, Any]

    @property
    def prior(self) -> list[float]:
        return [2.0] * len(self.taxonomy.levels)

    @classmethod
    def fit(cls, task: Task, settings: Svc) -> Self:
        vectors, matrix = WordVectors.fit(task.layouts(task.train), settings)
        # libsvm would work out each kernel value again for every pair of classes.
        gram = np.vstack(
            [_kernel(matrix[at : at + 1000], matrix, settings.kernel) for at in range(0, len(task.train), 1000)]
        )
        arrays = {"training": sparse.csr_array(matrix)}
        for level in task.taxonomy.levels:
            labels = task.taxonomy.name_ids(level)[task.paths(task.train)]
            arrays[f"{level}.classes"] = np.unique(labels)
            if len(set(labels)) > 1:
                model = SVC(C=settings.cost, kernel="precomputed").fit(gram, labels)
                sign = -1 if len(model.classes_) == 2 else 1  # scikit-learn flips libsvm's signs for two classes.
                arrays[f"{level}.duals"] = sparse.csr_array(sign * model.dual_coef_.T, dtype=np.float32)
                arrays[f"{level}.intercepts"] = (sign * model.intercept_).astype(np.float32)
                arrays |= {f"{level}.support": model.support_, f"{level}.sizes": model.n_support_}
        return cls(task.taxonomy, settings.kernel, vectors, arrays)

    def votes(self, gram: np.ndarray, level: str) -> np.ndarray:
        """(acts, classes): the contests won, and less than a third more or less for the margins."""
        count = len(self.arrays[f"{level}.classes"])
        if count == 1:
            return np.zeros((len(gram), 1))
        duals, support, sizes = (self.arrays[f"{level}.{name}"] for name in ("duals", "support", "sizes"))
        bounds, upper = np.cumsum([0, *sizes]), np.triu(np.ones((count, count), bool), 1)
        votes = np.empty((len(gram), count))
        for row, similarities in enumerate(gram[:, support].astype(np.float32)):
            # sums[i, j] is what class i's support vectors add to its contest with the j-th of the other classes.
            sums = (sparse.csr_array((similarities, np.arange(len(support)), bounds)) @ duals).toarray()
            margins = np.zeros((count, count), np.float32)
            margins[upper] = sums[upper[:, 1:]] + sums.T[upper[:-1]] + self.arrays[f"{level}.intercepts"]
            margins -= margins.T
            total = margins.sum(axis=1)
            votes[row] = (margins > 0).sum(axis=1) + total / (3 * (np.abs(total) + 1))
        return votes

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        gram, levels = _kernel(self.vectors(layouts), self.arrays["training"], self.kernel), self.taxonomy.levels
        votes = [self.votes(gram, level) for level in levels]
        lost = [-np.log(np.maximum(each.shape[1] - each, 0.1)) for each in votes]
        return spread(self.taxonomy, lost, [self.arrays[f"{level}.classes"] for level in levels])

    def save(self, folder: Path) -> None:
        self.vectors.save(folder)
        save_arrays(folder / "svc.safetensors", self.arrays)

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Svc) -> Self:
        return cls(
            taxonomy, settings.kernel, WordVectors.load(folder, settings), load_arrays(folder / "svc.safetensors")
        )


def _kernel(rows: Any, training: Any, kernel: str) -> np.ndarray:
    return np.asarray(pairwise_kernels(rows, training, kernel, filter_params=True, gamma=_GAMMA), np.float64)
