import shutil
import subprocess

import duckdb
import pytest

from resources.sources.registry import SAMPLE
from scirev.errors import ScirevError
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.tables import CHECKS, CORE_TABLES, PUBLICATION
from scirev.schema.views import VIEWS
from scirev.warehouse import connection
from tests.driving import other_client
from tests.records import jsonl

USER_OBJECTS = """
    CREATE SCHEMA mine;
    CREATE TYPE mood AS ENUM ('good', 'bad');
    CREATE SEQUENCE counter;
    CREATE TABLE z_parent (id INT PRIMARY KEY DEFAULT nextval('counter'), mood mood, twice INT AS (2 * id));
    INSERT INTO z_parent (mood) VALUES ('good'), ('bad');
    CREATE TABLE a_child (parent INT REFERENCES z_parent (id));
    INSERT INTO a_child VALUES (2);
    CREATE TABLE tree (id INT PRIMARY KEY, parent INT REFERENCES tree (id));
    INSERT INTO tree VALUES (1, NULL);
    INSERT INTO tree VALUES (2, 1);
    CREATE TABLE mine."odd "" name" AS SELECT 'kept' AS note;
    CREATE TABLE mine.revisions AS SELECT 1 AS mine;
    COMMENT ON TABLE a_child IS 'a comment';
    CREATE VIEW counted AS SELECT count(*) AS n FROM candidate_comments, agreement WHERE false;
    CREATE VIEW total AS SELECT count(*) FROM revisions;
    CREATE MACRO plus(a, b := 1) AS a + b;
    CREATE TABLE checked (n INT DEFAULT plus(1) CHECK (plus(n) > 0));
    INSERT INTO checked DEFAULT VALUES;
    CREATE MACRO revisions(n) AS n;
    CREATE MACRO of_dataset(name) AS TABLE FROM revisions WHERE dataset = name;
    CREATE TABLE gone (a INT);
    CREATE VIEW broken AS FROM gone;
    DROP TABLE gone;
"""


@pytest.fixture
def more(tmp_path):
    return jsonl(tmp_path / "more.jsonl", {"before": "a", "after": "b"})


def test_every_relation_has_the_columns_and_comments_of_the_dictionary(warehouse):
    warehouse.load(SAMPLE)
    relations = (*CORE_TABLES, *ENRICHED_TABLES, PUBLICATION, CHECKS, *VIEWS)
    found = warehouse.rows(
        "SELECT table_name, column_name, data_type, comment FROM duckdb_columns() "
        "WHERE database_name = 'scirev' AND NOT internal"
    )
    assert sorted(found) == sorted((r.name, c.name, c.type, c.meaning) for r in relations for c in r.columns)
    described = warehouse.rows(
        "SELECT table_name, comment FROM duckdb_tables() "
        "UNION SELECT view_name, comment FROM duckdb_views() WHERE NOT internal"
    )
    assert dict(described) == {relation.name: relation.description for relation in relations}


@pytest.mark.parametrize(("release", "macros"), [("1.2.2", ()), ("1.4.5", ("agreement_of", "alpha_of"))])
def test_a_copy_stands_alone_in_duckdb_1(tmp_path, home, warehouse, more, release, macros):
    queries = [
        f"SELECT count(*) FROM (SELECT DISTINCT * FROM {r.name})"
        for r in (*CORE_TABLES, *ENRICHED_TABLES, *VIEWS)
    ]
    queries.append("SELECT max(text_after) FROM revisions")
    queries += (
        f"WITH slice AS (FROM annotations WHERE annotator <> 'annotator_01') SELECT round(sum(value + ci_low), 9) FROM {macro}('slice')"
        for macro in macros
    )
    # The second publication starts from the first one's catalogue.
    warehouse.load(SAMPLE).load(more)
    expected = [warehouse.value(query) for query in queries]
    copy = shutil.copy(home.warehouse, tmp_path / "copy.db")
    shutil.rmtree(home.root)
    program = f"import duckdb; db = duckdb.connect({str(copy)!r}); print([db.sql(q).fetchone()[0] for q in {queries}])"
    command = [
        "uv",
        "run",
        "--quiet",
        "--no-project",
        "--isolated",
        f"--with=duckdb=={release}",
        "python",
        "-c",
    ]
    assert subprocess.check_output([*command, program], text=True, cwd=tmp_path, timeout=120).strip() == str(
        expected
    )


def test_what_a_user_made_survives(home, warehouse, more):
    warehouse.load(SAMPLE)
    duckdb.connect(home.warehouse).execute(USER_OBJECTS).close()
    home.warehouse.chmod(0o600)
    warehouse.load(more).load()

    assert warehouse.rows("FROM z_parent JOIN a_child ON id = parent") == [(2, "bad", 4, 2)]
    assert warehouse.rows('FROM mine."odd "" name", mine.revisions, counted, total') == [("kept", 1, 0, 23)]
    assert warehouse.rows("SELECT plus(count(*)) FROM of_dataset('more')") == [(2,)]
    assert warehouse.value("SELECT revisions(n) FROM checked") == 2
    assert warehouse.rows("FROM tree") == [(1, None), (2, 1)]
    assert warehouse.value("SELECT comment FROM duckdb_tables() WHERE table_name = 'a_child'") == "a comment"
    assert home.warehouse.stat().st_mode & 0o777 == 0o600
    with duckdb.connect(home.warehouse) as database:
        assert database.execute("SELECT nextval('counter')").fetchone() == (3,)
        with pytest.raises(duckdb.ConstraintException):
            database.execute("INSERT INTO a_child VALUES (9)")


def test_a_reader_neither_blocks_a_run_nor_is_disturbed(home, warehouse, more):
    warehouse.load(SAMPLE)
    with other_client(home.warehouse, read_only=True) as reader:
        assert warehouse.load(more).value("SELECT count(*) FROM revisions") == 23
        reader.stdin.write("SELECT count(text_after) FROM revisions\n")
        assert reader.stdout.readline() == "[(22,)]\n"


def test_a_writer_stops_publication_and_keeps_its_work(home, warehouse, more, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0.3)
    warehouse.load(SAMPLE)
    with (
        other_client(home.warehouse, "CREATE TABLE notes AS SELECT 7"),
        pytest.raises(ScirevError, match="for writing"),
    ):
        warehouse.load(more)
    assert warehouse.rows("SELECT count(*), (FROM notes) FROM revisions") == [(22, 7)]
    assert not list(home.layers.glob(".scirev.duckdb*"))


@pytest.mark.parametrize("with_reader", [False, True])
def test_the_log_of_a_crashed_client_is_not_lost(home, warehouse, more, with_reader):
    warehouse.load(SAMPLE)
    with other_client(home.warehouse, "CREATE TABLE notes AS SELECT 7") as writer:
        writer.kill()
    log = home.root / "scirev.duckdb.wal"
    assert log.exists()
    with other_client(home.warehouse if with_reader else ":memory:", read_only=with_reader):
        warehouse.load(more)
    assert warehouse.rows("SELECT count(*), (FROM notes) FROM revisions") == [(23, 7)]
    assert not log.exists()
