"""Labels as paths. A name can sit under several parents, so a class is a whole path."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

LEVELS = ("volume", "chapter", "subject")


class LabelPath(NamedTuple):
    """A level that the data lacks is None."""

    volume: str | None = None
    chapter: str | None = None
    subject: str | None = None

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(level for level, name in zip(LEVELS, self, strict=True) if name is not None)

    def only(self, levels: Iterable[str]) -> "LabelPath":
        return LabelPath(**{level: getattr(self, level) for level in levels})

    def __str__(self) -> str:
        return " > ".join(name for name in self if name is not None)


class Taxonomy:
    """Distinct paths with the same levels, sorted, so that the paths under one parent are adjacent."""

    def __init__(self, paths: Iterable[LabelPath]) -> None:
        self.paths = sorted(set(paths))
        self.levels = self.paths[0].levels

    def __len__(self) -> int:
        return len(self.paths)

    def ids(self, paths: Iterable[LabelPath]) -> np.ndarray:
        """Each path's position, or -1 for a path outside the taxonomy."""
        position = {path: number for number, path in enumerate(self.paths)}
        return np.array([position.get(path, -1) for path in paths], dtype=np.int64)

    @cached_property
    def nodes(self) -> np.ndarray:
        """(levels, paths): the number, within each level, of the tree node that each path passes through."""
        names = np.array([[getattr(path, level) for path in self.paths] for level in self.levels], dtype=object)
        opens_node = np.logical_or.accumulate(names[:, 1:] != names[:, :-1], axis=0)
        return np.pad(np.cumsum(opens_node, axis=1), ((0, 0), (1, 0)))

    def names(self, level: str) -> list[str]:
        return sorted({getattr(path, level) for path in self.paths})

    def name_ids(self, level: str) -> np.ndarray:
        """For each path, the position of its name in `names(level)`."""
        return self._name_ids[level]

    @cached_property
    def _name_ids(self) -> dict[str, np.ndarray]:
        positions = {level: {name: number for number, name in enumerate(self.names(level))} for level in self.levels}
        return {level: np.array([positions[level][getattr(path, level)] for path in self.paths]) for level in positions}

    def to_json(self) -> list[dict[str, str]]:
        return [{level: getattr(path, level) for level in self.levels} for path in self.paths]

    @classmethod
    def from_json(cls, rows: list[dict[str, str]]) -> "Taxonomy":
        return cls(LabelPath(**row) for row in rows)
