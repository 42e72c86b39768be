import json

import polars as pl
import pytest

from benchmarks.mining_quality import recall_and_yield
from tests.driving import cli
from tests.papers import DRAFT, FINAL, OTHER, REVISED, save, tar

CC_BY = "http://creativecommons.org/licenses/by/4.0/"


def run(command, source, *options, status=0):
    out = source.parent / "out.parquet"
    result = cli(command, source, "--out", out, *options)
    assert result.exit_code == status, result.output
    return pl.read_parquet(out) if out.exists() else None, result.stderr


def test_mine_writes_candidates_that_detect_scores_alike(tmp_path):
    source = save(tmp_path, {"frost.tex": REVISED}) / "frost.tex"
    scored, _ = run("mine", source)
    shown = scored.select("dataset", "paper_id", "source_file", "comment", "paragraph", "is_revision")
    assert shown.rows() == [("mined", "frost", "frost.tex", DRAFT, FINAL, True)]
    unscored, _ = run("mine", source, "--no-score")
    assert unscored.select("score", "is_revision").rows() == [(None, None)]
    assert run("detect", tmp_path / "out.parquet")[0].equals(scored)


def test_rows_are_the_same_for_any_number_of_workers(tmp_path):
    papers = {
        f"2301/2301.{n:05}.gz": tar({"main.tex": REVISED.replace("colder", f"colder {n}")}) for n in range(30)
    }
    source = save(tmp_path, {"bulk.tar": tar(papers, "w")}) / "bulk.tar"
    alone, together = (run("mine", source, "--jobs", jobs)[0] for jobs in (1, 3))
    assert alone.equals(together) and alone["revision_id"].n_unique() == 30


def test_skipped_papers_are_counted_and_the_rest_are_written(tmp_path):
    files = {"a.tex": REVISED, "a.tar.gz": tar({"a.tex": REVISED}), "b.pdf": "%PDF-1.5"}
    rows, messages = run("mine", save(tmp_path / "in", files))
    assert len(rows) == 1 and "Papers skipped: duplicate 1, pdf_only 1" in messages
    rows, messages = run("mine", save(tmp_path / "in", {"c.tgz": tar(files)[:-30]}), status=1)
    assert len(rows) == 1 and "Skipped c (corrupt): the archive is cut short" in messages


def test_a_folder_without_papers_writes_nothing(tmp_path):
    rows, messages = run("mine", save(tmp_path / "in", {"notes.md": "Text."}), status=1)
    assert rows is None and "No LaTeX file or archive" in messages


def test_licences_come_from_the_snapshot(tmp_path):
    records = [
        {
            "id": name,
            "categories": "cs.CL",
            "license": CC_BY,
            "versions": [{"version": "v1"}, {"version": "v2"}],
        }
        for name in ("2301.00001", "math/0607446")
    ]
    snapshot = "\n".join(
        [*map(json.dumps, records), '{"id": "2301.00002", "categories": "", "license": null}', "{cut"]
    )
    save(tmp_path, {"snapshot.json": snapshot, "other.json": '{"before": "a", "after": "b"}'})
    papers = save(
        tmp_path / "in",
        {
            f"{name}.tex": REVISED
            for name in ("2301.00001v2", "2301.00002", "math0607446", "math0607446v1", "own")
        },
    )
    rows, messages = run("mine", papers, "--metadata", tmp_path / "snapshot.json")
    assert rows["licence"].to_list() == [CC_BY, None, CC_BY, None, None] and "the first at line 4" in messages
    assert "other.json: it is not" in run("mine", papers, "--metadata", tmp_path / "other.json", status=1)[1]


PAIRS = pl.DataFrame({"id": ["007", "b", "c"], "before": [DRAFT, OTHER, ""], "after": [FINAL] * 3})


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("pairs.jsonl", PAIRS.write_ndjson),
        ("pairs.json", PAIRS.write_json),
        ("pairs.parquet", PAIRS.write_parquet),
        ("pairs.csv", PAIRS.write_csv),
        ("pairs.tsv", lambda path: PAIRS.write_csv(path, separator="\t")),
    ],
)
def test_detect_keeps_rows_columns_and_order(tmp_path, name, write):
    write(tmp_path / name)
    rows, _ = run("detect", tmp_path / name)
    assert rows.select(PAIRS.columns).equals(PAIRS) and rows["is_revision"].to_list() == [True, False, False]


def test_detect_keeps_the_place_of_a_bad_line_and_a_late_column(tmp_path):
    pair = {"Before": DRAFT, "After": FINAL}
    save(
        tmp_path,
        {"pairs.jsonl": f'{json.dumps(pair)}\n{{"Before": "cut\n{json.dumps({**pair, "late": 2})}\n'},
    )
    rows, messages = run("detect", tmp_path / "pairs.jsonl")
    assert rows.select("late", "is_revision").rows() == [(None, True), (None, None), (2, True)]
    assert "pairs.jsonl: line 2" in messages and "1 lack one of their texts" in messages


def test_detect_names_the_columns_that_it_needs(tmp_path):
    rows, messages = run("detect", save(tmp_path, {"pairs.csv": "old,new\na,b\n"}) / "pairs.csv", status=1)
    assert rows is None and "pairs.csv: no record has `before` and `after`" in messages


def test_most_labelled_revisions_are_proposed_in_few_rows(real_data):
    recall, rows_per_paper = recall_and_yield(real_data)
    assert recall > 0.9 and rows_per_paper <= 40
