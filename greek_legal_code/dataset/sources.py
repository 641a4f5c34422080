"""The one loader behind every command that takes labelled data."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from greek_legal_code.dataset.labelled import SAMPLE_NOTICE, LabelledData
from greek_legal_code.dataset.parquet import has_release_layout, read_built, read_release
from greek_legal_code.dataset.rows import Columns, LabelledRow, read_rows, sort_rows
from greek_legal_code.dataset.splits import split_by_subject
from greek_legal_code.downloads import fetch_hub_parquet
from greek_legal_code.errors import NoColumnError, UserError
from greek_legal_code.raptarchis.volumes import ParsedVolumes, parse_volumes
from greek_legal_code.storage import kind_of
from greek_legal_code.taxonomy import LabelPath
from greek_legal_code.text.documents import DOCUMENT_SUFFIXES
from greek_legal_code.text.files import SourceFile, walk
from greek_legal_code.text.tables import TABLE_SUFFIXES

Source = str | os.PathLike[str]
RELEASE = "AI-team-UoA/greek_legal_code"
RELEASE_REVISION = "de0fdb34424f07d1ac6f0ede23ee0ed44bd9f5d1"
SPLIT_SEED = 42
log = logging.getLogger(__name__)


def load_data(
    source: Source | None,
    columns: Columns | None = None,
    seed: int = SPLIT_SEED,
    known: list[LabelPath] | None = None,
) -> LabelledData:
    """`known` are the paths of a model or of earlier data, whose spelling and levels a table's labels take."""
    path = Path(source or RELEASE)
    if source is None or source in ("release", RELEASE) and not path.exists():
        log.info("Fetching the release, %s, from the Hugging Face Hub.", RELEASE)
        data = read_release(fetch_hub_parquet(RELEASE, RELEASE_REVISION), RELEASE)
    elif source == "sample":
        data = _read_files(Path(__file__).with_name("sample"), Columns(), seed, [])
        data.is_sample = True
    elif path.is_dir() and kind_of(path):
        data = read_built(path)
    elif has_release_layout(path):
        data = read_release(path, path.resolve().name)
    else:
        data = _read_files(path, columns or Columns(), seed, known or [])
    if data.is_sample:
        log.warning(SAMPLE_NOTICE)
    return data


def _read_files(path: Path, columns: Columns, seed: int, known: list[LabelPath]) -> LabelledData:
    rows: list[LabelledRow] = []
    not_tables: list[tuple[SourceFile, NoColumnError]] = []

    def documents() -> Iterator[SourceFile]:
        """An archive is read once, so its tables are taken on the way."""
        for file in walk(path, DOCUMENT_SUFFIXES + TABLE_SUFFIXES):
            if file.suffix not in TABLE_SUFFIXES:
                yield file
                continue
            before = len(rows)
            try:
                rows.extend(read_rows(file, path, columns))
            except NoColumnError as error:
                if len(rows) > before:
                    raise
                not_tables.append((file, error))

    volumes = parse_volumes(documents())
    for file, error in not_tables:
        # Beside volumes any table is a bystander; beside other tables, only JSON that holds no acts.
        if not (volumes.acts or rows and file.suffix == ".json"):
            raise error
    if volumes.acts and rows:
        raise UserError(f"{path} holds both volumes and labelled tables; give them as separate sources.")
    data = LabelledData(path.resolve().name, {})
    if rows:
        data.splits, data.dropped = sort_rows(rows, known)
    elif volumes.acts:
        data.splits, data.paths, data.dropped = split_by_subject(volumes.acts, seed), volumes.paths, volumes.dropped
        data.account["running_numbers"] = _running_numbers(volumes)
    elif volumes.dropped:
        raise UserError(f"Every act in {path} was dropped ({volumes.dropped[0].reason}); add the volume before it.")
    if not data.splits:
        levels = ", ".join(known[0].levels) if known else "its labels"
        raise UserError(f"{path} holds no labelled acts; give Raptarchis volumes, or a table with text and {levels}.")
    for reason, count in data.dropped_counts().items() if rows else ():
        first = next(act for act in data.dropped if act.reason == reason)
        log.warning("Left out %d of %d rows with %s, the first at %s.", count, len(rows), reason, first.source)
    if others := sorted([*volumes.other_files, *(file.path.name for file, _ in not_tables)]):
        data.account["files_without_acts"] = others
        log.warning("No labelled acts in %s%s.", ", ".join(others[:5]), " and others" * (len(others) > 5))
    return data


def _running_numbers(volumes: ParsedVolumes) -> dict[str, object]:
    expected = sum(subject.highest for subject in volumes.numbering)
    gaps = [{**subject.path._asdict(), "missing": subject.missing} for subject in volumes.numbering if subject.missing]
    missing = sum(len(subject.missing) for subject in volumes.numbering)
    return {"expected": expected, "found": expected - missing, "gaps": gaps}
