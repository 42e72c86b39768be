"""What becomes of objects that a user has changed, or made under one of scirev's names."""

import duckdb
import pytest

from resources.warehouse import checksums, publisher
from tests.records import jsonl

KEPT = "SELECT name FROM (SHOW TABLES) WHERE contains(name, '_kept') ORDER BY name"


@pytest.fixture
def pairs(tmp_path):
    return jsonl(tmp_path / "pairs.jsonl", {"id": "x", "before": "a", "after": "b"})


@pytest.fixture
def warnings(monkeypatch):
    said = []
    monkeypatch.setattr(publisher.log, "warning", lambda text, *values: said.append(text % values))
    return said


def change(home, statements):
    duckdb.connect(home.warehouse).execute(statements).close()


def test_each_kind_of_change_is_kept_and_nothing_else(home, warehouse, pairs, warnings):
    warehouse.load(pairs)
    change(
        home,
        """
        ALTER TABLE revisions ADD COLUMN note VARCHAR DEFAULT 'mine';
        COMMENT ON COLUMN revisions.note IS 'a comment';
        CREATE INDEX by_note ON revisions (note);
        CREATE OR REPLACE TABLE splits AS FROM splits;
        UPDATE sources SET dataset = 'corrected';
        INSERT INTO quarantine (reason) VALUES ('mine');
        DROP TABLE agreement; CREATE VIEW Agreement AS SELECT 1;
        DROP VIEW scored_annotations; CREATE TABLE scored_annotations AS SELECT 2;
        CREATE OR REPLACE VIEW candidate_comments AS SELECT 3;
        CREATE OR REPLACE TABLE publication AS SELECT 4;
        CREATE OR REPLACE MACRO alpha_of(n) AS TABLE SELECT n + 1;
        DROP TABLE tasks;
        COMMENT ON TABLE edits IS 'only a comment';
        """,
    )
    warehouse.load().load()

    changed = (
        "agreement candidate_comments publication quarantine revisions scored_annotations sources splits"
    )
    assert warehouse.column(KEPT) == [f"{name}_kept" for name in changed.split()]
    assert len(warnings) == 9 and any("`revisions`" in w and "`revisions_kept`" in w for w in warnings)
    assert warehouse.rows(
        "FROM agreement_kept, scored_annotations_kept, candidate_comments_kept, publication_kept, alpha_of_kept(4)"
    ) == [(1, 2, 3, 4, 5)]
    assert warehouse.rows(
        "SELECT note, sources_kept.dataset, reason, sources.dataset "
        "FROM revisions_kept, sources_kept, quarantine_kept, sources"
    ) == [("mine", "corrected", "mine", "pairs")]
    assert warehouse.column("SELECT table_name FROM duckdb_indexes()") == ["revisions_kept"]
    assert warehouse.rows("SELECT table_name, comment FROM duckdb_columns() WHERE column_name = 'note'") == [
        ("revisions_kept", "a comment")
    ]


def test_a_later_change_does_not_replace_what_was_kept(home, warehouse, pairs):
    warehouse.load(pairs)
    for text in ("first", "second"):
        change(home, f"UPDATE revisions SET text_after = '{text}'")
        warehouse.load()
    texts = [warehouse.value(f"SELECT text_after FROM revisions{end}") for end in ("", "_kept", "_kept_2")]
    assert texts == ["b", "first", "second"]


def test_own_tables_under_names_that_scirev_needs_keep_their_keys(home, warehouse, pairs):
    home.create()
    change(
        home,
        """
        CREATE TABLE Papers (id INT PRIMARY KEY, cites INT REFERENCES Papers (id));
        CREATE TABLE notes (paper INT REFERENCES papers (id));
        CREATE TABLE publication AS SELECT 'a journal' AS title;
        CREATE MACRO stat_alpha(x) AS 2 * x;
        INSERT INTO papers VALUES (1, NULL); INSERT INTO papers VALUES (2, 1); INSERT INTO notes VALUES (2);
        """,
    )
    warehouse.load(pairs).load()
    assert warehouse.rows(
        "SELECT stat_alpha_kept(id), cites, title FROM publication_kept, papers_kept JOIN notes ON id = paper"
    ) == [(4, 1, "a journal")]
    with pytest.raises(duckdb.ConstraintException), duckdb.connect(home.warehouse) as database:
        database.execute("INSERT INTO notes VALUES (9)")


def test_another_release_of_scirev_or_duckdb_makes_no_table_the_users(home, warehouse, pairs, monkeypatch):
    create = publisher._create

    def with_another_column(database, table):
        create(database, table)
        if table.name == "revisions":
            database.execute("ALTER TABLE revisions ADD COLUMN since_dropped INT")

    with monkeypatch.context() as earlier:
        earlier.setattr(publisher, "_create", with_another_column)
        earlier.setattr(checksums, "identifier", lambda name: f'"{name}", 1')
        earlier.setattr(duckdb, "__version__", "0.1")
        warehouse.load(pairs)
    assert warehouse.load().column(KEPT) == []


def test_the_first_releases_objects_are_known_without_fingerprints(home, warehouse, pairs):
    home.create()
    change(
        home,
        """
        CREATE TABLE publication (
            format_version BIGINT, scirev_version VARCHAR, published_at TIMESTAMP, objects VARCHAR[]
        );
        COMMENT ON COLUMN publication.format_version IS 'The version of the stored format.';
        CREATE TABLE checks (
            relation VARCHAR, name VARCHAR, blocks BOOLEAN, passed BOOLEAN, n_rows BIGINT, verdict VARCHAR
        );
        """,
    )
    assert warehouse.load(pairs).column(KEPT) == ["checks_kept"]
