"""Writes a training set from the warehouse: one file, or a folder of splits with a data card."""

from pathlib import Path

import duckdb

from resources.home import Home
from resources.outputs.export_target import CARD, refuse_if_precious, replacing_folder
from resources.splits.published import provide_splits
from scirev.api.arguments import UsageError
from scirev.errors import ScirevError
from scirev.export.card import card_text
from scirev.export.card_header import card_header
from scirev.export.choice import choose
from scirev.export.request import Request
from scirev.export.rows import laid_out
from scirev.export.tally import Tally, tally
from scirev.files.replacing import replacing
from scirev.schema.splits import SPLIT_NAMES
from scirev.sql import literal
from scirev.warehouse.connection import read_only

_COPY_FORMATS = {"parquet": "parquet", "jsonl": "json", "csv": "csv"}
# Whoever writes one of these means a file, and would be surprised by a folder.
_OTHER_FILE_FORMATS = ("json", "ndjson", "tsv", "txt", "xlsx", "gz", "zip", "arrow", "duckdb", "db", "wal")


def write_training_set(home: Home, request: Request, out: Path, file_format: str | None = None) -> Tally:
    """`out` is one file if it has the extension of one, else a folder with files of `file_format`."""
    suffix = out.suffix.lower().removeprefix(".")
    _check(request, out, suffix, file_format)
    is_folder = suffix not in _COPY_FORMATS
    file_format = (file_format or "parquet") if is_folder else suffix
    target = out.resolve()
    home.check_format()
    refuse_if_precious(target, home)
    with read_only(home.warehouse) as database:
        try:
            with (replacing_folder if is_folder else replacing)(target) as staged:
                _confine(database, staged.parent)
                provide_splits(database, home, request)
                counts = tally(database, choose(database, request))
                if not counts.total:
                    lines = ("No revision is left to export, so nothing was written.", *counts.omissions())
                    raise ScirevError("\n".join(lines))
                rows = laid_out(database, request, file_format)
                if is_folder:
                    header = _write_splits(database, rows, staged, file_format, counts)
                    (staged / CARD).write_text(
                        header + card_text(database, request, counts), encoding="utf-8"
                    )
                else:
                    _copy(database, rows, staged, file_format)
        except duckdb.Error as error:
            raise ScirevError(f"{out} was not written: {error}") from error
    return counts


def _check(request: Request, out: Path, suffix: str, file_format: str | None) -> None:
    if suffix in _OTHER_FILE_FORMATS:
        raise UsageError("Invalid value for --out: a file must end in .parquet, .jsonl or .csv")
    if suffix in _COPY_FORMATS and out.is_dir():
        raise UsageError("Invalid value for --out: is a folder with the name of a file")
    if suffix in _COPY_FORMATS and file_format not in (None, suffix):
        raise UsageError("--format goes with a folder. A file takes the format of its extension.")
    if request.is_corpus and suffix == "csv":
        raise UsageError(f"The {request.layout} layout is nested, so it needs .jsonl or .parquet.")
    if request.is_corpus and "truncated" in request.keep:
        raise UsageError(f"The {request.layout} layout cannot mark a text as cut, so it cannot keep one.")


def _confine(database: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """From here on no query, and so no --where, reaches a file outside the staging folder."""
    database.execute(f"SET temp_directory = {literal(folder / '.spill')}")
    database.execute(f"SET allowed_directories = [{literal(folder)}]; SET enable_external_access = false")


def _write_splits(
    database: duckdb.DuckDBPyConnection, rows: str, folder: Path, file_format: str, counts: Tally
) -> str:
    """Returns the card's header. An empty split gets no file, since `datasets` would refuse it."""
    files = {split: f"{split}.{file_format}" for split in SPLIT_NAMES if counts.by("split")[split]}
    # Cheaper than reading the texts once for each split. A table keeps its order.
    database.execute(f"CREATE TEMP TABLE laid_out AS {rows}")
    columns = "SELECT * EXCLUDE (split) FROM laid_out"
    for split, name in files.items():
        _copy(database, f"{columns} WHERE split = {literal(split)}", folder / name, file_format)
    return card_header(files, database.sql(columns), counts.by("licence"))


def _copy(database: duckdb.DuckDBPyConnection, rows: str, path: Path, file_format: str) -> None:
    database.execute(f"COPY ({rows}) TO {literal(path)} (FORMAT {_COPY_FORMATS[file_format]})")
