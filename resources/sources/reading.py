"""What a worker does with a chunk of an input: it stores the rows, and says where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from resources.sources.finding import Found
from resources.sources.kinds.base import Chunk, Reading, Summary
from resources.sources.sightings import sha256
from resources.storage.raw_shards import ShardWriter, Written
from resources.storage.shards import Shards
from scirev.errors import NotAnInput, RefusedFile, UnreadableFile
from scirev.ingest.batches import Batch
from scirev.ingest.ingestion import refusing_unreadable
from scirev.parallel.batching import batched
from scirev.privacy.pseudonyms import Pseudonyms

_BATCH_JOBS, _BATCH_BYTES = 100, 2 * 2**20


@dataclass(frozen=True)
class Job:
    key: str
    source_id: str
    size: int
    chunk: Chunk
    # The files of an input whose SHA-256 the search failed to get.
    unhashed: Sequence[Path] = ()


@dataclass
class Stored:
    key: str
    size: int
    sha256: str | None = None
    summary: Summary = field(default_factory=Summary)
    written: Written = field(default_factory=Written)
    people: dict[str, str] = field(default_factory=dict)
    annotators: set[str] = field(default_factory=set)
    problem: str | None = None
    is_no_input: bool = False
    # The problem lay in the disk or the network, and is worth another try.
    is_transient: bool = False


def jobs_of(key: str, source_id: str, found: Found, may_split: bool) -> Iterator[Job]:
    kind, job = found.input.kind, partial(Job, key, source_id)
    unhashed = () if found.sighting.sha256 else found.input.files
    try:
        with refusing_unreadable():
            chunks = kind.split(found.input, found.hints) if may_split and not unhashed else None
            is_split = False
            for chunk, size in chunks or ():
                is_split = True
                yield job(size, chunk)
            if not is_split:
                yield job(found.sighting.size, kind.whole(found.input, found.hints), unhashed)
    except RefusedFile as refusal:
        yield job(0, partial(_refuse, refusal))


def batched_jobs(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    return batched(jobs, lambda job: job.size, _BATCH_JOBS, _BATCH_BYTES)


def store(shards: Shards, pseudonym_key: bytes, jobs: Sequence[Job]) -> list[Stored]:
    writer, results = ShardWriter(shards), []
    for job in jobs:
        stored, pseudonyms = Stored(job.key, job.size), Pseudonyms(pseudonym_key)
        try:
            for batch in _batches(job, Reading(job.source_id, pseudonyms), stored):
                writer.add(batch, stored.written)
        except RefusedFile as refusal:
            stored.problem, stored.is_transient = str(refusal), isinstance(refusal, UnreadableFile)
            stored.is_no_input = isinstance(refusal, NotAnInput)
        stored.people, stored.annotators = pseudonyms.people, pseudonyms.annotators
        results.append(stored)
    writer.flush()
    return results


def _batches(job: Job, reading: Reading, stored: Stored) -> Iterator[Batch]:
    """Apart from `store`, so that a full disk is not taken for a fault of the input."""
    with refusing_unreadable():
        yield from job.chunk(reading)
        stored.summary = reading.summary
        if job.unhashed:
            stored.sha256 = sha256(job.unhashed)


def _refuse(refusal: RefusedFile, _: Reading) -> Iterator[Batch]:
    raise refusal
