"""Training the linear method. Time and memory grow with the acts, and hardly with the labels."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from greek_legal_code.classifiers.linear.features import Vocabulary, multiply, normalised, pruned, squared_lengths
from greek_legal_code.classifiers.linear.solver import LANES, new_weights, solve, take_weights
from greek_legal_code.classifiers.linear.terms import count_terms
from greek_legal_code.classifiers.method import Task
from greek_legal_code.classifiers.methods import Linear
from greek_legal_code.parallel import batched, thread_map
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import read_layout

_NAME_WEIGHTS = (1.0, 0.2, 0.05)  # Of a path's own name, its parent's and its grandparent's.
_NEAREST_GROUPS = (8, 5, 3)  # Of sixteen labels each, that an act is a negative for; from the deepest level up.
_SMALLEST_WEIGHT, _SMALLEST_IN_ACT, _SMALLEST_IN_CENTROID = 0.015, 0.04, 0.02


def fit_arrays(task: Task, settings: Linear) -> tuple[dict[str, Any], list[str]]:
    """The model's arrays, and the opening of each act in the order of their rows."""
    taxonomy, acts = task.taxonomy, sorted(task.train, key=lambda act: act.path)
    paths = task.paths(acts)
    counts = list(thread_map(lambda batch: count_terms(task.layouts(batch)), batched(acts, 256)))
    named = count_terms([read_layout(name) for level in taxonomy.levels for name in taxonomy.names(level)])
    vocabulary = Vocabulary.fit(counts, paths, named)
    names = _path_names(vocabulary.rows(named), taxonomy)
    # Each path's name is one more act, which is all that a zero-shot path has.
    rows = sparse.vstack([*thread_map(vocabulary.rows, counts), names], format="csr")
    del counts
    labels = np.append(paths, np.arange(len(taxonomy)))
    brief = pruned(rows, _SMALLEST_IN_ACT)
    members = sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
    centroids = pruned(normalised(members @ brief), _SMALLEST_IN_CENTROID).T.tocsr()
    machines = _fit_machines(rows, list(_groups(brief, centroids, labels, taxonomy, settings.seed)), settings)
    weights = sparse.hstack([machines, centroids, names.T.tocsr()], format="csr")
    arrays = {
        "slots": vocabulary.slots,
        "rarities": vocabulary.rarities,
        "weights": weights,
        "acts": normalised(brief[: len(acts)]).T.tocsr(),
        "paths": paths,
    }
    return arrays, [act.text[:250] for act in acts]


def _path_names(names: sparse.csr_array, taxonomy: Taxonomy) -> sparse.csr_array:
    firsts = np.cumsum([0, *(len(taxonomy.names(level)) for level in taxonomy.levels)])
    levels = [names[first + taxonomy.name_ids(level)] for first, level in zip(firsts, taxonomy.levels, strict=False)]
    return normalised(sum(np.float32(weight) * rows for weight, rows in zip(_NAME_WEIGHTS, levels[::-1], strict=False)))


def _groups(
    rows: sparse.csr_array, centroids: sparse.csr_array, labels: np.ndarray, taxonomy: Taxonomy, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each level's labels, sixteen at a time: the acts that come near, and each one's own lane."""
    groups = taxonomy.nodes // LANES

    def nearest(start: int) -> list[np.ndarray]:
        similarities = multiply(rows[start : start + 1024], centroids)
        similarities[np.arange(len(similarities)), labels[start : start + 1024]] = np.inf
        firsts = (np.flatnonzero(np.diff(level, prepend=-1)) for level in groups)
        best = (np.maximum.reduceat(similarities, first, axis=1) for first in firsts)
        most = _NEAREST_GROUPS[len(groups) - 1 :: -1]
        return [np.argsort(-each, axis=1, kind="stable")[:, :n].copy() for each, n in zip(best, most, strict=True)]

    order = np.random.default_rng(seed).permutation(len(labels))
    by_level = zip(*thread_map(nearest, range(0, len(labels), 1024)), strict=True)
    for nodes, batches in zip(taxonomy.nodes, by_level, strict=True):
        near = np.concatenate(batches)[order]
        by_group = np.argsort(near.ravel(), kind="stable")
        bounds = np.searchsorted(near.ravel()[by_group], np.arange(1, nodes[-1] // LANES + 1))
        for group, acts in enumerate(np.split(order[by_group // near.shape[1]], bounds)):
            yield acts, nodes[labels[acts]] - group * LANES


def _fit_machines(
    rows: sparse.csr_array, groups: list[tuple[np.ndarray, np.ndarray]], settings: Linear
) -> sparse.csr_array:
    """(features, groups * LANES)"""
    matrix, squares, own = (rows.indptr, rows.indices, rows.data), squared_lengths(rows), threading.local()

    def fit_group(group: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        if not hasattr(own, "weights"):
            own.weights = new_weights(rows.shape[1])
        solve(
            matrix, *group, squares, settings.passes, (2 * settings.cost, settings.cost), settings.margin, own.weights
        )
        places, values = take_weights(own.weights, _SMALLEST_WEIGHT)
        return places, values

    places, values = zip(*thread_map(fit_group, groups), strict=True)
    columns = np.concatenate([each % LANES + np.int32(group * LANES) for group, each in enumerate(places)])
    entries = np.concatenate(values), (np.concatenate(places) // LANES, columns)
    return sparse.csr_array(entries, shape=(rows.shape[1], len(groups) * LANES))
