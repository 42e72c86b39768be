"""After each fault the warehouse is the old one or the new one, and the next run finishes by itself."""

import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import dagster as dg
import duckdb
import pyarrow.parquet as pq
import pytest

from resources.home import Home
from tests.corpus import bulk_tar, candidates, contents
from tests.driving import SCIREV, cli, eventually

pytestmark = pytest.mark.slow

N_KILLS = int(os.environ.get("SCIREV_TEST_KILLS", "3"))


def command(home, *paths):
    return [SCIREV, "run", *paths, "--home", home.root]


def files_of(home):
    """The rows of Parquet in each folder, and the names of the other files, less Dagster's history."""
    found = Counter()
    for path in home.root.rglob("*"):
        name = path.relative_to(home.root)
        if path.suffix == ".parquet":
            found[name.parent] += pq.read_metadata(path).num_rows
        elif (name.parts[0] != "dagster" or path.name.startswith(".")) and "verified" not in path.name:
            found[name] += 1
    return found


def state(home):
    with duckdb.connect(home.warehouse, read_only=True) as database:
        assert database.sql("FROM notes").fetchall() == [("mine",)]
    return contents(home.warehouse, "sources")


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """A home with a user's table, inputs that it has not seen, and what loading them gives."""
    folder = tmp_path_factory.mktemp("faults")
    old, new, inputs = Home(folder / "old"), Home(folder / "new"), folder / "in"
    assert cli("run", candidates(folder / "first.jsonl", 50), "--home", old.root).exit_code == 0
    duckdb.connect(old.warehouse).execute("CREATE TABLE notes AS SELECT 'mine'").close()
    candidates(inputs / "dump.jsonl", 7000, seed=1)
    bulk_tar(inputs / "src.tar", 20)
    shutil.copytree(old.root, new.root)
    start = time.monotonic()
    subprocess.run(command(new, inputs), check=True)
    seconds = time.monotonic() - start
    return SimpleNamespace(
        inputs=inputs,
        old=old,
        seconds=seconds,
        before=state(old),
        after=state(new),
        files=files_of(new),
        new=new,
    )


@pytest.fixture
def old_home(scene, home):
    shutil.copytree(scene.old.root, home.root)
    return home


def assert_recovers(scene, home):
    assert state(home) in (scene.before, scene.after)
    result = cli("run", scene.inputs, "--home", home.root)
    assert result.exit_code == 0, result.output
    assert state(home) == scene.after
    assert files_of(home) == scene.files
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        assert all(run.is_finished for run in instance.get_runs())


@pytest.mark.parametrize("seed", range(N_KILLS))
def test_kill_9(scene, old_home, seed):
    moment = (seed + random.Random(seed).random()) / N_KILLS * scene.seconds
    with subprocess.Popen(command(old_home, scene.inputs), start_new_session=True) as run:
        time.sleep(moment)
        run.send_signal(signal.SIGKILL)
    eventually(lambda: not is_anything_running(run.pid), seconds=30, pause=0.1)
    assert_recovers(scene, old_home)


def is_anything_running(group):
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            condition, _, its_group = status.read_text().rpartition(")")[2].split()[:3]
            if int(its_group) == group and condition != "Z":
                return True
    return False


_ON_A_SMALL_DISK = """
mount -t tmpfs -o size=$1 none disk && cp -a home disk/ || exit 99
"$2" run "$3" --home disk/home; status=$?
rm -r home && cp -a disk/home . && exit $status
"""


@pytest.mark.parametrize("share", [0.02, 0.4, 0.95])
def test_a_full_disk(tmp_path, scene, old_home, share):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("a small disk needs Linux with user namespaces")
    used, needed = (
        sum(path.lstat().st_blocks * 512 for path in home.root.rglob("*")) for home in (old_home, scene.new)
    )
    (tmp_path / "disk").mkdir()
    script = ["unshare", "-rm", "sh", "-c", _ON_A_SMALL_DISK, "sh", str(int(used + share * (needed - used)))]
    run = subprocess.run([*script, SCIREV, scene.inputs], cwd=tmp_path, capture_output=True, text=True)

    assert run.returncode == 1 and "Traceback" not in run.stderr and "Stack Trace" not in run.stderr, (
        run.stderr
    )
    assert "No space left" in run.stderr or "disk" in run.stderr.replace("disk/", ""), run.stderr
    assert_recovers(scene, old_home)


@pytest.mark.parametrize("damage", ["zeroed", "deleted"])
def test_damaged_layers(scene, home, damage):
    shutil.copytree(scene.new.root, home.root)
    for path in filter(Path.is_file, home.layers.rglob("*")):
        size = path.stat().st_size
        path.write_bytes(path.read_bytes()[: size // 2].ljust(size, b"\0"))
    if damage == "deleted":
        shutil.rmtree(home.layers)
    assert_recovers(scene, home)


def test_a_moved_home(tmp_path, scene, home):
    shutil.copytree(scene.new.root, tmp_path / "before").rename(home.root)
    assert "files read in this run: 0" in cli("run", "--home", home.root).stdout
    assert_recovers(scene, home)


@pytest.mark.parametrize("fault", ["changes", "vanishes"])
def test_a_source_that_changes_or_vanishes_while_it_is_read(tmp_path, scene, old_home, fault):
    dump = tmp_path / "moving.jsonl"
    dump.write_bytes((scene.inputs / "dump.jsonl").read_bytes() * 10)
    parts = set((old_home.layers / "raw").iterdir())
    with subprocess.Popen([*command(old_home, dump), "--jobs=1"], stderr=subprocess.PIPE, text=True) as run:
        eventually(lambda: set((old_home.layers / "raw").iterdir()) - parts, pause=0.005)
        dump.unlink() if fault == "vanishes" else os.truncate(dump, dump.stat().st_size - 100)
        assert "changed while it was read" in run.stderr.read()
    assert run.returncode == 1 and state(old_home) == scene.before
    dump.unlink(missing_ok=True)
    assert_recovers(scene, old_home)


def test_ctrl_c_ends_a_run_without_a_traceback(scene, old_home):
    parts = old_home.layers / "raw"
    before = set(parts.rglob("*"))
    with subprocess.Popen(
        command(old_home, scene.inputs),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job starts out ignoring it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        eventually(lambda: set(parts.rglob("*")) - before, pause=0.02)
        os.killpg(process.pid, signal.SIGINT)
        errors = process.stderr.read()
    assert (process.returncode, errors.splitlines()[-1]) == (1, "Aborted!")
    assert 'File "' not in errors
    assert state(old_home) == scene.before
    assert cli("run", "--home", old_home.root).exit_code == 0
    assert state(old_home) == scene.after
