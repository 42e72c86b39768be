"""Great Expectations needs pandas frames in memory, so it is first shown the few rows that decide a rule."""

from collections.abc import Sequence

import polars as pl

from scirev.checks.rule import Expectation

BATCH_ROWS = 500_000


def deciding_rows(rows: pl.LazyFrame, expectations: Sequence[Expectation]) -> tuple[int, pl.DataFrame]:
    """The number of rows, and some of them that meet the expectations only if all do."""
    picks = [expectation.deciding for expectation in expectations if expectation.deciding is not None]
    keys = [
        pl.struct(expectation.columns).hash() for expectation in expectations if expectation.deciding is None
    ]
    is_picked = pl.any_horizontal(pl.int_range(pl.len()) == 0, *picks)
    read = list(dict.fromkeys(name for expectation in expectations for name in expectation.columns))
    n_rows, picked, hashes = 0, [rows.select(read).clear().collect()], []
    for batch in rows.select(read).collect_batches(chunk_size=BATCH_ROWS):
        n_rows += len(batch)
        picked.append(batch.filter(is_picked))
        hashes.append(batch.select(key.alias(str(place)) for place, key in enumerate(keys)))
    if n_rows and any(column.n_unique() < n_rows for column in pl.concat(hashes)):
        return n_rows, rows.select(read).collect(engine="streaming")
    return n_rows, pl.concat(picked)
