"""What is remembered of an assignment: hashes of texts, of papers and of rows, each with its split.

Homes store these hashes and the sketches, so neither may change without a migration.
"""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scirev.documents.paper_names import IS_VERSION_LINK, without_version
from scirev.export.splits.sketches import N_HASHES, SIDES
from scirev.text import digest

# A bit for each split, so that a number is a set of splits. The further from training, the higher.
TRAIN, VALIDATION, TEST = BITS = (1, 2, 4)
SplitSets = NDArray[np.uint8]

ENTRY_SCHEMA = pl.Schema({"key": pl.UInt64(), "bit": pl.UInt8()})
TEXT_SCHEMA = pl.Schema(
    {"key": pl.UInt64(), "signature": pl.Array(pl.UInt8, N_HASHES), "opening": pl.UInt64()}
)
TEXT_KEYS = tuple(f"{side}_key" for side in SIDES)
PAPER_KEYS = ("paper_key", "later_version_key")
KEYS = (*TEXT_KEYS, *PAPER_KEYS, "row_key")


@dataclass(frozen=True)
class SplitRecord:
    entries: pl.DataFrame = field(default_factory=ENTRY_SCHEMA.to_frame)
    # The sketches of at least the texts among the entries, in any order and perhaps twice.
    texts: pl.LazyFrame = field(default_factory=lambda: TEXT_SCHEMA.to_frame().lazy())

    def splits_of(self, keys: pl.Series) -> SplitSets:
        found = keys.to_frame("key").join(self.entries, on="key", how="left", maintain_order="left")
        return found["bit"].fill_null(0).to_numpy()

    def texts_other_than(self, keys: pl.Series) -> pl.DataFrame:
        wanted = self.entries.lazy().join(keys.to_frame("key").lazy(), on="key", how="anti")
        found = self.texts.join(wanted, on="key", how="semi").collect(engine="streaming")
        return found.unique("key").sort("key")

    def entries_with(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`rows` have KEYS and `bit`. A text's split never changes, but a name can pass to another paper."""
        added = (rows.select("bit", key=name).filter(pl.col("bit") > 0).drop_nulls() for name in KEYS)
        entries = pl.concat([self.entries, *(frame.select(ENTRY_SCHEMA.names()) for frame in added)])
        return entries.sort("key", maintain_order=True).filter(
            pl.col("key").ne_missing(pl.col("key").shift(-1))
        )


def with_keys(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds KEYS, from the digests and PAPER_COLUMNS. A row's key stands for its texts in its paper."""
    later_versions = rows.select(pl.when(IS_VERSION_LINK).then("version_after")).to_series()
    rows = rows.with_columns(
        *(as_key(pl.col(f"{side}_digest")).alias(f"{side}_key") for side in SIDES),
        paper_key=_paper_keys(rows["paper_id"]),
        later_version_key=_paper_keys(later_versions),
    )
    paper, before, after = (rows[name].fill_null(0).to_numpy() for name in ("paper_key", *TEXT_KEYS))
    return rows.with_columns(row_key=np.uint64(7) * paper + np.uint64(3) * before + np.uint64(5) * after)


def as_key(digests: pl.Expr) -> pl.Expr:
    return digests.str.to_integer(base=16, dtype=pl.UInt64)


def texts_of(sketches: pl.LazyFrame) -> pl.LazyFrame:
    """Both sides of rows of SKETCH_SCHEMA, in TEXT_SCHEMA."""
    return pl.concat(
        sketches.select(
            key=as_key(pl.col(f"{side}_digest")), signature=f"{side}_signature", opening=f"{side}_opening"
        )
        for side in SIDES
    )


def _paper_keys(paper_ids: pl.Series) -> pl.Series:
    names = paper_ids.drop_nulls().unique()
    keys = [int(digest(b"paper", without_version(name).encode()), 16) for name in names]
    found = pl.DataFrame({"name": names, "key": pl.Series(keys, dtype=pl.UInt64)})
    return paper_ids.to_frame("name").join(found, on="name", how="left", maintain_order="left")["key"]
