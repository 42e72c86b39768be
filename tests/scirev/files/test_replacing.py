import pytest

from resources.storage.json_files import write_json
from scirev.files.replacing import remove_unfinished, replacing
from tests.driving import die_while_writing


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(tmp_path / "a") as staged:
        staged.write_text("half")
        raise ZeroDivisionError
    assert (names(tmp_path), (tmp_path / "a").read_text()) == (["a"], "old")


def test_a_folder_is_replaced_whole_and_keeps_its_mode(tmp_path):
    (folder := tmp_path / "set").mkdir(0o700)
    (folder / "old").touch()
    with replacing(folder, durable=True) as staged:
        staged.mkdir()
        (staged / "new").touch()
    assert (names(tmp_path), names(folder), folder.stat().st_mode & 0o777) == (["set"], ["new"], 0o700)


def test_only_what_was_left_of_the_named_files_is_swept(tmp_path):
    die_while_writing(tmp_path / "a.json")
    (tmp_path / ".a.json.mine").touch()
    with replacing(tmp_path / "b.csv") as staged:
        staged.touch()
        remove_unfinished(tmp_path, "*.json")
    assert names(tmp_path) == [".a.json.mine", "b.csv"]


def test_a_run_sweeps_its_home_but_not_an_export_that_is_being_written_there(home):
    home.create()
    write_json(home.private / "names.json", {}, 0o600)
    die_while_writing(home.sources)
    (home.private / ".names.json.x1.scirev-draft").touch()
    with replacing(home.root / "pairs.csv") as staged, home.locked():
        staged.touch()
    assert list(home.root.rglob(".*")) == [] and (home.root / "pairs.csv").exists()
    assert (home.private / "names.json").stat().st_mode & 0o777 == 0o600
