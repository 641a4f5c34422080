"""One-against-rest squared-hinge SVMs by dual coordinate descent (Hsieh et al. 2008), sixteen labels at a time.

A feature's sixteen weights fill one cache line, so a pass for sixteen labels costs about what two would alone. Labels
next to each other in the tree have the same hard negatives, and each group sees only the acts that come near it.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

LANES = 16


@intrinsic
def _add_row(_: Any, target: Any, row: Any, source: Any, source_row: Any, factor: Any) -> Any:
    """target[row] += factor * source[source_row] as one vector operation; numba would unroll it into sixteen."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)
        to, of = (
            builder.gep(
                builder.bitcast(
                    context.make_array(signature.args[n])(context, builder, values[n]).data, vector.as_pointer()
                ),
                [values[n + 1]],
            )
            for n in (0, 2)
        )
        first = builder.insert_element(vector(None), values[4], ir.IntType(32)(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        product = builder.fmul(factors, builder.load(of, align=4))
        builder.store(builder.fadd(builder.load(to, align=4), product), to, align=4)

    return types.void(target, types.intp, source, types.intp, types.float32), generate


def new_weights(features: int) -> np.ndarray:
    """(features, LANES) zeros, each row on a cache line of its own."""
    flat = np.zeros((features + 1) * LANES, np.float32)
    skip = -flat.ctypes.data % 64 // 4
    return flat[skip : skip + features * LANES].reshape(features, LANES)


@njit(cache=True, nogil=True)
def solve(
    rows: tuple[np.ndarray, np.ndarray, np.ndarray],
    acts: np.ndarray,
    lanes: np.ndarray,
    squares: np.ndarray,
    passes: int,
    costs: tuple[float, float],
    margin: float,
    weights: np.ndarray,
) -> None:
    """Fit `weights` so that each of `acts` scores 1 or more in its own lane, and `margin` or less in the others."""
    bounds, columns, values = rows
    duals = np.zeros((len(acts), LANES), np.float32)
    sums, steps = np.zeros((2, LANES), np.float32), np.zeros((1, LANES), np.float32)
    idle = np.zeros(len(acts), np.bool_)
    for turn in range(passes):
        for index in range(len(acts)):
            if idle[index] and turn % 3:
                continue
            act = acts[index]
            sums[:] = 0
            for entry in range(bounds[act], bounds[act + 1]):
                _add_row(sums, entry & 1, weights, columns[entry], values[entry])
            largest = 0.0
            for lane in range(LANES):
                own = lane == lanes[index]
                score, slack = sums[0, lane] + sums[1, lane], 0.5 / costs[0 if own else 1]
                gradient = (score - 1 if own else margin - score) + slack * duals[index, lane]
                change = max(-gradient / (squares[act] + slack), -duals[index, lane])
                steps[0, lane] = change if own else -change
                largest = max(largest, abs(change))
            idle[index] = largest < 0.003
            if not idle[index]:
                for lane in range(LANES):
                    duals[index, lane] += steps[0, lane] if lane == lanes[index] else -steps[0, lane]
                for entry in range(bounds[act], bounds[act + 1]):
                    _add_row(weights, columns[entry], steps, 0, values[entry])


@njit(cache=True, nogil=True)
def take_weights(weights: np.ndarray, smallest: float) -> tuple[np.ndarray, np.ndarray]:
    """The flat positions and values of the weights that are worth keeping. `weights` is left zeroed."""
    flat = weights.reshape(-1)
    places, values = np.empty(len(flat) + 1, np.int32), np.empty(len(flat) + 1, np.float32)
    n = 0
    for place in range(len(flat)):
        places[n], values[n] = place, flat[place]
        n += abs(flat[place]) > smallest
        flat[place] = 0
    return places[:n].copy(), values[:n].copy()
