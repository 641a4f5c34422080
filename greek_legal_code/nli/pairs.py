"""Labelled pairs from XNLI, MultiNLI or a table like them."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from greek_legal_code.dataset.hub import hub_rows, is_hub_name
from greek_legal_code.dataset.labelled import UNSPLIT
from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import UserError
from greek_legal_code.text.files import split_in_name, split_named, walk
from greek_legal_code.text.tables import TABLE_SUFFIXES, Row, read_table

LABELS = ("entailment", "neutral", "contradiction")
_PREMISE, _HYPOTHESIS, _LABEL = ("premise", "sentence1"), ("hypothesis", "hypo", "sentence2"), ("gold_label", "label")
log = logging.getLogger(__name__)


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    label: str


def read_pairs(source: Source) -> dict[str, list[Pair]]:
    """By split. XNLI ships each split as TSV and as JSON Lines, so a pair that an earlier file gave counts once."""
    splits: dict[str, list[Pair]] = {}
    first_in: dict[tuple[str, Pair], str] = {}
    left_out: Counter[str] = Counter()
    for split, row in hub_rows(str(source)) if is_hub_name(source) else _file_rows(Path(source)):
        if row.text("language").strip().lower() not in ("", "el", "ell", "gr", "greek"):
            continue
        premise, hypothesis, label = (_cell(row, names) for names in (_PREMISE, _HYPOTHESIS, _LABEL))
        pair = Pair(premise, hypothesis, label.lower().replace("contradictory", "contradiction"))
        file = row.place.rpartition(", ")[0]
        if label in ("", "-") or not (premise and hypothesis):  # MultiNLI's mark for annotators who disagreed
            left_out[file] += 1
        elif pair.label not in LABELS:
            raise UserError(f"{row.place} has the label {label[:30]!r}; give it by name, as {', '.join(LABELS)}.")
        elif first_in.setdefault((split, pair), file) == file:
            splits.setdefault(split, []).append(pair)
    for file, count in left_out.items():
        log.warning("Left out %d rows of %s that lack a label or a sentence.", count, file)
    if not splits:
        raise UserError(f"{source} holds no Greek pairs; give tables with premise, hypothesis and label.")
    return splits


def _file_rows(path: Path) -> Iterator[tuple[str, Row]]:
    for file in walk(path, TABLE_SUFFIXES):
        # XNLI's training folder has one file for each language: multinli.train.de.tsv.
        if not (file.path.stem.startswith("multinli.train.") and not file.path.stem.endswith(".el")):
            split = split_in_name(file.inside(path)) or UNSPLIT
            yield from ((split_named(row.text("split")) or split, row) for row in read_table(file, *_PREMISE))


def _cell(row: Row, names: tuple[str, ...]) -> str:
    name = next((name for name in names if name in row.cells), None)
    if name is None:
        raise UserError(f"{row.place} has no column named {' or '.join(names)}; rename yours.")
    return row.text(name).strip()
