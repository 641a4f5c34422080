"""Counted terms as rows of a matrix. A term weighs more the fewer paths it occurs under."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numba import njit
from scipy import sparse

from greek_legal_code.classifiers.linear.terms import BLOCK_STARTS, CITED, PAIRS, Counts

_BLOCK_WEIGHTS = np.array([0.8, 0.8, 0.85, 1.25, 0.45, 0.42])
_BLOCK_WEIGHTS /= np.linalg.norm(_BLOCK_WEIGHTS)
_SMALLEST_VALUE = 0.005
_FEW_PATHS = 20
_FLOOR = 4.0  # Added to each block's squared length, so that one faint term cannot fill a block.


class Vocabulary:
    def __init__(self, slots: np.ndarray, rarities: np.ndarray) -> None:
        self.slots, self.rarities = slots, rarities
        self.columns = np.zeros(BLOCK_STARTS[-1], np.int32)
        """1 + each slot's column, or 0."""
        self.columns[slots] = np.arange(1, len(slots) + 1)
        self._blocks = (np.searchsorted(BLOCK_STARTS, slots, "right") - 1).astype(np.int8)

    @classmethod
    def fit(cls, batches: Sequence[Counts], paths: np.ndarray, names: Counts) -> Self:
        """`paths` are those of the acts in `batches`, and sorted. A term of one act is kept only if it is a number."""
        tally, done = np.zeros((BLOCK_STARTS[-1], 3), np.int32), 0
        for batch in batches:
            _tally(batch.bounds, batch.slots, paths[done:], tally)
            done += len(batch.bounds) - 1
        wanted = tally[:, 0] > (len(paths) > 500)
        cited = slice(*BLOCK_STARTS[CITED : CITED + 2])
        wanted[cited], wanted[names.slots] = tally[cited, 0] > 0, True
        slots = np.flatnonzero(wanted).astype(np.int32)
        acts, under, classes = tally[slots, 0], tally[slots, 1], len(np.unique(paths))
        # Among a few paths nearly every word occurs under all, so the usual count of acts takes over.
        rarities = np.log((classes + 2) / (under + 1)) + 0.5
        rarities += np.log((len(paths) + 1) / (acts + 1)) * _FEW_PATHS / (classes + _FEW_PATHS)
        return cls(slots, rarities.astype(np.float32))

    def rows(self, counts: Counts) -> sparse.csr_array:
        parts = _weigh(*counts, self.columns, self.rarities, self._blocks)
        return sparse.csr_array(parts, shape=(len(counts.bounds) - 1, len(self.slots)))

    def familiarity(self, counts: Counts) -> np.ndarray:
        """For each act, the share of its pairs of words that occur in training."""
        return np.asarray(_share_known(*counts, self.columns, *BLOCK_STARTS[PAIRS : PAIRS + 2]))


def multiply(rows: sparse.csr_array, weights: sparse.csr_array) -> np.ndarray:
    """The dense product; SciPy builds a sparse one first, which takes three times as long."""
    product = np.zeros((rows.shape[0], weights.shape[1]), np.float32)
    _multiply(rows.indptr, rows.indices, rows.data, weights.indptr, weights.indices, weights.data, product)
    return product


def pruned(matrix: sparse.csr_array, smallest: float) -> sparse.csr_array:
    kept = np.flatnonzero(matrix.data > smallest)
    bounds = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], bounds), shape=matrix.shape)


def squared_lengths(matrix: sparse.csr_array) -> np.ndarray:
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    return np.asarray(squares @ np.ones(matrix.shape[1], np.float32))


def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.repeat(np.sqrt(squared_lengths(matrix)), np.diff(matrix.indptr))
    return sparse.csr_array((matrix.data / lengths, matrix.indices, matrix.indptr), shape=matrix.shape)


@njit(cache=True, nogil=True)
def _tally(bounds: np.ndarray, slots: np.ndarray, paths: np.ndarray, tally: np.ndarray) -> None:
    """For each slot: its acts, its paths, and 1 + the last of those."""
    for act in range(len(bounds) - 1):
        for slot in slots[bounds[act] : bounds[act + 1]]:
            tally[slot, 0] += 1
            tally[slot, 1] += tally[slot, 2] != paths[act] + 1
            tally[slot, 2] = paths[act] + 1


@njit(cache=True, nogil=True)
def _share_known(
    bounds: np.ndarray, slots: np.ndarray, counts: np.ndarray, table: np.ndarray, first: int, end: int
) -> np.ndarray:
    known, found = np.zeros(len(bounds) - 1), np.full(len(bounds) - 1, 1e-9)
    for act in range(len(bounds) - 1):
        for entry in range(bounds[act], bounds[act + 1]):
            if first <= slots[entry] < end:
                known[act] += counts[entry] * (table[slots[entry]] > 0)
                found[act] += counts[entry]
    return np.asarray(known / found)


@njit(cache=True, nogil=True)
def _weigh(
    bounds: np.ndarray,
    slots: np.ndarray,
    counts: np.ndarray,
    table: np.ndarray,
    rarities: np.ndarray,
    blocks: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values, columns = np.empty(len(slots), np.float32), np.empty(len(slots), np.int32)
    for entry in range(len(slots)):  # On its own, so that the cache misses overlap.
        columns[entry] = table[slots[entry]] - 1
    rows, squares = np.zeros(len(bounds), np.int32), np.empty(len(_BLOCK_WEIGHTS))
    n = 0
    for act in range(len(bounds) - 1):
        squares[:] = _FLOOR
        for entry in range(bounds[act], bounds[act + 1]):
            if columns[entry] >= 0:
                values[entry] = np.log1p(counts[entry]) * rarities[columns[entry]]
                squares[blocks[columns[entry]]] += values[entry] ** 2
        for block in range(len(squares)):
            squares[block] = _BLOCK_WEIGHTS[block] / np.sqrt(squares[block])
        for entry in range(bounds[act], bounds[act + 1]):
            if columns[entry] >= 0:
                values[n], columns[n] = values[entry] * squares[blocks[columns[entry]]], columns[entry]
                n += values[n] > _SMALLEST_VALUE
        rows[act + 1] = n
    return values[:n].copy(), columns[:n].copy(), rows


@njit(cache=True, nogil=True)
def _multiply(
    bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    outputs: np.ndarray,
    weights: np.ndarray,
    product: np.ndarray,
) -> None:
    for row in range(len(bounds) - 1):
        sums = product[row]
        for entry in range(bounds[row], bounds[row + 1]):
            column, value = columns[entry], values[entry]
            # Unsigned indices spare a test for negative ones at every step.
            for at in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
                sums[np.uint32(outputs[at])] += value * weights[at]
