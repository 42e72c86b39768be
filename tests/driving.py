"""Ways to drive scirev from a test, from the quickest to the most complete."""

import json
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

import duckdb
from click.testing import CliRunner

from pipelines.cli import main
from resources.home.migration import upgraded
from resources.layers import Layers
from resources.sources.raw_layer import RawLayer
from resources.sources.registry import Registry
from resources.warehouse.publisher import publish
from scirev.ingest.ingestion import Ingestion
from scirev.parallel.workers import Workers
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


class Warehouse:
    """The pipeline without Dagster and without the checks."""

    def __init__(self, home):
        self.home = home

    def load(self, *paths, enrich=False, workers=None, **options):
        with upgraded(self.home):
            registry = Registry(self.home)
        for path in paths:
            registry.remember(path, **options)
        registry.save()
        self.files_read = RawLayer(self.home).refresh(workers or Workers())
        layers = Layers(self.home)
        layers.normalise()
        layers.enrich(partial(nullcontext, workers or Workers()) if enrich else None)
        publish(self.home, layers.core.paths | layers.enriched.paths)
        return self

    def forget(self, path):
        registry = Registry(self.home)
        registry.forget(path)
        registry.save()
        return self.load()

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
