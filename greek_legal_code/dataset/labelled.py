"""Labelled acts in splits, whatever their source."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from greek_legal_code.acts import Act, DroppedAct
from greek_legal_code.taxonomy import LabelPath, Taxonomy

SPLITS = ("train", "validation", "test")
UNSPLIT = "unsplit"
SAMPLE_NOTICE = "The sample is model-written: it holds no real law, and scores on it mean nothing."


@dataclass
class LabelledData:
    source: str
    """The source's own name, without its folder: it goes into cards."""
    splits: dict[str, list[Act]]
    """Rows of a table that names no split are under `UNSPLIT`."""
    paths: list[LabelPath] = field(default_factory=list)
    """Paths that the source names, with or without an act."""
    dropped: list[DroppedAct] = field(default_factory=list)
    label_order: dict[str, list[str]] = field(default_factory=dict)
    """Each level's names in the order of their ids, where the source has ids."""
    account: dict[str, Any] = field(default_factory=dict)
    """What else `build.json` records about the source."""
    is_sample: bool = False

    @property
    def acts(self) -> list[Act]:
        return [act for acts in self.splits.values() for act in acts]

    @property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy([*self.paths, *(act.path for act in self.acts)])

    def names(self, level: str) -> list[str]:
        return self.label_order.get(level) or self.taxonomy.names(level)

    def dropped_counts(self) -> dict[str, int]:
        return dict(Counter(act.reason for act in self.dropped).most_common())
