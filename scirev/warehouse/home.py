"""Where a home is, and whether this release can read it."""

import os
from dataclasses import dataclass
from pathlib import Path

import msgspec

from scirev import HOME_MARK
from scirev.errors import ScirevError

FORMAT_VERSION = 2
HOME_VARIABLE = "SCIREV_HOME"
WAREHOUSE_FILE = "scirev.duckdb"
ANSWERS_FILE = "scirev-answers.sqlite"


@dataclass(frozen=True)
class Stamp:
    """The content of HOME_MARK."""

    format_version: int


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get(HOME_VARIABLE) or "scirev-home").expanduser().resolve()


def format_version_of(home: Path) -> int:
    stamp = home / HOME_MARK
    if not stamp.exists():
        return FORMAT_VERSION
    try:
        return msgspec.json.decode(stamp.read_bytes(), type=Stamp).format_version
    except msgspec.DecodeError as error:
        raise ScirevError(f"{stamp} is damaged: {error}. Restore it from a backup.") from error


def refuse_newer_format(home: Path) -> None:
    if (found := format_version_of(home)) > FORMAT_VERSION:
        raise ScirevError(f"{home} has format {found}; this release reads {FORMAT_VERSION}. Upgrade scirev.")
