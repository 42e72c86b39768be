import subprocess
import sys
from contextlib import ExitStack

import distributed
import pytest

from resources.clients import cluster
from resources.home import Home
from scirev.errors import ScirevError
from tests.corpus import bulk_tar, candidates, contents, labelled_pairs, two_versions
from tests.driving import CHECKOUT, SCIREV, Warehouse, eventually, free_port

pytestmark = pytest.mark.slow


@pytest.fixture
def dask(tmp_path):
    """The address of a scheduler on loopback, and its two workers by name."""
    address = f"tcp://127.0.0.1:{free_port()}"
    with ExitStack() as stack:

        def start(*arguments):
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                "--host=127.0.0.1",
                "--no-dashboard",
                "--dashboard-address=127.0.0.1:0",
            ]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", f"--port={address.rpartition(':')[2]}")
        options = ("--nthreads=1", "--no-nanny", f"--local-directory={tmp_path}")
        yield address, {name: start("worker", address, f"--name={name}", *options) for name in ("one", "two")}


def test_a_cluster_gives_the_rows_of_a_local_run_though_a_worker_is_killed(tmp_path, home, dask, monkeypatch):
    address, workers = dask
    inputs = tmp_path / "in"
    for number in range(6):
        bulk_tar(inputs / f"src_{number}.tar", 10 * number + 1)
        candidates(inputs / f"dump_{number}.jsonl", 300, seed=number)
    labelled_pairs(inputs / "pararev.jsonl")
    two_versions(inputs / "essay")
    local = contents(Warehouse(Home(tmp_path / "local")).load(inputs, enrich=True).home.warehouse)

    with distributed.Client(address, timeout=120) as client:
        client.wait_for_workers(2, timeout=120)
        names = {place: worker["name"] for place, worker in client.scheduler_info()["workers"].items()}
        with subprocess.Popen([SCIREV, "run", inputs, "--cluster", address, "--home", home.root]) as run:
            busy = eventually(
                lambda: [place for place, jobs in client.processing().items() if jobs], pause=0.01
            )
            workers[names[busy[0]]].kill()
        assert run.returncode == 0
        log = client.run(lambda dask_worker: [str(entry) for entry in dask_worker.state.log])
    assert len(log) == 1 and "store" in str(log)
    assert contents(home.warehouse) == local
    assert all(local[table][0] for table in ("mined_passages", "edits", "selection", "predicted_intentions"))

    with (
        pytest.raises(ScirevError, match="does not see"),
        cluster.cluster_workers(address, Home(tmp_path / "unshared")),
    ):
        pass
    monkeypatch.setattr(cluster, "release_version", lambda: "another")
    with pytest.raises(ScirevError, match="another release"), cluster.cluster_workers(address, home):
        pass


def test_an_address_without_a_scheduler_is_named(home, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.5)
    address = f"tcp://127.0.0.1:{free_port()}"
    with pytest.raises(ScirevError, match=address), cluster.cluster_workers(address, home):
        pass


def test_the_documented_commands_keep_the_dashboards_on_loopback():
    commands = [
        line for line in (CHECKOUT / "docs/cluster.md").read_text().splitlines() if line.startswith("dask ")
    ]
    assert [" --dashboard-address 127.0.0.1:" in command for command in commands] == [True, True]
