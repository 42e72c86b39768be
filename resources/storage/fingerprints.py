"""A cheap way to tell that files have not changed: their names, sizes and times."""

import os
from pathlib import Path

from scirev.text import digest


def fingerprint(*paths: Path) -> str:
    return digest(*map(_status, paths))


def _status(path: Path) -> bytes:
    try:
        status = path.stat()
    except OSError:
        return b"gone"
    # ctime also shows an edit that kept the size and restored mtime.
    return b"%b %d %d %d" % (os.fsencode(path.name), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
