"""The steps of the raw layer, each in an object of its own as if the last one's process had been killed."""

import io
import os
import shutil
import tarfile
from pathlib import Path

import polars as pl
import pytest

from resources.home import Home
from resources.sources import loading
from resources.sources.kinds import source_kinds
from resources.sources.raw_layer import RawLayer
from scirev.ingest import chunks
from scirev.parallel.workers import Workers
from tests.corpus import bulk_tar, candidates, paper, two_versions
from tests.driving import Warehouse
from tests.records import jsonl, pairs_csv, pararev, rated, write

KINDS = {kind.name: kind for kind in source_kinds()}


@pytest.fixture
def filled(home):
    home.create()
    jsonl(home.inbox / "dump.jsonl", pararev())
    write(home.inbox / "draft.tex", paper(1))
    two_versions(home.inbox / "essay")
    return home


def run(home, workers=None):
    """The kinds that read something."""
    RawLayer(home).find()
    read = [name for name, kind in KINDS.items() if RawLayer(home).read(kind, workers or Workers())]
    RawLayer(home).place()
    return read


def versions(home):
    raw = RawLayer(home)
    of_kinds = {name: raw.data_version(kind) for name, kind in KINDS.items()}
    return {"found": raw.found_version(), **of_kinds, "placed": raw.placed_version()}


def changed_since(before, home):
    return [step for step, version in versions(home).items() if version != before[step]]


def test_each_kind_reads_its_own_inputs_into_the_tables_that_it_declares(filled):
    found = RawLayer(filled).find()
    assert sorted(found["kind"]) == ["compared_versions", *["mined_papers"] * 3, "tables"]
    assert run(filled) == list(KINDS)
    raw = RawLayer(filled)
    for name, kind in KINDS.items():
        assert set(raw.sources_of(kind)["source_id"]) == set(found.filter(kind=name)["source_id"])
    for source in raw.registry.sources.values():
        assert source.shards.keys() <= set(KINDS[source.kind].raw_tables)
    assert {table for kind in KINDS.values() for table in kind.raw_tables} == raw.scan().keys()


def test_versions_follow_content_alone(tmp_path, filled):
    run(filled)
    before = versions(filled)
    for file in filled.inbox.rglob("*.*"):
        os.utime(file, (1, 1))
    assert changed_since(before, filled) == []
    home = Home(filled.root.rename(tmp_path / "moved"))
    assert run(home) == [] and changed_since(before, home) == []
    shutil.rmtree(home.layers / "raw")
    assert run(home) == list(KINDS) and changed_since(before, home) == []

    write(home.inbox / "draft.tex", paper(2))
    assert run(home) == ["mined_papers"]
    assert changed_since(before, home) == ["found", "mined_papers", "placed"]


def test_new_code_reads_its_own_kind_again_and_changes_a_version_only_with_the_rows(filled, monkeypatch):
    run(filled)
    before = versions(filled)
    monkeypatch.setattr(type(KINDS["mined_papers"]), "code_version", "a new comment")
    assert run(filled) == ["mined_papers"] and changed_since(before, filled) == []

    monkeypatch.setattr(type(KINDS["mined_papers"]), "code_version", "a new miner")
    monkeypatch.setattr("scirev.mining.rows_of", lambda *_: [])
    assert run(filled) == ["mined_papers"] and changed_since(before, filled) == ["mined_papers", "placed"]


def test_the_version_of_an_input_is_the_same_when_it_is_read_in_chunks(home, monkeypatch):
    home.create()
    candidates(home.inbox / "dump.jsonl", 300)
    bulk_tar(home.inbox / "src.tar", 40)
    run(home)
    before = versions(home)
    shutil.rmtree(home.layers / "raw")
    monkeypatch.setattr(loading, "_SMALL_BYTES", 0)
    monkeypatch.setattr(chunks, "_LINES_BYTES", 1)
    assert run(home, Workers(count=2)) == ["tables", "mined_papers"] and changed_since(before, home) == []


def test_a_run_with_nothing_new_opens_no_table_archive_or_shard(home, monkeypatch):
    home.create()
    jsonl(home.inbox / "dump", pararev())
    write(home.inbox / "broken.csv", "item,annotator\n1,A\n")
    bulk_tar(home.inbox / "src.tar", 2)
    run(home)
    opened, real_open = [], io.open

    def noting(path, *arguments, **options):
        file = real_open(path, *arguments, **options)
        opened.append(Path(str(path)))
        return file

    monkeypatch.setattr(io, "open", noting)
    monkeypatch.delattr(pl, "read_parquet")
    assert run(home) == []
    assert home.sources in opened
    assert [path for path in opened if path.parent in (home.inbox, home.layers / "raw")] == []


def test_a_file_that_changes_its_kind_replaces_its_rows(home):
    home.create()
    jsonl(home.inbox / "thing", pararev())
    run(home)
    write(home.inbox / "thing", paper(1))
    assert run(home) == ["mined_papers"]
    assert RawLayer(home).scan()["revisions"].collect()["dataset"].to_list() == ["mined"] * 2
    assert RawLayer(home).sources_of(KINDS["tables"]).is_empty()


def test_a_name_is_hidden_in_every_kind_as_soon_as_it_is_read(home):
    home.create()
    write(home.inbox / "Qwzx.tex", paper(1))
    write(home.inbox / "Qwzx pairs.csv", pairs_csv("a"))
    run(home)
    write(home.inbox / "more" / "r.csv", rated("Qwzx", "Vbnm", items=range(50, 54)))
    RawLayer(home).read(KINDS["tables"], Workers())
    raw = RawLayer(home)
    shown = [row for kind in KINDS.values() for row in raw.sources_of(kind).rows()]
    assert len(shown) == 3 and "qwzx" not in str(shown).lower()
    assert raw.registry.state.history_is_stale


def test_a_refused_file_that_is_deleted_leaves_no_row_and_its_name_no_history(home):
    home.create()
    empty = RawLayer(home).inbox_fingerprint()
    broken = write(home.inbox / "Qwzx.csv", "junk")
    run(home)
    inbox, files = RawLayer(home).inbox_fingerprint()
    assert inbox != empty[0] and files == [broken]
    broken.unlink()
    assert RawLayer(home).inbox_fingerprint() == empty
    assert RawLayer(home).find().is_empty() and RawLayer(home).listing().is_empty()

    write(home.inbox / "r.csv", rated("Qwzx", "Vbnm"))
    run(home)
    assert RawLayer(home).registry.state.history_is_stale
    assert "Qwzx" not in home.sources.read_text()


def test_pairs_of_versions_in_a_home_of_format_1_stay_present_gone_or_forgotten(tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "homes" / "format-1-versions.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    home = Home(tmp_path / "scirev-home")
    warehouse = Warehouse(home)
    queries = (
        "SELECT source_id, status, format, sha256, records_loaded FROM sources ORDER BY ALL",
        "SELECT source_id, revision_id, paper_id, text_before, text_after FROM revisions ORDER BY ALL",
        "FROM unpaired_paragraphs ORDER BY ALL",
    )
    before = list(map(warehouse.rows, queries))
    assert home.format_version() == 1 and all(before)
    assert list(map(warehouse.load().rows, queries)) == before
    compared = RawLayer(home).sources_of(KINDS["compared_versions"])
    assert compared.select("path", "status").rows() == [
        ("inbox/gone/v2/{changes}", "missing"),
        ("inbox/kept/v2/{changes}", "loaded"),
    ]

    warehouse.forget(home.inbox / "gone" / "v1").load(home.inbox / "forgotten" / "v1")
    assert warehouse.column("SELECT DISTINCT paper_id FROM revisions ORDER BY ALL") == ["forgotten", "kept"]
