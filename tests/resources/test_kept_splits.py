import hashlib
import json
import os
import shutil
import subprocess
from collections import Counter

import duckdb
import pytest

from resources.home import Home
from resources.splits.published import keep_published_splits, record_of
from scirev.errors import ScirevError
from scirev.export.splits.shares import Shares
from tests.corpus import candidates
from tests.driving import SCIREV, cli
from tests.records import gibberish, jsonl


def pairs(path, numbers, paper="qwzx"):
    rows = (
        {"paper_id": f"{paper}{n}", "before": gibberish(n), "after": f"{gibberish(n)} More."} for n in numbers
    )
    return jsonl(path, *rows)


@pytest.fixture
def export(home, tmp_path):
    def splits_by_text(*options, home=home):
        result = cli("export", "--out", tmp_path / "rows.jsonl", "--home", home.root, *options)
        assert result.exit_code == 0, result.output
        splits_by_text.said = result.stderr
        rows = map(json.loads, (tmp_path / "rows.jsonl").read_bytes().splitlines())
        return {row["before"]: row["split"] for row in rows}

    return splits_by_text


def stored(warehouse):
    return dict(
        warehouse.rows("SELECT text_before, split FROM revisions JOIN splits USING (dataset, revision_id)")
    )


@pytest.mark.parametrize("enrich", [True, False])
def test_each_seed_holds_through_forgetting_renaming_and_deleted_layers(
    warehouse, home, export, tmp_path, enrich
):
    requests = [(), ("--seed", "5", "--shares", "2,1,1")]
    warehouse.load(pairs(tmp_path / "xyzzy.jsonl", range(30)), enrich=enrich)
    first = [export(*options) for options in requests]
    warehouse.load(pairs(tmp_path / "xyzzy.jsonl", range(100, 103)), enrich=enrich)
    shutil.rmtree(home.layers)
    warehouse.load(pairs(tmp_path / "back.jsonl", range(50), paper="renamed"), enrich=True)

    assert all(old.items() < export(*options).items() for old, options in zip(first, requests, strict=True))
    assert export("--shares", "8,1,1") == stored(warehouse)
    kept = b"".join(path.name.encode() + path.read_bytes() for path in home.splits.iterdir())
    assert not any(word.encode() in kept for word in ("xyzzy", "qwzx", "renamed", *gibberish(0).split()))


def test_a_corrected_text_finds_its_split_after_the_original_has_gone(warehouse, export, tmp_path):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(30)), enrich=True)
    first = export()
    warehouse.load(
        jsonl(tmp_path / "own.jsonl", *({"before": f"So {text}", "after": f"Thus {text}"} for text in first))
    )
    assert export() == {f"So {text}": split for text, split in first.items()}


def test_a_row_that_joins_splits_is_counted(warehouse, export, tmp_path):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(10)), enrich=True)
    first = export()
    texts = {split: text for text, split in first.items()}
    warehouse.load(
        jsonl(tmp_path / "more.jsonl", {"before": texts["train"], "after": texts["test"]}), enrich=True
    )
    assert export() == first and "1  joins_splits" in export.said


def test_an_export_before_the_scores_does_not_settle_the_candidates(warehouse, home, export, tmp_path):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(3)))
    export()
    before = record_of(home, Shares()).read_bytes()
    warehouse.load(candidates(tmp_path / "dump", 10))
    export()
    assert record_of(home, Shares()).read_bytes() == before
    export("--keep", "unscored")
    assert record_of(home, Shares()).read_bytes() != before


def test_an_export_needs_only_the_warehouse_and_writes_nothing_where_it_cannot_keep(
    warehouse, home, export, tmp_path, monkeypatch
):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(30)), enrich=True)
    (alone := Home(tmp_path / "alone")).root.mkdir()
    shutil.copy(home.warehouse, alone.warehouse)
    assert export(home=alone) == stored(warehouse)
    other = export("--seed", "1", home=alone)
    assert list(alone.root.iterdir()) == [alone.warehouse]

    files = set(home.splits.iterdir())
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert export() == stored(warehouse) != export("--seed", "1") == other
    assert set(home.splits.iterdir()) == files


def test_exports_at_once_agree_and_wait_for_no_run(warehouse, home, tmp_path):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(30)))
    outs = [tmp_path / f"{n}.jsonl" for n in range(2)]
    with home.locked():
        exports = [subprocess.Popen([SCIREV, "export", "--out", out, "--home", home.root]) for out in outs]
        assert [process.wait(120) for process in exports] == [0, 0]
    assert len({out.read_bytes() for out in outs}) == 1


def test_a_lost_record_is_made_anew_from_the_warehouse_and_a_damaged_one_is_named(warehouse, home, tmp_path):
    first = stored(warehouse.load(pairs(tmp_path / "own.jsonl", range(30)), enrich=True))
    shutil.rmtree(home.splits)
    warehouse.load(pairs(tmp_path / "more.jsonl", range(30, 60)))
    assert first.items() < stored(warehouse.load(enrich=True)).items()

    record_of(home, Shares()).write_bytes(b"half")
    with pytest.raises(ScirevError, match=r"80-10-10\.parquet is damaged"):
        warehouse.load(pairs(tmp_path / "more.jsonl", range(30, 61)), enrich=True)


def first_format_splits(seed, held_out=0.1):
    places = {n: int(hashlib.md5(f"{seed} qwzx{n}".encode()).hexdigest()[:13], 16) / 2**52 for n in range(60)}
    return {
        gibberish(n): "test" if place < held_out else "validation" if place >= 1 - held_out else "train"
        for n, place in places.items()
    }


@pytest.mark.parametrize("enrich", [True, False])
def test_a_home_of_the_first_format_keeps_the_splits_of_its_seeds(warehouse, home, export, tmp_path, enrich):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(60)), enrich=enrich)
    shutil.rmtree(home.splits, ignore_errors=True)
    with duckdb.connect(home.warehouse) as database:
        database.execute("ALTER TABLE splits DROP joins_splits")
        database.executemany(
            "UPDATE splits SET split = ? WHERE group_id = ?",
            [(split, f"qwzx{n}") for n, split in enumerate(first_format_splits(0).values())],
        )
    keep_published_splits(home)
    files = {path: path.read_bytes() for path in home.splits.iterdir()}
    keep_published_splits(home)
    assert {path: path.read_bytes() for path in home.splits.iterdir()} == files
    assert export() == first_format_splits(0) and export("--seed", "777") == first_format_splits(777)

    warehouse.load(pairs(tmp_path / "own.jsonl", range(90), paper="renamed"), enrich=True)
    assert first_format_splits(0).items() < stored(warehouse).items()
    assert first_format_splits(777).items() < export("--seed", "777").items()
    assert first_format_splits(42, 0.25).items() < export("--seed", "42", "--shares", "2,1,1").items()
    assert Counter(export("--seed", "778").values()) == {"train": 72, "validation": 9, "test": 9}


def test_a_table_of_the_user_in_the_place_of_splits_loses_no_split(warehouse, home, tmp_path):
    warehouse.load(pairs(tmp_path / "own.jsonl", range(60)))
    with duckdb.connect(home.warehouse) as database:
        database.execute("CREATE OR REPLACE TABLE splits AS SELECT 'mine' AS split")
    keep_published_splits(home)
    assert stored(warehouse.load(enrich=True)) == first_format_splits(0)
