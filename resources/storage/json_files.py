"""Small JSON files that are either old or new, never half written."""

import os
import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec

from scirev.errors import ScirevError

Content = TypeVar("Content")

DRAFT_SUFFIX = ".scirev-draft"


def read_json(path: Path, shape: type[Content]) -> Content:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except msgspec.DecodeError as error:
        raise ScirevError(f"{path} is damaged: {error}. Restore it from a backup.") from error


def read_note(path: Path, shape: type[Content]) -> Content | None:
    """For a file that only saves work, and so can be missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def write_json(path: Path, content: object, mode: int = 0o644) -> None:
    with tempfile.NamedTemporaryFile(
        dir=path.parent, prefix=f".{path.name}.", suffix=DRAFT_SUFFIX, delete=False
    ) as file:
        draft = Path(file.name)
        try:
            file.write(msgspec.json.format(msgspec.json.encode(content)))
            file.flush()
            os.fsync(file.fileno())
            draft.chmod(mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
