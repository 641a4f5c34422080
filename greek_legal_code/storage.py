"""Output folders that appear whole or not at all, and say what they hold."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from greek_legal_code.errors import UserError, first_line

MANIFEST = "glc.json"
FORMAT_VERSION = 1
FINISHED = "finished.pt"
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8", "replace")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read ({first_line(error)}); restore it or make it again.") from error


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("GLC_CACHE") or Path(base) / "greek-legal-code")


def kind_of(folder: Path) -> str | None:
    """What this package saved in `folder`, or None if it saved nothing there."""
    if not (folder / MANIFEST).is_file():
        return None
    manifest = read_json(folder / MANIFEST)
    return manifest.get("kind") if isinstance(manifest, dict) else None


def check_saved(folder: Path, kind: str) -> None:
    """Refuse a folder that is not a whole `kind` in a format that this version reads."""
    found = kind_of(folder)
    if found != kind:
        problem = f"holds a {found}" if found else f"has no {MANIFEST}" if folder.exists() else "does not exist"
        raise UserError(f"{folder} {problem}; give the folder of a saved {kind}.")
    manifest = read_json(folder / MANIFEST)
    if manifest["format"] > FORMAT_VERSION:
        raise UserError(f"{folder} has format {manifest['format']}, from a newer release; upgrade greek-legal-code.")
    for name in manifest["files"]:
        if not (folder / name).is_file():
            raise UserError(f"{folder} lacks {name}; restore it or make the {kind} again.")


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse to write where anything but an earlier `kind` would be lost."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file; give a new or empty folder.")
    ours = {MANIFEST, *read_json(folder / MANIFEST)["files"]} if kind_of(folder) == kind else set()
    for name in _files_in(folder):
        if name not in ours:
            raise UserError(f"{folder} holds {name}, which is no part of a saved {kind}; give a new or empty folder.")


@contextmanager
def saving(folder: Path, kind: str) -> Iterator[Path]:
    """Yield a scratch folder that replaces `folder` when the block ends without an error."""
    from filelock import FileLock, Timeout

    folder = folder.resolve()
    scratch = folder.with_name(f".{folder.name}.partial")
    new, old = scratch / "new", scratch / "old"
    try:
        scratch.mkdir(parents=True, exist_ok=True)
        lock = FileLock(scratch / "lock", timeout=0)
        lock.acquire()
    except Timeout as error:
        raise UserError(f"Another run is writing {folder}; wait for it or give another folder.") from error
    except OSError as error:
        raise UserError(f"{folder} cannot be written ({error.strerror}); give another folder.") from error

    def restore() -> None:
        if old.exists() and not folder.exists():  # A run stopped between the two renames below.
            old.rename(folder)

    try:
        restore()
        for leftover in new, old:
            shutil.rmtree(leftover, ignore_errors=True)
        check_replaceable(folder, kind)
        new.mkdir()
        yield new
        write_json(new / MANIFEST, {"kind": kind, "format": FORMAT_VERSION, "files": sorted(_files_in(new))})
        check_replaceable(folder, kind)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        restore()
        lock.release()
        shutil.rmtree(scratch, ignore_errors=True)


def _files_in(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        if (path.is_symlink() or not path.is_dir()) and path.name not in DESKTOP_LITTER:
            yield path.relative_to(folder).as_posix()


def work_folder(output: Path) -> Path:
    """Where a long run keeps its checkpoints and logs until `output` is whole."""
    output = output.resolve()
    return output.with_name(f"{output.name}.work")


def clear_checkpoints(output: Path) -> None:
    """Once `output` is saved, remove its finished run's weights. Logs stay, and so do unfinished runs."""
    work = work_folder(output)
    for finished in work.glob(f"run-*/{FINISHED}"):
        for child in finished.parent.iterdir():
            if child.name != "runs":
                shutil.rmtree(child) if child.is_dir() else child.unlink()
        with suppress(OSError):
            finished.parent.rmdir()
            work.rmdir()
