"""The files in a folder or an archive. Members are read in memory, so nothing is ever unpacked to disk."""

import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from greek_legal_code.errors import TooLargeError, UserError, first_line
from greek_legal_code.storage import DESKTOP_LITTER

MB = 1_000_000
MAX_ARCHIVE_BYTES = 16_000 * MB
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# zipfile raises RuntimeError for a member with a password.
_READ_ERRORS = (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)
_SPLIT_NAMES = {"train": "train", "training": "train", "test": "test"}
_SPLIT_NAMES |= dict.fromkeys(["validation", "dev", "val", "valid", "development"], "validation")


@dataclass(frozen=True)
class SourceFile:
    """A file on disk, in an archive or in memory. Read an archive's member before asking for the next one."""

    name: str
    size: int
    fetch: Callable[[], bytes]

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "SourceFile":
        return cls(name, len(data), partial(bytes, data))

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace(os.sep, "/"))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def inside(self, root: Path) -> PurePosixPath:
        """Its path from `root` on; the folders above that are the user's own affair."""
        return PurePosixPath(root.name, self.path.as_posix().removeprefix(root.as_posix()).lstrip("/"))

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise TooLargeError(f"{self.name} is over the limit of {limit // MB} MB; split it into smaller files.")
        try:
            return self.fetch()
        except _READ_ERRORS as error:
            raise UserError(f"{self.name} cannot be read ({first_line(error)}); get a whole copy of it.") from error


def walk(
    path: Path, suffixes: tuple[str, ...], failed: Callable[[UserError], None] | None = None
) -> Iterator[SourceFile]:
    """A file itself, whatever its kind; or the files with these suffixes in a folder or an archive.

    With `failed`, a broken archive in a folder goes there, and the walk goes on.
    """
    if not path.exists():
        raise UserError(f"{path} does not exist; check the path.")
    if path.is_dir():
        for child in sorted(path.rglob("*")):
            if child.is_file() and _wanted(child.relative_to(path).as_posix(), suffixes + ARCHIVE_SUFFIXES):
                try:
                    yield from walk(child, suffixes)
                except UserError as error:
                    if failed is None:
                        raise
                    failed(error)
    elif path.name.lower().endswith(ARCHIVE_SUFFIXES):
        try:
            yield from (file for name, file in _members(path) if _wanted(name, suffixes))
        except _READ_ERRORS as error:
            raise UserError(f"{path} is not a whole archive ({first_line(error)}); get a new copy of it.") from error
    else:
        yield SourceFile(str(path), path.stat().st_size, path.read_bytes)


def split_named(name: str) -> str | None:
    return _SPLIT_NAMES.get(name.strip().lower())


def split_in_name(path: PurePosixPath) -> str | None:
    """The split that the nearest folder is named for (test/), or else the file (train.tsv, xnli.dev.jsonl)."""
    named = (split_named(word) for word in reversed(re.split(r"[\W_\d]+", path.stem)))
    folders = [split for split in map(split_named, reversed(path.parts[:-1])) if split]
    return next(filter(None, [*folders, *named]), None)


def _wanted(name: str, suffixes: tuple[str, ...]) -> bool:
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    # ~$ opens the name of Word's lock files.
    hidden = any(part.startswith((".", "~$", "__MACOSX")) or part in DESKTOP_LITTER for part in parts)
    return not hidden and name.lower().endswith(suffixes)


def _members(path: Path) -> Iterator[tuple[str, SourceFile]]:
    def check(expanded: int) -> None:
        if expanded > MAX_ARCHIVE_BYTES:
            raise TooLargeError(f"{path} expands to over {MAX_ARCHIVE_BYTES // MB} MB; unpack it and give the folder.")

    if path.suffix.lower() == ".zip":
        # Without the UTF-8 flag, a name is in the maker's OEM code page: 737 on Greek Windows.
        with zipfile.ZipFile(path, metadata_encoding="cp737") as zipped:
            check(sum(info.file_size for info in zipped.infolist()))
            for info in zipped.infolist():
                fetch = partial(zipped.read, info)
                yield info.filename, SourceFile(f"{path}/{info.filename}", info.file_size, fetch)
        return
    with tarfile.open(path) as tar:
        for member in tar:
            check(member.offset_data + member.size)
            if member.isfile() and (stream := tar.extractfile(member)):
                yield member.name, SourceFile(f"{path}/{member.name.removeprefix('./')}", member.size, stream.read)
