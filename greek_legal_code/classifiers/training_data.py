"""Several DATA as one training set."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from greek_legal_code.acts import Act
from greek_legal_code.dataset.labelled import SPLITS, UNSPLIT, LabelledData
from greek_legal_code.dataset.rows import Columns, Spellings, read_paths
from greek_legal_code.dataset.sources import Source, load_data
from greek_legal_code.dataset.splits import digest, shuffled, split_by_subject, with_year
from greek_legal_code.errors import UserError
from greek_legal_code.taxonomy import LabelPath


def gather(sources: Sequence[Source | None], columns: Columns, level: str | None, paths: Source | None) -> LabelledData:
    """Rows with no split train. Where a later source has the same text again, its label replaces the earlier one."""
    whole = LabelledData("", {name: [] for name in SPLITS})
    names = []
    for source in sources:
        data = load_data(source, columns, known=whole.paths)
        if whole.paths:
            data = conform(data, whole.paths)
            again = {act.text for act in data.acts}
            whole.splits = {name: [act for act in acts if act.text not in again] for name, acts in whole.splits.items()}
        for name, acts in data.splits.items():
            whole.splits["train" if name == UNSPLIT else name] += acts
        whole.paths = sorted({*whole.paths, *data.taxonomy.paths})
        whole.is_sample |= data.is_sample
        names.append(data.source)
    whole.source = ", ".join(names)
    if paths is not None:
        added = LabelledData(str(paths), {}, read_paths(Path(paths), columns))
        whole.paths += conform(added, whole.paths).paths
    if level is not None:
        if level not in whole.paths[0].levels:
            raise UserError(f"{whole.source} has no {level} level; choose from {', '.join(whole.paths[0].levels)}.")
        whole = conform(whole, [path.only([level]) for path in whole.paths])
    if len({act.path for act in whole.splits["train"]}) < 2:
        raise UserError(f"{whole.source} has fewer than two labels to train on; add training acts with other labels.")
    return whole


def conform(data: LabelledData, known: list[LabelPath]) -> LabelledData:
    """`data` with the levels and the spellings of the known paths."""
    levels, spell = known[0].levels, Spellings(known)
    paths = {path: spell(path.only(levels)) for path in {*data.paths, *(act.path for act in data.acts)}}
    if short := next((path for path in paths.values() if path.levels != levels), None):
        raise UserError(f"{data.source} has the path '{short}'; give {', '.join(levels)} for each.")
    splits = {
        name: [act if paths[act.path] == act.path else replace(act, path=paths[act.path]) for act in acts]
        for name, acts in data.splits.items()
    }
    return replace(data, splits=splits, paths=list(paths.values()))


def hold_out(train: list[Act]) -> tuple[list[Act], list[Act]]:
    """A fifth of each path's acts, for a source with no validation split."""
    splits = split_by_subject(train, 0)
    return splits["train"] + splits["test"], splits["validation"]


def describe(data: LabelledData) -> dict[str, Any]:
    """The years leave out the earliest and the latest hundredth, which are mostly misprints."""
    train = data.splits["train"]
    years = sorted(year for act in shuffled(train[:: 1 + len(train) // 2000], 0) if (year := with_year(act).year))
    return {
        "sources": data.source,
        "sample": data.is_sample,
        "acts": len(train),
        "years": [years[len(years) // 100], years[-1 - len(years) // 100]] if years else None,
        "volumes": sorted({act.path.volume for act in train if act.path.volume}),
    }


def fingerprint(data: LabelledData) -> str:
    return hashlib.sha256(str([(digest(act.text), act.path) for act in data.acts]).encode()).hexdigest()
