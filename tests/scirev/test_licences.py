"""Which version of a paper gets the licence that arXiv's metadata has."""

import polars as pl

from scirev.normalise.licences import with_licences
from tests.papers import REVISED, save
from tests.records import jsonl


def entry(paper_id, licence, n_versions):
    versions = [
        {"version": f"v{n + 1}", "created": "Mon, 2 Jan 2023 10:00:00 GMT"} for n in range(n_versions)
    ]
    dated = {"update_date": f"2023-01-{n_versions:02}", "versions": versions}
    return {"id": paper_id, "categories": "cs.CL", "license": licence, **dated}


def test_only_text_of_the_licensed_version_gets_the_licence(tmp_path, warehouse):
    inputs = tmp_path / "in"
    names = ("2301.00001v1", "2301.00002v10", "2301.00003", "2301.00004v11", "2301.00005v2")
    save(inputs, {f"{name}.tex": REVISED for name in names})
    jsonl(inputs / "new.json", *(entry(f"2301.0000{n}", "latest", 10) for n in range(1, 9)))
    jsonl(inputs / "old.json", entry("2301.00005", "then", 2), entry("2301.00009", "only", 1))
    drafts = (
        {"source_file": f"2301.0000{n}.jsonl", "final_parag": f"Final {n}.", "candidate_comments": ["Draft."]}
        for n in (6, 9)
    )
    jsonl(inputs / "early.jsonl", *drafts)
    pair = {"sentence-1": "a", "sentence-2": "b", "sentence-1-level": 9, "sentence-2-level": 10}
    jsonl(inputs / "edits.jsonl", pair | {"arxiv-id": "2301.00007", "edits-combination-0": {}})
    warehouse.load(*sorted(inputs.iterdir()))

    mined = dict(zip(names, (None, "latest", "latest", None, "then"), strict=True))
    assert dict(warehouse.rows("SELECT paper_id, licence FROM papers")) == mined
    others = {"2301.00006": None, "2301.00009": "only", "2301.00007": None}
    assert dict(warehouse.rows("SELECT paper_id, licence FROM revisions")) == mined | others


def test_an_entry_whose_versions_are_unknown_serves_only_an_id_without_one():
    stored = pl.LazyFrame({"paper_id": ["2301.00001"], "licence": ["by"], "updated_on": ["2023-01-01"]})
    stored = stored.with_columns(latest_version=pl.lit(None, pl.Int64))
    rows = pl.LazyFrame({"paper_id": ["2301.00001", "2301.00001v1", None]})
    assert with_licences(rows, stored).collect()["licence"].to_list() == ["by", None, None]
