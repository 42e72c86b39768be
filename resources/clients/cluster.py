"""Workers on a Dask cluster that sees the home and the inputs under the same paths."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path

from resources.home import Home
from resources.storage.code_version import release_version
from scirev.errors import ScirevError
from scirev.parallel.workers import Workers

WAIT_SECONDS = 30


@contextmanager
def cluster_workers(address: str, home: Home) -> Iterator[Workers]:
    try:
        import dask
        import distributed
    except ImportError as error:
        raise ScirevError("A cluster needs Dask. Install scirev with its extra: scirev[cluster].") from error

    # Jobs carry their texts, so they are large on purpose.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ScirevError(f"No Dask scheduler answers at {address}: {error}") from error
        with client:
            try:
                client.wait_for_workers(1, timeout=WAIT_SECONDS)
            except TimeoutError as error:
                raise ScirevError(f"The Dask scheduler at {address} has no workers.") from error
            for worker, found in client.run(_probe(home.stamp), on_error="return").items():
                if problem := _problem(found, home):
                    raise ScirevError(f"The Dask worker {worker} {problem}.")
            try:
                yield Workers(
                    client.get_executor(pure=False), sum(client.nthreads().values()), is_remote=True
                )
            except (distributed.KilledWorker, CancelledError) as error:
                raise ScirevError(f"The cluster at {address} gave up a job: {error}") from error


def _probe(stamp: Path) -> Callable[[], tuple[str, bool]]:
    # A local function travels as code, so it also runs on a worker that lacks scirev.
    def probe() -> tuple[str, bool]:
        from resources.storage import code_version

        return code_version.release_version(), stamp.exists()

    return probe


def _problem(found: object, home: Home) -> str | None:
    if isinstance(found, ImportError):
        return "does not have scirev installed"
    if not isinstance(found, tuple | list):
        # It died in between, and Dask gives it no jobs.
        return None
    if found[0] != release_version():
        return "has another release of scirev"
    return None if found[1] else f"does not see {home.root}; every machine needs it under that path"
