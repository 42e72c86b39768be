"""Runs one function over many jobs, on several cores or machines, and gives the results in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import TypeVar

from scirev.errors import ScirevError

Job = TypeVar("Job")
Result = TypeVar("Result")

# Enough that one slow job does not idle the others, and few enough that memory stays flat.
_JOBS_AHEAD_PER_WORKER = 4


@dataclass(frozen=True)
class Workers:
    """Without an executor, jobs run in this process."""

    executor: Executor | None = None
    count: int = 1
    is_remote: bool = False

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """`function`, the jobs and the results must pickle. Jobs are taken only as results are."""
        jobs = iter(jobs)
        first = list(islice(jobs, 2))
        if self.executor is None or (len(first) < 2 and not self.is_remote):
            yield from map(function, chain(first, jobs))
            return
        running: deque[Future[Result]] = deque()
        try:
            for job in chain(first, jobs):
                with _interrupts_held():
                    running.append(self.executor.submit(function, job))
                if len(running) > _JOBS_AHEAD_PER_WORKER * self.count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            raise ScirevError("A worker process was killed, perhaps for lack of memory.") from error
        finally:
            for future in running:
                future.cancel()


WorkerSource = Callable[[], AbstractContextManager[Workers]]


class _WorkerProcess(SpawnProcess):
    def start(self) -> None:
        """A spawned process runs the main script again, unless it finds none. No job needs that script."""
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main


class _WorkerContext(SpawnContext):
    """Spawns, since a forked child can hang on a lock that a thread of Polars or DuckDB held."""

    Process = _WorkerProcess


@contextmanager
def local_workers(count: int | None = None) -> Iterator[Workers]:
    """One process per usable core by default. None starts until there are two jobs."""
    count = count or usable_cores()
    if count == 1:
        yield Workers()
        return
    with ProcessPoolExecutor(count, _WorkerContext(), initializer=_follow_parent) as executor:
        yield Workers(executor, count)


def collect_garbage_seldom() -> None:
    """Imports and rows make millions of objects and hardly a cycle, so eager collection only costs time."""
    gc.set_threshold(200_000, 20, 100)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts meanwhile inherits the hold, so Ctrl-C does not break into its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent() -> None:
    """The parent handles Ctrl-C, and a parent that is killed leaves no workers behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The workers already use every core.
    os.environ.update(POLARS_MAX_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    collect_garbage_seldom()

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
