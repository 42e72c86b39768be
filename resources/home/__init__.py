"""The home folder, where scirev keeps all that it stores."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from resources.storage.json_files import DRAFT_SUFFIX, read_json, write_json
from scirev import HOME_MARK
from scirev.errors import ScirevError

FORMAT_VERSION = 2
HOME_VARIABLE = "SCIREV_HOME"
CLUSTER_VARIABLE = "SCIREV_CLUSTER"
ANSWERS_FILE = "scirev-answers.sqlite"

log = logging.getLogger("scirev")


@dataclass(frozen=True)
class _Stamp:
    format_version: int


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.stamp = root / HOME_MARK
        self.sources = root / "scirev-sources.json"
        self.answers = root / ANSWERS_FILE
        self.warehouse = root / "scirev.duckdb"
        self.report = root / "report.html"
        self.inbox = root / "inbox"
        self.layers = root / "layers"
        self.private = root / "private"
        self.splits = root / "splits"
        self.dagster = root / "dagster"
        self._folders = (self.layers, self.private, self.splits, self.dagster)

    @classmethod
    def find(cls, given: str | Path | None = None) -> Self:
        return cls(Path(given or os.environ.get(HOME_VARIABLE) or "scirev-home").expanduser().resolve())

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
            # A run that started at the same moment can stamp the home, and sweep this draft away.
            with suppress(FileNotFoundError):
                self.stamp_format()
        self.inbox.mkdir(exist_ok=True)
        self.layers.mkdir(exist_ok=True)

    def require(self) -> None:
        if not self.stamp.exists():
            raise ScirevError(f"{self.root} is not a scirev home. Start with `scirev run`, or give --home.")
        self.check_format()

    def stamp_format(self) -> None:
        write_json(self.stamp, _Stamp(FORMAT_VERSION))

    def format_version(self) -> int:
        return read_json(self.stamp, _Stamp).format_version if self.stamp.exists() else FORMAT_VERSION

    def check_format(self) -> None:
        if (found := self.format_version()) > FORMAT_VERSION:
            raise ScirevError(
                f"{self.root} has format {found}; this release reads {FORMAT_VERSION}. Upgrade scirev."
            )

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
            for folder in (self.root, self.private, self.dagster, self.layers, *self.layers.iterdir()):
                for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
                    draft.unlink(missing_ok=True)
            yield
