"""Finds the edits of each revision, measures them, and notes the features that tell its intention."""

import polars as pl

from resources.enrichments.enrichment import REVISION_KEY, Enrichment, Tables, Work
from scirev.edits import edit_rows, rebuilds
from scirev.intentions.features import DESCRIPTION_SCHEMA, describe
from scirev.schema.changes import EDIT_FEATURES, EDITS, REVISION_MEASURES
from scirev.schema.detections import DETECTIONS
from scirev.schema.frames import polars_schema
from scirev.schema.labels import IS_REVISION
from scirev.schema.tables import ANNOTATIONS, CANDIDATES, REVISIONS


def find_edits(work: Work) -> Tables:
    cache = work.cache("descriptions", pl.Schema({**polars_schema(REVISION_MEASURES), **DESCRIPTION_SCHEMA}))
    revisions = work.tables["revisions"].select(REVISION_KEY)
    wanted = revisions.join(_judged_no_revision(work.tables), on=REVISION_KEY, how="anti")
    rows = work.fill(cache, wanted, lambda: described, "Finding the edits of")
    return {EDITS.name: edit_rows(rows), REVISION_MEASURES.name: rows, EDIT_FEATURES.name: rows}


def described(revisions: pl.DataFrame) -> pl.DataFrame:
    rows = revisions.hstack(describe(revisions))
    is_whole = ~(pl.col("before_is_cut") | pl.col("after_is_cut")) & pl.col("n_edits").is_not_null()
    return rows.with_columns(edits_rebuild_text=pl.when(is_whole).then(rebuilds(rows)))


def _judged_no_revision(tables: Tables) -> pl.LazyFrame:
    """The keys of such candidates. The annotators' majority outranks the detector."""
    vote = pl.col("labels").list.first().replace_strict({"revision": 1, "not_revision": -1}, default=0)
    votes = (
        tables["annotations"]
        .filter(question=IS_REVISION.name)
        .group_by("dataset", revision_id="item_id")
        .agg(lead=vote.sum())
    )
    is_revision = pl.when(pl.col("lead") != 0).then(pl.col("lead") > 0).otherwise("is_revision")
    return (
        tables["candidates"]
        .join(votes, on=REVISION_KEY, how="left", validate="1:1")
        .join(tables["detections"], on=REVISION_KEY, how="left", validate="1:1")
        .filter(~is_revision)
        .select(REVISION_KEY)
    )


ENRICHMENT = Enrichment(
    name="find_edits",
    inputs=(REVISIONS, CANDIDATES, ANNOTATIONS, DETECTIONS),
    outputs=(EDITS, REVISION_MEASURES, EDIT_FEATURES),
    function=find_edits,
)
