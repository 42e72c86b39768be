"""Trains the classifier of intentions on the home's annotations, scores it, and labels what nobody did."""

import logging
from functools import partial
from typing import Any

import polars as pl

from resources.enrichments.enrichment import REVISION_KEY, Enrichment, Tables, Work, in_batches
from resources.storage.json_files import read_note, write_json
from scirev import intentions
from scirev.schema.changes import (
    ALL_LABELS,
    EDIT_FEATURES,
    INTENTION_SCORES,
    PREDICTED_INTENTIONS,
    REVISION_MEASURES,
)
from scirev.schema.frames import polars_schema
from scirev.schema.labels import INTENTION
from scirev.schema.tables import ANNOTATIONS, REVISIONS
from scirev.text import digest

# Beyond this, results differ with the processor.
_PLACES = 6
_SKIPPED = "Enrichment was skipped."

log = logging.getLogger("scirev")


def predict_intentions(work: Work) -> Tables:
    note = work.home.layers / "intention-scores.json"
    # By the model's version.
    scores = read_note(note, dict[str, list[dict[str, Any]]]) or {}
    if not (work.workers or scores):
        return _without_model(work, _SKIPPED)
    try:
        examples = intentions.examples(work.tables["revisions"], work.tables["annotations"])
    except intentions.TooFewAnnotations as reason:
        return _without_model(work, str(reason))
    model_version = _model_version(examples, work.code_version)
    if model_version not in scores:
        if not work.workers:
            return _without_model(work, _SKIPPED)
        log.info("Training the classifier of intentions on %d revisions", len(examples.revisions))
        scores = {model_version: intentions.cross_validate(examples).to_dicts()}
        write_json(note, scores)
    predictions = work.fill(
        work.cache("intentions", intentions.PREDICTION_SCHEMA, model_version),
        _unlabelled(work.tables),
        lambda: partial(predicted, intentions.train(examples)),
        "Labelling",
        batches=partial(in_batches, work.tables[EDIT_FEATURES.name]),
    )
    return _tables(predictions, scores[model_version])


def predicted(model: intentions.Model, revisions: pl.DataFrame) -> pl.DataFrame:
    predictions = intentions.predict(model, revisions["features"])
    return revisions.hstack(predictions.with_columns(pl.col(pl.Float64).round(_PLACES)))


def _without_model(work: Work, reason: str) -> Tables:
    emptied = work.cache("intentions", intentions.PREDICTION_SCHEMA, "no model")
    return _tables(emptied.scan(), [{"label": ALL_LABELS, "skipped_reason": reason}])


def _tables(predictions: pl.LazyFrame, scores: list[dict[str, Any]]) -> Tables:
    return {
        PREDICTED_INTENTIONS.name: predictions,
        INTENTION_SCORES.name: pl.LazyFrame(scores, polars_schema(INTENTION_SCORES)),
    }


def _unlabelled(tables: Tables) -> pl.LazyFrame:
    """The keys of the whole revisions that changed, and that nobody labelled."""
    labelled = tables["annotations"].filter(question=INTENTION.name).select("dataset", revision_id="item_id")
    return (
        tables["revisions"]
        .filter(~pl.col("is_truncated"))
        .select(REVISION_KEY)
        .join(tables["revision_measures"].filter(pl.col("n_edits") > 0), on=REVISION_KEY, how="semi")
        .join(labelled, on=REVISION_KEY, how="anti")
    )


def _model_version(examples: intentions.Examples, code_version: str) -> str:
    arrays = (examples.features, examples.reversed_features, examples.revision, examples.labels)
    papers = ascii(examples.revisions["paper"].to_list())
    return digest(code_version.encode(), papers.encode(), *(array.tobytes() for array in arrays))


ENRICHMENT = Enrichment(
    name="predict_intentions",
    inputs=(REVISIONS, ANNOTATIONS, REVISION_MEASURES, EDIT_FEATURES),
    outputs=(INTENTION_SCORES, PREDICTED_INTENTIONS),
    function=predict_intentions,
)
