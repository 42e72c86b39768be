"""Says how far long work has come."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import ClassVar

_SECONDS_BETWEEN_REPORTS = 3

log = logging.getLogger("scirev")


class Progress:
    """Logs a line every few seconds, marked `is_progress` so that a terminal can show a bar instead."""

    # Called at each step with the work's name and the share of it that is done.
    draw_bar: ClassVar[Callable[[str, float], None] | None] = None

    def __init__(self, work: str, total: float) -> None:
        self._work, self._total, self._done = work, total, 0.0
        # The time and the work done at the first result: the wait for it is mostly that for workers to start.
        self._first: tuple[float, float] | None = None
        self._last_report = 0.0

    def advance(self, amount: float) -> None:
        self._done += amount
        if Progress.draw_bar and self._total:
            Progress.draw_bar(self._work, self._done / self._total)
        now = time.monotonic()
        if not self._first:
            self._first, self._last_report = (now, self._done), now
        start, done_at_start = self._first
        if now - self._last_report > _SECONDS_BETWEEN_REPORTS and done_at_start < self._done < self._total:
            share = self._done / self._total
            left = timedelta(
                seconds=round((now - start) * (self._total - self._done) / (self._done - done_at_start))
            )
            log.info("%s: %.0f%%, about %s left", self._work, 100 * share, left, extra={"is_progress": True})
            self._last_report = now
