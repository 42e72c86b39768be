"""Scores each candidate with the detector, and asks a language model where it is unsure."""

import polars as pl

from resources.enrichments.enrichment import BATCH_ROWS, REVISION_KEY, TEXTS, Enrichment, Tables, Work
from resources.sources.settings import remembered_settings
from resources.sources.source_list import Adviser
from scirev.detector import with_detections
from scirev.schema.detections import DETECTIONS
from scirev.schema.frames import polars_schema
from scirev.schema.tables import CANDIDATES, REVISIONS


def detect(work: Work) -> Tables:
    cache = work.cache("detections", polars_schema(DETECTIONS))
    scored = work.fill(cache, work.tables["candidates"], lambda: detected, "Scoring")
    if adviser := _adviser(work):
        scored = _with_second_opinions(scored, adviser, work)
    return {DETECTIONS.name: scored}


def detected(revisions: pl.DataFrame) -> pl.DataFrame:
    return with_detections(revisions, "text_before", "text_after").with_columns(second_opinion=None)


def _adviser(work: Work) -> Adviser | None:
    has_answers = work.llm or work.home.answers.exists()
    return remembered_settings(work.home).adviser if has_answers else None


def _with_second_opinions(scored: pl.LazyFrame, asked: Adviser, work: Work) -> pl.LazyFrame:
    from scirev.detector.second_opinion import SecondOpinion

    opinion = SecondOpinion(work.llm, asked.model, work.home.answers, asked.band, asked.max_tokens)
    unsure = scored.filter(pl.col("score").is_between(*asked.band)).collect()
    texts = work.tables["revisions"].select(*REVISION_KEY, *TEXTS).join(unsure.lazy(), on=REVISION_KEY)
    batches = (opinion.review(rows, *TEXTS[:2]) for rows in texts.collect_batches(chunk_size=BATCH_ROWS))
    reviewed = pl.concat([unsure.clear(), *(rows.select(unsure.columns) for rows in batches)])
    return scored.update(reviewed.lazy(), on=REVISION_KEY)


ENRICHMENT = Enrichment(
    name="score_candidates",
    inputs=(REVISIONS, CANDIDATES),
    outputs=(DETECTIONS,),
    function=detect,
    settings=_adviser,
    asks_language_model=True,
)
