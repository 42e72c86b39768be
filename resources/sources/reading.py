"""What a worker does with a chunk of an input: it stores the rows, and says where."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from resources.storage.raw_shards import ShardNames, ShardWriter
from resources.storage.shards import Shards
from scirev.errors import NotAnInput, RefusedFile, UnreadableFile
from scirev.ingest.chunks import Chunk
from scirev.ingest.conversion import Batch
from scirev.ingest.ingestion import refusing_unreadable
from scirev.parallel.batching import batched
from scirev.privacy.pseudonyms import Pseudonyms

_BATCH_JOBS, _BATCH_BYTES = 100, 2 * 2**20


@dataclass(frozen=True)
class Job:
    location: str
    source_id: str
    size: int
    chunk: Chunk | None
    # Files whose SHA-256 is wanted.
    hashed: Sequence[Path] = ()


@dataclass
class Stored:
    location: str
    size: int
    sha256: str | None = None
    format: str | None = None
    container: str | None = None
    # None for people's own tables, whose dataset is decided once all files are read.
    corpus: str | None = None
    awaits_sibling: bool = False
    guesses: list[str] = field(default_factory=list)
    # From the start of the input to the end of the chunk.
    records_read: int = 0
    shards: ShardNames = field(default_factory=dict)
    people: dict[str, str] = field(default_factory=dict)
    annotators: set[str] = field(default_factory=set)
    problem: str | None = None
    is_no_input: bool = False
    # The problem lay in the disk or the network, and is worth another try.
    is_transient: bool = False


def store(shards: Shards, key: bytes, jobs: Sequence[Job]) -> list[Stored]:
    writer, results = ShardWriter(shards), []
    for job in jobs:
        stored, pseudonyms = Stored(job.location, job.size), Pseudonyms(key)
        try:
            for batch in _batches(job, pseudonyms, stored):
                writer.add(batch, stored.shards)
        except RefusedFile as refusal:
            stored.problem, stored.is_transient = str(refusal), isinstance(refusal, UnreadableFile)
            stored.is_no_input = isinstance(refusal, NotAnInput)
        stored.people, stored.annotators = pseudonyms.people, pseudonyms.annotators
        results.append(stored)
    writer.flush()
    return results


def batched_jobs(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    return batched(jobs, lambda job: job.size, _BATCH_JOBS, _BATCH_BYTES)


def _batches(job: Job, pseudonyms: Pseudonyms, stored: Stored) -> Iterator[Batch]:
    """Apart from `store`, so that a full disk is not taken for a fault of the input."""
    with refusing_unreadable():
        if job.chunk:
            conversion, stored.container, pieces = job.chunk.open(job.source_id, pseudonyms)
            yield from conversion.convert(pieces)
            stored.format, stored.corpus = conversion.reader.name, conversion.reader.dataset
            stored.guesses, stored.awaits_sibling = (
                conversion.origin.guesses,
                conversion.origin.awaits_sibling,
            )
            stored.records_read = conversion.records_read
        if job.hashed:
            stored.sha256 = sha256(job.hashed)


def sha256(files: Sequence[Path]) -> str:
    """That of a single file, or of the names and sums of several."""
    sums = []
    for path in files:
        with path.open("rb") as file:
            sums.append(hashlib.file_digest(file, "sha256").hexdigest())
    folder = os.path.commonpath(files) if files else ""
    names = [os.path.relpath(path, folder) for path in files]
    return sums[0] if len(sums) == 1 else hashlib.sha256(ascii((names, sums)).encode()).hexdigest()
