"""The domain of scirev: formats, tables, checks and statistics, free of Dagster.

`connect`, `mine`, `detect` and `diff` take what the commands take. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# The file by which a home folder is known.
HOME_MARK = "scirev-home.json"

__all__ = ["HOME_MARK", "ScirevError", "connect", "detect", "diff", "mine"]

_MODULE_OF = {
    "ScirevError": ".errors",
    "connect": ".api.connecting",
    "detect": ".api.detecting",
    "diff": ".api.comparing",
    "mine": ".api.mining",
}

if TYPE_CHECKING:
    # Code versions follow only absolute imports, and a step must not come to depend on the whole API.
    from .api.comparing import diff
    from .api.connecting import connect
    from .api.detecting import detect
    from .api.mining import mine
    from .errors import ScirevError
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
