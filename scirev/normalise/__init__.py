"""From the raw layer, where a record can stand many times, to tables where it stands once."""

from collections.abc import Mapping

import polars as pl

from scirev.normalise import rules
from scirev.normalise.candidate_ids import NO_ALIASES, candidate_aliases, with_aliases
from scirev.normalise.exports import without_superseded
from scirev.normalise.item_ids import with_distinct_ids, with_papers_of_ratings
from scirev.normalise.labels import with_one_spelling
from scirev.normalise.licences import with_licences
from scirev.normalise.merge import Merged, merge
from scirev.normalise.placement import Placement, placed
from scirev.normalise.sources import count_and_rank
from scirev.normalise.task_ids import with_shared_ids
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.privacy.raw_tables import without_people
from scirev.schema.frames import polars_schema
from scirev.schema.tables import CORE_TABLES, RESPELLINGS


def normalise(
    files: pl.DataFrame, raw: Mapping[str, pl.LazyFrame], placement: Placement, pseudonyms: Pseudonyms
) -> dict[str, pl.LazyFrame]:
    """A plan for each table. Keys and hashes are collected here; texts only stream through the plans.

    Joins that carry texts do without `validate`, which would hold all their rows in memory.
    """
    sources = count_and_rank(files, raw)
    raw = reconciled(files, without_people(placed(raw, placement), files, pseudonyms))
    aliases = candidate_aliases(raw["revisions"])
    copies = with_aliases(raw["revisions"], aliases, "revision_id")
    copies = copies.with_columns(is_truncated=pl.col("before_is_cut") | pl.col("after_is_cut"))

    revisions = merge(copies, rules.REVISION, sources)
    candidates = merge(copies.filter(pl.col("paragraph_id").is_not_null()), rules.CANDIDATE, sources)
    sentences = merge(raw["sentence_pairs"], rules.SENTENCE_PAIR, sources)
    annotations = merge_annotations(raw["annotations"], sources, aliases)
    tasks = merge(raw["tasks"], rules.TASK, sources)
    human_edits = merge(raw["human_edits"], rules.HUMAN_EDIT, sources)
    merges = (revisions, candidates, sentences, human_edits, annotations)

    plans = {
        "sources": sources.lazy(),
        "quarantine": raw["quarantine"],
        "revisions": with_licences(revisions.rows, raw["licences"]),
        "mined_passages": merge(raw["mined_passages"], rules.MINED_PASSAGE, sources).rows,
        "papers": with_licences(raw["papers"], raw["licences"]),
        "dropped_passages": raw["dropped_passages"],
        "unpaired_paragraphs": raw["unpaired_paragraphs"],
        "sentence_pairs": _within_kept_alignment(sentences.rows, revisions.rows),
        "human_edits": human_edits.rows,
        "candidates": candidates.rows.with_columns(pl.col("votes_are_cut").fill_null(False)),
        "annotations": annotations.rows,
        "respellings": raw["respellings"],
        "tasks": tasks.rows,
        "unscored": raw["unscored"],
        "conflicts": pl.concat(merged.conflicts for merged in merges).lazy(),
    }
    return {table.name: plans[table.name].select(table.column_names) for table in CORE_TABLES}


def reconciled(files: pl.DataFrame, raw: Mapping[str, pl.LazyFrame]) -> dict[str, pl.LazyFrame]:
    """The raw tables once the files of each dataset agree on their tasks, ids, papers and labels."""
    with_task_ids, of_tasks = with_shared_ids(without_superseded(raw, files), files)
    tables = dict(with_task_ids)
    annotations = tables["annotations"].with_columns(dataset=pl.coalesce("item_dataset", "dataset"))
    tables["annotations"], of_labels = with_one_spelling(annotations)
    with_ids, of_ids = with_distinct_ids(tables, files)
    schema = polars_schema(RESPELLINGS)
    respellings = pl.concat(
        [pl.DataFrame(schema=schema), of_labels, of_tasks, of_ids], how="diagonal_relaxed"
    )
    return with_papers_of_ratings(with_ids) | {RESPELLINGS.name: respellings.sort(pl.all()).lazy()}


def merge_annotations(
    copies: pl.LazyFrame, sources: pl.DataFrame, aliases: pl.DataFrame = NO_ALIASES
) -> Merged:
    slots = merge(with_aliases(copies, aliases, "item_id"), rules.SLOT, sources)
    if not copies.select((pl.col("slot") != pl.col("annotator")).any()).collect().item():
        return slots
    answers = merge(slots.rows.with_columns(person=pl.coalesce("annotator", "slot")), rules.ANSWER, sources)
    return Merged(answers.rows, pl.concat([slots.conflicts, answers.conflicts]))


def _within_kept_alignment(sentences: pl.LazyFrame, revisions: pl.LazyFrame) -> pl.LazyFrame:
    """Drops the tail of a discarded copy whose sentence lists were longer."""
    key = ["dataset", "revision_id"]
    lengths = revisions.select(*key, "n_sentences_before").drop_nulls()
    # Only keys are joined, since a join holds its rows in memory.
    numbered = sentences.with_row_index("row")
    tails = numbered.join(lengths, on=key).filter(pl.col("position") >= pl.col("n_sentences_before"))
    dropped = tails.select("row").collect(engine="streaming").to_series()
    return numbered.filter(~pl.col("row").is_in(dropped.implode())).drop("row")
