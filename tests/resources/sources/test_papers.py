import errno
import gzip
import json
import tarfile
from contextlib import nullcontext

import pytest

from resources.orchestration import compute_resource
from resources.sources import loading, reading
from resources.sources.registry import Registry
from scirev.documents.latex import sources
from scirev.ingest import chunks
from scirev.ingest.containers import input_file
from scirev.parallel.workers import Workers
from tests.corpus import bulk_tar, candidates, contents, paper, two_versions
from tests.driving import Warehouse
from tests.records import jsonl, pararev, write


def test_papers_become_candidates_and_only_new_ones_are_mined(tmp_path, warehouse):
    folder = tmp_path / "papers"
    write(folder / "first" / "main.tex", paper(1))
    write(folder / "2301.00002v1.gz", gzip.compress(paper(2).encode()))
    write(folder / "2301.00003v1.gz", gzip.compress(paper(3, n_drafts=0).encode()))
    warehouse.load(folder)

    query = "SELECT dataset, source_file, kind, comment_line_start, paragraph_line_start, score FROM candidate_comments"
    assert warehouse.rows(f"{query} WHERE paper_id = 'first' ORDER BY ALL") == [
        ("mined", "main.tex", "comment", 3, 4, None),
        ("mined", "main.tex", "comment", 6, 7, None),
    ]
    assert warehouse.rows("SELECT paper_id, n_candidates FROM papers ORDER BY ALL") == [
        ("2301.00002v1", 2), ("2301.00003v1", 0), ("first", 2)
    ]  # fmt: skip

    write(folder / "first" / "main.tex", paper(1, n_drafts=3))
    assert warehouse.load(enrich=True).files_read == [str(folder / "first")]
    assert warehouse.rows("SELECT count(*), count_if(is_revision) FROM candidate_comments") == [(5, 5)]


def test_every_paper_of_a_bulk_tar_is_mined_or_counted_with_its_reason(tmp_path, warehouse):
    others = {
        "2301.10000.pdf": b"%PDF-1.5",
        "2301.10001.gz": gzip.compress(b"%auto-ignore"),
        "2301.10002.gz": b"\x1f\x8bxx",
    }
    warehouse.load(bulk_tar(tmp_path / "arXiv_src_2301_001.tar", 3, **others))

    assert warehouse.rows("SELECT records_read, records_loaded, records_quarantined FROM sources") == [
        (6, 3, 3)
    ]
    assert warehouse.rows("SELECT raw, split_part(reason, ':', 1) FROM quarantine ORDER BY record") == [
        ("2301.10000", "pdf_only"), ("2301.10001", "withdrawn"), ("2301.10002", "corrupt")
    ]  # fmt: skip


def test_a_damaged_archive_is_refused_and_keeps_its_earlier_rows(tmp_path, warehouse):
    archive = write(tmp_path / "2301.00001.gz", gzip.compress(paper(1).encode()))
    warehouse.load(archive)
    write(archive, archive.read_bytes()[:-30])
    assert warehouse.load().rows("SELECT status, split_part(problem, ':', 1) FROM sources") == [
        ("refused", "corrupt")
    ]
    assert warehouse.value("SELECT count(*) FROM candidate_comments") == 2


def test_papers_and_dumps_share_the_inbox(home, warehouse):
    write(home.inbox / "draft.tex", paper(1))
    jsonl(home.inbox / "dump.jsonl", pararev())
    assert warehouse.load().column("SELECT format FROM sources ORDER BY ALL") == ["latex", "pararev"]


@pytest.mark.parametrize("first", ["metadata", "papers"])
def test_the_snapshot_gives_licences_to_papers(tmp_path, warehouse, first):
    by, none = "http://creativecommons.org/licenses/by/4.0/", None
    entries = [
        {"id": f"2301.0000{n}", "submitter": "x", "categories": "cs.CL", "license": [by, none][n]}
        for n in (0, 1)
    ]
    inputs = {
        "metadata": write(tmp_path / "snapshot.json", "\n".join(map(json.dumps, entries))),
        "papers": bulk_tar(tmp_path / "src.tar", 3),
    }
    warehouse.load(inputs.pop(first)).load(*inputs.values())
    for table in ("papers", "revisions", "candidate_comments"):
        assert warehouse.column(
            f"SELECT any_value(licence) FROM {table} GROUP BY paper_id ORDER BY paper_id"
        ) == [by, None, None]


def test_versions_give_revisions_and_the_reasons_for_which_some_are_not_selected(tmp_path, home, warehouse):
    warehouse.load(two_versions(tmp_path / "papers" / "essay").parent, enrich=True)
    query = "SELECT paper_id, version_before, version_after, reasons[1] FROM revisions JOIN selection USING (dataset, revision_id) ORDER BY revision_id"
    assert warehouse.rows(query) == [
        ("essay", "v1", "v2", None),
        ("essay", "v1", "v2", "no_sentence_changed_enough"),
    ]
    assert warehouse.value("SELECT count(*) FROM sentence_pairs") == 6
    assert warehouse.column("SELECT kind FROM unpaired_paragraphs ORDER BY ALL") == ["added", "deleted"]
    assert warehouse.column("SELECT paper_id FROM papers ORDER BY ALL") == ["essay/v1", "essay/v2"]

    registry = Registry(home)
    registry.selection = type(registry.selection)(min_length=5000)
    registry.save()
    assert warehouse.load(enrich=True).files_read == []
    assert warehouse.column("SELECT reasons[1] FROM selection") == ["too_short"] * 2


def test_inputs_that_are_split_among_workers_give_the_rows_of_the_whole(
    tmp_path, home, warehouse, monkeypatch
):
    dump = candidates(tmp_path / "in" / "dump.jsonl", 300)
    lines = dump.read_bytes().splitlines()
    write(dump, b"\xef\xbb\xbf" + b"\r\n".join([*lines[:200], b"", b"{cut", *lines[200:], lines[0]]))
    bulk_tar(tmp_path / "in" / "src.tar", 40, **{"2301.10000.pdf": b"%PDF-1.5"})
    whole = contents(warehouse.load(tmp_path / "in").home.warehouse)

    monkeypatch.setattr(loading, "_SMALL_BYTES", 0)
    monkeypatch.setattr(reading, "_BATCH_JOBS", 1)
    monkeypatch.setattr(chunks, "_LINES_BYTES", 1)
    other = Warehouse(type(home)(tmp_path / "other")).load(tmp_path / "in", jobs=2).home
    assert all(len(source.shards["revisions"]) > 1 for source in Registry(other).sources.values())
    assert contents(other.warehouse) == whole


@pytest.mark.parametrize(
    ("old", "new", "source_file"), [("a/main.tex", "a/final.tex", "a/final.tex"), ("a", "b", "b/main.tex")]
)
def test_a_name_that_changes_inside_a_paper_changes_in_its_rows(tmp_path, warehouse, old, new, source_file):
    folder = tmp_path / "2301.00001"
    write(folder / "a" / "main.tex", paper(1))
    warehouse.load(folder)
    (folder / old).rename(folder / new)
    assert warehouse.load().value("SELECT DISTINCT source_file FROM candidate_comments") == source_file


@pytest.mark.parametrize("n_workers", [1, 2])
@pytest.mark.parametrize(
    ("make", "module", "function"),
    [
        (lambda folder: candidates(folder / "dump.jsonl", 2), input_file.InputFile, "blocks"),
        (lambda folder: write(folder / "draft.tex", paper(1)), sources, "gather"),
        (lambda folder: bulk_tar(folder / "src.tar", 2), tarfile.TarFile, "extractfile"),
        (lambda folder: two_versions(folder / "essay"), sources, "gather"),
    ],
)
def test_an_input_that_the_disk_failed_to_give_is_read_by_the_next_run(
    tmp_path, warehouse, monkeypatch, make, module, function, n_workers
):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    make(tmp_path / "in")
    monkeypatch.setattr(loading, "_SMALL_BYTES", 0)
    with monkeypatch.context() as patch:
        patch.setattr(module, function, fail)
        # These workers share the process, and so the fault.
        patch.setattr(compute_resource, "local_workers", lambda _: nullcontext(Workers(count=n_workers)))
        warehouse.load(tmp_path / "in")
    assert warehouse.column("SELECT DISTINCT status FROM sources") == ["refused"]
    assert warehouse.load().column("SELECT DISTINCT status FROM sources") == ["loaded"]
