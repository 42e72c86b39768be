from unittest.mock import patch

import dagster as dg
import pytest
from filelock import FileLock

from pipelines import RunFailed, automation, dead_runs
from pipelines.definitions import defs
from resources.warehouse import publication
from scirev.errors import ScirevError
from tests.records import jsonl, pararev, write


@pytest.fixture
def instance():
    with dg.instance_for_test() as instance:
        yield instance


@pytest.fixture
def tick(home, instance, monkeypatch):
    monkeypatch.setenv("SCIREV_HOME", str(home.root))
    return lambda: automation.inbox_sensor(dg.build_sensor_context(instance=instance))


def test_the_sensor_asks_for_one_run_for_each_settled_change(home, warehouse, tick, monkeypatch):
    assert "Nothing new" in tick().skip_message
    jsonl(home.inbox / "dump", pararev(0))
    monkeypatch.setattr(automation, "SETTLE_SECONDS", 3600)
    assert "still being written" in tick().skip_message

    monkeypatch.setattr(automation, "SETTLE_SECONDS", 0)
    key = tick().run_key
    assert tick().run_key == key
    warehouse.load()
    assert "Nothing new" in tick().skip_message
    jsonl(home.inbox / "dump", pararev(1))
    assert tick().run_key != key


@pytest.mark.slow
def test_the_sensor_frees_the_queue_of_a_killed_run_and_starts_it_over_once(
    home, instance, tick, monkeypatch
):
    def started(**tags):
        job = defs.resolve_job_def("refresh")
        return instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED, tags=tags).run_id

    killed = started()
    assert "Nothing new" in tick().skip_message
    monkeypatch.setattr(dead_runs, "LOCKING_SECONDS", -1)
    with FileLock(home.layers / "run.lock"):
        assert "in progress" in tick().skip_message
    assert not instance.get_run_by_id(killed).is_finished

    killed_again = started(**tick().tags)
    assert "Nothing new" in tick().skip_message
    assert instance.get_run_by_id(killed).is_failure and instance.get_run_by_id(killed_again).is_failure


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ScirevError("The disk is full.")])
def test_the_sensor_tries_again_until_the_inbox_is_published(
    home, warehouse, instance, tick, monkeypatch, fault
):
    def ended(request):
        job, failure = defs.resolve_job_def("refresh"), dg.DagsterRunStatus.FAILURE
        instance.create_run_for_job(job, status=failure, tags=request.tags)
        return request.run_key

    monkeypatch.setattr(automation, "SETTLE_SECONDS", 0)
    jsonl(home.inbox / "dump", pararev(0))
    keys = [ended(tick())]
    with (
        patch.object(publication, "publish", side_effect=fault),
        pytest.raises((RunFailed, KeyboardInterrupt)),
    ):
        warehouse.load()
    keys.append(ended(tick()))
    assert "The next starts in" in tick().skip_message
    monkeypatch.setattr(automation, "FIRST_PAUSE_SECONDS", 0)
    assert len({*keys, tick().run_key}) == 3
    warehouse.load()
    assert "Nothing new" in tick().skip_message


def test_deleting_a_refused_file_starts_the_run_that_clears_its_warning(home, warehouse, tick, monkeypatch):
    monkeypatch.setattr(automation, "SETTLE_SECONDS", 0)
    home.create()
    refused = write(home.inbox / "notes.txt", "Not data.")
    assert warehouse.load().column("SELECT status FROM sources") == ["refused"]
    assert "Nothing new" in tick().skip_message
    refused.unlink()
    assert tick().run_key
    assert warehouse.load().rows("FROM sources") == []


def test_the_schedule_is_daily():
    assert automation.daily_refresh.cron_schedule == "0 3 * * *"
