"""Dagster's SQLite event log, with connections that stay open.

The stock one opens SQLite anew for each event, and SQLite checkpoints whenever its last connection closes,
which takes several times as long as the rest of a small run. The files are the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import sqlalchemy as sa
from dagster._core.storage.event_log import SqliteEventLogStorage

_INDEX = "index"
_WAIT_SECONDS = 30


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._engines: dict[str, sa.Engine] = {}
        self._tables: set[str] = set()
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    @contextmanager
    def run_connection(self, run_id: str | None = None) -> Iterator[sa.Connection]:
        with self._engine(run_id or _INDEX).begin() as connection:
            yield connection

    @contextmanager
    def index_connection(self) -> Iterator[sa.Connection]:
        with self._engine(_INDEX).begin() as connection:
            yield connection

    def has_table(self, table_name: str) -> bool:
        if table_name not in self._tables and super().has_table(table_name):
            self._tables.add(table_name)
        return table_name in self._tables

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    def _engine(self, shard: str) -> sa.Engine:
        if shard not in self._engines:
            # The stock connection creates the tables.
            with super().run_connection(shard):
                pass
            engine = sa.create_engine(
                self.conn_string_for_shard(shard), connect_args={"timeout": _WAIT_SECONDS}
            )
            # With a write-ahead log, a power cut can then lose the last events, but not damage the file.
            sa.event.listen(
                engine, "connect", lambda opened, _: opened.execute("PRAGMA synchronous = NORMAL")
            )
            self._engines[shard] = engine
        return self._engines[shard]
