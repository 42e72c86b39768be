import csv
import io
import subprocess
import sys

import duckdb
import pytest

from resources.sources.registry import SAMPLE, Registry
from scirev.warehouse import connection
from tests.driving import SCIREV, cli, cli_json, other_client
from tests.records import jsonl, pararev, slot, write

pytestmark = pytest.mark.slow


def test_a_run_tells_what_it_loaded_and_refused_and_loads_the_rest(tmp_path, home, warehouse):
    good = pararev(annot_1=slot(["Concision"]), annot_2=slot(["Unusable"], "annotator_02"))
    jsonl(tmp_path / "in" / "dump.jsonl", good, "{broken")
    notes = write(tmp_path / "in" / "notes.txt", "Not data.")
    result = cli("run", tmp_path / "in", notes, "--home", home.root)

    assert result.exit_code == 1
    assert f"{notes}: not recognised: it has neither" in result.stderr
    for expected in (
        "dump.jsonl, line 2: not valid JSON",
        "pararev intention: alpha_masi 0.000",
        str(home.warehouse),
    ):
        assert expected in result.stdout
    assert warehouse.value("SELECT count(*) FROM revisions") == 1

    forgotten = cli("forget", notes, "--home", home.root)
    assert forgotten.exit_code == 0 and notes.exists()
    assert warehouse.rows("SELECT records_read, records_loaded, records_quarantined FROM sources") == [
        (2, 1, 1)
    ]


def test_a_blocking_check_leaves_the_last_good_file_until_the_cause_is_forgotten(tmp_path, home, warehouse):
    warehouse.load(jsonl(tmp_path / "dump", pararev()))
    published = home.warehouse.read_bytes()
    stray = write(tmp_path / "pararev.csv", "item,annotator,label,question\nnowhere,A,Concision,intention\n")
    result = cli("run", stray, "--home", home.root)

    assert result.exit_code == 1 and home.warehouse.read_bytes() == published
    assert "annotations.items_exist" in result.stderr and "item_id=nowhere" in result.stderr
    assert cli("forget", stray, "--home", home.root).exit_code == 0


def test_a_run_beside_a_writer_says_so_and_changes_nothing(tmp_path, home, warehouse, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0.3)
    warehouse.load(SAMPLE)
    with other_client(home.warehouse):
        result = cli("run", jsonl(tmp_path / "dump", pararev()), "--home", home.root)
    assert result.exit_code == 1 and "for writing" in result.stderr
    assert len(Registry(home).inputs()) == 2


def test_two_runs_at_once_both_succeed(tmp_path, home, warehouse):
    dumps = [jsonl(tmp_path / f"dump{n}", pararev(n)) for n in range(2)]
    runs = [subprocess.Popen([SCIREV, "run", dump, "--home", home.root]) for dump in dumps]
    assert [run.wait() for run in runs] == [0, 0]
    assert warehouse.value("SELECT count(*) FROM revisions") == 2


def test_queries_in_separate_processes_do_not_collide(home, warehouse):
    warehouse.load(SAMPLE)
    with other_client(home.warehouse, read_only=True):
        assert cli_json("sql", "SELECT count(*) AS n FROM revisions", "--home", home.root) == [{"n": 22}]


@pytest.mark.parametrize(
    "arguments", [["run", "no/such/file"], ["run"], ["forget"], ["fetch", "other"], ["sql"]]
)
def test_wrong_usage_exits_with_2(home, arguments):
    assert cli(*arguments, "--home", home.root).exit_code == 2


def test_the_home_comes_from_the_option_then_the_environment(tmp_path, home, warehouse, monkeypatch):
    warehouse.load(SAMPLE)
    monkeypatch.setenv("SCIREV_HOME", str(tmp_path / "none"))
    assert "There is no" in cli("sql", "SELECT 1").stderr
    assert cli("--home", home.root, "sql", "SELECT 1").exit_code == 0
    monkeypatch.setenv("SCIREV_HOME", str(home.root))
    assert cli("sql", "SELECT 1").exit_code == 0


def test_text_stays_text_in_every_output(home, warehouse):
    warehouse.load(SAMPLE)
    query = "SELECT '=1+1' AS a, '[red]x' || chr(27) AS b, -2 AS c, 'nan'::DOUBLE AS c, ['x'] AS d"
    assert cli_json("sql", query, "--home", home.root) == [
        {"a": "=1+1", "b": "[red]x\x1b", "c": -2, "c_": None, "d": ["x"]}
    ]
    cells = list(csv.reader(io.StringIO(cli("sql", query, "--home", home.root, "--format=csv").stdout)))[1]
    assert cells == ["'=1+1", "[red]x\x1b", "-2", "nan", '["x"]']
    assert "[red]x\\x1b" in cli("sql", query, "--home", home.root).stdout


@pytest.mark.parametrize(
    "query", ["DROP TABLE revisions", "COPY revisions TO '{}'", "SELECT 1; COPY sources TO '{}'"]
)
def test_sql_cannot_write(tmp_path, home, warehouse, query):
    warehouse.load(SAMPLE)
    assert cli("sql", query.format(tmp_path / "out.csv"), "--home", home.root).exit_code == 1
    assert not (tmp_path / "out.csv").exists()
    assert duckdb.connect(home.warehouse, read_only=True).table("revisions").shape[0] == 22


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["sql", "FROM agreement"]])
def test_light_commands_import_no_heavy_library(home, warehouse, arguments):
    warehouse.load(SAMPLE)
    command = [sys.executable, "-X", "importtime", SCIREV, "--home", home.root, *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported and not imported & {"dagster", "great_expectations", "polars", "pandas"}
