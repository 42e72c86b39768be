"""What the report says, and how the home's copy follows the warehouse."""

import json
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import dagster as dg
import duckdb
import pytest
from bs4 import BeautifulSoup

from assets.report import write_report
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.home_resource import HomeResource
from resources.sources.registry import SAMPLE, Registry
from tests.driving import cli
from tests.records import jsonl, long_text, pararev, ratings_csv, slot, write


class Page:
    def __init__(self, home, *options):
        result = cli("report", "--home", home.root, *options)
        assert result.exit_code == 0, result.output
        assert home.report.stat().st_size < 10_000_000
        self.soup = BeautifulSoup(home.report.read_text("utf-8"), "html.parser")
        data = self.soup.select_one("#data")
        self.entries = json.loads(data.string)["entries"] if data else []

    def text(self, selector):
        return " ".join(" ".join(node.get_text(" ") for node in self.soup.select(selector)).split())

    def table(self, title):
        rows = self.soup.select_one(f'[aria-label="{title}"]').select("tbody tr")
        return [[cell.text for cell in row.select("td")] for row in rows]


def materialise(home, **compute):
    resources = {"home": HomeResource(path=str(home.root)), "compute": ComputeResource(**compute)}
    events = dg.materialize([write_report], resources=resources).get_asset_materialization_events()
    return events[0].materialization.metadata if events else None


@pytest.mark.slow
def test_a_run_reports_what_failed_and_names_no_person_or_folder(tmp_path, home):
    folder = tmp_path / "Secret, folder"
    votes = (
        "1,Ann Example,x",
        "1,B,x",
        "2,Ann Example,y",
        "2,B,y",
        "3,Ann Example,x",
        "3,B,y",
        "4,B,x,too,wide",
    )
    write(folder / "votes.csv", ratings_csv(*votes))
    write(folder / "broken.parquet", "PAR1 and no more")
    assert f"Report: {home.report}" in cli("run", folder, "--home", home.root).stdout
    html, page = home.report.read_text("utf-8"), Page(home)

    assert html == home.report.read_text("utf-8")
    key = json.loads((home.private / "identities.json").read_text())["key"]
    assert [secret for secret in ("Secret", " folder", tmp_path.name, "Example", key) if secret in html] == []
    assert re.search(r"broken.parquet is refused.*votes.csv , 1 record from line 8", page.text("#refused"))
    assert (
        page.text("#checks strong")
        == "agreement.annotators_agree sources.files_are_current sources.nothing_quarantined"
    )
    assert "path=votes.csv, line=8" in page.text("#checks")
    # By hand: 1 - (2/6) / (18/30).
    assert "0.444 alpha_nominal" in page.text("#agreement")
    assert "Too low to rely on by this estimate, but the interval reaches “reliable”." in page.text(
        "#agreement"
    )
    assert page.table("Label distribution") == [["x", "3", "50.0%"], ["y", "3", "50.0%"]]
    assert page.table("Confusion") == [["x", "y", "1", "100.0%"]]
    assert page.table("Annotator pairs")[0][2:4] == ["3", "0.40"]
    assert "no texts" in page.text("#revisions")


def test_a_copied_sample_gives_every_chart_without_dagster_and_calls_its_labels_a_models(
    tmp_path, home, warehouse
):
    warehouse.load(SAMPLE, enrich=True)
    (tmp_path / "copy").mkdir()
    shutil.copy(home.warehouse, tmp_path / "copy")
    program = "import sys; from pipelines.cli import main; main(standalone_mode=False); print(*sys.modules)"
    arguments = ["report", "--home", tmp_path / "copy", "--out", tmp_path / "new" / "out.html"]
    modules = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True).split()
    page = Page(home)

    assert "pygal" in modules and not {"dagster", "great_expectations"} & set(modules)
    assert (tmp_path / "new" / "out.html").read_bytes() == home.report.read_bytes()
    assert "model-labelled: earlyscirev, pararev" in page.text(".notice")
    assert "annotators'" not in page.text("#charts") and len(page.entries) == 22
    assert {title.text for title in page.soup.select("figure:has(svg) h4")} == {
        "Label distribution",
        "Agreement per label",
        "Confusion",
        "Annotator pairs",
        "Detector scores against the model-labelled votes",
        "Size of change by intention",
    }
    alike, decided = warehouse.rows(
        "SELECT count_if((score >= 0.5) = (votes_for > votes_against)), count(*) FROM candidate_comments WHERE votes_for <> votes_against"
    )[0]
    assert f"majority on {alike} of {decided} candidates" in page.text("figure.model")


def test_the_asset_works_once_for_a_warehouse_and_leaves_no_stale_report(tmp_path, home, warehouse):
    label = "![x](http://127.0.0.1:9/) <script>"
    home.root.mkdir()
    warehouse.load(write(tmp_path / "votes.csv", ratings_csv(f"1,A,{label}")), home.root)
    chart = materialise(home)["Label distribution"].value
    written = home.report.stat()

    image = re.fullmatch(r"!\[Label distribution\]\(data:image/svg\+xml;base64,([\w+/=]+)\)", chart)
    assert "<script>: 100%" in "".join(ElementTree.fromstring(b64decode(image[1])).itertext())
    assert materialise(home)["Label distribution"].value == chart
    assert materialise(home, load_only=True)["Label distribution"].value == chart
    assert home.report.stat().st_ctime_ns == written.st_ctime_ns
    assert [found.path.name for found in Registry(home).inputs().values()] == ["votes.csv"]

    warehouse.load(write(tmp_path / "more.csv", ratings_csv("1,A,x")))
    assert (
        not materialise(home, load_only=True)
        and not home.report.exists()
        and not (home.layers / "report.json").exists()
    )
    Page(home)
    materialise(home, load_only=True)
    assert home.report.exists()

    write(home.report, "Somebody's own page")
    assert not materialise(home) and home.report.read_text() == "Somebody's own page"


def test_a_large_corpus_gives_a_stated_sample_with_its_most_contested_pairs(tmp_path, home, warehouse):
    fillers = (pararev(number, "<" * 9000, "Short.") for number in range(400))
    disputed = pararev(400, annot_1=slot(["Concision"]), annot_2=slot(["Unusable"], "annotator_02"))
    giant = {
        "id": "giant",
        "paper_id": "long",
        "before": f"Old {'word ' * 2_000_000}",
        "after": f"New {long_text('w')}",
    }
    warehouse.load(jsonl(tmp_path / "dump.jsonl", *fillers, disputed), jsonl(tmp_path / "own.jsonl", giant))
    page = Page(home)

    assert [entry["id"] for entry in page.entries[:2]] == ["giant", "src.tgt.400"]
    assert f"A sample: {len(page.entries)} of 402." in page.text("#sample") and len(page.entries) > 100
    [entry] = Page(home, "--paper", "long").entries
    assert len("".join(entry["before"]["parts"])) + entry["before"]["n_left_out"] == len(giant["before"])


def test_many_labels_and_annotators_give_small_charts_that_say_what_they_leave_out(tmp_path, home, warehouse):
    ratings = (f"{number // 2},rater{number},label{number % 500}" for number in range(5000))
    page = Page(warehouse.load(write(tmp_path / "crowd.csv", ratings_csv(*ratings))).home)

    assert "in 0.2% of the ratings. That is a tie." in page.text("figure")
    assert "5,000 annotators" in page.text("#agreement")
    assert "Shows 15 of 500 labels" in page.text("figure") and "Shows 5 of 250 pairs" in page.text("figure")
    assert home.report.stat().st_size < 200_000


def test_an_empty_warehouse_says_so_and_wrong_requests_are_named(tmp_path, home, warehouse):
    def error(*options):
        result = cli("report", "--home", home.root, *options)
        return result.exit_code, result.stderr

    assert "Make it with `scirev run`" in error()[1]
    votes = write(tmp_path / "votes.csv", ratings_csv("1,A,x"))
    page = Page(warehouse.load(votes).forget(votes).home)
    assert "Nothing is loaded." in page.text("#loaded") and "no labels or scores" in page.text("#charts")

    assert error("--out", home.warehouse)[0] == 2
    assert "No revision has the paper_id 1234" in error("--paper", "1234")[1]
    with duckdb.connect(home.warehouse) as database:
        database.execute("DROP TABLE checks")
    assert error()[0] == 1 and "Publish it again" in error()[1]
