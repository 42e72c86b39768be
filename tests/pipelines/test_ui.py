"""Real servers, their daemons and a real browser, on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from resources.sources.registry import SAMPLE, Registry
from tests.driving import CHECKOUT, SCIREV, cli, eventually, free_port
from tests.records import jsonl, long_text, pararev, slot, viewer_page, write

pytestmark = pytest.mark.slow

RUNS = "{runsOrError {... on Runs {results {status tags {key}}}}}"
SCHEDULES = "{repositoriesOrError {... on RepositoryConnection {nodes {schedules {scheduleState {id}}}}}}"
STOP_SCHEDULE = 'mutation {stopRunningSchedule(id: "%s") {__typename}}'
JOBS = "{repositoriesOrError {... on RepositoryConnection {nodes {jobs {name}}}}}"


def ask(address, query):
    with suppress(requests.ConnectionError):
        return requests.post(f"{address}/graphql", json={"query": query}, timeout=60).json()["data"]


def has_succeeded(address, tag):
    runs = ask(address, RUNS)["runsOrError"]["results"]
    assert all(run["status"] != "FAILURE" for run in runs)
    return any(run["status"] == "SUCCESS" and {"key": tag} in run["tags"] for run in runs)


@contextmanager
def serving(command, folder, **variables):
    port = free_port()
    environment = {name: value for name, value in os.environ.items() if name != "DAGSTER_HOME"} | variables
    with subprocess.Popen(
        [*command, f"--port={port}"], cwd=folder, env=environment, start_new_session=True
    ) as server:
        try:
            address = f"http://127.0.0.1:{port}"
            eventually(lambda: server.poll() is not None or "refresh" in str(ask(address, JOBS)))
            assert server.poll() is None
            yield address
            server.terminate()
            server.wait(60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture
def scirev_ui(tmp_path, home):
    """Started as a background job is, in a folder whose modules have the names of scirev's own."""
    for module in ("assets/__init__.py", "resources.py", "pipelines.py"):
        write(tmp_path / "project" / module, "raise SystemExit('the wrong module')")
    command = ["bash", "-c", 'trap "" INT; exec "$@"', "-", SCIREV, "ui", "--home", home.root]
    return lambda **variables: serving(command, tmp_path / "project", **variables)


def test_the_browser_materialises_everything_and_shows_the_checks(tmp_path, home, warehouse, scirev_ui, page):
    dump = jsonl(tmp_path / "dump", pararev(0, annot_1=slot(["Concision"])))
    assert cli("run", dump, "--home", home.root).exit_code == 0
    registry = Registry(home)
    registry.remember(write(tmp_path / "preview", viewer_page(pararev(1, long_text("cut")))))
    registry.save()
    with scirev_ui() as address:
        page.goto(f"{address}/locations/scirev/jobs/refresh/runs")
        expect(page.get_by_text("Success", exact=True)).to_have_count(1)

        page.goto(f"{address}/locations/scirev/jobs/refresh")
        page.get_by_role("button", name="Materialize all").click()
        expect(page.get_by_text(re.compile("Launched run"))).to_be_visible()
        eventually(lambda: has_succeeded(address, "dagster/from_ui"))

        page.goto(f"{address}/assets/core__revisions?view=checks&checkDetail=texts_are_whole")
        expect(page.get_by_text("Succeeded", exact=True)).to_have_count(5)
        expect(page.get_by_text("Fails for 1 of 2 rows")).to_be_visible()
        expect(page.get_by_role("cell", name="src.tgt.01", exact=True)).to_be_visible()

        page.goto(f"{address}/assets/out__report")
        link = page.get_by_role("link", name="Open the report").get_attribute("href")
        page.get_by_role("row", name="Label distribution").get_by_text("Show Markdown").click()
        chart = page.get_by_role("img", name="Label distribution").first
        expect(chart).to_have_js_property("naturalWidth", 380)

        assert requests.get(link, timeout=60).content == home.report.read_bytes()
        assert requests.get(link, headers={"Host": "elsewhere"}, timeout=60).status_code == 404
        assert requests.get(link.replace("report.html", "scirev.duckdb"), timeout=60).status_code == 404
        home.report.unlink()
        assert "There is no report" in requests.get(link, timeout=60).text
    assert warehouse.value("SELECT count(*) FROM revisions") == 2


def test_the_sensor_and_the_schedule_start_runs_with_no_set_up(home, warehouse, scirev_ui):
    with scirev_ui(SCIREV_SCHEDULE="* * * * *") as address:
        eventually(lambda: has_succeeded(address, "dagster/schedule_name"))
        # Or its next run could publish the files before the sensor has seen them.
        [schedule] = ask(address, SCHEDULES)["repositoriesOrError"]["nodes"][0]["schedules"]
        ask(address, STOP_SCHEDULE % schedule["scheduleState"]["id"])
        eventually(
            lambda: all(run["status"] == "SUCCESS" for run in ask(address, RUNS)["runsOrError"]["results"])
        )
        shutil.copytree(SAMPLE, home.inbox / "dropped")
        eventually(lambda: has_succeeded(address, "dagster/sensor_name"))
    assert warehouse.value("SELECT count(*) FROM revisions") == 22


@pytest.mark.parametrize("program", ["dagster", "dg"])
def test_dagsters_own_dev_commands_work_from_the_checkout(home, program):
    command = [Path(sys.executable).with_name(program), "dev"]
    with serving(command, CHECKOUT, SCIREV_HOME=str(home.root), DAGSTER_DISABLE_TELEMETRY="1") as address:
        assert "core__revisions" in str(ask(address, "{assetNodes {assetKey {path}}}"))


def test_a_port_in_use_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("ui", "--port", taken.getsockname()[1], "--home", home.root)
    assert result.exit_code == 1 and "--port" in result.stderr
