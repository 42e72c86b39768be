"""The home folder, where scirev keeps all that it stores."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from resources.storage.json_files import write_json
from scirev import HOME_MARK
from scirev.errors import ScirevError
from scirev.files.replacing import remove_unfinished
from scirev.warehouse.home import (
    ANSWERS_FILE,
    FORMAT_VERSION,
    WAREHOUSE_FILE,
    Stamp,
    find_home,
    format_version_of,
    refuse_newer_format,
)

CLUSTER_VARIABLE = "SCIREV_CLUSTER"

log = logging.getLogger("scirev")


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.stamp = root / HOME_MARK
        self.sources = root / "scirev-sources.json"
        self.answers = root / ANSWERS_FILE
        self.warehouse = root / WAREHOUSE_FILE
        self.report = root / "report.html"
        self.inbox = root / "inbox"
        self.layers = root / "layers"
        self.private = root / "private"
        self.splits = root / "splits"
        self.dagster = root / "dagster"
        self._folders = (self.layers, self.private, self.splits, self.dagster)

    @classmethod
    def find(cls, given: str | Path | None = None) -> Self:
        return cls(find_home(given))

    def create(self) -> None:
        """Makes the folder if need be."""
        if self.stamp.exists():
            self.check_format()
        else:
            # Runs delete what they no longer need from these folders.
            taken = [path for path in self._folders if path.exists()]
            if taken and not self.stamp.exists():
                raise ScirevError(
                    f"{self.root} is not a scirev home, but has {taken[0].name}/. Choose another."
                )
            self.root.mkdir(parents=True, exist_ok=True)
            # A run that started at the same moment can stamp the home, and sweep this copy away.
            with suppress(FileNotFoundError):
                self.stamp_format()
        self.inbox.mkdir(exist_ok=True)
        self.layers.mkdir(exist_ok=True)

    def require(self) -> None:
        if not self.stamp.exists():
            raise ScirevError(f"{self.root} is not a scirev home. Start with `scirev run`, or give --home.")
        self.check_format()

    def stamp_format(self) -> None:
        write_json(self.stamp, Stamp(FORMAT_VERSION))

    def format_version(self) -> int:
        return format_version_of(self.root)

    def check_format(self) -> None:
        refuse_newer_format(self.root)

    def is_own(self, path: Path) -> bool:
        """Whether scirev wrote this entry of a folder, which is therefore no input."""
        own = (self.stamp, self.report, self.sources, self.answers, *self._folders)
        return path in own or (path.parent == self.root and path.name.startswith(self.warehouse.name))

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator[None]:
        """Makes runs take turns. A thread that holds the lock can take it again.

        Without `wait`, raises TimeoutError if another has it.
        """
        from filelock import FileLock, Timeout

        self.create()
        lock = FileLock(self.layers / "run.lock", is_singleton=True)
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            if not wait:
                raise
            log.warning("Waiting for another run in %s to finish", self.root)
            held = lock.acquire()
        with held:
            self._remove_unfinished()
            yield

    def _remove_unfinished(self) -> None:
        # Commands that take no lock can be writing files of other names into the root.
        remove_unfinished(self.root, "scirev-*.json")
        for folder in (self.private, self.dagster, self.layers, *self.layers.iterdir()):
            remove_unfinished(folder)
        # A killed publication of an earlier release left its texts here, out of the reach of `forget`.
        shutil.rmtree(self.layers / "staging", ignore_errors=True)
