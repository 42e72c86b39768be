"""The tables between the raw layer and the warehouse: a Parquet file each, with a note of how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import msgspec
import polars as pl

from resources.home import Home
from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json
from scirev.errors import ScirevError
from scirev.schema.model import Relation
from scirev.schema.tables import CORE_TABLES
from scirev.text import digest

_STAGED = ".staged"


class Effort(IntEnum):
    """How much work went into a table. One that had more than a run would do is good enough for it."""

    CACHED_ONLY = 0
    COMPUTED = 1
    WITH_SECOND_OPINIONS = 2


class Recipe(msgspec.Struct, frozen=True):
    """All that decides a table's rows."""

    code_version: str
    # The data version of each table that it is made from, by name.
    inputs: dict[str, str]
    settings: str = ""


class _Note(msgspec.Struct):
    recipe: Recipe
    effort: Effort
    data_version: str
    n_rows: int
    rows_by_dataset: dict[str, int]
    # The file as it was written, so that damage shows.
    fingerprint: str = ""


@dataclass(frozen=True)
class StoredTable:
    relation: Relation
    path: Path
    note: _Note

    @property
    def data_version(self) -> str:
        """A hash of the rows, whatever their order."""
        return self.note.data_version

    def scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.path, glob=False, hive_partitioning=False)


def table_key(relation: Relation) -> str:
    return f"{_layer(relation)}__{relation.name}"


def _layer(relation: Relation) -> str:
    return "core" if relation in CORE_TABLES else "enriched"


class TableStore:
    def __init__(self, home: Home) -> None:
        self._folder = home.layers

    def find(self, relation: Relation) -> StoredTable | None:
        """None if it was never made, or is damaged."""
        path = self._path(relation)
        note = read_note(path.with_suffix(".json"), _Note)
        return StoredTable(relation, path, note) if note and note.fingerprint == fingerprint(path) else None

    def load(self, relation: Relation) -> StoredTable:
        if table := self.find(relation):
            return table
        raise ScirevError(f"{table_key(relation)} is not built yet. Materialise it first, or all assets.")

    def find_made(self, relation: Relation, recipe: Recipe, effort: Effort) -> StoredTable | None:
        table = self.find(relation)
        return table if table and table.note.recipe == recipe and table.note.effort >= effort else None

    def stage(self, relation: Relation, rows: pl.LazyFrame, recipe: Recipe, effort: Effort) -> StoredTable:
        """Writes the rows aside, since their version is known only then. `commit` puts them in place."""
        path = self._path(relation).with_suffix(_STAGED)
        path.parent.mkdir(exist_ok=True)
        # These are written anew for each new input, so speed counts for more than size.
        rows.select(relation.column_names).sink_parquet(
            path, compression="uncompressed", statistics=False, row_group_size=20_480
        )
        written = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        dataset = pl.col("dataset") if "dataset" in relation.column_names else pl.lit(None, pl.String)
        totals = (
            written.select(dataset.alias("dataset"), row=pl.struct(pl.all()).hash())
            .group_by("dataset")
            .agg(pl.len(), pl.sum("row"))
            .sort("dataset")
            .collect(engine="streaming")
        )
        data_version = digest(ascii((relation.column_names, totals.rows())).encode())
        by_dataset = dict(totals.drop_nulls().select("dataset", "len").rows())
        return StoredTable(
            relation, path, _Note(recipe, effort, data_version, int(totals["len"].sum()), by_dataset)
        )

    def commit(self, table: StoredTable) -> None:
        if table.path.suffix == _STAGED:
            path = table.path.replace(self._path(table.relation))
            write_json(
                path.with_suffix(".json"), msgspec.structs.replace(table.note, fingerprint=fingerprint(path))
            )

    def _path(self, relation: Relation) -> Path:
        return self._folder / _layer(relation) / f"{relation.name}.parquet"


def versions_of(tables: Mapping[str, StoredTable]) -> dict[str, str]:
    return {name: table.data_version for name, table in tables.items()}
