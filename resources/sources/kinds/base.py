"""What a kind of source is: a way to find inputs, to fingerprint them and to read them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from resources.sources.source_list import PAPER_CONTAINER
from resources.storage.code_version import code_version
from scirev.ingest.batches import Batch, PlacedRow, batches_of
from scirev.ingest.readers.hints import Hints
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.schema.raw import RAW_TABLES, Row


@dataclass(frozen=True)
class Input:
    """A source as it lies on the disk now."""

    kind: "SourceKind"
    # The files or folders that it is made from. It is listed under the last.
    paths: tuple[Path, ...]
    # Of each path: a spelling that stays right when the home moves.
    locations: tuple[str, ...]
    # The user pointed at this very file, so it is refused, and not passed over, if it is no input.
    is_named: bool = True

    @property
    def path(self) -> Path:
        return self.paths[-1]

    @property
    def location(self) -> str:
        return self.locations[-1]

    @cached_property
    def files(self) -> list[Path]:
        return self.kind.files(self)


class Entries(NamedTuple):
    """What the search meets in one folder, or those of its entries that the user gave."""

    folder: Path
    paths: Collection[Path]
    # Opens a file, to see whether a reader of tables knows it.
    is_known_table: Callable[[Path], bool]
    is_paper: bool = False
    is_inside_paper: bool = False


class Match(NamedTuple):
    """Entries that together are one input."""

    paths: tuple[Path, ...]
    # Those of them in which the search is to look for nothing else.
    used_up: Collection[Path] = ()


@dataclass
class Summary:
    """What a chunk turned out to be."""

    format: str | None = None
    container: str | None = None
    # None for people's own tables, whose dataset is decided once all files are read.
    corpus: str | None = None
    # From the start of the input to the end of the chunk.
    records_read: int = 0
    guesses: list[str] = field(default_factory=list)
    awaits_sibling: bool = False


@dataclass
class Reading:
    """What a chunk is read with. It leaves its summary here."""

    source_id: str
    pseudonyms: Pseudonyms
    summary: Summary = field(default_factory=Summary)

    def batches(
        self, groups: Iterable[Iterable[Row]], *, format: str, corpus: str, n_before: int = 0
    ) -> Iterator[Batch]:
        """For a source that is no table. Each group, such as the rows of one paper, counts as one record."""
        self.summary = Summary(format, PAPER_CONTAINER, corpus, n_before)

        def numbered() -> Iterator[PlacedRow]:
            for number, rows in enumerate(groups, n_before + 1):
                self.summary.records_read = number
                yield from (((number, number), row) for row in rows)

        return batches_of(numbered(), self.source_id, corpus)


# All or a part of an input, for a worker to read. It must pickle, and may raise RefusedFile.
Chunk = Callable[[Reading], Iterable[Batch]]


class SourceKind(ABC):
    """All that its module imports counts towards its code version. What is slow to load is imported late."""

    name: str
    description: str
    row_types: Collection[type[Row]]
    # Shown after the path, where that can be a source of another kind too.
    label: str = ""

    @property
    def raw_tables(self) -> tuple[str, ...]:
        return tuple(table.name for row_type, table in RAW_TABLES.items() if row_type in self.row_types)

    @property
    def code_version(self) -> str:
        return code_version(type(self).__module__)

    def find(self, entries: Entries) -> Iterable[Match]:
        """The inputs that show by their names or their neighbours. Every run asks this, so it is quick."""
        return ()

    def takes(self, path: Path) -> bool:
        """Whether a file or a paper's folder that no match used up is of this kind. It may be opened."""
        return False

    def files(self, input_: Input) -> list[Path]:
        """Those whose content decides the rows. Their status is the input's fingerprint."""
        return list(input_.paths)

    @abstractmethod
    def whole(self, input_: Input, hints: Hints) -> Chunk: ...

    def split(self, input_: Input, hints: Hints) -> Iterable[tuple[Chunk, int]] | None:
        """For a large input: chunks that give the rows of the whole, each with its size in bytes."""
        return None
