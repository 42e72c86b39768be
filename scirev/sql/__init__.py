"""The macros and views of the warehouse. Views keep to SQL that DuckDB 1.2 can run, macros to 1.4.5."""

from collections.abc import Iterable
from importlib.resources import files

import duckdb

from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.model import Relation
from scirev.schema.tables import CORE_TABLES
from scirev.schema.views import STORED_VIEWS, VIEWS
from scirev.sql.lineage import names_read

_FOLDER = files(__name__)
# In the order of their dependencies. The last two are for users; the rest are their parts.
_MACRO_NAMES = """
    stat_answers stat_labels stat_number stat_distinct_items stat_metrics stat_similarity
    stat_subsets stat_similarity_by_subsets stat_similarity_by_pairs stat_distances stat_distance
    stat_coincidences stat_alpha stat_alpha_influence stat_t975 stat_margin stat_interval stat_alphas
    stat_kappas stat_pair_counts stat_pairs stat_cohen stat_cohen_mean stat_report stat_item_labels
    alpha_of agreement_of
"""
MACROS = {name: (_FOLDER / "macros" / f"{name}.sql").read_text("utf-8") for name in _MACRO_NAMES.split()}

MACRO_KINDS = {name: "MACRO TABLE" if ") AS TABLE" in sql else "MACRO" for name, sql in MACROS.items()}
VIEW_KINDS = {view.name: "TABLE" if view in STORED_VIEWS else "VIEW" for view in VIEWS}


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def create_macros(database: duckdb.DuckDBPyConnection) -> None:
    for name, sql in MACROS.items():
        comment = " ".join(line.removeprefix("-- ") for line in sql[: sql.index("CREATE")].splitlines())
        database.execute(f"{sql}; COMMENT ON {MACRO_KINDS[name]} {name} IS {literal(comment)}")


def view_sql(view: Relation) -> str:
    return (_FOLDER / "views" / f"{view.name}.sql").read_text("utf-8")


def relations_read_by(view: Relation) -> list[Relation]:
    """The tables and views that its SQL reads, itself or through a macro that it gives their names."""
    names = names_read(view_sql(view))
    return [relation for relation in (*CORE_TABLES, *ENRICHED_TABLES, *VIEWS) if relation.name in names]


def with_views_read(views: Iterable[Relation]) -> list[Relation]:
    """The views and those that they read, at any remove, in the order in which they can be created."""
    needed = {view.name for view in views}
    for view in reversed(VIEWS):
        if view.name in needed:
            needed.update(relation.name for relation in relations_read_by(view))
    return [view for view in VIEWS if view.name in needed]


def create_views(database: duckdb.DuckDBPyConnection, views: Iterable[Relation] = VIEWS) -> None:
    for view in views:
        database.execute(f"CREATE {VIEW_KINDS[view.name]} {view.name} AS {view_sql(view)}")
        add_comments(database, view, VIEW_KINDS[view.name])


def add_comments(database: duckdb.DuckDBPyConnection, relation: Relation, kind: str = "TABLE") -> None:
    statements = [f"COMMENT ON {kind} {relation.name} IS {literal(relation.description)}"]
    statements += (
        f"COMMENT ON COLUMN {relation.name}.{identifier(column.name)} IS {literal(column.meaning)}"
        for column in relation.columns
    )
    database.execute(";".join(statements))
