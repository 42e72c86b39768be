"""Where an export may go, and how a folder takes the place of an earlier one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from resources.home import Home
from resources.sources.source_list import SourceList
from resources.storage.json_files import read_json
from scirev.errors import ScirevError
from scirev.export.card import MARK
from scirev.files.replacing import replacing
from scirev.text import unspelt

CARD = "README.md"


def refuse_if_precious(target: Path, home: Home) -> None:
    """`target` is resolved."""
    places = (target, *target.parents)
    if (
        target in (home.warehouse.resolve(), home.root)
        or home.inbox in places
        or any(map(home.is_own, places))
    ):
        raise ScirevError(f"{target} is part of the home, so nothing was written. Choose another --out.")
    if target.exists() and home.sources.exists():
        sources = read_json(home.sources, SourceList).sources
        for source in (Path(unspelt(at)) for at in sources if sources[at].status != "passed_over"):
            # Resolving every path of a large corpus would take seconds.
            may_be_there = target.name in source.parts or source.is_symlink()
            if may_be_there and source.resolve().is_relative_to(target):
                raise ScirevError(f"{source} is a source of the warehouse. Choose another --out.")


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """A new folder that takes the place of `folder` once it is whole. Old and new splits are never mixed."""
    _refuse_unless_ours(folder)
    with replacing(folder) as staged:
        staged.mkdir()
        yield staged
        _refuse_unless_ours(folder)


def _refuse_unless_ours(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ScirevError(
            f"{folder} is a file. Name a folder, or a file that ends in .parquet, .jsonl or .csv."
        )
    card = (folder / CARD).read_text("utf-8", "replace") if (folder / CARD).is_file() else ""
    for path in sorted(folder.iterdir()):
        is_listed = path.name == CARD or f'"path": {json.dumps(path.name)}' in card
        if not (MARK in card and is_listed and path.is_file()):
            raise ScirevError(
                f"{folder} holds {path.name}, which no export wrote, so nothing was changed. "
                "Move it, or choose a new or empty folder."
            )
    if folder == Path.cwd():
        raise ScirevError("An export replaces its folder, so --out cannot be the current one.")
