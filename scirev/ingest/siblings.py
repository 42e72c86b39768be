"""Tells from the files beside it whether a file without an annotator's column is named after one."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from polars.exceptions import PolarsError

from scirev.errors import RefusedFile
from scirev.ingest.containers import containers
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import Likeness, field_name
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.misses import TABLE_SUFFIXES
from scirev.ingest.readers.hints import Hints
from scirev.ingest.readers.ratings.grid import without_label_word
from scirev.ingest.readers.ratings.people import person_in
from scirev.ingest.readers.ratings.profile import Profile
from scirev.ingest.readers.ratings.wide import may_name_annotator
from scirev.ingest.readers.roles import Roles
from scirev.ingest.readers.vocabulary import CRITERIA, REFERENCES, is_criterion, words
from scirev.ingest.sampling import SAMPLED_RECORDS, Sample, keys_of
from scirev.text import fold

# So that a folder of thousands of files is not read once for each of them.
_LISTED_FILES, _READ_FILES = 200, 12
_SHARED_ITEMS = 0.2
# A name of one or two words, or a role with a number.
_PERSONS_FOLDER = re.compile(r"[^\W\d_]+(?:[ _.-][^\W\d_]+|[ _-]?\d\d?)?")


class _Labelled(NamedTuple):
    sheet: Sheet
    roles: Roles
    stem: str

    @property
    def labels(self) -> set[str]:
        roles = self.roles
        columns = [*roles.labels[:1], *filter(is_criterion, roles.free), own_column(roles, self.stem)]
        return {
            label for column in filter(None, columns) for label in Profile(self.sheet.cells(column)).labels
        }

    def items(self) -> Iterator[set[tuple[bytes, ...]]]:
        """As pairs, as shown texts, and as ids. Each is empty if the sheet has no such columns."""
        roles = self.roles
        pair = [roles.before, roles.after] if roles.has_texts else []
        for columns in (pair, [roles.shown_text], [*roles.items, *roles.possible_items][:1]):
            cells = (self.sheet.ids(column) for column in columns if column)
            yield {tuple(fold(cell or "") for cell in row) for row in zip(*cells, strict=True) if any(row)}


def own_column(roles: Roles, stem: str) -> str | None:
    """The labels of `qwzx.csv` can stand under `qwzx`."""
    if not roles.items or roles.labels or roles.annotators:
        return None
    columns = [column for column in roles.free if column not in roles.items and may_name_annotator(column)]
    if len(columns) != 1:
        return None
    name = set(words(without_label_word(columns[0])))
    return columns[0] if name and name <= set(words(person_in(stem) or "")) else None


def likeness(roles: Roles, stem: str) -> Likeness:
    """Of a header, in a file of this name."""
    return max(roles.likeness, Likeness.FAINT if own_column(roles, stem) else Likeness.NONE)


def annotator_of(file: InputFile, sheet: Sheet, hints: Hints) -> str | None:
    """Another file must give such labels to the same items, and be named after somebody else."""
    others = _named_otherwise(file) if person_in(file.stem) else _in_folders_named_otherwise(file.path)
    own = _Labelled(sheet, Roles(sheet.columns, hints), file.stem)
    for path, person in islice(others, _READ_FILES):
        # Its own reading reports what is wrong with it.
        with suppress(RefusedFile, OSError, EOFError, ValueError, zlib.error, PolarsError):
            other = _start_of(InputFile(path), hints)
            if other and _have_like_labels(own, other) and _have_same_items(own, other):
                return person
    return None


def question_of(file: InputFile) -> str | None:
    """As in `qwzx_fluency.csv`."""
    return "_".join(word for word in words(file.stem) if word in CRITERIA) or None


def _named_otherwise(file: InputFile) -> Iterator[tuple[Path, str]]:
    """Files that may be another annotator's, each with who this one's then is."""
    ending = file.path.name[len(file.stem) :]
    with os.scandir(file.path.parent) as entries:
        names = sorted(entry.name for entry in islice(entries, _LISTED_FILES) if entry.is_file())
    # Those of its own kind first, since only a few are read.
    for name in sorted(names, key=lambda name: not name.endswith(ending)):
        unzipped = Path(name.removesuffix(".gz"))
        is_table = name.endswith(ending) or unzipped.suffix.lower() in TABLE_SUFFIXES
        stem = name.removesuffix(ending) if name.endswith(ending) else unzipped.stem
        if is_table and not name.startswith((".", "~")) and (person := _person_beside(file.stem, stem)):
            yield file.path.with_name(name), person


def _in_folders_named_otherwise(path: Path) -> Iterator[tuple[Path, str]]:
    """The same for a folder for each annotator, as in `qwzx/labels.csv`."""
    folder = path.absolute().parent
    is_reference = REFERENCES.intersection(words(path.stem))
    if is_reference or not _PERSONS_FOLDER.fullmatch(folder.name) or not person_in(folder.name):
        return
    with suppress(OSError):
        for other in sorted(islice(folder.parent.iterdir(), _LISTED_FILES)):
            if os.access(other / path.name, os.R_OK) and (person := _person_beside(folder.name, other.name)):
                yield other / path.name, person


def _person_beside(name: str, other_name: str) -> str | None:
    """Who `name` stands for, if the other stands for somebody else. What both have is the project's."""
    shared = set(words(name)) & set(words(other_name))
    person, other = person_in(name, shared), person_in(other_name, shared)
    return person if person and other and words(person) != words(other) else None


def _start_of(file: InputFile, hints: Hints) -> _Labelled | None:
    for split in containers(hints.numbered_columns).values():
        pieces = split(file, lambda keys: likeness(Roles(keys, hints), file.stem))
        sample = Sample(pieces).fill(SAMPLED_RECORDS)
        if any(map(keys_of, sample.pieces)):
            sheet = sample.sheets()[0]
            return _Labelled(sheet, Roles(sheet.columns, hints), file.stem)
    return None


def _have_like_labels(one: _Labelled, other: _Labelled) -> bool:
    if set(map(field_name, one.sheet.columns)) == set(map(field_name, other.sheet.columns)):
        return True
    # Under different headers, only the labels show that the two did the same work.
    return not other.roles.annotators and bool(one.labels & other.labels)


def _have_same_items(one: _Labelled, other: _Labelled) -> bool:
    """By their texts if both have them, since ids start at 1 in every study."""
    for ours, theirs in zip(one.items(), other.items(), strict=True):
        if ours and theirs:
            return len(ours & theirs) >= _SHARED_ITEMS * min(len(ours), len(theirs))
    return False
