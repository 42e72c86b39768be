"""What scirev works out about revisions. Every module here that defines `ENRICHMENT` becomes an asset."""

import importlib
import pkgutil
from functools import cache

from resources.enrichments.enrichment import Enrichment


@cache
def all_enrichments() -> tuple[Enrichment, ...]:
    modules = (
        importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")
    )
    return tuple(module.ENRICHMENT for module in modules if hasattr(module, "ENRICHMENT"))
