"""Tells from the files beside it whether a file without an annotator's column is named after one."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from scirev.errors import RefusedFile
from scirev.ingest.containers import Container
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import field_name
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers.hints import Hints
from scirev.ingest.readers.ratings.people import person_in
from scirev.ingest.readers.roles import Roles
from scirev.ingest.readers.vocabulary import CRITERIA, REFERENCES, words
from scirev.ingest.sampling import SAMPLED_RECORDS, Sample

# So that a folder of thousands of files is not read once for each of them.
_LISTED_FILES, _READ_FILES = 200, 12
_SHARED_ITEMS = 0.2
# A name of one or two words, or a role with a number.
_PERSONS_FOLDER = re.compile(r"[^\W\d_]+(?:[ _.-][^\W\d_]+|[ _-]?\d\d?)?")


def annotator_of(file: InputFile, sheet: Sheet, split: Container, hints: Hints) -> str | None:
    """Another file must have the same header, rate the same items, and be named after somebody else."""
    items = _items(sheet, hints)
    header = set(map(field_name, sheet.columns))
    others = _named_otherwise(file) if person_in(file.stem) else _in_folders_named_otherwise(file.path)
    for path, person in islice(others, _READ_FILES):
        # Its own reading reports what is wrong with it.
        with suppress(RefusedFile, OSError, EOFError, ValueError):
            pieces = split(InputFile(path), lambda keys: Roles(keys, hints).likeness)
            for other in Sample(pieces).fill(SAMPLED_RECORDS).sheets()[:1]:
                if set(map(field_name, other.columns)) != header:
                    continue
                theirs = _items(other, hints)
                if len(items & theirs) >= _SHARED_ITEMS * min(len(items), len(theirs)) > 0:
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
    stems = [
        name.removesuffix(ending)
        for name in names
        if name.endswith(ending) and not name.startswith((".", "~"))
    ]
    for stem in stems:
        if person := _person_beside(file.stem, stem):
            yield file.path.with_name(stem + ending), person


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


def _items(sheet: Sheet, hints: Hints) -> set[tuple[str | None, ...]]:
    """With their texts, since two systems' rewrites of the same sentences are not the same items."""
    roles = Roles(sheet.columns, hints)
    columns = [roles.before, roles.after] if roles.has_texts else [*roles.items, *roles.possible_items][:1]
    return set(zip(*(sheet.ids(column) for column in columns if column), strict=True))
