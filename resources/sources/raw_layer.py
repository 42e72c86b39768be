"""Keeps the raw Parquet layer in step with the inputs."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

import polars as pl

from resources.home import Home
from resources.home.identities import load_pseudonyms, save_pseudonyms
from resources.sources.discovery import Input
from resources.sources.listing import listing, shown_paths
from resources.sources.names import drop_unused_names, note_exposed_names
from resources.sources.placing import place_sources, placement
from resources.sources.reading import Job, Stored, batched_jobs, sha256, store
from resources.sources.registry import SAMPLE, Registry
from resources.sources.source_list import PassedOver, Source
from resources.storage.code_version import release_version
from resources.storage.fingerprints import fingerprint
from resources.storage.raw_shards import drop_stale_rows
from resources.storage.shards import Shards
from scirev.documents.latex.folders import is_table_or_archive
from scirev.errors import ScirevError
from scirev.ingest.bystanders import has_table_name
from scirev.ingest.chunks import Changes, Whole
from scirev.ingest.own_output import is_own_output
from scirev.parallel.progress import Progress
from scirev.parallel.workers import Workers
from scirev.schema.frames import polars_schema
from scirev.schema.raw import RAW_TABLES
from scirev.text import digest

_SECONDS_BETWEEN_SAVES = 10
# Less than this is read before worker processes would have started.
_SMALL_BYTES = 4 * 2**20

log = logging.getLogger("scirev")


class RawLayer:
    def __init__(self, home: Home) -> None:
        self.registry = Registry(home)
        self.pseudonyms = load_pseudonyms(home)
        self._home = home
        self._shards = Shards(home.layers / "raw")
        self._damaged_shards: set[str] = set()

    def changed(self, inputs: Mapping[str, Input]) -> dict[str, str]:
        """The fingerprints of the inputs that may differ from what was read, by location."""
        fingerprints = {location: self._fingerprint(location, input_) for location, input_ in inputs.items()}
        known = self.registry.sources
        return {
            place: now
            for place, now in fingerprints.items()
            if place not in known
            or known[place].fingerprint != now
            or _has_new_sibling(known[place], inputs[place])
        }

    def refresh(self, workers: Workers) -> list[str]:
        """Reads what is new or changed, and returns the locations of the inputs that were read."""
        if not self._home.sources.exists():
            # Before anything is deleted, since this refuses if the list was lost.
            self.registry.save()
        inputs, sources = self.registry.inputs(), self.registry.sources
        self._shards.keep_only(self._used_shards())
        self._damaged_shards = self._used_shards() - self._shards.sound()
        damaged = {place for place, source in sources.items() if source.shard_names & self._damaged_shards}
        for location in damaged:
            sources[location].fingerprint = sources[location].reading_version = None
        pending, known_annotators = {}, set(self.pseudonyms.annotators)
        shown_before = [place for place, source in sources.items() if source.status != "passed_over"]
        for location, now in self.changed(inputs).items():
            source = self.registry.source(location)
            source.earlier = inputs[location].earlier
            if self._has_same_content(location, inputs[location]):
                source.fingerprint, source.status, source.problem = now, "loaded", None
            elif not (inputs[location].is_named or source.sha256) and is_own_output(inputs[location].path):
                source.fingerprint, source.status, source.problem = now, "passed_over", "scirev wrote it"
            else:
                pending[location] = now
        self._read({location: inputs[location] for location in pending}, pending, workers)
        self._retire_sample()
        self._mark_missing(inputs)
        for location in sorted(damaged & sources.keys()):
            if sources[location].reading_version is None:
                self._save()
                [path] = shown_paths(self.registry, self.pseudonyms, [location])
                raise ScirevError(
                    f"The stored rows of {path} are lost. Restore the file, or `scirev forget` it."
                )
        self._drop_stale_rows()
        place_sources(self.registry, self.scan(), self.pseudonyms, has_read=bool(pending))
        note_exposed_names(self.registry, self.pseudonyms, known_annotators, shown_before)
        self._drop_stale_rows()
        if self.registry.state.has_unused_names:
            drop_unused_names(self.registry, self.pseudonyms, self.scan())
        files = self.registry.passed_over
        self.registry.state.passed_over = PassedOver.of(
            files, [f for f in files if is_table_or_archive(f.name)]
        )
        self._save()
        self._shards.keep_only(self._used_shards())
        return list(pending)

    def find(self):
        return pl.DataFrame({"kind": ["tables"] * len(self.registry.inputs())}, {"kind": pl.String})

    def read(self, kind, workers):
        return self.refresh(workers) if kind.name == "tables" else []

    def place(self):
        pass

    def found_version(self):
        return "1"

    def data_version(self, kind):
        return "1"

    def placed_version(self):
        return self.fingerprint()

    def sources_of(self, kind):
        return self.listing()

    def inbox_fingerprint(self):
        files = [f for i in self.registry.inputs(True).values() for f in i.files]
        return fingerprint(*files), files

    def scan(self) -> dict[str, pl.LazyFrame]:
        """Each raw table, over all sources in the order of their locations."""
        sources = [source for _, source in sorted(self.registry.sources.items())]
        return {
            table.name: self._shards.scan(
                list({name: None for source in sources for name in source.shards.get(table.name, ())}),
                polars_schema(table),
            )
            for table in RAW_TABLES.values()
        }

    def listing(self) -> pl.DataFrame:
        """What the registry knows of each source, with no absolute path and no annotator's name."""
        return listing(self.registry, self.pseudonyms)

    def fingerprint(self) -> str:
        """The same for as long as the normalised tables would be."""
        sources = sorted(self.registry.sources.items())
        shards = [source.shards for _, source in sources if source.shards]
        state = shards, self.listing().rows(), placement(self.registry), sorted(self.pseudonyms.people)
        return digest(ascii(state).encode())

    def _read(self, inputs: Mapping[str, Input], fingerprints: Mapping[str, str], workers: Workers) -> None:
        sizes = {location: sum(map(_size, input_.files)) for location, input_ in inputs.items()}
        total = sum(sizes.values())
        if total < _SMALL_BYTES and len(inputs) < 200 and not workers.is_remote:
            workers = Workers()
        # With many inputs, the workers are kept busy without splitting any.
        largest_whole = max(_SMALL_BYTES, total / (4 * workers.count)) if workers.count > 1 else total
        jobs = (
            job for place in inputs for job in self._jobs(place, inputs[place], sizes[place], largest_whole)
        )
        progress, last_save = (
            Progress(f"Reading {len(inputs):,} new or changed inputs", total),
            time.monotonic(),
        )
        results = workers.map(partial(store, self._shards, self.pseudonyms.key), batched_jobs(jobs))
        for location, chunks in groupby(chain.from_iterable(results), attrgetter("location")):
            stored = []
            for chunk in chunks:
                stored.append(chunk)
                progress.advance(chunk.size)
            self._record(location, inputs[location], fingerprints[location], stored)
            if time.monotonic() - last_save > _SECONDS_BETWEEN_SAVES:
                self._save()
                last_save = time.monotonic()

    def _jobs(self, location: str, input_: Input, size: int, largest_whole: float) -> Iterator[Job]:
        job = partial(Job, location, self.registry.sources[location].source_id)
        whole = Whole(input_.path, self.registry.hints(location, input_.is_named))
        if input_.versions:
            yield job(size, Changes(*input_.versions), input_.files)
        elif size <= largest_whole:
            yield job(size, whole, input_.files)
        else:
            yield job(0, None, input_.files)
            yield from (job(chunk_size, chunk) for chunk, chunk_size in whole.split())

    def _record(
        self, location: str, input_: Input, fingerprint_before: str, stored: Sequence[Stored]
    ) -> None:
        """If the input is refused, its earlier rows stay."""
        source = self.registry.sources[location]
        source.fingerprint = fingerprint_before
        source.problem = next((chunk.problem for chunk in stored if chunk.problem), None)
        is_unread = bool(source.problem and not source.sha256 and has_table_name(input_.path))
        source.surroundings = _surroundings(input_) if is_unread or stored[-1].awaits_sibling else None
        if not (input_.is_named or source.sha256) and any(chunk.is_no_input for chunk in stored):
            source.status = "passed_over"
            return
        if self._fingerprint(location, input_) != fingerprint_before:
            source.problem = "it changed while it was read; the next run reads it again"
        # Also those of a refused file, whose own name may hold one of theirs.
        people = {alias: name for chunk in stored for alias, name in chunk.people.items()}
        for alias, name in people.items():
            self.pseudonyms.people.setdefault(alias, name)
        self.pseudonyms.annotators.update(*(chunk.annotators for chunk in stored))
        source.status = "refused" if source.problem else "loaded"
        if source.problem:
            source.people = sorted({*source.people, *people})
            source.fingerprint = None if any(chunk.is_transient for chunk in stored) else fingerprint_before
            return
        last = stored[-1]
        source.reading_version, source.sha256, source.shards = (
            self._reading_version(location, input_),
            stored[0].sha256,
            {},
        )
        source.format, source.container, source.records_read = last.format, last.container, last.records_read
        source.dataset = last.corpus or (source.dataset if source.is_own_table else None)
        source.is_own_table, source.people = last.corpus is None, sorted(people)
        source.guesses = list(dict.fromkeys(guess for chunk in stored for guess in chunk.guesses))
        source.modified_at = max(map(_modified_at, input_.files), default=0)
        for chunk in stored:
            for table, names in chunk.shards.items():
                source.shards[table] = list(dict.fromkeys((*source.shards.get(table, ()), *names)))

    def _has_same_content(self, location: str, input_: Input) -> bool:
        source = self.registry.sources[location]
        if _has_new_sibling(source, input_):
            return False
        with suppress(OSError):
            return source.reading_version == self._reading_version(
                location, input_
            ) and source.sha256 == sha256(input_.files)
        return False

    def _retire_sample(self) -> None:
        """Model-written records must never count towards a real corpus's figures."""
        sources = self.registry.sources
        sample = self.registry.within(self.registry.location(SAMPLE), sources)
        real = {source.format for location, source in sources.items() if location not in sample} - {None}
        if shared := real & {sources[location].format for location in sample}:
            self.registry.forget(SAMPLE)
            log.warning(
                "The bundled sample is left out, since this home has real %s data", min(map(str, shared))
            )

    def _mark_missing(self, inputs: Mapping[str, Input]) -> None:
        sources = self.registry.sources
        for location in sources.keys() - inputs.keys():
            source, path = sources[location], self.registry.path(location)
            # Such as a lone LaTeX file that has become part of a paper's folder, or the reverse.
            is_in_a_paper = any(str(above) in inputs for above in Path(location).parents)
            is_read_otherwise = path.is_file() or (
                path.is_dir() and (is_in_a_paper or bool(self.registry.within(location, inputs)))
            )
            if source.sha256 is None or is_read_otherwise:
                del sources[location]
            else:
                source.status, source.fingerprint = "missing", None
                source.problem = "the file has gone; its rows stay until `scirev forget`"

    def _reading_version(self, location: str, input_: Input) -> str:
        """Other code, another key, other names or other options would give other rows for the same bytes."""
        versions = [(version.paper_id, version.name) for version in input_.versions or ()]
        names = versions, [file.parts[len(input_.path.parts) - 1 :] for file in input_.files]
        hints = self.registry.hints(location, input_.is_named)
        return digest(release_version().encode(), self.pseudonyms.key, ascii((names, hints)).encode())

    def _fingerprint(self, location: str, input_: Input) -> str:
        return f"{fingerprint(*input_.files)} {self._reading_version(location, input_)}"

    def _used_shards(self) -> set[str]:
        return {name for source in self.registry.sources.values() for name in source.shard_names}

    def _save(self) -> None:
        # The key first: rows must never be on record under a key that is not.
        save_pseudonyms(self._home, self.pseudonyms)
        self._drop_stale_rows()
        self.registry.save()

    def _drop_stale_rows(self) -> None:
        drop_stale_rows(self._shards, self.registry.sources.values(), self._damaged_shards)


def _surroundings(input_: Input) -> str:
    return " ".join(str(_modified_at(folder)) for folder in input_.path.parents[:2])


def _has_new_sibling(source: Source, input_: Input) -> bool:
    return source.surroundings is not None and source.surroundings != _surroundings(input_)


def _modified_at(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return 0


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0
