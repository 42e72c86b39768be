"""Dagster's history keeps previews of rows, so it must go when they hold what may no longer be seen."""

import logging
import sqlite3
from contextlib import closing

import dagster as dg

from resources.sources.registry import Registry

_WAIT_SECONDS = 30

log = logging.getLogger("scirev")


def clear_stale_history(registry: Registry) -> None:
    """Empties the logs of finished runs, if the registry asks for that. The runs stay listed."""
    if not registry.state.history_is_stale:
        return
    folder = registry.home.dagster
    if (folder / "history").exists():
        with dg.DagsterInstance.from_config(str(folder)) as instance:
            for run in instance.get_runs():
                if run.is_finished:
                    instance.event_log_storage.delete_events(run.run_id)
            instance.wipe_assets(instance.all_asset_keys())
        # SQLite keeps the bytes of deleted rows until the file is rewritten.
        for file in (folder / "history").rglob("*.db"):
            with closing(sqlite3.connect(file, _WAIT_SECONDS, isolation_level=None)) as database:
                database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        log.info("Cleared the logs of earlier runs from Dagster's history, since they showed rows and names")
    registry.state.history_is_stale = False
    registry.save()
