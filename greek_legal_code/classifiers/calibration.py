"""From a method's evidence to probabilities of paths, and to a confidence that means what it says at each level."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from greek_legal_code.taxonomy import Taxonomy

_LIKELY, _SAMPLED = 32, 24  # Paths per act on which the weights are fitted; the sampled ones stand for all the rest.
_AS_IS = (1.0, 0.0, 0.0)


@dataclass(frozen=True)
class Ranking:
    probabilities: np.ndarray
    """(acts, paths)"""
    best: np.ndarray
    """(acts,)"""
    confidence: list[np.ndarray]
    """For each level, (acts, nodes of that level)."""


@dataclass(frozen=True)
class Calibration:
    weights: list[float]
    levels: list[list[float]]
    """For each level, a logistic regression on the best node's log-odds, the best path's logit, and 1."""
    usual_familiarity: float = 0.0
    """What nine in ten of the validation acts reach."""
    by_levels: bool = True
    """The best path is the one expected to be right at most levels, and else the likeliest; validation decides."""

    @classmethod
    def fit(
        cls, batches: Sequence[Sequence[np.ndarray]], gold: np.ndarray, taxonomy: Taxonomy, prior: Sequence[float]
    ) -> "Calibration":
        if not len(gold):
            return cls(list(prior), [list(_AS_IS) for _ in taxonomy.levels])
        weights = _fit_weights(batches, gold, np.array(prior, float)).tolist()
        bests: dict[bool, list[np.ndarray]] = {True: [], False: []}
        signs: dict[bool, list[np.ndarray]] = {True: [], False: []}
        for evidence in batches:
            logits = weigh(evidence, weights)
            _, expected, marginals = _rank(logits, taxonomy)
            for rule, best in (True, expected), (False, logits.argmax(axis=1)):
                bests[rule].append(best)
                signs[rule].append(_signs(logits, best, marginals, taxonomy))
        right = {rule: taxonomy.nodes[:, np.concatenate(bests[rule])] == taxonomy.nodes[:, gold] for rule in bests}
        rule = bool(right[True].sum() >= right[False].sum())
        levels = zip(np.hstack(signs[rule]), right[rule], strict=True)
        return cls(weights, [_fit_logistic(*level).tolist() for level in levels], by_levels=rule)

    def rank(self, evidence: Sequence[np.ndarray], readable: np.ndarray, taxonomy: Taxonomy) -> Ranking:
        """`readable` scales each act's confidence."""
        logits = weigh(evidence, self.weights)
        probabilities, expected, marginals = _rank(logits, taxonomy)
        best = expected if self.by_levels else logits.argmax(axis=1)
        rows = np.arange(len(best))
        sure = _sigmoid((_signs(logits, best, marginals, taxonomy) * np.array(self.levels)[:, None]).sum(axis=2))
        confidence = []
        for nodes, marginal, top in zip(taxonomy.nodes, marginals, np.minimum.accumulate(sure), strict=True):
            # The other nodes follow the best one down, and never add up to more than it leaves.
            own = marginal[rows, nodes[best]]
            scaled = marginal * np.minimum(top / np.maximum(own, 1e-9), (1 - top) / np.maximum(1 - own, 1e-9))[:, None]
            scaled[rows, nodes[best]] = top
            confidence.append(np.minimum(scaled, 1) * readable[:, None])
        return Ranking(probabilities, best, confidence)


def weigh(evidence: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray:
    logits = np.zeros(evidence[0].shape, np.float32)
    for piece, weight in zip(evidence, weights, strict=True):
        logits += np.float32(weight) * piece
    return logits


def _softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -80))
    return np.asarray(exponentials / exponentials.sum(axis=1, keepdims=True))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def _rank(logits: np.ndarray, taxonomy: Taxonomy) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    probabilities = _softmax(logits)
    firsts = [np.flatnonzero(np.diff(nodes, prepend=-1)) for nodes in taxonomy.nodes]
    marginals = [np.add.reduceat(probabilities, first, axis=1) for first in firsts[:-1]] + [probabilities]
    expected = np.add.reduce([each.take(nodes, axis=1) for each, nodes in zip(marginals, taxonomy.nodes, strict=True)])
    return probabilities, expected.argmax(axis=1), marginals


def _signs(logits: np.ndarray, best: np.ndarray, marginals: list[np.ndarray], taxonomy: Taxonomy) -> np.ndarray:
    """(levels, acts, 3). The logit itself tells a real match from the least bad of poor ones."""
    rows = np.arange(len(best))
    own = np.array([each[rows, nodes[best]] for each, nodes in zip(marginals, taxonomy.nodes, strict=True)], float)
    own = np.clip(own, 1e-5, 1 - 1e-5)
    return np.stack(np.broadcast_arrays(np.log(own / (1 - own)), logits[rows, best] / 10, 1.0), axis=2)


def _fit_weights(batches: Sequence[Sequence[np.ndarray]], gold: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Softmax regression over each act's paths, drawn towards the prior. The gold path is column 0."""
    random, done = np.random.default_rng(0), 0
    picked, offsets = [], []
    for evidence in batches:
        logits = weigh(evidence, prior.tolist())
        acts, paths = logits.shape
        logits[np.arange(acts), gold[done : done + acts]] = np.inf
        done += acts
        order = np.argsort(-logits, axis=1)
        columns, offset = order, np.zeros(order.shape)
        if paths > _LIKELY + _SAMPLED:
            sampled = np.take_along_axis(order, random.integers(_LIKELY, paths, (acts, _SAMPLED)), axis=1)
            columns = np.hstack([order[:, :_LIKELY], sampled])
            offset = np.tile(np.repeat([0, np.log((paths - _LIKELY) / _SAMPLED)], [_LIKELY, _SAMPLED]), (acts, 1))
        picked.append(np.stack([np.take_along_axis(piece, columns, axis=1) for piece in evidence], axis=2))
        offsets.append(offset)
    features, offset = np.concatenate(picked).astype(float), np.concatenate(offsets)
    features -= features[:, :1]

    def measure(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        shares = _softmax(features @ weights + offset)
        means = (shares[:, None] @ features)[:, 0]
        rooted = (features * np.sqrt(shares)[:, :, None]).reshape(-1, len(prior))
        return -np.log(shares[:, 0]).sum(), means.sum(axis=0), rooted.T @ rooted - means.T @ means

    # Each weight may stray by about a third of itself before the data must insist.
    return _newton(measure, prior, 1 / (0.1 + np.abs(prior) / 3) ** 2)


def _fit_logistic(signs: np.ndarray, right: np.ndarray) -> np.ndarray:
    def measure(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        logits = signs @ weights
        shares = _sigmoid(logits)
        loss = np.logaddexp(0, np.where(right, -logits, logits)).sum()
        return loss, signs.T @ (shares - right), signs.T @ (signs * (shares * (1 - shares))[:, None])

    return _newton(measure, np.array(_AS_IS), np.array([10.0, 4.0, 1.0]))


def _newton(
    measure: Callable[[np.ndarray], tuple[float, np.ndarray, np.ndarray]], prior: np.ndarray, pull: np.ndarray
) -> np.ndarray:
    """Minimise a convex loss plus pull * (weights - prior)² / 2. SciPy's optimisers take longer to import."""
    weights, step, lowest = prior, np.zeros_like(prior), np.inf
    for _ in range(40):
        trial = weights - step
        loss, gradient, hessian = measure(trial)
        loss += (pull * (trial - prior) ** 2).sum() / 2
        if loss > lowest:
            step /= 2
            continue
        if lowest - loss < 1e-4 * loss:
            return np.asarray(trial)
        weights, lowest = trial, loss
        step = np.linalg.solve(hessian + np.diag(pull), gradient + pull * (trial - prior))
    return weights
