"""Groups the revisions, and gives each new group its split under the default seed and shares."""

import logging

import polars as pl

from resources.enrichments.enrichment import Enrichment, Tables, Work
from resources.splits.published import keep_published_splits
from resources.splits.record import KeptSplits
from resources.storage.code_version import code_version
from scirev.export.splits.assignment import Corpus
from scirev.export.splits.shares import Shares
from scirev.export.splits.sketches import SKETCH_SCHEMA, with_sketches
from scirev.export.standings import standings_of
from scirev.schema.changes import PREDICTED_INTENTIONS
from scirev.schema.detections import DETECTIONS
from scirev.schema.frames import polars_schema
from scirev.schema.splits import SPLITS
from scirev.schema.tables import ANNOTATIONS, CANDIDATES, MINED_PASSAGES, REVISIONS

log = logging.getLogger("scirev")


def assign_splits(work: Work) -> Tables:
    keep_published_splits(work.home)
    revisions = work.tables["revisions"]
    cache = work.cache("sketches", SKETCH_SCHEMA, code_version(with_sketches.__module__))
    sketches = work.fill(cache, revisions, lambda: with_sketches, "Sketching")
    if not work.workers:
        # Groups of only some revisions would leak.
        return {SPLITS.name: pl.LazyFrame(schema=polars_schema(SPLITS))}
    corpus = Corpus(
        revisions, work.tables["candidates"], sketches, standings_of(work.tables, sketches).lazy()
    )
    splits = KeptSplits(work.home, Shares()).assign(corpus)
    if n_joining := splits["joins_splits"].sum():
        log.warning("Revisions that would join two splits, and so are in none: %d", n_joining)
    return {SPLITS.name: splits.lazy()}


ENRICHMENT = Enrichment(
    name="assign_splits",
    # The last four decide which revisions an export keeps, by which the splits are balanced.
    inputs=(REVISIONS, CANDIDATES, ANNOTATIONS, MINED_PASSAGES, DETECTIONS, PREDICTED_INTENTIONS),
    outputs=(SPLITS,),
    function=assign_splits,
    further_code=("resources.splits.record",),
)
