"""Readers turn records into rows. Every module here that defines `READER` is one."""

import importlib
import pkgutil
from functools import cache

from scirev.ingest.readers.base import Reader


@cache
def all_readers() -> tuple[Reader, ...]:
    modules = (
        importlib.import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}.")
    )
    return tuple(module.READER for module in modules if hasattr(module, "READER"))
