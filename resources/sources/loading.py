"""Has the workers read the inputs that are new or changed, and records what came of each."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

from resources.sources.finding import Found
from resources.sources.kinds.base import SourceKind
from resources.sources.names import ExposedNames
from resources.sources.raw_store import RawStore
from resources.sources.reading import Stored, batched_jobs, jobs_of, store
from resources.sources.source_list import Source, location_id
from resources.storage.fingerprints import fingerprint
from resources.storage.raw_shards import Written
from scirev.ingest.bystanders import has_table_name
from scirev.ingest.own_output import is_own_output
from scirev.parallel.progress import Progress
from scirev.parallel.workers import Workers
from scirev.text import digest

_SECONDS_BETWEEN_SAVES = 10
# Less than this is read before worker processes would have started.
_SMALL_BYTES, _FEW_INPUTS = 4 * 2**20, 200


class Loader:
    """For the inputs of one kind."""

    def __init__(self, raw: RawStore, kind: SourceKind) -> None:
        self._raw, self._kind = raw, kind
        self._registry, self._pseudonyms = raw.registry, raw.pseudonyms
        self._code_version = f"{kind.name} {kind.code_version}".encode()
        self._exposed_names = ExposedNames(raw.registry, raw.pseudonyms)

    def load(self, inputs: Mapping[str, Found], workers: Workers) -> list[str]:
        """Returns the keys of those that were read."""
        changed = {key: found for key, found in inputs.items() if self._has_changed(key, found)}
        if not changed:
            return []
        unread = {}
        for key, found in changed.items():
            source = self._registry.sources.get(key)
            if source and self._has_same_content(source, found):
                self._looked_at(key, found).settle("loaded")
            elif _may_be_passed_over(source, found) and is_own_output(found.input.path):
                self._looked_at(key, found).settle("passed_over", "scirev wrote it")
            else:
                unread[key] = found
        self._read(unread, workers)
        self._save()
        return list(unread)

    def _has_changed(self, key: str, found: Found) -> bool:
        source = self._registry.sources.get(key)
        return (
            source is None
            or source.fingerprint != found.sighting.fingerprint
            or source.tried_version != self._reading_version(found)
            or self._has_new_sibling(source, found)
        )

    def _has_same_content(self, source: Source, found: Found) -> bool:
        return (
            source.reading_version == self._reading_version(found)
            and source.sha256 == found.sighting.sha256
            and not self._has_new_sibling(source, found)
        )

    def _read(self, inputs: Mapping[str, Found], workers: Workers) -> None:
        total = sum(found.sighting.size for found in inputs.values())
        if total < _SMALL_BYTES and len(inputs) < _FEW_INPUTS and not workers.is_remote:
            workers = Workers()
        # With many inputs, the workers are kept busy without splitting any.
        largest_whole = max(_SMALL_BYTES, total / (4 * workers.count)) if workers.count > 1 else total
        jobs = chain.from_iterable(
            jobs_of(key, location_id(key), found, may_split=found.sighting.size > largest_whole)
            for key, found in inputs.items()
        )
        results = workers.map(partial(store, self._raw.shards, self._pseudonyms.key), batched_jobs(jobs))
        progress = Progress(f"Reading {len(inputs):,} new or changed inputs", total)
        last_save = time.monotonic()
        for key, chunks in groupby(chain.from_iterable(results), attrgetter("key")):
            stored = []
            for chunk in chunks:
                stored.append(chunk)
                progress.advance(chunk.size)
            self._record(self._looked_at(key, inputs[key]), inputs[key], stored)
            if time.monotonic() - last_save > _SECONDS_BETWEEN_SAVES:
                self._save()
                last_save = time.monotonic()

    def _looked_at(self, key: str, found: Found) -> Source:
        source = self._registry.source(key)
        source.kind = self._kind.name
        source.made_from = [] if found.input.locations == (key,) else list(found.input.locations)
        source.fingerprint, source.tried_version = found.sighting.fingerprint, self._reading_version(found)
        return source

    def _record(self, source: Source, found: Found, stored: Sequence[Stored]) -> None:
        """If the input is refused, its earlier rows stay."""
        problem = next((chunk.problem for chunk in stored if chunk.problem), None)
        is_unread_table = problem and not source.sha256 and has_table_name(found.input.path)
        awaits_sibling = is_unread_table or stored[-1].summary.awaits_sibling
        source.surroundings = self._surroundings(found) if awaits_sibling else None
        if _may_be_passed_over(source, found) and any(chunk.is_no_input for chunk in stored):
            source.settle("passed_over", problem)
            return
        if fingerprint(*found.input.files) != found.sighting.fingerprint:
            problem = "it changed while it was read; the next run reads it again"
        # Also those of a refused file, whose own name may hold one of theirs.
        people = self._learn_people(stored)
        if problem:
            source.settle("refused", problem)
            source.people = sorted({*source.people, *people})
            if any(chunk.is_transient for chunk in stored):
                source.fingerprint = None
            return
        source.settle("loaded")
        source.people = sorted(people)
        _record_rows(source, found, stored)
        self._registry.state.has_new_rows = True

    def _learn_people(self, stored: Sequence[Stored]) -> set[str]:
        people = {alias: name for chunk in stored for alias, name in chunk.people.items()}
        for alias, name in people.items():
            self._pseudonyms.people.setdefault(alias, name)
        self._pseudonyms.annotators.update(*(chunk.annotators for chunk in stored))
        return set(people)

    def _reading_version(self, found: Found) -> str:
        """Other code, another key, other names or other options would give other rows for the same bytes."""
        return digest(self._code_version, self._pseudonyms.key, found.names_and_options)

    def _has_new_sibling(self, source: Source, found: Found) -> bool:
        return source.surroundings is not None and source.surroundings != self._surroundings(found)

    def _surroundings(self, found: Found) -> str:
        folder = found.input.path.parent
        # Every run writes to the folder around the inbox.
        folders = [folder] if folder == self._registry.home.inbox else [folder, folder.parent]
        return " ".join(str(_modified_at(folder)) for folder in folders)

    def _save(self) -> None:
        self._exposed_names.note()
        self._raw.save()


def _may_be_passed_over(source: Source | None, found: Found) -> bool:
    """It only lay in a folder, and has never given rows."""
    return not (found.input.is_named or (source and source.sha256))


def _record_rows(source: Source, found: Found, stored: Sequence[Stored]) -> None:
    sha256, summary = found.sighting.sha256 or stored[0].sha256, stored[-1].summary
    if sha256 != source.sha256 or not source.modified_at:
        source.modified_at = max(map(_modified_at, found.input.files), default=0)
    source.reading_version, source.sha256 = source.tried_version, sha256
    source.format, source.container = summary.format, summary.container
    source.records_read = summary.records_read
    source.dataset = summary.corpus or (source.dataset if source.is_own_table else None)
    source.is_own_table = summary.corpus is None
    source.guesses = list(dict.fromkeys(guess for chunk in stored for guess in chunk.summary.guesses))
    written = Written()
    for chunk in stored:
        written.add_checksum(chunk.written.checksum)
        for table, names in chunk.written.shards.items():
            written.add(table, names)
    source.shards, source.rows_checksum = written.shards, written.checksum


def _modified_at(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return 0
