"""Dagster's state inside the home folder, shared by the command line and the UI."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from resources.home import Home
from resources.storage.json_files import write_json

# YAML reads JSON.
_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "concurrency": {"runs": {"max_concurrent_runs": 1}},
    "python_logs": {"managed_python_loggers": ["scirev"], "python_log_level": "INFO"},
    # Capturing standard output would start helper processes for every run.
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
    "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
}
_WORKSPACE = {
    "load_from": [{"python_module": {"module_name": "pipelines.definitions", "location_name": "scirev"}}]
}


def prepare_dagster_home(home: Home) -> Path:
    """Writes the settings that are not there yet; those that are may be the owner's."""
    home.create()
    home.dagster.mkdir(exist_ok=True)
    for name, content in (("dagster.yaml", _SETTINGS), ("workspace.yaml", _WORKSPACE)):
        if not (home.dagster / name).exists():
            write_json(home.dagster / name, content)
    return home.dagster


@contextmanager
def quick_event_log() -> Iterator[None]:
    """Keeps the event log's connections open, which spares a run thousands of flushes and compilations.

    Dagster opens SQLite anew for each event, and SQLite checkpoints whenever its last connection closes.
    """
    from dagster._core.storage.event_log.sqlite import sqlite_event_log
    from sqlalchemy import Engine, create_engine, event

    engines: dict[str, Engine] = {}

    def lasting_engine(url: str, poolclass: object, **options: Any) -> Engine:
        if url not in engines:
            engine = engines[url] = create_engine(url, **options)
            # With a write-ahead log, a power cut can then lose the last events, but not damage the file.
            event.listen(engine, "connect", lambda opened, _: opened.execute("PRAGMA synchronous = NORMAL"))
            stack.callback(engine.dispose)
            stack.enter_context(patch.object(engine, "dispose"))
        return engines[url]

    with ExitStack() as stack, patch.object(sqlite_event_log, "create_engine", lasting_engine):
        yield
