"""Projects that go out to Label Studio and come back."""

import json
import os
import subprocess
from contextlib import suppress
from xml.etree import ElementTree

import pytest
import requests
from bs4 import BeautifulSoup

from resources.outputs import labelling_project
from resources.sources.registry import SAMPLE
from tests.driving import cli, eventually, free_port
from tests.records import annotation, earlyscirev, jsonl, ratings_csv, result, task, write

HOSTILE = '<img src=x onerror="alert(1)"> & $html'


@pytest.fixture
def project(tmp_path, home):
    def export(*arguments):
        done = cli("export", "label-studio", *arguments, "--out", tmp_path / "project", "--home", home.root)
        assert done.exit_code == 0, done.output
        return (tmp_path / "project" / "config.xml").read_text(), json.loads(
            (tmp_path / "project" / "tasks.json").read_text()
        )

    return export


def choices(config):
    return [
        choice.get("alias", choice.get("value")) for choice in ElementTree.fromstring(config).iter("Choice")
    ]


def answered(path, tasks, *results):
    done = [task(n, annotation(n, 9, *results), **sent["data"]) for n, sent in enumerate(tasks, start=1)]
    return write(path, json.dumps(done))


def test_differences_are_marked_and_text_stays_text(tmp_path, warehouse, project):
    warehouse.load(
        jsonl(tmp_path / "p", earlyscirev(f"We prove that {HOSTILE}", [f"We guess that {HOSTILE}"]))
    )
    config, [sent] = project("candidates")
    page = BeautifulSoup(sent["data"]["html"], "html.parser")
    assert [page.find(tag).text.strip() for tag in ("del", "ins")] == ["guess", "prove"]
    assert page.find("img") is None and page.find("p").text == f"We guess that {HOSTILE}"
    assert choices(config) == ["revision", "not_revision"]


def test_votes_and_intentions_come_back_onto_their_revisions(tmp_path, warehouse, project):
    warehouse.load(SAMPLE)
    _, candidates = project("candidates", "--limit", 2)
    _, pairs = project("intentions", "--dataset", "pararev", "--where", "revision_id LIKE '%.00'")
    warehouse.load(
        answered(tmp_path / "votes.json", candidates, result("answer", choices=["revision"])),
        answered(
            tmp_path / "why.json",
            pairs,
            result("answer", choices=["Concision"]),
            result("instruction", text=["Cut."]),
        ),
    )
    assert warehouse.rows(
        "SELECT r.dataset, question, revision_id, instruction FROM annotations AS a "
        "JOIN revisions AS r ON (a.dataset, item_id) = (r.dataset, revision_id) WHERE annotator = '9' ORDER BY ALL"
    ) == sorted(
        [("earlyscirev", "is_revision", sent["data"]["scirev_item_id"], None) for sent in candidates]
        + [("pararev", "intention", sent["data"]["scirev_item_id"], "Cut.") for sent in pairs]
    )
    assert len(candidates) == 2 and pairs


def test_an_adjudication_settles_the_item_and_leaves_agreement_alone(tmp_path, warehouse, project):
    warehouse.load(write(tmp_path / "r.csv", ratings_csv("p,A,$x", "p,B,<y>", "q,A,$x", "q,B,$x")))
    agreement = warehouse.rows("FROM agreement")
    config, tasks = project("queue")
    assert choices(config) == ["$x", "<y>"] and tasks[0]["data"]["answers"] == "A: $x; B: <y>"
    warehouse.load(answered(tmp_path / "decided.json", tasks, result("answer", choices=["<y>"])))
    assert warehouse.rows("SELECT labels, is_adjudicated FROM consensus WHERE item_id = 'p'") == [
        (["<y>"], True)
    ]
    assert warehouse.rows("FROM adjudication_queue") == [] and warehouse.rows("FROM agreement") == agreement


def test_a_large_project_is_split_and_a_failed_export_leaves_it(
    tmp_path, home, warehouse, project, monkeypatch
):
    monkeypatch.setattr(labelling_project, "MAX_TASKS", 4)
    warehouse.load(SAMPLE)
    project("candidates")
    failed = cli("export", "label-studio", "queue", "--out", tmp_path / "project", "--home", home.root)
    assert failed.exit_code == 1 and "--dataset pararev --question intention" in failed.stderr
    assert [len(json.loads(path.read_text())) for path in sorted((tmp_path / "project").glob("tasks*"))] == [
        4,
        2,
        4,
    ]


@pytest.fixture
def label_studio(tmp_path):
    if not (program := os.environ.get("SCIREV_TEST_LABEL_STUDIO")):
        pytest.skip("set SCIREV_TEST_LABEL_STUDIO to the label-studio program of an environment of its own")
    quiet = {
        "COLLECT_ANALYTICS": "false",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
        "LATEST_VERSION_CHECK": "false",
        "FEATURE_FLAGS_OFFLINE": "true",
        "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
        "LABEL_STUDIO_BASE_DATA_DIR": str(tmp_path / "server"),
        "XDG_CONFIG_HOME": str(tmp_path / "server"),
    }
    port, token = free_port(), "0" * 40
    user = ["--username=lead@example.org", "--password=only-for-a-test", f"--user-token={token}"]
    command = [program, "start", "--no-browser", "--internal-host=127.0.0.1", f"--port={port}", *user]

    def call(method, route, **options):
        url = f"http://127.0.0.1:{port}/{route}"
        reply = requests.request(
            method, url, headers={"Authorization": f"Token {token}"}, timeout=120, **options
        )
        assert reply.ok, reply.text
        return reply

    def is_up():
        with suppress(requests.ConnectionError):
            return call("GET", "health")

    with subprocess.Popen(command, env=os.environ | quiet) as server:
        try:
            eventually(is_up, seconds=600)
            yield call
        finally:
            server.terminate()


def test_the_round_trip_through_a_real_label_studio(tmp_path, warehouse, project, label_studio):
    warehouse.load(SAMPLE)
    for arguments in (["candidates"], ["intentions"], ["queue", "--dataset=pararev"]):
        config, tasks = project(*arguments)
        number = label_studio(
            "POST", "api/projects", json={"title": arguments[0], "label_config": config}
        ).json()["id"]
        label_studio("POST", f"api/projects/{number}/import", json=tasks)
        expected = set()
        for made in label_studio("GET", f"api/tasks?project={number}&fields=all").json()["tasks"]:
            label = choices(config)[made["id"] % 2]
            answer = {**result("answer", choices=[label]), "to_name": "texts"}
            label_studio("POST", f"api/tasks/{made['id']}/annotations", json={"result": [answer]})
            expected.add(
                (*(made["data"][f"scirev_{key}"] for key in ("dataset", "question", "item_id")), label)
            )
        assert len(expected) == len(tasks)
        for form in ("JSON", "JSON_MIN", "CSV", "TSV"):
            exported = label_studio("GET", f"api/projects/{number}/export?exportType={form}").content
            warehouse.load(write(tmp_path / "export", exported))
            returned = (
                "SELECT dataset, question, item_id, labels[1] FROM annotations WHERE annotated_at IS NOT NULL"
            )
            assert set(warehouse.rows(returned)) == expected
