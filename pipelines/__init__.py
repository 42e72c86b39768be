"""The ways to start scirev: Dagster's definitions, the command line, and `run` and `forget` in Python."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipelines.api import RunFailed, forget, run
    from pipelines.run_report import RunReport

__all__ = ["RunFailed", "RunReport", "forget", "run"]


def __getattr__(name: str) -> Any:
    """The command line imports this package too, and most commands need no Dagster."""
    if name not in __all__:
        raise AttributeError(name)
    from pipelines import api

    return getattr(api, name)
