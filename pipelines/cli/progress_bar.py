"""Progress on a terminal."""

import logging
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Sums of sizes can fall just short of their total.
_ALL_DONE = 0.9999


class ProgressBar(logging.Handler):
    """Prints the log to standard error, with a bar in place of the lines that only tell of progress."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = logging.StreamHandler()
        self._bar: Progress | None = None
        self._work = ""

    def draw(self, work: str, share: float) -> None:
        if work != self._work or share >= _ALL_DONE:
            self._erase()
        if share < _ALL_DONE:
            self._bar, self._work = self._bar or _started_bar(work), work
            self._bar.update(self._bar.task_ids[0], completed=share)

    def emit(self, record: logging.LogRecord) -> None:
        if getattr(record, "is_progress", False):
            return
        if self._bar:
            self._bar.console.out(self.format(record), highlight=False)
        else:
            self._lines.setFormatter(self.formatter)
            self._lines.emit(record)

    def close(self) -> None:
        self._erase()
        super().close()

    def _erase(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _started_bar(work: str) -> "Progress":
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
    bar.add_task(escape(work), total=1)
    bar.start()
    return bar
