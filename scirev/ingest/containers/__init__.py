"""Containers split a file into records. They know syntax, and nothing of what the fields mean."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from scirev.ingest.containers import delimited, excel, json_text, parquet, viewer
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import HeaderTest, Record
from scirev.ingest.containers.table import Table

Container = Callable[[InputFile, HeaderTest], Iterator[Record | Table]]


def containers(numbered: Collection[int] = ()) -> dict[str, Container]:
    """In the order to try them. Each yields nothing for a file that is plainly not its kind.

    The `numbered` columns are known by their places, so they may share a name.
    """
    return {
        "parquet": parquet.records,
        "excel": partial(excel.records, numbered=numbered),
        "json": json_text.document_records,
        "jsonl": json_text.line_records,
        "viewer": viewer.records,
        "csv": partial(delimited.records, numbered=numbered),
    }


CONTAINERS = containers()
