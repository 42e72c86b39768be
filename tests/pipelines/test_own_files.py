"""A project's folder as people keep it, through the command line. The texts are meaningless."""

import sqlite3
import tarfile
from contextlib import chdir, closing
from pathlib import Path

import duckdb
import pytest

from resources.home import Home
from scirev.warehouse.home import FORMAT_VERSION
from tests.corpus import paper
from tests.driving import Warehouse, cli, cli_json
from tests.papers import save, zipped
from tests.records import annotation, jsonl, pairs_csv, rated, result, task, write

pytestmark = pytest.mark.slow

BYSTANDERS = {
    "analysis.py": "import scirev\n",
    "notes.txt": "Ask about the second round.\n",
    "LICENSE-MIT": "MIT\n",
    "figures/loss.csv": "id,before,after\n1,0.5,0.4\n",
    "figures/loss.png": b"\x89PNG\0",
    "results/scores.csv": "model,f1\nbase,0.5\n",
    "results/plots.zip": zipped({"a.png": "x"}),
}


def published(warehouse_file):
    with duckdb.connect(warehouse_file, read_only=True) as database:
        tables = [name for (name,) in database.execute("SHOW TABLES").fetchall()]
        return "\n".join(f"{name} {database.table(name).fetchall()}" for name in tables).lower()


def stored(*paths):
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return b"".join(file.read_bytes() for file in files).lower()


def test_a_project_loads_its_data_and_paper_and_never_what_scirev_wrote(tmp_path, monkeypatch):
    inputs = {"paper/main.tex": paper(1), "data/pairs.csv": pairs_csv("a"), "data/r.csv": rated("A", "B")}
    project = save(
        tmp_path / "project", inputs | BYSTANDERS | {"env/pyvenv.cfg": "", "env/p.csv": pairs_csv("b")}
    )
    warehouse = Warehouse(Home(project / "scirev-home"))
    monkeypatch.delenv("SCIREV_HOME", raising=False)
    sources = "SELECT path, dataset, status FROM sources ORDER BY ALL"
    with chdir(project):
        ran = cli("run", ".")
        assert ran.exit_code == 0 and f"Passed over {len(BYSTANDERS)} files" in ran.stdout
        assert "pairs.csv, r.csv in" in ran.stdout
        expected = [("data/pairs.csv", "pairs"), ("data/r.csv", "pairs"), ("project", "mined")]
        assert warehouse.rows(sources) == [(*source, "loaded") for source in expected]

        for arguments in (
            "export --out set --format jsonl",
            *(f"export --out set.{suffix}" for suffix in ("csv", "jsonl", "parquet")),
            "export --out chat.jsonl --layout chat",
            "export --out as-pararev.parquet --layout pararev",
            "export --out as-earlyscirev.jsonl --layout earlyscirev",
            "export label-studio candidates --out votes",
            "detect data/pairs.csv --out scored.csv",
            "mine paper --out mined.jsonl --jobs 1",
            "diff paper paper --out changes.parquet",
            "report --out report.html",
        ):
            assert cli(*arguments.split()).exit_code == 0, arguments
        write(project / "labels.csv", cli("sql", "FROM annotations", "--format", "csv").stdout)
        write(project / "moved" / "part.jsonl", (project / "set" / "train.jsonl").read_bytes())
        assert warehouse.load().rows(sources) == [(*source, "loaded") for source in expected]
        assert "scored" in warehouse.load(project / "scored.csv").column(
            "SELECT DISTINCT dataset FROM revisions"
        )


def test_a_named_file_or_a_broken_input_is_still_refused(tmp_path, warehouse):
    folder = save(
        tmp_path / "in", BYSTANDERS | {"pairs.csv": "id,before\n1,Some text.\n", "d.jsonl.gz": b"\x1f\x8bx"}
    )
    warehouse.load(folder, folder / "notes.txt")
    assert warehouse.rows("SELECT path, status FROM sources ORDER BY ALL") == [
        (name, "refused") for name in ("d.jsonl.gz", "notes.txt", "pairs.csv")
    ]


def test_columns_are_remembered_for_a_folder_and_need_a_path(tmp_path, home, warehouse):
    odd = "nr,who,said\n1,A,x\n1,B,x\n"
    folder = save(tmp_path / "in", {"one.csv": odd})
    columns = ("--columns", "item=nr,annotator=who,label=said")
    assert cli("run", *columns, "--home", home.root).exit_code == 2
    assert cli("run", folder, "--columns", "item", "--home", home.root).exit_code == 2
    assert cli_json("agreement", folder / "one.csv", *columns)[0]["n_annotators"] == 2
    assert (
        cli("run", folder, *columns, "--dataset", "mine", "--load-only", "--home", home.root).exit_code == 0
    )
    write(folder / "two.csv", odd.replace("1,", "2,"))
    assert warehouse.load().rows("SELECT dataset, count(*) FROM annotations GROUP BY ALL") == [("mine", 4)]


def test_no_name_address_or_absolute_path_is_published_or_kept_in_the_history(tmp_path, home, warehouse):
    folder = tmp_path / "in"
    further = {"author": "Zxcv One", "name": "Zxcv Two", "file": str(tmp_path / "a.tex"), "qwzx_seen": 1}
    further |= {"note": "Checked with Vbnm, see zxcv@example.org.", "cc": "a@example.org, b@example.org"}
    jsonl(
        folder / "from Qwzx" / "VbnmPairs.jsonl", {"before": "An old text.", "after": "A new one.", **further}
    )
    write(folder / "qvbnm-essay.tex", paper(1))
    assert cli("run", folder, "--home", home.root).exit_code == 0

    # Only now do these turn out to be an annotator's names.
    write(folder / "wide.csv", "item,Qwzx Vbnm,Hjkl,Hjkl's remarks\nw1,x,x,Fine\nw2,y,y,Unsure\n")
    write(folder / "Hjkl_broken.csv", "item,annotator\n1,Hjkl\n")
    answer = annotation(
        1, {"email": "ptrw@example.org"}, result("why", text=["Ask Qwzx Vbnm or c@example.org"])
    )
    jsonl(folder / "ptrw.json", task(1, answer, assigned_to="Zxcv Three", image=str(tmp_path / "b.png")))
    assert cli("run", "--home", home.root).exit_code == 1
    assert cli("export", "--out", tmp_path / "set", "--format", "jsonl", "--home", home.root).exit_code == 0

    shared = published(home.warehouse).encode() + stored(home.report, tmp_path / "set")
    for secret in (b"qwzx", b"vbnm", b"hjkl", b"ptrw", b"zxcv", b"@example"):
        assert secret not in shared and secret not in stored(home.dagster), secret
    assert bytes(tmp_path).lower() not in shared
    assert warehouse.value("SELECT extra->>'file' FROM revisions WHERE extra IS NOT NULL") == "a.tex"


def test_forget_leaves_nothing_of_a_source_in_the_home(tmp_path, home):
    secret = (
        "item,annotator,label,before,after\n1,Qwzx Ptrwz,x,Zxcvzxcv was so.,Zxcvzxcv is so.\n1,Hjkl,x,,\n"
    )
    folder = save(tmp_path / "in", {"Qwzx.csv": secret, "keep.csv": rated("Hjkl", items=range(5, 9))})
    assert cli("run", folder, "--home", home.root).exit_code == 0
    assert b"zxcvzxcv" in stored(home.dagster)
    assert cli("forget", folder / "Qwzx.csv", "--load-only", "--home", home.root).exit_code == 0

    assert [row["name"] for row in cli_json("who", "--home", home.root)] == ["Hjkl"]
    everything = stored(home.root) + published(home.warehouse).encode()
    assert not any(word in everything for word in (b"qwzx", b"ptrwz", b"zxcvzxcv"))
    with closing(sqlite3.connect(home.dagster / "history" / "runs.db")) as runs:
        assert runs.execute("SELECT count(*) FROM runs").fetchall() == [(2,)]


@pytest.mark.parametrize("first_run", [[], ["--load-only"]])
def test_a_home_of_format_1_opens_whole(tmp_path, first_run):
    with tarfile.open(Path(__file__).parents[1] / "homes" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    home = Home(tmp_path / "scirev-home")
    warehouse = Warehouse(home)
    kept = (
        "SELECT dataset, revision_id, paper_id, text_before, text_after FROM revisions",
        "SELECT dataset, revision_id, split FROM splits",
        "SELECT question, item_id, annotator, labels FROM annotations WHERE item_id NOT LIKE 't%'",
        "SELECT source_id, status, records_loaded FROM sources",
        "SELECT task_id, data FROM tasks",
        "FROM my_notes",
        "SELECT revision_id FROM my_pairs",
    )
    before = [sorted(cli_json("sql", query, "--home", home.root), key=str) for query in kept]
    people = cli_json("who", "--home", home.root)
    assert home.format_version() == 1 and all(before)

    if first_run:
        assert cli("run", *first_run, "--home", home.root).exit_code == 0
    assert cli("run", "--home", home.root).exit_code == 0
    assert home.format_version() == FORMAT_VERSION
    assert [sorted(cli_json("sql", query, "--home", home.root), key=str) for query in kept] == before
    assert all(person in cli_json("who", "--home", home.root) for person in people)
    assert [name for name in warehouse.column("SHOW TABLES") if name.startswith(("my_", "revisions"))] == [
        "my_notes", "my_pairs", "revisions"
    ]  # fmt: skip

    alphas = "SELECT dataset, value FROM agreement WHERE coefficient = 'alpha_nominal' AND n_items > 2 ORDER BY ALL"
    assert warehouse.rows(alphas) == [("campaign", 1), ("study1/ratings", 1), ("study2/ratings", 1)]
    visible = published(home.warehouse).encode() + stored(home.report, home.dagster)
    assert not [name for name in (b"qwzx", b"vbnm", b"hjkl", b"ptrw", b"zxcv", b"gfds") if name in visible]


def test_an_empty_path_forgets_nothing(tmp_path, home, warehouse):
    warehouse.load(write(tmp_path / "r.csv", "item,annotator,label\n1,A,x\n"))
    with chdir(tmp_path):
        assert cli("forget", "", "--home", home.root).exit_code == 2
    assert warehouse.column("SELECT path FROM sources") == ["r.csv"]
