"""Which revisions a default export keeps, whatever their split. The splits are balanced by these."""

from collections.abc import Mapping

import duckdb
import polars as pl

from scirev.export import query
from scirev.export.choice import first_reason
from scirev.export.request import DEFAULT_REASONS
from scirev.schema.views import VIEWS
from scirev.sql import create_macros, create_views

_TABLES = ("annotations", "candidates", "detections", "mined_passages", "predicted_intentions")
_VIEWS = ("scored_annotations", "consensus")


def standings(database: duckdb.DuckDBPyConnection, sketches: pl.LazyFrame) -> pl.DataFrame:
    digests = sketches.select("dataset", "revision_id", "before_digest", "after_digest")
    database.register("splits", digests.collect(engine="streaming"))
    database.execute(query("assessed", question="NULL::VARCHAR"))
    database.execute(query("judged", rows="assessed", further="", reason=first_reason(DEFAULT_REASONS)))
    database.execute(query("duplicates"))
    judged = database.sql(
        "SELECT dataset, revision_id, reason IS NULL AS is_exported, "
        "reason IS NOT DISTINCT FROM 'unscored' AS is_unscored FROM judged"
    )
    return pl.DataFrame(judged.pl())


def standings_of(tables: Mapping[str, pl.LazyFrame], sketches: pl.LazyFrame) -> pl.DataFrame:
    """For tables that are not published yet."""
    with duckdb.connect(config={"temp_directory": ""}) as database:
        revisions = tables["revisions"].select("dataset", "revision_id", "is_truncated")
        database.register("revisions", revisions.with_row_index("rowid").collect())
        for name in _TABLES:
            database.register(name, tables[name].collect())
        create_macros(database)
        create_views(database, [view for view in VIEWS if view.name in _VIEWS])
        return standings(database, sketches)
