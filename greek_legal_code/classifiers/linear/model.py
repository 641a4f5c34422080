"""The linear method's evidence: each level's SVM, and the likeness of an act to a path's acts and to its name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from greek_legal_code.classifiers.arrays import load_arrays, save_arrays
from greek_legal_code.classifiers.linear.features import Vocabulary, multiply, normalised, pruned
from greek_legal_code.classifiers.linear.fit import fit_arrays
from greek_legal_code.classifiers.linear.solver import LANES
from greek_legal_code.classifiers.linear.terms import count_terms, terms_of
from greek_legal_code.classifiers.method import Explanation, Method, Task
from greek_legal_code.classifiers.methods import Linear
from greek_legal_code.errors import UserError
from greek_legal_code.storage import read_json, write_json
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.gazette import title_of
from greek_legal_code.text.layout import Layout

_SATURATION = np.float32(0.35)  # The first third of a margin tells more than the rest.
# In the order of `evidence`; what a large validation split settles on, rounded.
_PRIOR_OF_LEVELS = [(0.7, 4.7), (0.8, 2.2), (0.9, 7.7)]
_PRIOR_OF_REST = [1.0, 0.8, 1.0, 3.0, 2.5, -0.2, 0.6]
_WORDS, _SIMILAR = 20, 5


class LinearMethod(Method):
    light = True

    def __init__(self, taxonomy: Taxonomy, arrays: dict[str, Any], openings: list[str]) -> None:
        self._taxonomy, self._arrays, self._openings = taxonomy, arrays, openings
        self._vocabulary = Vocabulary(arrays["slots"], arrays["rarities"])
        widths = [-(-(nodes[-1] + 1) // LANES) * LANES for nodes in taxonomy.nodes]
        firsts = np.cumsum([0, *widths, len(taxonomy)])
        # (levels + 2, paths): the columns of the weights that speak for each path.
        self._columns = firsts[:, None] + np.vstack([taxonomy.nodes, taxonomy.nodes[-1], taxonomy.nodes[-1]])
        counts = np.bincount(arrays["paths"], minlength=len(taxonomy)).astype(np.float32)
        self._scarcity, self._by_count = 1 / (1 + counts), [np.log1p(counts), (counts == 0).astype(np.float32)]

    @property
    def prior(self) -> list[float]:
        levels = _PRIOR_OF_LEVELS[-len(self._taxonomy.levels) :]
        return [weight for pair in levels for weight in pair] + _PRIOR_OF_REST

    @classmethod
    def fit(cls, task: Task, settings: Linear) -> Self:
        return cls(task.taxonomy, *fit_arrays(task, settings))

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        return self.assess(layouts)[0]

    def assess(self, layouts: Sequence[Layout]) -> tuple[list[np.ndarray], np.ndarray]:
        counts = count_terms(layouts)
        outputs = multiply(self._vocabulary.rows(counts), self._arrays["weights"])
        saturated = np.tanh(outputs / _SATURATION)
        evidence = [each.take(columns, axis=1) for columns in self._columns[:-1] for each in (outputs, saturated)]
        centroid, name = evidence[-2], outputs.take(self._columns[-1], axis=1)
        evidence += [name, centroid * self._scarcity, name * self._scarcity]
        evidence += [np.broadcast_to(each, name.shape) for each in self._by_count]
        return evidence, self._vocabulary.familiarity(counts)

    def explain(self, layout: Layout, path: int) -> Explanation:
        row, terms = self._vocabulary.rows(count_terms([layout])), terms_of(layout)
        # Each feature's part in the SVMs' scores goes to the words that it came from, in proportion to their weights.
        added = np.zeros(row.shape[1] + 1)
        added[row.indices + 1] = row.data * self._arrays["weights"][row.indices][:, self._columns[:-2, path]].sum(
            axis=1
        )
        columns = self._vocabulary.columns[terms[:, 0]]
        shares = added[columns] * terms[:, 1] / np.maximum(np.bincount(columns, terms[:, 1])[columns], 1)
        ends, word = np.unique(terms[:, 3], return_inverse=True)
        starts = np.zeros(len(ends), int)
        np.maximum.at(starts, word, terms[:, 2])  # A pair counts for its second word.
        totals = np.bincount(word, shares, len(ends))
        words = [
            (int(starts[n]), int(ends[n]), float(totals[n])) for n in np.argsort(-totals)[:_WORDS] if totals[n] > 0.005
        ]
        likeness = multiply(normalised(pruned(row, 0.02)), self._arrays["acts"])[0]
        similar = [
            {
                "title": title_of(self._openings[act]),
                **self._taxonomy.paths[self._arrays["paths"][act]]._asdict(),
                "similarity": round(float(likeness[act]), 3),
            }
            for act in np.argsort(-likeness, kind="stable")[:_SIMILAR]
            if likeness[act] > 0
        ]
        return Explanation(words, similar)

    def save(self, folder: Path) -> None:
        save_arrays(folder / "linear.safetensors", self._arrays)
        write_json(folder / "openings.json", self._openings)

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Linear) -> Self:
        arrays = load_arrays(folder / "linear.safetensors")
        if not len(arrays["slots"]) == len(arrays["rarities"]) == arrays["weights"].shape[0] == arrays["acts"].shape[0]:
            raise UserError(f"{folder} holds arrays that do not fit together; restore it or train again.")
        return cls(taxonomy, arrays, read_json(folder / "openings.json"))
