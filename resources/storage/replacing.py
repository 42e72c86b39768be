"""Replaces a file in one step."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SUFFIX = ".scirev-unfinished"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(_SUFFIX, f".{path.name}.", path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)


def remove_drafts(folder: Path, pattern: str) -> None:
    """Those that killed processes left of the files whose names match. For a caller who holds a lock."""
    for drafts in folder.glob(f".{pattern}.*{_SUFFIX}"):
        shutil.rmtree(drafts, ignore_errors=True)
