"""Replaces a file or a folder in one step, so that it is either old or new, and never half written."""

import ctypes
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_MARK = ".scirev-"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[Path]:
    """Where to write the file or folder that takes the place of `path` if the block ends well."""
    with staging_folder(path) as staging:
        yield staging / path.name
        put_in_place(staging / path.name, path, durable)


@contextmanager
def staging_folder(path: Path) -> Iterator[Path]:
    """A hidden, private folder beside `path`, which lasts as long as the block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(f"{_MARK}unfinished", f".{path.name}.", path.parent) as folder:
        yield Path(folder)


def put_in_place(staged: Path, path: Path, durable: bool = False) -> None:
    """What is `durable` is on the disk when this returns, and so outlasts a power cut."""
    if durable:
        _flush(staged)
    if staged.is_dir() and path.is_dir():
        shutil.copymode(path, staged)
        _exchange(staged, path)
    else:
        staged.replace(path)
    if durable:
        _flush(path.parent)


def remove_unfinished(folder: Path, pattern: str = "*") -> None:
    """What killed processes left of the files whose names match. For a caller who holds a lock."""
    for left in folder.glob(f".{pattern}.*{_MARK}*"):
        if left.is_dir():
            shutil.rmtree(left, ignore_errors=True)
        else:
            left.unlink(missing_ok=True)


def _exchange(staged: Path, folder: Path) -> None:
    """In one step on Linux. Elsewhere the folder is absent for a moment."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None)
    if swap and swap(_AT_FDCWD, os.fsencode(staged), _AT_FDCWD, os.fsencode(folder), _RENAME_EXCHANGE) == 0:
        return
    old = folder.rename(staged.with_name(f"{staged.name}.old"))
    try:
        staged.rename(folder)
    except BaseException:
        old.rename(folder)
        raise


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
