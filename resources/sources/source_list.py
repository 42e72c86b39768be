"""The content of scirev-sources.json, which is a stored format."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal, Self

import msgspec

from scirev.text import digest, spelt
from scirev.versions.selection import Selection

# Each role with its column.
Columns = tuple[tuple[str, str], ...]
Status = Literal["loaded", "missing", "refused", "passed_over"]

# The `container` of all that is not a table.
PAPER_CONTAINER = "paper"
_LISTED_TABLES = 10


class Source(msgspec.Struct, omit_defaults=True):
    source_id: str
    # The name of the kind that last tried to read it.
    kind: str = ""
    # The locations of the files or folders behind a source that is not simply one itself.
    made_from: list[str] = []
    status: Status = "refused"
    problem: str | None = None
    # The status of its files, and the reading version, when it was last looked at.
    fingerprint: str | None = None
    tried_version: str | None = None
    # The times of the folders around a file that another annotator's file would give another reading.
    surroundings: str | None = None
    # The pseudonyms of those whom it names.
    people: list[str] = []

    # These describe the last load that succeeded.
    reading_version: str | None = None
    sha256: str | None = None
    modified_at: float = 0
    format: str | None = None
    container: str | None = None
    # As against a corpus or a paper, whose format gives the dataset.
    is_own_table: bool = False
    records_read: int = 0
    guesses: list[str] = []
    # Raw table name to its Parquet files.
    shards: dict[str, list[str]] = msgspec.field(default_factory=dict, name="parts")
    rows_checksum: int = 0

    # These are decided once, beside the other sources, so that a later source changes none of them.
    is_placed: bool = False
    dataset: str | None = None
    # Tasks that were exported then still bear such a name.
    earlier_datasets: list[str] = []
    # What sets its questions apart from those of another file in the dataset.
    question: str = ""
    # What goes before each paper's id, for those that are not arXiv's.
    paper_prefixes: dict[str, str] = {}
    placement_notes: list[str] = []

    def settle(self, status: Status, problem: str | None = None) -> None:
        self.status, self.problem = status, problem

    @property
    def is_listed(self) -> bool:
        """It has a row in `sources`."""
        return self.status != "passed_over"

    @property
    def is_table(self) -> bool:
        return self.container not in (None, PAPER_CONTAINER)

    @property
    def shard_names(self) -> set[str]:
        return {name for names in self.shards.values() for name in names}


class Adviser(msgspec.Struct):
    """How a language model was last asked. Its address is not kept, so no text leaves unasked."""

    model: str
    band: tuple[float, float]
    max_tokens: int


class PassedOver(msgspec.Struct, frozen=True):
    """The files that the last run did not even open."""

    n_files: int = 0
    # The first few that are tables or archives.
    tables: tuple[str, ...] = ()

    @classmethod
    def of(cls, files: Collection[Path], tables: Collection[Path]) -> Self:
        return cls(len(files), tuple(map(spelt, sorted(tables)[:_LISTED_TABLES])))


class SourceList(msgspec.Struct):
    remembered: list[str] = []
    # What --dataset and --columns said of some of those.
    datasets: dict[str, str] = {}
    columns: dict[str, Columns] = {}
    # The size and time of files that were forgotten but are still inside a folder that is read. They go by
    # `location_id`, since a file's name can hold a person's.
    forgotten: dict[str, str] = {}
    # By key: see `discovery.key_of`.
    sources: dict[str, Source] = {}
    sources_per_shard: dict[str, int] = {}
    passed_over: PassedOver = PassedOver()
    selection: Selection = Selection()
    adviser: Adviser | None = None
    # Work that the next run has to do, even if this one is killed.
    has_new_rows: bool = False
    has_unused_names: bool = False
    history_is_stale: bool = False
    # As they were shown, those of the sources that this run dropped. One may yet turn out to hold a name.
    dropped_paths: list[str] = []


def location_id(location: str) -> str:
    return digest(location.encode())
