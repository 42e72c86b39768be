"""Chooses a file's container and reader from what is in it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest import misses, siblings
from scirev.ingest.containers import containers
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import Likeness, Record, field_name
from scirev.ingest.containers.table import Table, one_by_one
from scirev.ingest.plain_tables import Plain, plain_reading
from scirev.ingest.readers import all_readers, pairs
from scirev.ingest.readers.base import Origin, Reader
from scirev.ingest.readers.hints import NO_HINTS, Hints
from scirev.ingest.readers.roles import Roles
from scirev.ingest.sampling import SAMPLED_RECORDS, Sample, keys_of
from scirev.privacy.pseudonyms import Pseudonyms

_BINARY = ("parquet", "excel")


@dataclass(frozen=True)
class Recognised:
    container: str
    reader: Reader
    pieces: Iterator[Record | Table]
    # As far as they apply to this file.
    hints: Hints
    plain: Plain | None = None

    def origin(self, stem: str, pseudonyms: Pseudonyms) -> Origin:
        origin = Origin(stem, self.reader.dataset or self.hints.dataset or stem, pseudonyms, hints=self.hints)
        if self.plain:
            origin.annotator, origin.question = self.plain.annotator, self.plain.question
            origin.awaits_sibling = self.plain.awaits_sibling
            origin.sheet_names, origin.merged_column = self.plain.sheet_names, self.plain.merged_column
            origin.guesses += self.plain.guesses
        return origin


class _Matcher:
    """Judges some keys, and remembers the closest miss for the error message."""

    def __init__(self, hints: Hints, stem: str = "") -> None:
        self.hints, self._stem = hints, stem
        self.best = Likeness.NONE
        self.closest: tuple[int, RefusedFile | None] = (0, None)
        self._is_first = True

    def likeness(self, keys: Iterable[str]) -> Likeness:
        keys = tuple(keys)
        likeness = (
            Likeness.FULL if _corpus_reader(keys) else siblings.likeness(Roles(keys, self.hints), self._stem)
        )
        self.best = max(self.best, likeness)
        if len(keys) > 1 and likeness < Likeness.FULL:
            miss = misses.closest_miss(keys)
            # One word in a later row is only a value.
            if miss[0] > max(self.closest[0], 0 if self._is_first else 1):
                self.closest = miss
            self._is_first = False
        return likeness

    def choose(self, sample: Sample) -> Reader | None:
        """The reader that most records call for. Any plain table is one of pairs until more is known."""
        votes: Counter[Reader] = Counter()
        faint_votes = 0
        for keys, count in Counter(map(keys_of, sample.pieces)).items():
            likeness = self.likeness(keys)
            if likeness == Likeness.FULL:
                votes[_corpus_reader(keys) or pairs.READER] += count
            faint_votes += likeness > Likeness.NONE
        return votes.most_common(1)[0][0] if votes else pairs.READER if faint_votes else None


def _corpus_reader(keys: Iterable[str]) -> Reader | None:
    names = set(map(field_name, keys))
    matches = [
        (len(fields), reader)
        for reader in all_readers()
        for fields in reader.required_fields
        if reader is not pairs.READER and names.issuperset(fields) and reader.accepts(names)
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None


def recognise(file: InputFile, hints: Hints = NO_HINTS) -> Recognised:
    if not file.head.strip():
        raise NotAnInput("the file is empty")
    matcher = _Matcher(hints, file.stem)
    first_problem = ""
    for container, split in containers(hints.numbered_columns).items():
        sample = Sample(split(file, matcher.likeness))
        try:
            # A workbook's last sheet can be the one that counts, and it is in memory anyway.
            sample.fill(math.inf if container == "excel" else 1)
            sample.fill(SAMPLED_RECORDS if sample.pieces and isinstance(sample.pieces[0], Record) else 0)
        except RefusedFile as refusal:
            is_meant = (
                container in _BINARY or matcher.best >= Likeness.FAIR or misses.shows_known_fields(file)
            )
            if is_meant or file.suffix in (".csv", ".tsv") or not file.is_plain:
                raise
            raise NotAnInput(str(refusal)) from refusal
        if reader := matcher.choose(sample):
            if container in ("csv", "jsonl") and misses.is_quotation(file, sample, hints):
                raise NotAnInput(
                    "not recognised: it reads as a note that quotes some records, not as a table"
                )
            try:
                return _recognised(container, reader, sample, hints, file)
            except NotAnInput as refusal:
                closest = _closest(matcher, file)
                raise closest if closest and not isinstance(closest, NotAnInput) else refusal from None
        if file.head.lstrip().startswith((b"{", b"[")):
            first_problem = first_problem or _first_problem(sample)
        if file.head.startswith((b"PAR1", b"PK\x03\x04")) and container == "excel":
            break

    if first_problem:
        raise (RefusedFile if misses.shows_known_fields(file) else NotAnInput)(first_problem)
    if matcher.best >= Likeness.FAIR:
        raise NotAnInput("the file has a header but no records")
    if hints.columns and hints.is_named:
        raise RefusedFile(
            f"no header has all the columns of --columns ({', '.join(role for role, _ in hints.columns)})"
        )
    # What the file does hold is not quoted: without a header, its first row can name an annotator.
    raise _closest(matcher, file) or NotAnInput(misses.NOT_RECOGNISED)


def recognise_frame(frame: pl.DataFrame, hints: Hints) -> Recognised:
    sample = Sample(iter([Table.of_frame(frame, first_line=1)])).fill(math.inf)
    matcher = _Matcher(hints)
    if reader := matcher.choose(sample) or (pairs.READER if hints.columns else None):
        return _recognised("frame", reader, sample, hints, None)
    raise matcher.closest[1] or NotAnInput(misses.NOT_RECOGNISED)


def _recognised(
    container: str, reader: Reader, sample: Sample, hints: Hints, file: InputFile | None
) -> Recognised:
    if reader is not pairs.READER:
        applicable = hints if reader.takes_columns else hints._replace(columns=())
        return Recognised(container, reader, iter(sample), applicable)
    plain = plain_reading(sample, hints, file, container)
    return Recognised(container, plain.reader, iter(sample), plain.hints, plain)


def _first_problem(sample: Sample) -> str:
    first = next(one_by_one(sample.pieces), None)
    return f"line {first.line} is {first.problem}" if first and first.problem else ""


def _closest(matcher: _Matcher, file: InputFile) -> RefusedFile | None:
    n_fields, refusal = matcher.closest
    # A word such as `before` turns up in prose and in settings too.
    is_table = file.suffix in misses.TABLE_SUFFIXES - ({".json"} if n_fields < 2 else set())
    if refusal is None or is_table or (n_fields > 1 and matcher.hints.is_named):
        return refusal
    return NotAnInput(str(refusal)) if n_fields > 1 or not file.suffix else None
