"""Says how far long work has come."""

import logging
import time
from datetime import timedelta

_SECONDS_BETWEEN_REPORTS = 3

log = logging.getLogger("scirev")


class Progress:
    def __init__(self, work: str, total: float) -> None:
        self._work, self._total, self._done = work, total, 0.0
        # The time and the work done at the first result: the wait for it is mostly that for workers to start.
        self._first: tuple[float, float] | None = None
        self._last_report = 0.0

    def advance(self, amount: float) -> None:
        self._done += amount
        now = time.monotonic()
        if not self._first:
            self._first, self._last_report = (now, self._done), now
        start, done_at_start = self._first
        if now - self._last_report > _SECONDS_BETWEEN_REPORTS and done_at_start < self._done < self._total:
            share = self._done / self._total
            left = timedelta(
                seconds=round((now - start) * (self._total - self._done) / (self._done - done_at_start))
            )
            log.info("%s: %.0f%%, about %s left", self._work, 100 * share, left)
            self._last_report = now
