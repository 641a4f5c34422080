"""A classifier's scores on labelled acts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from greek_legal_code.acts import Act
from greek_legal_code.classifiers.calibration import Ranking
from greek_legal_code.classifiers.classifier import Classifier
from greek_legal_code.scoring.ranking import score_confidence, score_level
from greek_legal_code.taxonomy import Taxonomy


class Judged(NamedTuple):
    scores: dict[str, Any]
    """By level, band and metric."""
    best: np.ndarray
    """(acts,): each act's predicted path."""
    confidence: np.ndarray
    """(acts, levels)"""


def judge(model: Classifier, acts: Sequence[Act]) -> Judged:
    taxonomy = model.taxonomy
    batches = list(model.read([act.text for act in acts], lambda _, ranking: _by_name(ranking, taxonomy)))
    best, confidence, *by_level = (np.concatenate(column) for column in zip(*batches, strict=True))
    scores: dict[str, Any] = {}
    for depth, level in enumerate(taxonomy.levels):
        names, ids = taxonomy.names(level), taxonomy.name_ids(level)
        gold = [getattr(act.path, level) for act in acts]
        scores[level] = score_level(gold, by_level[depth], names, Counter(names[n] for n in ids[model.training_paths]))
        right = np.array([names[number] == name for number, name in zip(ids[best], gold, strict=True)])
        scores[level]["all"] |= score_confidence(confidence[:, depth], right)
    return Judged(scores | {"page_furniture": "kept" if model.keep_page_furniture else "removed"}, best, confidence)


def _by_name(ranking: Ranking, taxonomy: Taxonomy) -> list[np.ndarray]:
    """The best paths, their confidence, and each level's names scored so that the best path's name comes first."""
    rows = np.arange(len(ranking.best))
    levels = zip(ranking.confidence, taxonomy.nodes, strict=True)
    columns = [ranking.best, np.stack([each[rows, nodes[ranking.best]] for each, nodes in levels], axis=1)]
    for level in taxonomy.levels:
        ids = taxonomy.name_ids(level)
        order = np.argsort(ids, kind="stable")
        scores = np.add.reduceat(
            ranking.probabilities[:, order], np.flatnonzero(np.diff(ids[order], prepend=-1)), axis=1
        )
        scores[rows, ids[ranking.best]] = 2
        columns.append(scores)
    return columns
