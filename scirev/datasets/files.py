"""A table file, and several that make one dataset."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from scirev.datasets.contents import Contents, RawContents
from scirev.privacy.known_names import KnownNames
from scirev.text.file_words import WORD_OF_TIME, telling_words, words_of

NESTED_EXPORT, FLAT_EXPORT = LABEL_STUDIO_FORMATS = ("label_studio", "label_studio_flat")
# As Label Studio names a download: project-7-at-2024-01-05-10-00-3f9c0a41.json.
EXPORT_NAME = r"project-(\d+)-at-(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)"
_MADE_BY_MACHINE = re.compile(rf"{EXPORT_NAME}(-[0-9a-f]+\b)?|\b(?=[a-f]*\d)[0-9a-f]{{8,}}\b")
_GAP = "\0"


@dataclass(eq=False)
class TableFile:
    source_id: str
    path: PurePath
    format: str
    sha256: str | None
    raw: RawContents
    # Pseudonym to name.
    people: Mapping[str, str]
    # None until it is decided.
    dataset: str | None = None
    # What sets its questions apart from another file's: empty if nothing need, None until it is decided.
    question: str | None = None

    @property
    def contents(self) -> Contents:
        return self.raw.of(self.source_id)

    @property
    def stem(self) -> str:
        return PurePath(self.path.stem if self.path.suffix.lower() == ".gz" else self.path.name).stem

    @property
    def is_export(self) -> bool:
        return self.format in LABEL_STUDIO_FORMATS

    @property
    def has_only_pairs(self) -> bool:
        return bool(self.contents.pairs) and not self.contents.rated_items

    @property
    def projects(self) -> set[str]:
        return self.contents.projects or {number for number, *_ in re.findall(EXPORT_NAME, self.stem)}

    @cached_property
    def folder(self) -> PurePath:
        """A folder for each annotator is as good as a file for each."""
        parent = self.path.parent
        return parent.parent if _GAP in self._without_annotator(parent.name) else parent

    @cached_property
    def subject(self) -> str:
        """The words of the stem, less the name of the file's only annotator."""
        return "_".join(words_of(self._without_annotator(self.stem)))

    @property
    def lasting_words(self) -> tuple[str, ...]:
        """The words of the stem that are neither generic nor of time."""
        words = telling_words(_MADE_BY_MACHINE.sub(" ", self.stem))
        return tuple(word for word in words if not WORD_OF_TIME.fullmatch(word))

    @property
    def is_named_after_annotator(self) -> bool:
        return self.folder != self.path.parent or _GAP in self._without_annotator(self.stem)

    def _without_annotator(self, name: str) -> str:
        if len(self.contents.annotators) != 1:
            return name
        [annotator] = self.contents.annotators
        if annotator in self.people:
            return KnownNames({_GAP: self.people[annotator]}).in_name(name)
        # A code is too short to be sought inside a word, and `study1` is not named after the annotator 1.
        return re.sub(rf"(?i)(?<![^\W_]){re.escape(annotator)}(?![^\W_])", _GAP, name)


@dataclass(eq=False)
class Group:
    """The files of one dataset."""

    files: list[TableFile]
    # None for a dataset that is new.
    name: str | None = None
    # Why files were put together.
    reasons: list[str] = field(default_factory=list)
    # Why it was not put with files that have its items.
    reservation: str | None = None

    @cached_property
    def contents(self) -> Contents:
        together = Contents()
        for file in self.files:
            together.add(file.contents)
        return together

    @property
    def label(self) -> str:
        """For a message."""
        return (
            self.name or next((file for file in self.files if file.has_only_pairs), self.files[0]).path.name
        )

    @property
    def has_file_of_pairs(self) -> bool:
        return bool(self.contents.pairs) and any(file.has_only_pairs for file in self.files)

    def can_take(self, other: "Group") -> bool:
        """No dataset is renamed, no rating is lost, and no id comes to stand for two pairs."""
        return not (
            other is self
            or (self.name and other.name)
            or self.contents.repeats_ratings_of(other.contents)
            or (
                self.contents.has_other_texts_than(other.contents)
                and not self.contents.n_tasks_like(other.contents)
            )
        )
