"""Datasets that are already Parquet: the release on the Hub, and our own builds. `datasets` is too slow to import."""

import json
from pathlib import Path
from typing import Any

from greek_legal_code.acts import Act
from greek_legal_code.dataset.labelled import SPLITS, LabelledData
from greek_legal_code.errors import UserError, first_line
from greek_legal_code.storage import check_saved, read_json
from greek_legal_code.taxonomy import LEVELS, LabelPath, Taxonomy


def has_release_layout(folder: Path) -> bool:
    return all(any((folder / level).glob("train*.parquet")) for level in LEVELS)


def read_release(folder: Path, name: str) -> LabelledData:
    """The release keeps each level in a config of its own, with the same texts in the same order."""
    data = LabelledData(name, {})
    for split in SPLITS:
        tables = {level: _read(folder / level, split) for level in LEVELS}
        texts = tables["volume"]["text"]
        names = []
        for level, table in tables.items():
            if not table["text"].equals(texts):
                raise UserError(f"The {split} texts of {name} differ between its configs; get a new copy.")
            try:
                order = json.loads(table.schema.metadata[b"huggingface"])["info"]["features"]["label"]["names"]
                names.append([order[label] for label in table["label"].to_pylist()])
            except (TypeError, LookupError, ValueError) as error:
                raise UserError(f"The {level} files of {name} lack their label names; get a new copy.") from error
            data.label_order[level] = order
        data.splits[split] = [
            Act(text, LabelPath(*path)) for text, *path in zip(texts.to_pylist(), *names, strict=True)
        ]
    return data


def read_built(folder: Path) -> LabelledData:
    check_saved(folder, "dataset")
    build, taxonomy = read_json(folder / "build.json"), Taxonomy.from_json(read_json(folder / "taxonomy.json"))
    data = LabelledData(build["source"], {}, taxonomy.paths, is_sample=build["sample"])
    data.label_order = read_json(folder / "labels.json")
    for split in build["splits"]:
        data.splits[split] = []
        for batch in _read(folder / "all", split).to_batches(1024):
            for row in batch.to_pylist():
                path = LabelPath(**{level: row.pop(level) for level in taxonomy.levels})
                data.splits[split].append(Act(path=path, **row))
    return data


def _read(folder: Path, split: str) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pa.concat_tables([pq.ParquetFile(file).read() for file in sorted(folder.glob(f"{split}*.parquet"))])
    except (pa.ArrowException, OSError) as error:
        raise UserError(
            f"The {split} split in {folder} cannot be read ({first_line(error)}); get a new copy."
        ) from error
