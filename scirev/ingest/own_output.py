"""Recognises what scirev itself wrote, by its columns, which also works after a move or with no home."""

import csv
from contextlib import suppress
from pathlib import Path

import jiter
import polars as pl

from scirev.export.card import MARK
from scirev.ingest.containers.input_file import MAX_RECORD_BYTES
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.tables import CORE_TABLES
from scirev.schema.task_keys import DATASET
from scirev.schema.views import VIEWS
from scirev.text import decode

_RELATIONS = [relation.column_names for relation in (*CORE_TABLES, *ENRICHED_TABLES, *VIEWS)]
_ALL_COLUMNS = {name for columns in _RELATIONS for name in columns}
# The first columns of the corpora's layouts, and of the rows of `diff`.
_OPENINGS = (
    "id_source id_target index_paragraph id_paragraph parag_1 parag_2 list_sentences_1 list_sentences_2 "
    "annot_1 annot_2 split",
    "annotations agreement source_file id_parag final_parag candidate_comments split",
    "revision_id paper_id version_before version_after text_before text_after places_before",
)
_CARD_BYTES = 2**16


def is_export_folder(folder: Path) -> bool:
    with suppress(OSError), (folder / "README.md").open("rb") as card:
        return MARK.encode() in card.read(_CARD_BYTES)
    return False


def is_own_output(file: Path) -> bool:
    """A file to which somebody has added columns, such as their ratings, is theirs."""
    columns = [name for name in _columns(file) if name != "second_opinion"]
    is_training_set = {"dataset", "revision_id", "group_id"} <= set(columns) and columns[-1] in (
        "group_id",
        "split",
    )
    is_query = columns in _RELATIONS or ("source_id" in columns and _ALL_COLUMNS.issuperset(columns))
    is_scored = columns[-3:] == ["similarity", "score", "is_revision"]
    is_tasks = columns == [DATASET]
    opens_alike = any(" ".join(columns).startswith(opening) for opening in _OPENINGS)
    return is_training_set or is_query or is_scored or is_tasks or opens_alike


def _columns(file: Path) -> list[str]:
    """None where the file is not laid out as scirev lays out one with its extension."""
    suffix = file.suffix.lower()
    if suffix not in (".parquet", ".csv", ".jsonl", ".json"):
        return []
    with suppress(OSError, ValueError, csv.Error, pl.exceptions.PolarsError), file.open("rb") as stream:
        if suffix == ".parquet":
            return list(pl.read_parquet_schema(stream))
        line = stream.readline(MAX_RECORD_BYTES)
        if suffix == ".csv":
            return next(csv.reader([line.decode() if line.isascii() else decode(line)]), [])
        if line == b"[\n" and stream.read(100).startswith(b'{"data":{"%b"' % DATASET.encode()):
            return [DATASET]
        record = jiter.from_json(line.strip(b"[],\n"))
        return list(record) if isinstance(record, dict) else []
    return []
