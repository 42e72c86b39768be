"""The home's record of splits: a file for each seed and shares, and the sketches that they share."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from filelock import FileLock

from resources.home import Home
from resources.splits.published import FIRST_PLACES, FIRST_ROWS, record_of
from scirev.errors import ScirevError
from scirev.export.splits.assignment import Corpus, assign
from scirev.export.splits.first_format import first_entries
from scirev.export.splits.record import TEXT_SCHEMA, SplitRecord, texts_of
from scirev.export.splits.shares import Shares
from scirev.files.replacing import remove_unfinished, replacing


class KeptSplits:
    def __init__(self, home: Home, shares: Shares) -> None:
        self._folder, self._path, self._shares = home.splits, record_of(home, shares), shares

    def assign(
        self, corpus: Corpus, first: pl.DataFrame | None = None, *, settles_unscored: bool = True
    ) -> pl.DataFrame:
        """The rows of `splits`. Nobody sees them before they are on record."""
        with self.locked():
            record = self.read(first)
            table, entries = assign(corpus, self._shares, record, settles_unscored)
            if not (self._path.exists() and entries.equals(record.entries)):
                # The texts go first, so that an entry never lacks its sketch.
                self.add_texts(texts_of(corpus.sketches).join(entries.lazy(), on="key", how="semi"))
                self.write(entries)
        return table

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Each record has a lock of its own, which a run holds only while it assigns."""
        self._folder.mkdir(exist_ok=True)
        with FileLock(self._folder / f"{self._shares.name}.lock"):
            remove_unfinished(self._folder, f"*{self._shares.name}.*parquet")
            yield

    def read(self, first: pl.DataFrame | None = None) -> SplitRecord:
        """`first` are the entries to begin with if there is no record yet."""
        if self._path.exists():
            first = _scan(self._path).collect()
        elif first is None and (self._folder / FIRST_PLACES).exists():
            rows, places = (_scan(self._folder / name) for name in (FIRST_ROWS, FIRST_PLACES))
            first = first_entries(rows, places, self._shares)
        return SplitRecord(SplitRecord().entries if first is None else first, self.texts())

    def texts(self) -> pl.LazyFrame:
        signature = pl.col("signature").bin.reinterpret(dtype=TEXT_SCHEMA["signature"])
        shards = (_scan(path).with_columns(signature) for path in self._folder.glob("texts.*.parquet"))
        return pl.concat([TEXT_SCHEMA.to_frame().lazy(), *shards])

    def add_texts(self, texts: pl.LazyFrame) -> None:
        new = texts.drop_nulls("key").join(self.texts().select("key"), on="key", how="anti")
        if new.select(pl.len()).collect(engine="streaming").item():
            name = f"texts.{self._shares.name}.{uuid.uuid4().hex[:12]}.parquet"
            # Parquet would spend four bytes on each number of an array.
            signature = pl.col("signature").arr.to_list().cast(pl.Binary)
            self.store(name, new.filter(pl.col("key").is_first_distinct()).with_columns(signature))

    def write(self, entries: pl.DataFrame) -> None:
        self.store(self._path.name, entries.lazy())

    def store(self, name: str, rows: pl.LazyFrame) -> None:
        with replacing(self._folder / name, durable=True) as staged, staged.open("wb") as file:
            rows.sink_parquet(file, compression="uncompressed", statistics=False)


def _scan(path: Path) -> pl.LazyFrame:
    rows = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    try:
        rows.collect_schema()
    except pl.exceptions.PolarsError as error:
        raise ScirevError(f"{path} is damaged: {error}. Restore it from a backup.") from error
    return rows
