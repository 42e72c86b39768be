import inspect
import json
import subprocess
import sys

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import scirev
from pipelines.cli import main
from resources.storage.code_version import files_behind
from scirev.files.replacing import replacing
from tests.corpus import paper
from tests.docs_inputs import write_inputs
from tests.driving import cli
from tests.papers import DRAFT, FINAL, OTHER, save
from tests.servers import serving


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SCIREV_HOME", raising=False)


def publish(path, number):
    with replacing(path) as staged, duckdb.connect(staged) as database:
        database.execute(f"CREATE TABLE numbers AS SELECT {number} AS n")


def number_in(database):
    return database.execute("FROM numbers").fetchone()[0]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("mine papers", {}),
        ("mine papers old.tex --no-score --jobs 1", {"no_score": True, "jobs": 1}),
        ("detect pairs.csv", {}),
        ("diff old.tex new.tex --unpaired", {"unpaired": True}),
        ("diff v1.tar.gz v2.md --select --set min_length=50", {"select": True, "set": {"min_length": 50}}),
        ("diff old.tex new.tex --skip-rule too_short", {"skip_rule": "too_short"}),
    ],
)
def test_a_function_gives_and_writes_the_rows_of_its_command(command, options):
    name, *paths = command.partition(" --")[0].split()
    assert cli(*command.split(), "--out", "command.parquet").exit_code == 0
    rows = getattr(scirev, name)(*paths, **options, out="function.parquet")
    assert len(rows)
    assert_frame_equal(rows, pl.read_parquet("command.parquet"))
    assert_frame_equal(rows, pl.read_parquet("function.parquet"))


@pytest.mark.parametrize("name", ["mine", "detect", "diff"])
def test_a_function_has_every_option_of_its_command(name):
    options = {option.opts[0].lstrip("-").replace("-", "_") for option in main.commands[name].params}
    assert set(inspect.signature(getattr(scirev, name)).parameters) == options - {"color", "format"}


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("mine dumps", {}),
        ("mine absent", {}),
        ("mine papers --metadata pairs.csv", {"metadata": "pairs.csv"}),
        ("mine papers --llm-model m", {"llm_model": "m"}),
        ("detect ratings.csv", {}),
        ("detect papers", {}),
        ("diff old.tex new.tex --set min_size=3", {"set": {"min_size": 3}}),
    ],
)
def test_an_error_has_the_commands_message(command, options):
    name, *paths = command.partition(" --")[0].split()
    with pytest.raises(scirev.ScirevError) as raised:
        getattr(scirev, name)(*paths, **options)
    assert str(raised.value) in cli(*command.split(), "--out", "out.csv").stderr


def test_a_broken_paper_is_an_error_only_if_there_is_no_other(tmp_path):
    save(tmp_path, {"cut.tar.gz": (tmp_path / "v1.tar.gz").read_bytes()[:60]})
    assert_frame_equal(scirev.mine(["cut.tar.gz", tmp_path / "papers"]), scirev.mine("papers"))
    with pytest.raises(scirev.ScirevError, match="No paper could be mined"):
        scirev.mine("cut.tar.gz")


@pytest.mark.parametrize(
    "convert", [pl.DataFrame.clone, pl.DataFrame.lazy, pl.DataFrame.to_pandas, duckdb.from_arrow]
)
def test_a_frame_of_pairs_keeps_its_columns_and_order(convert):
    pairs = pl.DataFrame({"n": [3, 1, 2], "before": [DRAFT, None, DRAFT], "after": [FINAL, FINAL, OTHER]})
    found = scirev.detect(convert(pairs))
    assert found.select("n", "is_revision").rows() == [(3, True), (1, None), (2, False)]
    assert scirev.detect(pairs.clear()).schema == found.schema
    with pytest.raises(scirev.ScirevError, match="It has n, after"):
        scirev.detect(convert(pairs.drop("before")))


def test_a_second_opinion_is_kept_in_the_current_folder(tmp_path):
    answer = 200, {}, json.dumps({"choices": [{"message": {"content": "No"}}]}).encode()
    with serving(lambda _: answer) as server:
        found = scirev.detect("pairs.csv", llm=server.url, llm_model="m", llm_band=(0, 1))
    assert found.select("second_opinion", "is_revision").rows() == [(False, False)] * 2
    assert (tmp_path / "scirev-answers.sqlite").exists()


def test_connect_finds_the_home_as_the_commands_do(tmp_path, monkeypatch):
    with pytest.raises(scirev.ScirevError, match="Make it with `scirev run`"):
        scirev.connect()
    for number, name in enumerate(["scirev-home/scirev.duckdb", "other/scirev.duckdb", "it's.duckdb"]):
        publish(tmp_path / name, number)
    homes = None, "other", tmp_path / "it's.duckdb"
    assert [number_in(scirev.connect(home)) for home in homes] == [0, 1, 2]
    monkeypatch.setenv("SCIREV_HOME", "other")
    assert number_in(scirev.connect().cursor()) == 1
    with pytest.raises(duckdb.Error, match="read-only"):
        scirev.connect().execute("CREATE TABLE mine (n INT)")
    save(tmp_path, {"other/scirev-home.json": '{"format_version": 99}'})
    with pytest.raises(scirev.ScirevError, match="Upgrade scirev"):
        scirev.connect()


def test_a_new_connection_sees_a_new_warehouse_while_older_ones_are_open(tmp_path):
    publish(path := tmp_path / "scirev.duckdb", 1)
    with scirev.connect(path) as ours, duckdb.connect(path, read_only=True) as theirs:
        publish(path, 2)
        assert list(map(number_in, (ours, theirs, scirev.connect(path)))) == [1, 1, 2]


def test_a_script_needs_no_main_guard_and_imports_only_what_it_uses(tmp_path):
    script = """
import sys, scirev
print({"polars", "duckdb", "numpy"} & set(sys.modules))
print(scirev.mine("many", jobs=2)["paper_id"].n_unique(), {"dagster", "scipy", "sklearn"} & set(sys.modules))
"""
    save(tmp_path, {"script.py": script, **{f"many/{n}/main.tex": paper(n) for n in range(17)}})
    printed = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True).stdout
    assert printed == "set()\n17 set()\n"


def test_no_code_version_depends_on_the_api_through_the_package():
    assert [file.name for file in files_behind("scirev")] == ["__init__.py"]
