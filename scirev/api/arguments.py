"""Checks what a caller gives, in Python or on the command line. Messages name the commands' options."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scirev.errors import ScirevError
from scirev.versions.selection import THRESHOLDS, Selection
from scirev.warehouse.home import ANSWERS_FILE

if TYPE_CHECKING:
    from scirev.detector.second_opinion import SecondOpinion

PathLike = str | os.PathLike[str]
# Numbers by name, or texts of the form NAME=NUMBER.
Settings = Mapping[str, float] | str | Iterable[str]


class UsageError(ScirevError):
    """The arguments are wrong, whatever the files hold. A command then exits with status 2."""


@contextmanager
def os_errors_as_ours() -> Iterator[None]:
    """So that a caller has one kind of error to catch."""
    try:
        yield
    except OSError as error:
        raise ScirevError(str(error)) from error


def existing_path(given: PathLike) -> Path:
    # Path("") would be the current folder.
    if not os.fspath(given) or not (path := Path(given).expanduser()).exists():
        raise UsageError(f"Path '{given}' does not exist.")
    return path


def existing_file(given: PathLike) -> Path:
    if (path := existing_path(given)).is_dir():
        raise UsageError(f"File '{given}' is a directory.")
    return path


def flattened(given: Iterable[PathLike | Iterable[PathLike]]) -> list[PathLike]:
    """Each of `given` is a path, or several, as from `glob`."""
    groups = ([each] if isinstance(each, str | os.PathLike) else each for each in given)
    return [path for group in groups for path in group]


def existing_paths(given: Iterable[PathLike | Iterable[PathLike]]) -> list[Path]:
    return list(map(existing_path, flattened(given)))


def out_file(given: PathLike | None) -> Path | None:
    if given is None:
        return None
    path = Path(given).expanduser()
    if path.suffix.lower() not in (".parquet", ".jsonl", ".csv"):
        raise UsageError("Invalid value for --out: must end in .parquet, .jsonl or .csv")
    if path.is_dir():
        raise UsageError(f"Invalid value for --out: File '{given}' is a directory.")
    return path


def selection_of(settings: Settings, skipped: str | Iterable[str]) -> Selection:
    """What `--set` and `--skip-rule` ask for."""
    if isinstance(settings, Mapping):
        settings = [f"{name}={value}" for name, value in settings.items()]
    thresholds = {}
    for setting in _several(settings):
        name, _, value = setting.partition("=")
        if name not in THRESHOLDS or not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", value):
            expected = f"NAME=NUMBER, with one of {', '.join(THRESHOLDS)}"
            raise UsageError(f"Invalid value for --set: {setting} is not {expected}")
        thresholds[name] = float(value)
    try:
        return Selection(**thresholds, skipped=_several(skipped))
    except ScirevError as error:
        raise UsageError(str(error)) from error


def second_opinion(
    out: Path | None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_band: tuple[float, float] | None = None,
    llm_max_tokens: int | None = None,
    llm_cache: PathLike | None = None,
) -> "SecondOpinion | None":
    """Answers are kept in `llm_cache`, else beside `out`, else in the current folder."""
    if not (llm or llm_model or llm_band or llm_max_tokens or llm_cache):
        return None
    if not llm or not llm_model:
        raise UsageError("A second opinion needs both --llm and --llm-model.")
    limits: dict[str, Any] = {}
    if llm_band is not None:
        if len(llm_band) != 2 or not all(0 <= score <= 1 for score in llm_band):
            raise UsageError("--llm-band takes two scores between 0 and 1.")
        if llm_band[0] > llm_band[1]:
            raise UsageError("--llm-band takes the low score first.")
        limits["band"] = tuple(llm_band)
    if llm_max_tokens is not None:
        if llm_max_tokens < 1:
            raise UsageError("--llm-max-tokens must be at least 1.")
        limits["max_tokens"] = llm_max_tokens
    from scirev.detector.second_opinion import SecondOpinion

    folder = out.parent if out else Path()
    return SecondOpinion(llm, llm_model, Path(llm_cache or folder / ANSWERS_FILE).expanduser(), **limits)


def _several(texts: str | Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)
