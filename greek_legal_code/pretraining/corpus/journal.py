"""A corpus in the making. It grows batch by batch, and SQLite remembers how far, so memory stays flat."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from greek_legal_code.errors import UserError
from greek_legal_code.pretraining.corpus.cleaning import Cleaned

SPLITS = ("train", "validation")
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS batches (number INTEGER PRIMARY KEY, digest TEXT, train INTEGER, validation INTEGER);
CREATE TABLE IF NOT EXISTS kept (digest INTEGER PRIMARY KEY, batch INTEGER, source TEXT, split TEXT);
CREATE TABLE IF NOT EXISTS dropped (batch INTEGER, source TEXT, reason TEXT, name TEXT);
COMMIT;
"""


class Journal:
    def __init__(self, folder: Path, validation_share: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.files, self._share = {split: folder / f"{split}.jsonl" for split in SPLITS}, validation_share
        self._base = sqlite3.connect(folder / "journal.sqlite", timeout=0)
        try:
            self._base.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise UserError(f"{folder} cannot be used ({error}); wait for the other run, or remove it.") from error

    def close(self) -> None:
        self._base.close()

    def has(self, number: int, digest: str) -> bool:
        row = self._base.execute(
            "SELECT train, validation FROM batches WHERE number = ? AND digest = ?", (number, digest)
        )
        ends = row.fetchone()
        return bool(ends) and all(
            file.exists() and file.stat().st_size >= end for file, end in zip(self.files.values(), ends, strict=True)
        )

    def rewind(self, number: int) -> None:
        """Forget batch `number` and all after it."""
        with self._base:
            self._base.execute("DELETE FROM batches WHERE number >= ?", (number,))
            self._base.execute("DELETE FROM kept WHERE batch >= ?", (number,))
            self._base.execute("DELETE FROM dropped WHERE batch >= ?", (number,))
        ends = self._base.execute("SELECT train, validation FROM batches ORDER BY number DESC").fetchone() or (0, 0)
        for path, end in zip(self.files.values(), ends, strict=True):
            with path.open("ab") as file:
                file.truncate(end)

    def add(self, number: int, digest: str, source: str, documents: Sequence[Cleaned]) -> None:
        with self._base, self.files["train"].open("ab") as train, self.files["validation"].open("ab") as validation:
            for each in documents:
                # However small the corpus, the first document trains and the second is held out.
                held_out = train.tell() and (not validation.tell() or each.digest % 10_000 < self._share * 10_000)
                row = each.digest, number, source, SPLITS[bool(held_out)]
                if (
                    not each.reason
                    and self._base.execute("INSERT OR IGNORE INTO kept VALUES (?, ?, ?, ?)", row).rowcount
                ):
                    (validation if held_out else train).write(each.line)
                else:
                    name = each.name.encode("utf-8", "replace").decode()
                    self._base.execute(
                        "INSERT INTO dropped VALUES (?, ?, ?, ?)", (number, source, each.reason or "duplicate", name)
                    )
            self._base.execute(
                "INSERT INTO batches VALUES (?, ?, ?, ?)", (number, digest, train.tell(), validation.tell())
            )

    def counts(self) -> dict[str, dict[str, int]]:
        """For each source, the documents in each split and those dropped for each reason."""
        counts: dict[str, dict[str, int]] = {}
        for query in "source, split, count(*) FROM kept", "source, reason, count(*) FROM dropped":
            for source, outcome, count in self._base.execute(f"SELECT {query} GROUP BY 1, 2"):
                counts.setdefault(source, {})[outcome] = count
        return counts

    def dropped(self) -> Iterator[tuple[str, str, str]]:
        yield from self._base.execute("SELECT source, reason, name FROM dropped")
