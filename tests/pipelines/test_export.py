import csv
import json
import subprocess
import sys

import duckdb
import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from resources.home import Home
from resources.outputs import training_set
from resources.sources.registry import SAMPLE
from scirev.files import replacing
from tests.corpus import bulk_tar, two_versions
from tests.docs_inputs import DRAFTS, FINALS
from tests.driving import Warehouse, cli
from tests.records import ballot, earlyscirev, gibberish, jsonl, pararev, sentences, slot, viewer_page, write

HOSTILE = "x|<b>[a](b)\n# *y*: {z} 'q\""
CELLS = ["=1+1", " @SUM(A1)", "+cmd", "-2+3", "\tx", "-1.5", 'a,"b"\nc']


def revised(seed):
    return {"before": gibberish(seed), "after": f"{gibberish(seed)} And so on."}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A revision for each reason, and forty papers."""
    folder = tmp_path_factory.mktemp("secret-folder")
    concise, light, unusable = ["Concision"], ["Rewriting_light"], ["Unusable"]
    aligned = {
        "list_sentences_1": sentences(gibberish(0), ""),
        "list_sentences_2": sentences(gibberish(0), "And so on."),
    }
    jsonl(
        folder / "in" / "pararev.jsonl",
        pararev(
            0,
            *revised(0).values(),
            annot_1=slot(concise, "Ada Lovelace", "Shorten."),
            annot_2=slot(concise),
            **aligned,
        ),
        pararev(
            1,
            *revised(1).values(),
            annot_1=slot(concise),
            annot_2=slot(light, "annotator_02"),
            venue="x",
            year=2020,
        ),
        pararev(2, *revised(2).values(), annot_1=slot(unusable), annot_2=slot(light, "annotator_02")),
        pararev(3, *revised(3).values(), annot_2=slot(light), tags=["a"], nested={"a": 1}),
    )
    write(folder / "in" / "preview.txt", viewer_page(pararev(4, gibberish(4, 90), gibberish(5, 90))))
    votes = [ballot(7, True, False), ballot(8, True, False), ballot(9, False, True)]
    jsonl(
        folder / "in" / "earlyscirev.jsonl",
        # The votes are the opposite of what the detector says.
        earlyscirev(
            FINALS[0],
            [gibberish(7), DRAFTS[0]],
            id_parag="p",
            source_file="2301.00001.jsonl",
            annotations=votes,
            agreement=55.6,
        ),
        earlyscirev(FINALS[1], [gibberish(9), DRAFTS[1]], source_file="2301.00002.jsonl"),
    )
    jsonl(
        folder / "in" / "mine.jsonl",
        *(
            {"id": f"{n:03}", "paper_id": f"2302.{n // 2:05}v{n % 2 + 1}", **revised(f"m{n}")}
            for n in range(80)
        ),
        {"id": "repeat", **revised(0)},
        {"id": "same", "before": "No  change.", "after": "No change."},
        {"id": "deleted", "before": "Gone.", "after": ""},
    )
    jsonl(
        folder / "in" / "cells.jsonl",
        *({"id": n, "before": text, "after": gibberish(text)} for n, text in enumerate(CELLS)),
    )
    jsonl(
        folder / "in" / f"{HOSTILE}.jsonl", {"item": "1", "annotator": "A", "label": HOSTILE, **revised("h")}
    )
    licence = {
        "id": "2302.00003",
        "categories": "cs.CL",
        "license": "http://creativecommons.org/licenses/by/4.0/",
        "versions": [{"version": "v1"}, {"version": "v2"}],
    }
    jsonl(folder / "in" / "metadata.json", licence)
    return Warehouse(Home(folder / "home")).load(folder / "in", enrich=True)


@pytest.fixture
def export(corpus, tmp_path):
    def run(*options, out="rows.jsonl", home=corpus.home, status=0):
        result = cli("export", "--out", tmp_path / out, "--home", home.root, *options)
        assert result.exit_code == status, result.output
        run.said = result.stderr
        has_rows = status == 0 and out.endswith(".jsonl")
        return list(map(json.loads, (tmp_path / out).read_bytes().splitlines())) if has_rows else None

    return run


def ids(rows):
    return [row["revision_id"] for row in rows]


def left_out(said):
    return {line.split()[1][:-1]: int(line.split()[0]) for line in said.splitlines() if line.startswith(" ")}


def test_what_would_mislead_is_left_out_and_every_revision_is_accounted_for(export, corpus):
    rows = {row["revision_id"]: row for row in export()}
    reasons = "truncated unusable blank unchanged voted_not_revision scored_not_revision duplicate"
    assert left_out(export.said) == dict.fromkeys(reasons.split(), 1)
    assert len(export()) + 7 == corpus.value("SELECT count(*) FROM revisions")
    assert "p:1" not in rows and "repeat" not in rows
    assert rows["p:0"]["score"] < 0.5 and (rows["p:0"]["is_revision"], rows["p:0"]["is_revision_by"]) == (
        True,
        "people",
    )
    assert rows["src.tgt.01"]["labels"] == ["Concision", "Rewriting_light"]
    assert (rows["src.tgt.00"]["instruction"], rows["src.tgt.00"]["labels_by"]) == ("Shorten.", "people")

    everything = export(*(f"--keep={reason}" for reason in reasons.split()))
    assert len(everything) == corpus.value("SELECT count(*) FROM revisions")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--dataset", "pararev"], ["src.tgt.00", "src.tgt.01", "src.tgt.03"]),
        (["--label", "Concision"], ["src.tgt.00", "src.tgt.01"]),
        (["--label", "not_revision", "--keep", "voted_not_revision"], ["p:1"]),
        (
            ["--min-score", "0.5", "--where", "paper_id = '2301.00001'", "--keep", "voted_not_revision"],
            ["p:1"],
        ),
        (["--min-agreement", "0.3"], ["p:0", "src.tgt.00"]),
        (["--licence", "CC-BY-4.0"], ["007"]),
        (["--licence", "https://creativecommons.org/licenses/by/4.0"], ["007"]),
        (["--where", "extra->>'venue' = 'x' -- a comment"], ["src.tgt.01"]),
        (
            ["--where", "len(list_filter(labels, lambda l: l LIKE 'Rew%')) = 1 AND before <> '{x}'"],
            ["src.tgt.01", "src.tgt.03"],
        ),
        (["--where", "revision_id IN (SELECT item_id FROM adjudication_queue)"], ["p:0", "src.tgt.01"]),
    ],
)
def test_filters(export, options, expected):
    assert sorted(ids(export(*options))) == expected


def test_the_selection_and_the_classifiers_labels(export, warehouse):
    home = warehouse.load(SAMPLE, enrich=True).home
    with duckdb.connect(home.warehouse) as database:
        database.execute("""
            UPDATE selection SET is_selected = revision_id LIKE 'sample1v1%0';
            INSERT INTO predicted_intentions BY NAME
            SELECT dataset, revision_id, ['Concision', 'Unusable'] AS labels, if(comment LIKE 'Heads%', 0.6, 0.3) AS p_unusable
            FROM candidate_comments
        """)
    assert ids(export("--selected", home=home)) == ["sample1v1.sample1v2.00"]
    rows = export("--dataset", "earlyscirev", home=home)
    assert {(*row["labels"], row["labels_by"]) for row in rows} == {("Concision", "model")}
    assert left_out(export.said)["predicted_unusable"] == 1


def test_an_adjudicator_outranks_the_majority(export, warehouse, corpus, tmp_path):
    verdicts = "item,annotator,label,question\np:1,A,revision,is_revision:adjudicated\n"
    home = warehouse.load(
        corpus.home.root.parent / "in" / "earlyscirev.jsonl", write(tmp_path / "earlyscirev.csv", verdicts)
    ).home
    assert sorted(ids(export(home=home))) == ["p:0", "p:1"]
    assert left_out(export.said) == {"unscored": 2}


def test_splits_are_those_of_the_warehouse_whatever_the_filter_and_follow_the_seed(export, corpus):
    def splits(*options):
        return {(row["dataset"], row["revision_id"]): row["split"] for row in export(*options)}

    stored = {
        (dataset, id_): split
        for dataset, id_, split in corpus.rows("SELECT dataset, revision_id, split FROM splits")
    }
    assert splits("--where", "revision_id < '020'").items() < splits().items() < stored.items()
    other = splits("--seed", "1", "--shares", "2,1,1")
    assert other != splits() and set(other.values()) == {"train", "validation", "test"}
    assert all(other["mine", f"{n:03}"] == other["mine", f"{n + 1:03}"] for n in range(0, 80, 2))
    assert set(splits("--shares", "1,0,0").values()) == {"train"} and "not met" not in export.said
    splits("--dataset", "pararev")
    assert "The shares are not met" in export.said and "The largest holds 100%" in export.said


def test_a_warehouse_without_groups_gives_the_same_splits(export, corpus, warehouse):
    home = warehouse.load(corpus.home.root.parent / "in").home
    assert warehouse.value("SELECT count(*) FROM splits") == 0
    assert export("--dataset", "mine", home=home) == export("--dataset", "mine")


def test_boilerplate_outside_train_is_left_out(export, warehouse, tmp_path):
    rows = (
        {"paper_id": n // 2, **revised(n), **({"before": "We thank everyone."} if n % 2 else {})}
        for n in range(40)
    )
    rows = export(home=warehouse.load(jsonl(tmp_path / "own.jsonl", *rows)).home)
    assert {row["split"] for row in rows if row["before"] == "We thank everyone."} == {"train"}
    assert (
        left_out(export.said)
        == {"boilerplate": sum(row["split"] != "train" for row in rows)}
        != {"boilerplate": 0}
    )


def test_chat(export):
    rows = {row["revision_id"]: row for row in export("--layout", "chat")}
    assert rows["src.tgt.00"]["messages"] == [
        {"role": "user", "content": f"Shorten.\n\n{gibberish(0)}"},
        {"role": "assistant", "content": revised(0)["after"]},
    ]
    assert rows["src.tgt.03"]["messages"][0]["content"].startswith("Polish the wording of this text.\n\n")
    assert rows["000"]["messages"][0]["content"].startswith("Revise this text")
    assert [rows[name]["instruction_by"] for name in ("src.tgt.00", "src.tgt.03")] == ["people", "template"]


def test_chat_has_no_column_that_trl_takes_for_its_own(export):
    rows = {row["revision_id"]: row for row in export("--layout", "chat")}
    taken = """labels label input_ids attention_mask completion_mask assistant_masks seq_lengths text prompt
        completion chosen rejected conversations tools chat_template_kwargs image images"""
    assert not set(taken.split()) & set(rows["src.tgt.00"])
    assert rows["src.tgt.00"]["revision_labels"] == ["Concision"]


def test_unusable_counts_in_any_case_and_under_any_question(export, warehouse, tmp_path):
    answers = [
        ("label", "Unusable"), ("quality", "UNUSABLE"), ("intention", "unusable"), ("label", "Unusable at first")
    ]  # fmt: skip
    ratings = [
        {"item": n, "annotator": "A", "question": question, "label": label}
        for n, (question, label) in enumerate(answers)
    ]
    home = warehouse.load(
        jsonl(tmp_path / "in" / "own.jsonl", *({"id": n, **revised(n)} for n in range(4))),
        jsonl(tmp_path / "in" / "own.ndjson", *ratings, {**ratings[0], "question": "also"}),
    ).home
    assert ids(export(home=home)) == ["3"] and left_out(export.said) == {"unusable": 3}


@pytest.mark.parametrize(
    ("licences", "name"),
    [
        (["http://arxiv.org/licenses/nonexclusive-distrib/1.0/"], "arxiv-nonexclusive-distrib-1.0"),
        (["Own terms: ü_2"], "own-terms-2"),
        (["one", "another"], "various"),
        (["http://creativecommons.org/licenses/by/4.0/"], None),
    ],
)
def test_the_card_names_a_licence_that_the_hub_does_not_know(export, warehouse, tmp_path, licences, name):
    papers = [f"2302.0000{n}" for n in range(len(licences))]
    metadata = (
        {"id": id_, "categories": "cs.CL", "license": at} for id_, at in zip(papers, licences, strict=True)
    )
    jsonl(tmp_path / "in" / "own.jsonl", *({"paper_id": id_, **revised(id_)} for id_ in papers))
    jsonl(tmp_path / "in" / "metadata.json", *metadata)
    export(out="set", home=warehouse.load(tmp_path / "in").home)
    card = DatasetCard.load(tmp_path / "set" / "README.md").data
    assert (card.get("license_name"), "other" in card.license) == (name, bool(name))


def test_no_cell_of_a_csv_is_a_formula(export, tmp_path):
    export(out="rows.csv")
    with (tmp_path / "rows.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["before"] for row in rows if row["dataset"] == "cells"] == [
        f"'{text}" for text in CELLS[:5]
    ] + CELLS[5:]
    assert [json.loads(row["labels"]) for row in rows if row["revision_id"] == "src.tgt.00"] == [
        ["Concision"]
    ]


def loaded_back(export, first, folder, file_format):
    for layout in ("pararev", "earlyscirev"):
        options = ("--layout", layout, "--dataset", layout, "--keep", "unusable", "--format", file_format)
        export(*options, out=f"out/{layout}", home=first.home)
    second = Warehouse(Home(folder / "second")).load(*(folder / "out").iterdir())
    assert second.rows("SELECT DISTINCT status, records_quarantined FROM sources") == [("loaded", 0)]
    return second


def whole_rows(warehouse, *datasets):
    whole = f"SELECT revision_id FROM revisions WHERE NOT is_truncated AND dataset IN {list(datasets)}"
    revisions, *others = (
        warehouse.rows(f"FROM ({rows}) WHERE revision_id IN ({whole}) ORDER BY ALL")
        for rows in (
            "SELECT * EXCLUDE (source_id, line, extra), extra FROM revisions",
            "SELECT * EXCLUDE (source_id, line), item_id AS revision_id FROM annotations",
            "SELECT * EXCLUDE (source_id) FROM sentence_pairs",
            "FROM candidates",
        )
    )
    return [[(*row, json.loads(extra or "null")) for *row, extra in revisions], *others]


@pytest.mark.parametrize("file_format", ["jsonl", "parquet"])
def test_the_corpora_load_back_to_the_same_rows(export, corpus, tmp_path, file_format):
    expected = whole_rows(corpus, "pararev", "earlyscirev")
    assert all(expected)
    assert (
        whole_rows(loaded_back(export, corpus, tmp_path, file_format), "pararev", "earlyscirev") == expected
    )


def test_the_real_corpora_load_back(export, warehouse, real_data, tmp_path):
    first = warehouse.load(real_data / "pararev", real_data / "previews" / "earlyscirev_preview.txt")
    second = loaded_back(export, first, tmp_path, "parquet")
    assert whole_rows(second, "pararev") == whole_rows(first, "pararev")
    # A paragraph that loses a cut candidate gets new ids.
    votes = "SELECT paper_id, comment, paragraph, votes_for, votes_against FROM candidate_comments WHERE NOT is_truncated ORDER BY ALL"
    assert second.rows(votes) == first.rows(votes) != []


def test_mined_drafts_and_versions_load_back_from_the_corpora_layouts(export, warehouse, tmp_path):
    first = warehouse.load(
        bulk_tar(tmp_path / "in" / "papers.tar", 2), two_versions(tmp_path / "in" / "zest")
    )
    for layout in ("pararev", "earlyscirev"):
        export("--layout", layout, out=f"out/{layout}.jsonl", home=first.home)
    second = Warehouse(Home(tmp_path / "second")).load(*(tmp_path / "out").iterdir())
    for query in (
        "SELECT split_part(paper_id, '/', 1), text_before, text_after FROM revisions ORDER BY ALL",
        "SELECT position, text_before, text_after FROM sentence_pairs ORDER BY ALL",
    ):
        assert second.rows(query) == first.rows(query) != []


def test_a_paragraph_that_loses_a_candidate_loses_its_id_and_keeps_the_right_votes(export):
    rows = export("--layout", "earlyscirev", "--where", "revision_id = 'p:1'")
    assert [(row["id_parag"], row["agreement"], row["candidate_comments"]) for row in rows] == [
        (None, None, [DRAFTS[0]])
    ]
    assert {vote["completed_by"]["id"]: vote["result"] for vote in rows[0]["annotations"]} == {
        "7": ["Différent"],
        "8": ["Différent"],
        "9": ["Réécriture"],
    }


@pytest.mark.parametrize("file_format", ["parquet", "jsonl"])
@pytest.mark.parametrize("layout", ["pairs", "chat", "pararev", "earlyscirev"])
def test_datasets_opens_the_folder(export, load_dataset, tmp_path, layout, file_format):
    rows = export("--layout", layout)
    export("--layout", layout, "--format", file_format, out="set")
    loaded = [
        {**row, "split": split} for split, part in load_dataset(tmp_path / "set").items() for row in part
    ]
    assert loaded == sorted(rows, key=lambda row: ["train", "validation", "test"].index(row["split"]))


def test_the_card_gives_credit_and_keeps_text_as_text(export, corpus, tmp_path):
    export("--format", "jsonl", "--where", f"source_id <> '{corpus.home.root}'", out="set")
    card = (tmp_path / "set" / "README.md").read_text(encoding="utf-8")
    page = MarkdownIt().enable("table").render(card.split("---\n", 2)[2])

    assert 'license: ["cc-by-4.0", "cc-by-nc-sa-4.0", "unknown"]' in card
    assert "| pararev | 3 | cc-by-nc-sa-4.0 | ParaRev (Jourdan" in card and "| truncated | 1 |" in card
    alpha = corpus.value(
        "SELECT value FROM agreement WHERE question = 'is_revision' AND coefficient = 'alpha_nominal'"
    )
    assert f"| earlyscirev | is_revision | alpha_nominal | {alpha:.3f} |" in card
    assert (
        "| is_revision_by | model | 1 |" in card and "model-labelled" in card and "bundled sample" not in card
    )
    assert (
        "<td>x|&lt;b&gt;[a](b) # *y*: {z} 'q&quot;</td>" in page and "<b>" not in page and "<a " not in page
    )


@pytest.mark.parametrize("layout", ["pairs", "chat", "pararev", "earlyscirev"])
def test_no_name_or_path_is_exported(export, corpus, tmp_path, layout):
    export(
        "--layout",
        layout,
        "--format",
        "jsonl",
        "--where",
        f"revision_id <> '{corpus.home.root}' AND revision_id <> '000'",
        out="set",
    )
    written = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "set").iterdir())
    assert "Lovelace" not in written and "secret-folder" not in written


def test_the_sample_is_called_model_written(export, warehouse, tmp_path):
    home = warehouse.load(SAMPLE).home
    assert {row["labels_by"] for row in export("--dataset", "pararev", home=home)} <= {"model", None}
    export(out="set", home=home)
    card = (tmp_path / "set" / "README.md").read_text(encoding="utf-8")
    assert "model-written and model-labelled" in card and "Jourdan" not in card and "people |" not in card


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("swaps", [True, False])
def test_a_folder_is_replaced_whole_and_the_same_request_gives_the_same_bytes(
    export, tmp_path, monkeypatch, swaps
):
    if not swaps:
        monkeypatch.setattr(replacing.ctypes, "CDLL", lambda _: None)
    (tmp_path / "set").mkdir()
    export(out="set")
    first = contents(tmp_path)
    export("--format", "jsonl", "--shares", "1,0,0", out="set")
    assert sorted(map(str, contents(tmp_path))) == ["set/README.md", "set/train.jsonl"]
    export(out="set")
    assert contents(tmp_path) == first


@pytest.mark.parametrize("out", ["set", "rows.parquet"])
def test_an_export_that_fails_leaves_the_last_one(export, tmp_path, monkeypatch, out):
    export(out=out)
    before, copy = contents(tmp_path), training_set._copy

    def fill_the_disk(*arguments):
        copy(*arguments)
        raise OSError("No space left on device")

    monkeypatch.setattr(training_set, "_copy", fill_the_disk)
    export("--seed", "1", out=out, status=1)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("is_an_export", "name"),
    [(False, "README.md"), (False, "train.parquet"), (True, "train.jsonl"), (True, ".git/HEAD")],
)
def test_a_folder_with_other_files_is_refused(export, tmp_path, is_an_export, name):
    if is_an_export:
        export(out="set")
    write(tmp_path / "set" / name, "mine")
    before = contents(tmp_path)
    export(out="set", status=1)
    assert contents(tmp_path) == before and f"holds {name.split('/')[0]}" in export.said


def test_the_home_and_the_sources_cannot_be_overwritten(export, corpus, tmp_path):
    home, above = corpus.home, corpus.home.root.parent
    (tmp_path / "link.parquet").symlink_to(home.warehouse)
    before = contents(above)
    export(out=str(home.warehouse), status=2)
    for target in (
        "link.parquet",
        home.root,
        above,
        home.layers / "core" / "revisions.parquet",
        home.inbox / "a.csv",
        above / "in" / "mine.jsonl",
    ):
        export(out=str(target), status=1)
    assert contents(above) == before


@pytest.mark.parametrize("command", [[], ["label-studio", "intentions"]])
@pytest.mark.parametrize(
    "where",
    [
        "true); COPY revisions TO '{}/stolen.csv'; --",
        "true; COPY revisions TO '{}/stolen.csv'",
        "EXISTS (FROM read_text('{}/own.csv'))",
        "EXISTS (FROM '{}/own.csv')",
        "NOT EXISTS (FROM enable_logging(storage = 'file', storage_path = '{}/logs'))",
        "no_such_column",
    ],
)
def test_a_condition_cannot_write_or_read_files(corpus, tmp_path, command, where):
    write(tmp_path / "own.csv", "a\n1\n")
    result = cli(
        "export",
        *command,
        "--out",
        tmp_path / "set",
        "--where",
        where.format(tmp_path),
        "--home",
        corpus.home.root,
    )
    assert result.exit_code == 1 and list(map(str, contents(tmp_path))) == ["own.csv"]


@pytest.mark.parametrize(
    ("options", "out", "status", "message"),
    [
        (["--shares", "80,20"], "set", 2, "three numbers"),
        (["--shares", "nan,1,1"], "set", 2, "three numbers"),
        (["--shares", "1,-1,1"], "set", 2, "three numbers"),
        ([], "rows.json", 2, "must end in"),
        (["--format", "jsonl"], "rows.csv", 2, "goes with a folder"),
        (["--layout", "pararev"], "rows.csv", 2, "nested"),
        (["--layout", "pararev", "--keep", "truncated"], "set", 2, "cannot mark"),
        (["--dataset", "mine", "--dataset", "parrev"], "set", 1, "No revision has the dataset parrev"),
        (["--label", "concision"], "set", 1, "The warehouse has: Concision"),
        (["--question", "why"], "set", 1, "question why"),
        (["--label", "Unusable"], "set", 1, "1  unusable"),
        (["label-studio", "queue", "--out", "x"], "set", 2, "after its name"),
    ],
)
def test_bad_requests_are_explained_and_write_nothing(export, tmp_path, options, out, status, message):
    export(*options, out=out, status=status)
    assert message in export.said and list(tmp_path.iterdir()) == []


def test_an_export_imports_no_heavy_library(corpus, tmp_path):
    program = f"""
import sys
from pipelines.cli import main
main(["export", "--out", {str(tmp_path / "set")!r}, "--home", {str(corpus.home.root)!r}], standalone_mode=False)
print(sorted({{"dagster", "great_expectations", "polars", "pandas", "numpy", "pyarrow"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
