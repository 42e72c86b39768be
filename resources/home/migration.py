"""Brings a home that an earlier release wrote to today's format. A step that is cut short can run again."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from resources.home import Home
from scirev.warehouse.home import FORMAT_VERSION

log = logging.getLogger("scirev")


@contextmanager
def upgraded(home: Home) -> Iterator[None]:
    """Holds the lock of the home, which is in today's format."""
    with home.locked():
        if home.format_version() < FORMAT_VERSION:
            from resources.home.from_format_1 import upgrade

            log.warning("Upgrading the home to format %d. CHANGELOG.md says what can change.", FORMAT_VERSION)
            upgrade(home)
            _remove_derived(home)
            home.stamp_format()
        yield


def _remove_derived(home: Home) -> None:
    """All but the raw rows is made anew. An earlier release's files would keep what is forgotten later."""
    for path in home.layers.iterdir():
        if path.name.startswith(("raw", "run.lock")):
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
