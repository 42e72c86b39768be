"""Prints rows in the format that `--format` names."""

import csv
import sys
from collections.abc import Iterable, Sequence
from itertools import islice

import click
import msgspec

from pipelines.cli.console import print_table
from scirev.export.spreadsheet import inert

MAX_TABLE_ROWS = 1000

Rows = Iterable[Sequence[object]]

_to_json = msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode


def print_rows(columns: Sequence[str], rows: Rows, output_format: str) -> None:
    {"table": _print_table, "csv": _print_csv, "json": _print_json}[output_format](columns, rows)


def _print_table(columns: Sequence[str], rows: Rows) -> None:
    first = list(islice(rows, MAX_TABLE_ROWS + 1))
    print_table(columns, first[:MAX_TABLE_ROWS])
    if len(first) > MAX_TABLE_ROWS:
        click.echo(f"These are the first {MAX_TABLE_ROWS:,} rows. --format csv or json prints all.", err=True)


def _print_csv(columns: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return inert(value)
    return _to_json(value).decode() if isinstance(value, list | tuple | dict | bool) else value


def _print_json(columns: Sequence[str], rows: Rows) -> None:
    keys: list[str] = []
    for name in columns:
        # An object cannot hold two columns of one name.
        while name in keys:
            name += "_"
        keys.append(name)
    out = sys.stdout.buffer
    out.write(b"[")
    for number, row in enumerate(rows):
        out.write((b",\n" if number else b"") + _to_json(dict(zip(keys, row, strict=True))))
    out.write(b"]\n")
