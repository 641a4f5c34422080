"""Labelled acts from tables: the release's JSON Lines, the first thesis's one file per act, or a user's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from greek_legal_code.acts import Act, DroppedAct
from greek_legal_code.dataset.labelled import UNSPLIT
from greek_legal_code.errors import UserError
from greek_legal_code.taxonomy import LEVELS, LabelPath
from greek_legal_code.text.files import SourceFile, split_in_name, split_named, walk
from greek_legal_code.text.greek import name_key
from greek_legal_code.text.tables import TABLE_SUFFIXES, Row, column_key, read_table


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    labels: tuple[str, ...] = ()
    """From the broadest level down. By default volume, chapter and subject, or else label."""

    def __post_init__(self) -> None:
        if len(self.labels) > len(LEVELS):
            raise UserError(f"--label-columns names {len(self.labels)} columns; give one, two or three.")


class LabelledRow(NamedTuple):
    place: str
    split: str
    act: Act


def read_rows(file: SourceFile, root: Path, columns: Columns) -> Iterator[LabelledRow]:
    named = split_in_name(file.inside(root)) or UNSPLIT
    row = None
    for row in read_table(file, columns.text, "text", "header"):
        split = split_named(row.text("split")) if row.text("split").strip() else named
        if split is None:
            raise UserError(f"{row.place} has the split {row.text('split')!r}; give train, validation or test.")
        yield LabelledRow(row.place, split, _act(row, columns))
    if row is None:
        raise UserError(f"{file.name} has no rows; give a table with a text and its labels in each row.")


def read_paths(path: Path, columns: Columns) -> list[LabelPath]:
    """A table of label paths alone, such as a built dataset's taxonomy.json."""
    names = (*columns.labels, *LEVELS, "label")
    paths = [_path(row, columns) for file in walk(path, TABLE_SUFFIXES) for row in read_table(file, *names)]
    if not paths:
        raise UserError(f"{path} lists no paths; give a table with a column for each level.")
    return paths


class Spellings:
    """Names as first seen, so that one typed in another case or without accents is the same label."""

    def __init__(self, known: Iterable[LabelPath] = ()) -> None:
        self._key = cache(lambda name: (name_key(name), *re.findall(r"\d+|[+#<>]", name)) if name_key(name) else name)
        self._known = set(known)
        self._first: dict[object, str] = {}
        for path in sorted(self._known):
            self._respell(path)

    def __call__(self, path: LabelPath) -> LabelPath:
        return path if path in self._known else self._respell(path)

    def _respell(self, path: LabelPath) -> LabelPath:
        # Only under one parent: the release itself spells some names differently from one chapter to the next.
        names: list[str | None] = []
        for name in path:
            names.append(name and self._first.setdefault((*names, self._key(name)), name))
        return LabelPath(*names)


def sort_rows(rows: list[LabelledRow], known: list[LabelPath]) -> tuple[dict[str, list[Act]], list[DroppedAct]]:
    """The usable rows by split, and the others. A row may leave out the parents of a name that has only one."""
    counts = Counter(row.act.path for row in rows)
    filled = {level for path in counts for level in path.levels}
    levels = known[0].levels if known else tuple(level for level in LEVELS if level in filled)
    spell = Spellings(known)
    spelt = {path: spell(path.only(levels)) for path, _ in counts.most_common()}
    whole = defaultdict(set)
    for path in [*known, *spelt.values()]:
        if levels and path.levels == levels:
            whole[name_key(getattr(path, levels[-1]))].add(path)
    for given, path in spelt.items():
        if levels and path.levels != levels and (name := getattr(path, levels[-1])):
            fits = [p for p in whole[name_key(name)] if name_key(str(p.only(path.levels))) == name_key(str(path))]
            spelt[given] = fits[0] if len(fits) == 1 else path
    splits, dropped = defaultdict(list), []
    for place, split, act in rows:
        path = spelt[act.path]
        if not act.text or act.text.isspace():
            dropped.append(DroppedAct("no text", place, act.title or "", path))
        elif not levels or path.levels != levels:
            dropped.append(DroppedAct("incomplete labels", place, act.title or act.text[:80], path))
        else:
            splits[split].append(act if path == act.path else replace(act, path=path))
    return dict(splits), dropped


def _path(row: Row, columns: Columns) -> LabelPath:
    keys = [column_key(name) for name in columns.labels]
    missing = [key for key in keys if key not in row.cells]
    # One DATA may use the user's names for its columns and the next the usual ones.
    if missing and (len(missing) < len(keys) or row.cells.keys().isdisjoint(LEVELS)):
        raise UserError(f"{row.place} has no column named {missing[0]}; check --label-columns.")
    if missing or not keys:
        keys = [level for level in LEVELS if level in row.cells] or ["label"]
    if keys[0] not in row.cells:
        raise UserError(
            f"{row.place} has no column volume, chapter, subject or label; name yours with --label-columns."
        )
    levels = keys if set(keys) <= set(LEVELS) else LEVELS
    return LabelPath(**{level: row.text(key).strip() or None for level, key in zip(levels, keys, strict=False)})


def _act(row: Row, columns: Columns) -> Act:
    articles = row.cells.get("articles")
    articles = [str(article) for article in articles if article] if isinstance(articles, list) else None
    column = columns.text if column_key(columns.text) in row.cells else "text"
    text = row.text(column) if column_key(column) in row.cells else "\n".join([row.text("header"), *(articles or [])])
    year = re.fullmatch(r"\s*(\d{4})\s*", str(row.cells.get("year")).removesuffix(".0"))
    details = {
        name: row.text(name) or None
        for name in ("title", "type", "law_id", "leg_uri", "gazette", "header")
        if not isinstance(row.cells.get(name), dict | list | None)
    }
    return Act(text, _path(row, columns), year=int(year[1]) if year else None, articles=articles, **details)
