"""Containers split a file into records. They know syntax, and nothing of what the fields mean."""

from collections.abc import Callable, Iterator

from scirev.ingest.containers import delimited, excel, json_text, parquet, viewer
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import HeaderTest, Record
from scirev.ingest.containers.table import Table

Container = Callable[[InputFile, HeaderTest], Iterator[Record | Table]]

# Tried in this order. Each yields nothing for a file that is plainly not its kind.
CONTAINERS: dict[str, Container] = {
    "parquet": parquet.records,
    "excel": excel.records,
    "json": json_text.document_records,
    "jsonl": json_text.line_records,
    "viewer": viewer.records,
    "csv": delimited.records,
}
