"""The kinds of source. Every module here that defines `KIND` is one."""

import importlib
import pkgutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from resources.sources.kinds import tables
from resources.sources.kinds.base import SourceKind
from scirev.errors import RefusedFile


@cache
def source_kinds() -> tuple[SourceKind, ...]:
    """Tables come first, since they bring the annotators' names, which must be hidden in all other paths."""
    modules = (
        importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")
    )
    others = [module.KIND for module in modules if hasattr(module, "KIND") and module is not tables]
    return tables.KIND, *others


def kind_of(path: Path) -> SourceKind:
    """What no kind takes is tried as a table, whose refusal says what was expected."""
    from scirev.ingest.ingestion import refusing_unreadable

    for kind in source_kinds():
        with suppress(RefusedFile), refusing_unreadable():
            if kind.takes(path):
                return kind
    return tables.KIND
