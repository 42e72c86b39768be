import gzip
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from scirev.documents.latex.sources import read_papers
from tests.driving import cli, die_while_writing
from tests.papers import REVISED, tar
from tests.servers import serving

ARCHIVE = tar({"main.tex": REVISED})
WHOLE = (200, {"Content-Encoding": "x-gzip"}, ARCHIVE)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """What the client would have waited, in seconds."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def fetch(home, answers, *ids):
    """The result, the paths requested, and the files that the inbox then has."""
    answers = iter(answers)
    with serving(lambda _: next(answers)) as server:
        result = cli("fetch", "arxiv", *ids, "--server", server.url, "--home", home.root)
    files = [
        path.name for path in home.inbox.rglob("*") if path.name not in ("arxiv", ".lock", ".last-request")
    ]
    return result, [request.path for request in server.requests], sorted(files)


def test_downloads_are_named_by_their_content_and_not_repeated(home):
    ids = ["https://arxiv.org/abs/2403.00241v1", "hep-lat/9107001", "2403.00002", "arXiv:2403.00002"]
    answers = [
        WHOLE,
        (200, {"Content-Encoding": "gzip"}, gzip.compress(REVISED.encode())),
        (200, {}, b"%PDF-1.5"),
    ]
    result, paths, files = fetch(home, answers, *ids)
    assert result.exit_code == 0
    assert paths == ["/e-print/2403.00241v1", "/e-print/hep-lat/9107001", "/e-print/2403.00002"]
    assert files == ["2403.00002.pdf", "2403.00241v1.tar.gz", "hep-lat9107001.gz"]
    assert [getattr(paper, "reason", "read") for paper in read_papers(home.inbox)] == [
        "pdf_only",
        "read",
        "read",
    ]
    assert fetch(home, [], *ids)[1:] == ([], files)


def test_a_download_that_was_killed_is_cleared_by_the_next(home):
    die_while_writing(home.inbox / "arxiv" / ".2403.00001.download")
    assert fetch(home, [WHOLE], "2403.00002")[2] == ["2403.00002.tar.gz"]


def test_every_request_waits_its_turn_even_in_a_later_command(home, pauses):
    fetch(home, [(302, {"Location": "/src/2403.00001"}, b""), WHOLE, WHOLE], "2403.00001", "2403.00002")
    assert len(pauses) == 2
    fetch(home, [WHOLE], "2403.00003")
    assert len(pauses) == 3 and min(pauses) > 0 and max(pauses) <= 3.1


def test_a_turn_ends_three_seconds_after_the_last_request(home, pauses, monkeypatch):
    fetch(home, [WHOLE], "2403.00001")
    a_second_later = (home.inbox / "arxiv" / ".last-request").stat().st_mtime + 1
    monkeypatch.setattr(time, "time", lambda: a_second_later)
    fetch(home, [WHOLE], "2403.00002")
    assert pauses == [pytest.approx(2.06)]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(home, pauses, as_date):
    value = format_datetime(datetime.now(UTC) + timedelta(seconds=300), usegmt=True) if as_date else "300"
    result, paths, files = fetch(home, [(503, {"Retry-After": value}, b""), WHOLE], "2403.00001")
    assert (result.exit_code, len(paths), files) == (0, 2, ["2403.00001.tar.gz"])
    assert pauses[0] == pytest.approx(300, abs=30 * as_date)


@pytest.mark.parametrize(
    "cut",
    [(200, {"Content-Length": len(ARCHIVE)}, ARCHIVE[:-20]), (200, {}, ARCHIVE[:-4])],
    ids=["connection lost", "length agrees"],
)
def test_a_download_that_is_cut_short_leaves_no_file(home, cut):
    result, _, files = fetch(home, [cut] * 5, "2403.00001")
    assert (result.exit_code, files) == (1, [])
    assert "2403.00001" in result.stderr
    assert fetch(home, [WHOLE], "2403.00001")[2] == ["2403.00001.tar.gz"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "no such paper, or it was withdrawn"),
        ((403, {}, b""), "withhold the source"),
        ((200, {"Content-Type": "text/html"}, b"<p>Busy</p>"), "a web page"),
        ((200, {}, b""), "an empty file"),
    ],
)
def test_one_failure_does_not_stop_the_rest(home, answer, cause):
    result, _, files = fetch(home, [answer, WHOLE], "2403.00001", "2403.00002")
    assert (result.exit_code, files) == (1, ["2403.00002.tar.gz"])
    assert cause in result.stderr and "1 of 2 papers" in result.stderr


@pytest.mark.parametrize(
    ("answer", "n_requests", "cause"),
    [
        ((429, {"Retry-After": "86400"}, b""), 1, "a pause of 86,400 s"),
        ((500, {}, b""), 5, "5 times in a row"),
    ],
)
def test_a_server_that_wants_no_more_gets_no_more(home, answer, n_requests, cause):
    result, paths, _ = fetch(home, [answer] * 5, "2403.00001", "2403.00002")
    assert (result.exit_code, paths) == (1, ["/e-print/2403.00001"] * n_requests)
    assert cause in result.stderr


@pytest.mark.parametrize("ids", [[], ["../../etc"], ["2403.00001", "2403"]])
def test_ids_are_checked_before_anything_is_asked(home, ids):
    result, paths, _ = fetch(home, [], *ids)
    assert (result.exit_code, paths) == (2, [])


DENIED = (403, {}, b"")


def test_after_one_redirect_the_sources_are_asked_for_directly(home):
    answers = [(301, {"Location": "/src/hep-lat/9107001"}, b""), WHOLE, WHOLE]
    result, paths, files = fetch(home, answers, "hep-lat/9107001", "2403.00002")
    assert paths == ["/e-print/hep-lat/9107001", "/src/hep-lat/9107001", "/src/2403.00002"]
    assert (result.exit_code, len(files)) == (0, 2)


def test_a_server_that_denies_everything_is_left_alone(home):
    result, paths, _ = fetch(home, [DENIED] * 20, *(f"2403.{number:05}" for number in range(20)))
    assert (result.exit_code, len(paths)) == (1, 5)
    assert "2403.00005 and the ids after it were not asked for" in result.stderr


def test_withheld_papers_and_their_versions_do_not_add_up_to_a_refusal(home):
    ids = [*(f"2402.00001v{number}" for number in range(1, 7)), *(f"2403.{n:05}" for n in range(12))]
    assert len(fetch(home, [DENIED] * 6 + [DENIED, WHOLE] * 6, *ids)[2]) == 6
    # Asked again, the withheld ones are all that is left before the new id.
    assert len(fetch(home, [DENIED] * 12 + [WHOLE], *ids, "2404.00001")[2]) == 7
