"""Small JSON files that are either old or new, never half written."""

from pathlib import Path
from typing import TypeVar

import msgspec

from scirev.errors import ScirevError
from scirev.files.replacing import replacing

Content = TypeVar("Content")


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
    with replacing(path, durable=True) as staged:
        staged.write_bytes(msgspec.json.format(msgspec.json.encode(content)))
        staged.chmod(mode)
