import json
import sqlite3
from contextlib import closing

import polars as pl
import pytest

from scirev.detector.second_opinion import KEY_VARIABLE, SecondOpinion
from scirev.errors import ScirevError
from tests.corpus import paper
from tests.driving import cli
from tests.papers import DRAFT, FINAL, REVISED, save
from tests.records import write
from tests.servers import serving

SCORED = pl.DataFrame(
    {
        "a": ["sure", "say yes", "say no", "say perhaps", None],
        "b": ["final"] * 5,
        "score": [0.9, 0.4, 0.6, 0.6, None],
        "is_revision": [True, False, True, True, None],
    }
)


def completion(text):
    return 200, {}, json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode()


def obedient(request):
    return completion(json.loads(request.body)["messages"][-1]["content"].split("say ")[1].split()[0])


def review(server, tmp_path, model="small"):
    return SecondOpinion(server.url, model, tmp_path / "answers").review(SCORED, "a", "b")


def test_only_the_unsure_are_sent_and_a_clear_answer_overrules(tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    with serving(obedient) as server:
        found = review(server, tmp_path)
    assert found["second_opinion"].to_list() == [None, True, False, None, None]
    assert found["is_revision"].to_list() == [True, True, False, True, None]
    assert found["score"].equals(SCORED["score"])
    assert [(r.path, r.headers["Authorization"]) for r in server.requests] == [
        ("/v1/chat/completions", "Bearer secret")
    ] * 3


def test_a_run_resumes_where_it_failed_and_answers_are_kept_by_model(tmp_path):
    with serving(
        lambda request: (400, {}, b"too long") if b"say no" in request.body else obedient(request)
    ) as server:
        with pytest.raises(ScirevError, match=r"HTTP 400\. too long"):
            review(server, tmp_path)
        server.answer = obedient
        n_asked = []
        for model in ("small", "small", "large"):
            server.requests.clear()
            assert review(server, tmp_path, model)["second_opinion"].to_list() == [
                None,
                True,
                False,
                None,
                None,
            ]
            n_asked.append(len(server.requests))
    assert n_asked == [2, 0, 3]


def n_stored(tmp_path):
    with closing(sqlite3.connect(tmp_path / "answers")) as cache:
        return cache.execute("SELECT count(*) FROM answers").fetchone()[0]


@pytest.mark.parametrize("empty", [None, " \n", "<think>Yes, it seems", "[THINK]No", "<think>Yes</think>\n"])
def test_an_empty_answer_is_an_error_that_names_the_cure_and_is_not_kept(tmp_path, empty):
    """A model that reasons first has used up its tokens before it answers."""
    with serving(lambda r: completion("Yes" if json.loads(r.body)["max_tokens"] > 8 else empty)) as server:
        with pytest.raises(ScirevError, match="--llm-max-tokens 2000"):
            review(server, tmp_path)
        assert (len(server.requests), n_stored(tmp_path)) == (1, 0)
        roomy = SecondOpinion(server.url, "small", tmp_path / "answers", max_tokens=2000)
        assert roomy.review(SCORED, "a", "b")["second_opinion"].sum() == 3


@pytest.mark.parametrize("empty", ["", "<think>Let me"])
def test_an_empty_answer_that_was_stored_is_asked_for_again(tmp_path, empty):
    with serving(obedient) as server:
        review(server, tmp_path)
        with closing(sqlite3.connect(tmp_path / "answers", isolation_level=None)) as cache:
            cache.execute("UPDATE answers SET answer = ? WHERE answer = 'yes'", [empty])
        assert review(server, tmp_path)["second_opinion"].sum() == 1
    assert len(server.requests) == 4


def test_a_pair_that_the_model_declines_does_not_hold_up_the_rest(tmp_path):
    choice = {"message": {"content": None}, "finish_reason": "content_filter"}
    declined = 200, {}, json.dumps({"choices": [choice]}).encode()
    with serving(lambda request: declined if b"say yes" in request.body else obedient(request)) as server:
        assert review(server, tmp_path)["second_opinion"].to_list() == [None, None, False, None, None]
    assert n_stored(tmp_path) == 2


def test_a_used_up_quota_is_not_waited_for(tmp_path):
    answers = [
        (429, {}, b'{"error": {"code": "insufficient_quota"}}'),
        (429, {"Retry-After": 0}, b"Slow down"),
    ]
    with serving(lambda _: answers.pop()) as server, pytest.raises(ScirevError, match="quota is used up"):
        review(server, tmp_path)
    assert len(server.requests) == 2


def test_a_server_that_wants_the_newer_name_of_the_limit_gets_it(tmp_path):
    refusal = 400, {}, b"Use 'max_completion_tokens' instead."
    with serving(lambda request: refusal if b'"max_tokens"' in request.body else obedient(request)) as server:
        assert review(server, tmp_path)["second_opinion"].sum() == 1
    assert json.loads(server.requests[-1].body)["max_completion_tokens"] == 8


def test_a_busy_server_is_asked_again(tmp_path):
    busy = [(503, {"Retry-After": 0}, b"Loading model")] * 2
    with serving(lambda request: busy.pop() if busy else obedient(request)) as server:
        assert review(server, tmp_path)["second_opinion"].sum() == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {}, b"secret is wrong"), r"HTTP 401. Check \$SCIREV_LLM_API_KEY.$"),
        ((200, {}, b"<html>"), "chat completion"),
    ],
)
def test_a_wrong_answer_is_explained(tmp_path, answer, message):
    with serving(lambda _: answer) as server, pytest.raises(ScirevError, match=message):
        review(server, tmp_path)


@pytest.mark.parametrize(("command", "name"), [("mine", "paper.tex"), ("detect", "pairs.jsonl")])
def test_both_commands_ask_only_when_told_to(tmp_path, command, name):
    save(tmp_path, {"paper.tex": REVISED, "pairs.jsonl": json.dumps({"before": DRAFT, "after": FINAL})})
    start, out = (command, tmp_path / name, "--out", tmp_path / "out.jsonl"), tmp_path / "out.jsonl"
    with serving(lambda _: completion("No.")) as server:
        assert cli(*start, "--llm", server.url).exit_code == 2
        assert cli(*start).exit_code == 0 and json.loads(out.read_text())["is_revision"]
        assert (
            cli(*start, "--llm", f"{server.url}/v1/", "--llm-model", "m", "--llm-band", 0, 1).exit_code == 0
        )
    assert len(server.requests) == 1 and not json.loads(out.read_text())["is_revision"]
    assert (tmp_path / "scirev-answers.sqlite").exists()


def test_a_home_keeps_its_second_opinions_and_sends_text_only_when_asked(tmp_path, home, warehouse):
    verdicts = "SELECT DISTINCT score > 0.5, second_opinion, is_revision FROM detections ORDER BY ALL"
    with serving(lambda _: completion("No")) as server:
        options = ("--llm", server.url, "--llm-model", "small", "--llm-band", 0, 1, "--home", home.root)
        assert cli("run", write(tmp_path / "one.tex", paper(1)), *options).exit_code == 0
        assert warehouse.rows(verdicts) == [(True, False, False)]
        assert warehouse.value("SELECT count(*) FROM edits") == 0

        warehouse.load(write(tmp_path / "two.tex", paper(2)), enrich=True)
        assert warehouse.rows(verdicts) == [(True, False, False), (True, None, True)]
        assert len(server.requests) == 2
    home.answers.unlink()
    assert warehouse.load(enrich=True).rows(verdicts) == [(True, None, True)]
