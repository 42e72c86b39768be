import gzip
import os
import shutil

import polars as pl
import pytest

from resources.home import Home
from resources.sources import sightings
from resources.sources.raw_layer import RawLayer
from resources.sources.registry import SAMPLE, Registry
from scirev.errors import ScirevError
from tests.driving import Warehouse
from tests.records import jsonl, pararev, write


def texts(warehouse):
    return warehouse.column("SELECT text_before FROM revisions ORDER BY ALL")


def forget(home, path):
    registry = Registry(home)
    registry.forget(path)
    registry.save()


def test_an_unchanged_file_is_not_opened_and_a_touched_one_is_not_parsed(tmp_path, warehouse, monkeypatch):
    dump = jsonl(tmp_path / "dump", pararev())
    assert len(warehouse.load(dump).files_read) == 1
    with monkeypatch.context() as patch:
        patch.delattr(sightings, "hashlib")
        assert warehouse.load().files_read == []
    os.utime(dump, (1, 1))
    assert warehouse.load(dump).files_read == []
    assert texts(warehouse) == ["The old text."]


def test_a_changed_file_replaces_its_own_rows_even_with_its_size_and_time_restored(tmp_path, home, warehouse):
    dump = jsonl(tmp_path / "dump", pararev(0, "Old."))
    warehouse.load(dump, jsonl(tmp_path / "other", pararev(5, "Other.")))
    status = dump.stat()
    os.utime(jsonl(dump, pararev(1, "New.")), ns=(status.st_atime_ns, status.st_mtime_ns))
    assert texts(warehouse.load()) == ["New.", "Other."]
    assert len(list((home.layers / "raw").iterdir())) == 2


@pytest.mark.parametrize(
    ("harm", "status"), [(os.remove, "missing"), (lambda path: write(path, "junk"), "refused")]
)
def test_a_file_that_is_gone_or_ruined_keeps_its_rows_until_it_is_forgotten(
    tmp_path, home, warehouse, harm, status
):
    dump = jsonl(tmp_path / "dump", pararev())
    warehouse.load(dump)
    harm(dump)
    assert warehouse.load().rows("SELECT status, records_loaded FROM sources") == [(status, 1)]
    assert texts(warehouse) == ["The old text."]
    forget(home, dump)
    assert texts(warehouse.load()) == []
    assert not list((home.layers / "raw").iterdir())


def test_a_file_that_comes_back_is_loaded_again(tmp_path, warehouse):
    dump = jsonl(tmp_path / "dump", pararev())
    warehouse.load(dump)
    away = dump.rename(tmp_path / "away")
    warehouse.load()
    away.rename(dump)
    assert warehouse.load().rows("SELECT status, problem FROM sources") == [("loaded", None)]


def test_a_folder_is_watched_without_its_litter_and_a_forgotten_file_stays_out(tmp_path, home, warehouse):
    first = jsonl(tmp_path / "a", pararev(0, "A."))
    for litter in (".hidden", "b.part", "~$b.xlsx", ".git/config"):
        write(tmp_path / litter, "junk")
    (tmp_path / "loop").symlink_to(tmp_path)
    warehouse.load(tmp_path)
    jsonl(tmp_path / "deep" / "b", pararev(1, "B."))
    assert warehouse.load().value("SELECT count(*) FROM sources") == 2
    forget(home, first)
    assert texts(warehouse.load()) == ["B."]
    assert texts(warehouse.load(first)) == ["A.", "B."]


def test_a_moved_home_still_knows_its_inbox(tmp_path, home, warehouse):
    jsonl(home.inbox / "dump", pararev())
    warehouse.load()
    moved = Warehouse(Home(home.root.rename(tmp_path / "it's [new]*"))).load()
    assert moved.rows("SELECT path, status FROM sources") == [("inbox/dump", "loaded")]
    assert moved.files_read == []


@pytest.mark.parametrize("is_given_itself", [False, True])
def test_a_file_name_that_is_not_utf8_loads(tmp_path, warehouse, is_given_itself):
    path = jsonl(tmp_path / "in" / os.fsdecode(b"caf\xe9.jsonl"), {"before": "a", "after": "b"})
    assert (
        warehouse.load(path if is_given_itself else path.parent).value("SELECT dataset FROM revisions")
        == "caf\\xe9"
    )


def test_lost_parquet_is_rebuilt_or_else_named(tmp_path, home, warehouse):
    dump = jsonl(tmp_path / "dump", pararev())
    warehouse.load(dump)
    shutil.rmtree(home.layers / "raw")
    assert texts(warehouse.load()) == ["The old text."]
    shutil.rmtree(home.layers / "raw")
    dump.unlink()
    with pytest.raises(ScirevError, match="dump are lost"):
        warehouse.load()


def test_the_sample_never_counts_with_a_real_corpus(tmp_path, warehouse):
    warehouse.load(SAMPLE, jsonl(tmp_path / "mine.jsonl", {"before": "a", "after": "b"}))
    assert warehouse.value("SELECT count(DISTINCT dataset) FROM revisions") == 3
    assert texts(warehouse.load(jsonl(tmp_path / "real", pararev()))) == ["The old text.", "a"]


def test_a_later_format_and_a_foreign_folder_are_refused(tmp_path, home):
    write(home.stamp, '{"format_version": 99}')
    with pytest.raises(ScirevError, match="Upgrade scirev"):
        home.create()
    (tmp_path / "project" / "layers").mkdir(parents=True)
    with pytest.raises(ScirevError, match="not a scirev home"):
        Home(tmp_path / "project").create()


def test_a_file_is_forgotten_by_the_path_through_a_linked_folder(tmp_path, home, warehouse):
    jsonl(tmp_path / "elsewhere" / "dump", pararev())
    home.create()
    (home.inbox / "link").symlink_to(tmp_path / "elsewhere")
    assert texts(warehouse.load()) == ["The old text."]
    forget(home, home.inbox / "link" / "dump")
    assert texts(warehouse.load()) == []


def test_small_files_share_parquet_and_leave_no_trace_in_it(tmp_path, home, warehouse):
    def stored():
        return sorted(pl.read_parquet(list((home.layers / "raw").iterdir()))["text_before"])

    files = [jsonl(tmp_path / "in" / f"{n}.jsonl", pararev(n, f"Text {n}.")) for n in range(4)]
    warehouse.load(tmp_path / "in")
    assert len(list((home.layers / "raw").iterdir())) == 1

    jsonl(files[0], pararev(0, "Changed."))
    files[1].unlink()
    registry = Registry(home)
    registry.forget(files[2])
    registry.save()
    assert warehouse.load().files_read == [str(files[0])]
    expected = ["Changed.", "Text 1.", "Text 3."]
    assert stored() == warehouse.column("SELECT text_before FROM revisions ORDER BY ALL") == expected


def test_a_file_with_a_wrong_gzip_checksum_is_not_read_by_every_run(tmp_path, warehouse):
    packed = gzip.compress(jsonl(tmp_path / "dump", pararev()).read_bytes())
    warehouse.load(write(tmp_path / "dump.gz", packed[:-8] + bytes(4) + packed[-4:]))
    assert warehouse.value("SELECT status FROM sources") == "refused"
    assert warehouse.load().files_read == []


def test_a_lost_list_of_sources_does_not_empty_the_warehouse(tmp_path, home, warehouse):
    warehouse.load(jsonl(tmp_path / "dump", pararev()))
    listed = home.sources.rename(tmp_path / "aside")
    (tmp_path / "dump").unlink()
    with pytest.raises(ScirevError, match="is missing"):
        RawLayer(home).find()
    listed.rename(home.sources)
    assert warehouse.load().value("SELECT count(*) FROM revisions") == 1
