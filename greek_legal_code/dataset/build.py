"""A source, written as a folder that `datasets` and the Hub open."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from greek_legal_code.acts import DroppedAct
from greek_legal_code.dataset import splits
from greek_legal_code.dataset.labelled import SPLITS, UNSPLIT, LabelledData
from greek_legal_code.dataset.rows import Columns
from greek_legal_code.dataset.sources import SPLIT_SEED, Source, load_data
from greek_legal_code.errors import UserError
from greek_legal_code.raptarchis import nomothesia
from greek_legal_code.storage import saving, write_json

DEFAULT_FOLDER = "data/greek_legal_code"
Report = Callable[[LabelledData, dict[str, Any]], str]


def build_dataset(
    source: Source | None = None,
    output_dir: Source = DEFAULT_FOLDER,
    *,
    seed: int = SPLIT_SEED,
    split_by: str = "subject",
    test_from: int | None = None,
    resplit: bool = False,
    enrich: bool = False,
    nomothesia_url: str = nomothesia.NOMOTHESIA,
    text_column: str = "text",
    label_columns: Sequence[str] = (),
    report: Report | None = None,
) -> dict[str, Any]:
    """Build `source` (by default the release on the Hub) into `output_dir`, and return what `build.json` holds."""
    from greek_legal_code.dataset.card import point_checkout_at, write_card
    from greek_legal_code.dataset.leaks import count_near_duplicates, count_position_codes

    if split_by not in ("subject", "year") or test_from and split_by != "year":
        raise UserError("--split-by takes subject or year, and --test-from needs --split-by year.")
    with saving(Path(output_dir), "dataset") as folder:
        data = load_data(source, Columns(text_column, tuple(label_columns)), seed)
        _split(data, seed, split_by, test_from, resplit)
        if enrich:
            acts, outcomes = nomothesia.enrich(data.acts, nomothesia_url)
            rest = iter(acts)
            data.splits = {name: list(islice(rest, len(split))) for name, split in data.splits.items()}
            data.account["nomothesia"] = dict(outcomes)
        acts, labels = data.acts, {level: data.names(level) for level in data.taxonomy.levels}
        with ThreadPoolExecutor(1) as pool:
            codes = pool.submit(count_position_codes, acts)
            duplicates = pool.submit(count_near_duplicates, data.splits)
            content_hash = _write_configs(data, folder)
        build = {
            "source": data.source,
            "sample": data.is_sample,
            "found": len(acts) + len(data.dropped),
            "kept": len(acts),
            "dropped": data.dropped_counts(),
            "splits": {name: len(split) for name, split in data.splits.items()},
            "classes": {level: len(names) for level, names in labels.items()},
            "settings": {"seed": seed, "split_by": split_by, "test_from": test_from, "resplit": resplit},
            "with_year": sum(act.year is not None for act in acts),
            "with_position_code": codes.result(),
            "near_duplicates": duplicates.result(),
            "content_hash": content_hash,
            **data.account,
        }
        write_json(folder / "build.json", build)
        write_json(folder / "taxonomy.json", data.taxonomy.to_json())
        write_json(folder / "labels.json", labels)
        _write_dropped(data.dropped, folder / "dropped.jsonl")
        write_card(folder, build)
        if report:
            (folder / "report.html").write_text(report(data, build), "utf-8")
    point_checkout_at(Path(output_dir), build)
    return build


def _split(data: LabelledData, seed: int, split_by: str, test_from: int | None, resplit: bool) -> None:
    data.paths = data.taxonomy.paths
    if split_by == "year":
        acts = [splits.with_year(act) for act in data.acts]
        data.dropped += [DroppedAct("no year", data.source, act.text[:80], act.path) for act in acts if not act.year]
        if not any(act.year for act in acts):
            raise UserError(f"No act in {data.source} states its year; add a year column.")
        data.splits = splits.split_by_year([act for act in acts if act.year], test_from, seed)
    for name, acts in splits.split_by_subject(data.splits.pop(UNSPLIT, []), seed).items():
        data.splits[name] = data.splits.get(name, []) + acts
    if resplit:
        data.splits = splits.resplit_held_out(data.splits, seed)
    data.splits = {name: data.splits[name] for name in SPLITS if data.splits[name]}


def _write_configs(data: LabelledData, folder: Path) -> str:
    """Write CONFIG/SPLIT-*.parquet, and return a hash of them all."""
    from datasets.utils import disable_progress_bars

    from greek_legal_code.dataset.builder import GreekLegalCode

    def write(config: str) -> bytes:
        content = hashlib.sha256()
        with tempfile.TemporaryDirectory(dir=folder) as cache:
            builder = GreekLegalCode(data, config_name=config, cache_dir=cache)
            builder.download_and_prepare(f"{cache}/out", file_format="parquet", verification_mode="no_checks")
            (folder / config).mkdir()
            for split in data.splits:
                shards = sorted(Path(cache, "out").glob(f"*-{split}*.parquet"))
                for number, shard in enumerate(shards):
                    with shard.open("rb") as file:
                        content.update(hashlib.file_digest(file, "sha256").digest())
                    shard.rename(folder / config / f"{split}-{number:05}-of-{len(shards):05}.parquet")
        return content.digest()

    disable_progress_bars()
    with ThreadPoolExecutor(2) as pool:
        return hashlib.sha256(b"".join(pool.map(write, ["all", *data.taxonomy.levels]))).hexdigest()[:16]


def _write_dropped(dropped: list[DroppedAct], path: Path) -> None:
    # Only the file's own name: the folder may be published.
    rows = (
        {"reason": act.reason, "source": Path(act.source).name, "title": act.title, **act.path._asdict()}
        for act in dropped
    )
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
