"""Publishes the stored tables if they belong together and pass their checks, and if something changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import duckdb
import msgspec
import polars as pl

from resources.home import Home
from resources.storage.checker import Versioned, check
from resources.storage.code_version import code_version
from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json
from resources.storage.table_store import StoredTable, TableStore, table_key, versions_of
from resources.warehouse.publisher import Checked, log_of, publish
from scirev.checks import ENRICHED_RULES, TABLE_RULES, VIEW_RULES
from scirev.errors import ScirevError
from scirev.schema.enriched import UNPUBLISHED_TABLES
from scirev.schema.model import Relation
from scirev.schema.tables import SOURCES
from scirev.schema.views import VIEWS
from scirev.sql import MACROS, relations_read_by, view_sql
from scirev.text import digest


class Publication(msgspec.Struct):
    data_version: str
    # That of the raw layer from which its tables come.
    raw_version: str
    view_versions: dict[str, str]
    view_sizes: dict[str, int]
    # The file as it was published. A user can write to it since.
    fingerprint: str = ""


@dataclass(frozen=True)
class _View:
    data_version: str
    scan: Callable[[], pl.LazyFrame]


def publisher_version() -> str:
    return code_version(__name__)


def view_version(view: Relation) -> str:
    """Of its code: its own SQL, and that of the macros."""
    return digest(view_sql(view).encode(), *map(str.encode, MACROS.values()))


def last_publication(home: Home) -> Publication | None:
    return read_note(home.layers / "publication.json", Publication) if home.warehouse.exists() else None


def publish_if_changed(home: Home, tables: Mapping[str, StoredTable]) -> tuple[Publication, bool]:
    """Also says whether it wrote a new file."""
    _refuse_stale(home, tables)
    rules = (*TABLE_RULES, *ENRICHED_RULES)
    outcomes = check(home, rules, tables.__getitem__)
    # Dagster blocks within a run; this also stops a later run of the warehouse alone.
    if failed := [
        rule.title
        for rule, outcome in zip(rules, outcomes, strict=True)
        if rule.blocks and not outcome.passed
    ]:
        raise ScirevError(f"Nothing is published, since these checks fail: {', '.join(failed)}.")

    versions = versions_of(tables)
    data_version = digest(publisher_version().encode(), ascii(sorted(versions.items())).encode())
    for view in VIEWS:
        parents = (versions[parent.name].encode() for parent in relations_read_by(view))
        versions[view.name] = digest(view.name.encode(), view_version(view).encode(), *parents)
    [raw_version] = tables[SOURCES.name].note.recipe.inputs.values()
    new = Publication(data_version, raw_version, {view.name: versions[view.name] for view in VIEWS}, {})

    def checked(staged: duckdb.DuckDBPyConnection) -> Checked:
        new.view_sizes = {view.name: staged.table(view.name).shape[0] for view in VIEWS}
        of_views = check(home, VIEW_RULES, lambda name: view_in(staged, new, name))
        return zip((*rules, *VIEW_RULES), (*outcomes, *of_views), strict=True)

    last = last_publication(home)
    is_current = last and (last.data_version, last.fingerprint) == (data_version, _fingerprint(home))
    if last and is_current:
        new.view_sizes = last.view_sizes
    else:
        publish(home, {name: table.path for name, table in tables.items()}, checked)
    new.fingerprint = _fingerprint(home)
    if new != last:
        write_json(home.layers / "publication.json", new)
    return new, not is_current


def view_in(database: duckdb.DuckDBPyConnection, publication: Publication, name: str) -> Versioned:
    return _View(publication.view_versions[name], lambda: database.table(name).pl().lazy())


def _refuse_stale(home: Home, tables: Mapping[str, StoredTable]) -> None:
    """Assets can be materialised one by one, but only tables of the same inputs may be published together."""
    stored = {**tables, **{table.name: TableStore(home).load(table) for table in UNPUBLISHED_TABLES}}
    versions = versions_of(stored) | tables[SOURCES.name].note.recipe.inputs
    for table in stored.values():
        if any(versions[name] != version for name, version in table.note.recipe.inputs.items()):
            raise ScirevError(
                f"{table_key(table.relation)} is older than what it is made from, so nothing is published. "
                "Materialise it first, or all assets."
            )


def _fingerprint(home: Home) -> str:
    return fingerprint(home.warehouse, log_of(home.warehouse))
