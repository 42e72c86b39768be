"""Labels that differ only in case are one label, in whichever of a dataset's files they stand."""

import polars as pl

from scirev.schema.labels import ADJUDICATED, QUESTIONS

_QUESTION = ["dataset", "question"]
_DIFFERS = pl.col("given") != pl.col("stored")


def with_one_spelling(annotations: pl.LazyFrame) -> tuple[pl.LazyFrame, pl.DataFrame]:
    """The annotations with the commonest spelling of each question and label, and rows for `respellings`."""
    counts = (
        annotations.select(*_QUESTION, given="labels")
        .explode("given")
        .group_by(*_QUESTION, "given")
        .agg(n=pl.len())
        .collect(engine="streaming")
    )
    questions = _commonest(counts.group_by("dataset", given="question").agg(pl.sum("n")), within=["dataset"])
    for dataset, given, _, stored in questions.filter(_DIFFERS).iter_rows():
        question = pl.when(dataset=dataset, question=given).then(pl.lit(stored)).otherwise("question")
        annotations, counts = (
            annotations.with_columns(question=question),
            counts.with_columns(question=question),
        )

    counts = counts.group_by(*_QUESTION, "given").agg(pl.sum("n"))
    asked = counts.with_columns(asked=pl.col("question").str.strip_suffix(ADJUDICATED))
    labels = _in_corpus_spelling(_commonest(asked, within=["dataset", "asked"])).filter(_DIFFERS)
    for (dataset, question), its in labels.group_by(_QUESTION):
        respelt = pl.col("labels").list.eval(pl.element().replace(its["given"], its["stored"]))
        annotations = annotations.with_columns(
            labels=pl.when(dataset=dataset, question=question)
            .then(respelt.list.unique().list.sort())
            .otherwise("labels")
        )
    respellings = (
        labels.drop("asked").with_columns(kind=pl.lit("label")),
        questions.filter(_DIFFERS).with_columns(kind=pl.lit("question")),
    )
    return annotations, pl.concat(respellings, how="diagonal")


def _commonest(counts: pl.DataFrame, within: list[str]) -> pl.DataFrame:
    # Through upper case, ß and SS meet.
    folded = pl.col("given").str.normalize("NFC").str.to_uppercase()
    ranked = counts.sort("n", "given", descending=[True, False])
    return ranked.with_columns(stored=pl.col("given").first().over(*within, folded))


def _in_corpus_spelling(labels: pl.DataFrame) -> pl.DataFrame:
    """A corpus's labels have only their released spelling, also in a file that joins it."""
    for question in QUESTIONS.values():
        released = {label.lower(): label for label in question.labels}
        label = pl.col("given").str.to_lowercase().replace_strict(released, default=pl.col("stored"))
        of_corpus = pl.when(dataset=question.dataset, asked=question.name)
        labels = labels.with_columns(stored=of_corpus.then(label).otherwise("stored"))
    return labels
