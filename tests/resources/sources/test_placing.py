"""What a home decides about its sources, and keeps. The texts are meaningless."""

import polars as pl
import pytest

from pipelines.cli.guesses import guesses
from resources.sources.registry import Registry
from tests.corpus import bulk_tar, paper, two_versions
from tests.driving import cli
from tests.papers import save, zipped
from tests.records import annotation, gibberish, jsonl, pairs_csv, pararev, rated, result, task, write

DATASETS = "SELECT DISTINCT dataset FROM sources ORDER BY ALL"
PAPERS = "SELECT DISTINCT paper_id FROM revisions ORDER BY ALL"


def said(home):
    registry = Registry(home)
    return "\n".join(guesses(registry, registry.sources))


def test_a_later_source_joins_or_stays_apart_but_renames_nothing(tmp_path, warehouse):
    warehouse.load(save(tmp_path / "one", {"ratings.csv": rated("A", "B")}))
    save(tmp_path / "one", {"pairs.csv": pairs_csv("a")})
    warehouse.load(save(tmp_path / "two", {"ratings.csv": rated("C", "D")}))
    assert warehouse.rows("SELECT path, dataset FROM sources ORDER BY ALL") == [
        ("one/ratings.csv", "ratings"), ("pairs.csv", "ratings"), ("two/ratings.csv", "two/ratings")
    ]  # fmt: skip


def test_the_first_file_of_a_campaign_names_it_by_its_pseudonym(tmp_path, warehouse):
    [name] = warehouse.load(save(tmp_path / "in", {"Qwzx.csv": rated("Qwzx")})).column(DATASETS)
    save(tmp_path / "in", {"Vbnm.csv": rated("Vbnm")})
    assert name.startswith("person_")
    assert warehouse.load().rows("SELECT DISTINCT dataset, n_annotators FROM agreement") == [(name, 2)]


def test_ratings_in_doubt_are_refused_until_their_dataset_is_given_which_is_remembered(tmp_path, warehouse):
    folder = save(
        tmp_path / "in", {"bio.csv": pairs_csv("a"), "law.csv": pairs_csv("b"), "r.csv": rated("A", "B")}
    )
    assert "--dataset" in warehouse.load(folder).value("SELECT problem FROM sources WHERE status = 'refused'")
    assert warehouse.rows("FROM annotations") == []
    warehouse.load(folder / "r.csv", dataset="law")
    write(folder / "r.csv", rated("A", "B", "C"))
    assert warehouse.load(folder).rows("SELECT dataset, count(*) FROM annotations GROUP BY ALL") == [
        ("law", 24)
    ]


def test_ratings_beside_a_corpus_join_it(tmp_path, warehouse):
    jsonl(tmp_path / "in" / "dump.jsonl", pararev(0), pararev(1))
    write(tmp_path / "in" / "mine.csv", "item,annotator,label\nsrc.tgt.00,A,x\nsrc.tgt.01,A,y\n")
    assert warehouse.load(tmp_path / "in").column("SELECT DISTINCT dataset FROM annotations") == ["pararev"]


@pytest.mark.parametrize(
    ("old", "name", "new", "n_sources"),
    [
        (rated("A", "B"), "r.csv", rated("A", "B", labels="pq"), 1),
        (rated("A", "B"), "other.csv", rated("A", "B", labels="pq"), 2),
        (rated("A", "B"), "r.csv", rated("A", "C"), 2),
        (rated("A", "B"), "r.csv", rated("A", "B", items=range(7)), 2),
        (pairs_csv("a"), "r.csv", pairs_csv("a").replace(".\n", "!\n", 1), 1),
        (pairs_csv("a"), "r.csv", pairs_csv("b"), 2),
    ],
    ids=["corrected", "name", "annotators", "items", "corrected pairs", "other pairs"],
)
def test_a_moved_file_replaces_only_what_it_matches(tmp_path, home, warehouse, old, name, new, n_sources):
    warehouse.load(gone := write(tmp_path / "old" / "r.csv", old))
    gone.unlink()
    warehouse.load(write(tmp_path / "new" / name, new))
    assert len(warehouse.column(DATASETS)) == warehouse.value("SELECT count(*) FROM sources") == n_sources
    assert "r" in warehouse.column(DATASETS) and warehouse.rows("FROM conflicts") == []
    assert ("r.csv replaces" in said(home)) == (n_sources == 1)


def test_a_project_that_is_moved_whole_keeps_its_datasets_and_papers(tmp_path, warehouse):
    files = {f"{lab}/r.csv": rated("A", "B", labels=lab) for lab in ("pq", "xy")}
    folder = save(tmp_path / "here", files | {f"t/{n}/paper.tex": paper(n) for n in (1, 2)})
    before = warehouse.load(folder).column(DATASETS), warehouse.column(PAPERS)
    warehouse.load(folder.rename(tmp_path / "there"))
    assert (warehouse.column(DATASETS), warehouse.column(PAPERS)) == before
    assert warehouse.column("SELECT DISTINCT status FROM sources") == ["loaded"]


def test_ids_that_restart_in_each_paper_stay_apart_with_their_ratings(tmp_path, warehouse):
    places = [(name, number) for name in ("P", "Q") for number in (1, 2)]
    pairs = (
        {"id": n, "paper_id": p, "before": gibberish((p, n)), "after": gibberish((n, p))} for p, n in places
    )
    jsonl(tmp_path / "in" / "pairs.jsonl", *pairs)
    jsonl(
        tmp_path / "in" / "r.jsonl",
        *({"item": n, "paper": p, "annotator": "A", "label": p} for p, n in places),
    )
    joined = (
        "SELECT revision_id, labels[1] FROM revisions JOIN annotations ON item_id = revision_id ORDER BY ALL"
    )
    assert warehouse.load(tmp_path / "in").rows(joined) == [(f"{p}:{n}", p) for p, n in places]
    assert warehouse.value("SELECT count(*) FROM respellings WHERE kind = 'id'") == 4


def test_unrelated_pairs_under_one_id_both_stay_and_a_correction_replaces(tmp_path, warehouse):
    warehouse.load(write(tmp_path / "p.csv", "id,before,after\n1,a,b\n1,c,d\n1,a,e\n"))
    assert warehouse.rows("SELECT revision_id, text_after FROM revisions ORDER BY ALL") == [
        ("1", "e"),
        ("1#2", "d"),
    ]


def test_a_pair_takes_the_paper_that_its_ratings_give(tmp_path, warehouse):
    files = {"p.csv": pairs_csv("a", [1]), "r.csv": "item,annotator,label,paper_id\n1,A,x,P\n"}
    assert warehouse.load(save(tmp_path / "in", files)).column(PAPERS) == ["P"]


@pytest.mark.parametrize(
    ("files", "papers"),
    [
        ({"a/x/thesis.tex": paper(1), "a/x/y.zip": b"", "b/thesis.zip": zipped({"m.tex": paper(2)})}, ["thesis", "b/thesis"]),
        ({"2023/thesis.zip": zipped({"m.tex": paper(1, 3)}), "2024/thesis.zip": zipped({"m.tex": paper(1, 4)})}, ["thesis"]),
        ({"all.zip": zipped({f"{n}/p.zip": zipped({"m.tex": paper(n)}) for n in (1, 2)})}, ["p", "2/p"]),
        ({"refs.bib": "", "macros.tex": "", "cells.tex": paper(1), "stars.tex": paper(2)}, ["cells", "stars"]),
        ({"refs.bib": "", "journal.tex": paper(1), "preprint.tex": paper(1, 3)}, ["in"]),
    ],
    ids=["one name", "one paper twice", "in one archive", "one bibliography", "two venues"],
)  # fmt: skip
def test_different_papers_never_share_an_id_in_a_run_or_in_mining(tmp_path, warehouse, files, papers):
    folder = save(tmp_path / "in", files)
    cli("mine", folder, "--out", tmp_path / "out.parquet", "--no-score", "--jobs", 1)
    assert (
        set(warehouse.load(folder).column(PAPERS))
        == set(pl.read_parquet(tmp_path / "out.parquet")["paper_id"])
        == set(papers)
    )


def test_a_later_paper_takes_the_longer_id_for_all_its_versions(tmp_path, warehouse):
    warehouse.load(two_versions(tmp_path / "z" / "paper"))
    save(
        tmp_path / "a" / "paper",
        {f"v{n}/main.tex": paper(7).replace("The", word) for n, word in ((1, "A"), (2, "One"))},
    )
    assert warehouse.load(tmp_path / "a").column(PAPERS) == ["a/paper", "a/paper/v1", "a/paper/v2", "paper"]


@pytest.mark.parametrize("length", [0, 100, 1536, 1540, 2048 + 100])
def test_a_bulk_tar_that_is_cut_anywhere_is_refused_and_its_rows_stay(tmp_path, warehouse, length):
    archive = bulk_tar(tmp_path / "in" / "arXiv_src_2301_001.tar", 3)
    warehouse.load(archive.parent)
    write(archive, archive.read_bytes()[:length])
    assert warehouse.load().value("SELECT status FROM sources") == "refused"
    assert warehouse.value("SELECT count(*) FROM papers") == 3


def test_answers_to_tasks_follow_a_dataset_that_was_renamed(tmp_path, warehouse):
    pairs = write(tmp_path / "pairs.csv", pairs_csv("a"))
    address = {"scirev_dataset": "pairs", "scirev_question": "q", "scirev_item_id": "3"}
    warehouse.load(
        pairs,
        jsonl(tmp_path / "e.json", task(1, annotation(1, 1, result("answer", choices=["x"])), **address)),
    )
    assert warehouse.load(pairs, dataset="mine").rows("SELECT dataset, item_id FROM annotations") == [
        ("mine", "3")
    ]


@pytest.mark.parametrize("names", [("Qwzx.csv", "Vbnm.csv"), ("Qwzx/labels.csv", "Vbnm/labels.csv")])
@pytest.mark.parametrize("texts", [False, True])
def test_a_file_without_an_annotator_is_read_again_when_a_second_one_comes(tmp_path, warehouse, names, texts):
    header, *rows = (pairs_csv("a") if texts else "item\n1\n2\n3\n4\n").splitlines()
    sheet = f"{header},label\n" + "".join(f"{row},{'xy'[n % 2]}\n" for n, row in enumerate(rows))
    assert warehouse.load(save(tmp_path / "in", {names[0]: sheet})).rows("FROM annotations") == []
    save(tmp_path / "in", {names[1]: sheet})
    assert warehouse.load().rows("SELECT DISTINCT value, n_annotators FROM agreement") == [(1, 2)]


def test_a_moved_folder_keeps_its_columns(tmp_path, warehouse):
    folder = save(tmp_path / "here", {"r.csv": "nr,who,said\n1,A,x\n1,B,y\n"})
    warehouse.load(folder, columns="item=nr,annotator=who,label=said")
    warehouse.load(folder.rename(tmp_path / "there"))
    assert warehouse.rows("SELECT dataset, status, records_loaded FROM sources") == [("r", "loaded", 2)]
