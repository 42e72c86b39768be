"""Builds the warehouse aside and renames it into place.

Readers keep the file that they opened. A new file also holds no trace of rows that were forgotten.
"""

import logging
import shutil
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import duckdb
import polars as pl

from resources.home import Home
from resources.warehouse.catalogue import Entry
from resources.warehouse.checksums import RECORD, record_checksums
from resources.warehouse.user_objects import copy_user_objects
from scirev.checks.rule import Rule
from scirev.checks.validation import Outcome
from scirev.errors import ScirevError
from scirev.files.replacing import put_in_place, staging_folder
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.frames import polars_schema
from scirev.schema.model import Relation
from scirev.schema.tables import ANNOTATIONS, CHECKS, CORE_TABLES, PUBLICATION
from scirev.schema.views import VIEWS
from scirev.sql import MACRO_KINDS, VIEW_KINDS, add_comments, create_macros, create_views, identifier, literal
from scirev.warehouse.connection import SETTINGS, is_lock_conflict, when_free
from scirev.warehouse.home import FORMAT_VERSION

# DuckDB 1.x cannot open what 2.0 writes by default.
STORAGE_VERSION = "v1.2.0"
# More threads would gain little on so few, and each has its own copy of many hash tables.
_RATINGS_FOR_ONE_THREAD = 25_000
_RELATIONS = {each.name: each for each in (*CORE_TABLES, *ENRICHED_TABLES, PUBLICATION, CHECKS, *VIEWS)}
OBJECTS = (
    *(Entry(name, VIEW_KINDS.get(name, "TABLE")) for name in _RELATIONS),
    *(Entry(name, kind) for name, kind in MACRO_KINDS.items()),
    RECORD,
)

Checked = Iterable[tuple[Rule, Outcome]]

log = logging.getLogger("scirev")


def publish(
    home: Home, tables: Mapping[str, Path], check: Callable[[duckdb.DuckDBPyConnection], Checked]
) -> None:
    """`check` sees the new file before the rename, and gives the rows of the table `checks`."""
    target = home.warehouse.resolve()
    write_ahead_log = log_of(target)
    moved: dict[Entry, str] = {}
    try:
        if write_ahead_log.exists() and target.exists():
            _replay_log(target)
        with (
            staging_folder(home.layers / home.warehouse.name) as staging,
            duckdb.connect(config={**SETTINGS, "temp_directory": str(staging / "spill")}) as database,
        ):
            staged = staging / home.warehouse.name
            if replaces := target.exists():
                # Its read lock lasts until after the rename, so nobody can write what would be lost.
                when_free(target, lambda: database.execute(f"ATTACH {literal(target)} AS old (READ_ONLY)"))
            database.execute(
                f"ATTACH {literal(staged)} AS scirev (STORAGE_VERSION '{STORAGE_VERSION}'); USE scirev"
            )
            if replaces:
                moved = copy_user_objects(database, target, OBJECTS)
                shutil.copymode(target, staged)
            _build(database, tables)
            _record(database, check(database))
            record_checksums(database, OBJECTS, _RELATIONS)
            database.execute("USE memory; CHECKPOINT scirev; DETACH scirev")
            # A log that is still there was read through `old`; beside the new file it would ruin it.
            write_ahead_log.unlink(missing_ok=True)
            put_in_place(staged, target, durable=True)
    except duckdb.Error as error:
        raise ScirevError(f"{target} was not replaced: {error}") from error
    for entry, name in moved.items():
        log.warning(
            "You made or changed the %s `%s`, and scirev needs that name. Yours is kept as `%s`, "
            "which neither a run nor `forget` will change.",
            entry.kind.split()[0].lower(),
            entry.name,
            name,
        )


def log_of(warehouse: Path) -> Path:
    return Path(f"{warehouse.resolve()}.wal")


def _replay_log(target: Path) -> None:
    """Folds in what a crashed client left, unless somebody has the file open."""
    try:
        duckdb.connect(target, config={**SETTINGS}).execute("CHECKPOINT").close()
    except duckdb.Error as error:
        if not is_lock_conflict(error):
            raise


def _build(database: duckdb.DuckDBPyConnection, tables: Mapping[str, Path]) -> None:
    # Each statement outside a transaction would wait for the disk.
    database.begin()
    for table in (*CORE_TABLES, *ENRICHED_TABLES, PUBLICATION, CHECKS):
        _create(database, table)
    create_macros(database)
    database.commit()
    for table in (*CORE_TABLES, *ENRICHED_TABLES):
        # DuckDB would take brackets in a folder's name for a pattern.
        pattern = "".join(f"[{char}]" if char in "*?[" else char for char in str(tables[table.name]))
        database.execute(
            f"INSERT INTO {table.name} BY NAME FROM read_parquet(?, hive_partitioning = false)", [pattern]
        )
    objects = list(map(str, OBJECTS))
    published = [FORMAT_VERSION, version("scirev"), datetime.now(UTC).replace(tzinfo=None), objects]
    database.execute(f"INSERT INTO {PUBLICATION.name} VALUES (?, ?, ?, ?)", published)
    [(n_ratings,)] = database.execute(f"SELECT count(*) FROM {ANNOTATIONS.name}").fetchall()
    if n_ratings <= _RATINGS_FOR_ONE_THREAD:
        database.execute("SET threads = 1")
    database.begin()
    create_views(database)
    database.commit()
    database.execute("RESET threads")


def _record(database: duckdb.DuckDBPyConnection, checked: Checked) -> None:
    rows = [
        (rule.relation.name, rule.name, rule.blocks, outcome.passed, outcome.n_rows, outcome.verdict)
        for rule, outcome in checked
    ]
    database.from_arrow(pl.DataFrame(rows, polars_schema(CHECKS), orient="row")).insert_into(CHECKS.name)


def _create(database: duckdb.DuckDBPyConnection, table: Relation) -> None:
    # On prose, zstd is faster to write than DuckDB's own choice, and a third of the size.
    columns = (
        f"{identifier(column.name)} {column.type}{' USING COMPRESSION zstd' if column.is_prose else ''}"
        for column in table.columns
    )
    database.execute(f"CREATE TABLE {table.name} ({', '.join(columns)})")
    add_comments(database, table)
