"""Assigns splits to rows in memory."""

import polars as pl

from scirev.documents.paper_names import PAPER_COLUMNS
from scirev.export.splits.assignment import Corpus, assign
from scirev.export.splits.groups import KEY
from scirev.export.splits.record import SplitRecord, texts_of
from scirev.export.splits.shares import Shares
from scirev.export.splits.sketches import with_sketches
from tests.records import gibberish

SCHEMA = dict.fromkeys((*PAPER_COLUMNS, "paragraph_id", "text_before", "text_after"), pl.String) | {
    "is_exported": pl.Boolean
}


class Runs:
    """Each run sees the record that the earlier ones left."""

    def __init__(self, shares=None):
        self.shares, self.record = shares or Shares(), SplitRecord()

    def tables(self, *rows):
        """Each row gives only the columns that matter to it."""
        filled = [
            {"dataset": "d", "revision_id": f"{n:05}", "is_exported": True} | row
            for n, row in enumerate(rows)
        ]
        for n, row in enumerate(filled):
            for column, seed in (("text_before", f"old{n}"), ("text_after", f"new{n}")):
                if column not in row:
                    row[column] = gibberish(seed)
        revisions = pl.DataFrame(filled, SCHEMA)
        inputs = {"revisions": revisions.lazy(), "candidates": revisions.drop_nulls("paragraph_id").lazy()}
        sketches = with_sketches(revisions).drop("is_exported", *PAPER_COLUMNS[2:], "paragraph_id").lazy()
        standings = revisions.select(*KEY, "is_exported", is_unscored=False).lazy()
        splits, entries = assign(Corpus(*inputs.values(), sketches, standings), self.shares, self.record)
        self.record = SplitRecord(
            entries, pl.concat([self.record.texts, texts_of(sketches)]).collect().lazy()
        )
        return {**inputs, "splits": splits.sort("revision_id").lazy()}

    def splits(self, *rows):
        return self.tables(*rows)["splits"].collect()["split"].to_list()


def tables(*rows):
    return Runs().tables(*rows)
