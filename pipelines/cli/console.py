"""Text for a terminal: progress on standard error, and tables."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from pipelines.cli.progress_bar import ProgressBar
from scirev.parallel.progress import Progress

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 100_000


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def show_progress() -> Callable[[], None]:
    """A bar on a terminal, else lines. Returns what to call at the command's end."""
    handler: logging.Handler = logging.StreamHandler()
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        handler = bar = ProgressBar()
        Progress.draw_bar = bar.draw
    handler.setFormatter(_Printable())
    log = logging.getLogger("scirev")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    return handler.close


def printable(text: str) -> str:
    """Spells out control characters, so that a corpus's text cannot steer the terminal."""
    return _CONTROL.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(columns):
        is_numeric = any(type(row[place]) in (int, float, Decimal) for row in rows)
        table.add_column(Text(printable(name)), justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH).print(table)


def _cell(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    return printable(str(round(value, 6) if isinstance(value, float) else value))
