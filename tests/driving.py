"""Ways to drive scirev from a test, from the quickest to the most complete."""

import json
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from unittest.mock import patch

import dagster as dg
import duckdb
from click.testing import CliRunner

import pipelines
from pipelines import execution
from pipelines.cli import main
from pipelines.definitions import defs
from resources.sources.raw_layer import RawLayer
from resources.warehouse import publication
from scirev.checks.validation import Outcome
from scirev.ingest.ingestion import Ingestion
from scirev.privacy.pseudonyms import Pseudonyms

SCIREV = str(Path(sys.executable).with_name("scirev"))
CHECKOUT = Path(__file__).parents[1]


def read(path):
    """A file's raw rows, by table."""
    rows = defaultdict(list)
    for batch in Ingestion(path, "source", Pseudonyms(b"key")).batches():
        for table, frame in batch.items():
            rows[table] += frame.to_dicts()
    return rows


def pick(rows, *columns):
    return [tuple(row[name] for name in columns) if len(columns) > 1 else row[columns[0]] for row in rows]


def without_place(rows):
    return {
        table: [{k: v for k, v in row.items() if k not in ("line", "dataset")} for row in rows[table]]
        for table in rows
    }


@cache
def _job_without_checks():
    job = dg.define_asset_job("unchecked", dg.AssetSelection.all().without_checks())
    return dg.Definitions.merge(defs, dg.Definitions(jobs=[job])).resolve_job_def(job.name)


@cache
def _instance_without_history():
    instance = dg.DagsterInstance.ephemeral()
    instance.handle_new_event = lambda *_, **__: None
    return instance


class Warehouse:
    """A home, through the Python API. The checks and Dagster's history would take most of the time of these
    small runs, so both are switched off; `pipelines.run` and `cli` have them."""

    def __init__(self, home):
        self.home = home

    def load(self, *paths, enrich=False, jobs=1, **options):
        return self._call(pipelines.run, *paths, load_only=not enrich, jobs=jobs, **options)

    def forget(self, path):
        return self._call(pipelines.forget, path, load_only=True)

    def _call(self, command, *paths, **options):
        self.files_read, read = [], RawLayer.read

        def watched_read(*arguments):
            self.files_read += (locations := read(*arguments))
            return locations

        with (
            patch.object(RawLayer, "read", watched_read),
            patch.object(execution, "job_of", lambda _: _job_without_checks()),
            patch.object(execution, "fail_dead_runs"),
            patch.object(execution, "open_instance", lambda _: nullcontext(_instance_without_history())),
            patch.object(publication, "check", lambda _, rules, __: [Outcome(0, {}, [])] * len(rules)),
            patch.object(publication, "publisher_version", lambda: "unchecked"),
        ):
            self.report = command(*paths, home=self.home.root, **options)
        return self

    def rows(self, query):
        with duckdb.connect(self.home.warehouse, read_only=True) as database:
            return database.execute(query).fetchall()

    def column(self, query):
        return [row[0] for row in self.rows(query)]

    def value(self, query):
        [value] = self.column(query)
        return value


def cli(*arguments):
    """The command line, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def cli_json(*arguments):
    result = cli(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@contextmanager
def other_client(path, statement="SELECT 1", read_only=False):
    """A process that holds a DuckDB file open. Write a query to it to get its rows."""
    program = f"""
import sys, duckdb
database = duckdb.connect({str(path)!r}, read_only={read_only})
database.execute({statement!r})
print("ready", flush=True)
for query in sys.stdin:
    print(database.execute(query).fetchall(), flush=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        yield process


def die_while_writing(path):
    """Leaves what a process leaves that is killed while it replaces a file."""
    program = f"""
import os, pathlib
from scirev.files.replacing import replacing
with replacing(pathlib.Path({str(path)!r})) as staged:
    staged.write_text("half")
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(condition, seconds=240, pause=0.5):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(pause)
    return result
