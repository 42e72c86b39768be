"""Rules that report something about the data without keeping it from publication."""

from functools import partial

import polars as pl

from scirev.checks.rule import Rule, Tables, between, keyed, null, one_of
from scirev.schema.agreement_views import AGREEMENT
from scirev.schema.tables import ANNOTATIONS, CANDIDATES, CONFLICTS, QUARANTINE, REVISIONS, SOURCES
from scirev.schema.views import PUBLISHED_AGREEMENT

# Krippendorff's lowest alpha for even tentative conclusions.
LOWEST_ACCEPTABLE_ALPHA = 0.667

_finding = partial(Rule, blocks=False)


def headline_agreement(agreement: pl.LazyFrame) -> pl.LazyFrame:
    """One alpha for each question: interval for numbers, MASI for sets of labels, else nominal."""
    return (
        agreement.filter(pl.col("coefficient").is_in(["alpha_interval", "alpha_masi", "alpha_nominal"]))
        .sort("dataset", "question", "coefficient")
        .unique(["dataset", "question"], keep="first", maintain_order=True)
    )


def label_spellings(annotations: pl.LazyFrame) -> pl.LazyFrame:
    """Each label, with another of its question that differs only in case, width, spaces or a final stop."""
    label = pl.col("label")
    folded = label.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s_]+|\.$", "")
    first = label.first().over("dataset", "question", folded)
    return (
        annotations.select("dataset", "question", label="labels")
        .explode("label")
        .unique()
        .sort(pl.all())
        .with_columns(also_spelt=pl.when(label != first).then(first))
    )


def _headline_values(tables: Tables) -> pl.LazyFrame:
    return headline_agreement(tables[AGREEMENT.name]).select(*AGREEMENT.key, "value")


def _quarantine_by_cause(tables: Tables) -> pl.LazyFrame:
    causes = (
        tables[QUARANTINE.name].group_by("source_id", "reason").agg(pl.col("line").min(), records=pl.len())
    )
    files = tables[SOURCES.name].select("source_id", "path").join(causes, on="source_id", how="left")
    return files.select("path", "line", "reason", pl.col("records").fill_null(0)).sort("path", "line")


_LOAD_THE_DUMP = "Load the corpus's own file, which replaces what the preview cut."

TABLE_FINDINGS = (
    _finding(
        SOURCES,
        "something_is_loaded",
        "The home has a source.",
        lambda tables: tables[SOURCES.name].select(sources=pl.len()),
        (between("sources", 1),),
        advice="The warehouse is empty. Put dumps, ratings or papers into the folder `inbox` of the home, "
        "or give their paths to `scirev run`.",
    ),
    _finding(
        SOURCES,
        "files_are_current",
        "Every file is still there and can be read.",
        lambda tables: tables[SOURCES.name].select("path", "status", "problem"),
        (one_of("status", ["loaded"]),),
        advice="The figures have only what such a file gave earlier, if anything. Correct or restore it, "
        "delete it if it never loaded, or `scirev forget` it.",
        offender_line="{path} is {status}: {problem}",
    ),
    _finding(
        SOURCES,
        "nothing_quarantined",
        "No file has records in quarantine.",
        _quarantine_by_cause,
        (between("records", 0, 0),),
        advice="These records are in no figure, and the rest of their files are. Correct them in the file; "
        "the table `quarantine` lists each.",
        offender_line="{path}, line {line}: {reason} (records in quarantine for this: {records})",
    ),
    _finding(
        REVISIONS,
        "texts_are_whole",
        "No text was cut by a preview.",
        keyed(REVISIONS, "is_truncated"),
        (one_of("is_truncated", [False]),),
        advice="Edits and scores see only the start of these texts, and exports leave them out. "
        + _LOAD_THE_DUMP,
    ),
    _finding(
        ANNOTATIONS,
        "annotations_are_whole",
        "No annotation was cut by a preview.",
        keyed(ANNOTATIONS, "is_truncated"),
        (one_of("is_truncated", [False]),),
        advice="Their labels count in alpha, but the instruction or the annotator can be missing. "
        + _LOAD_THE_DUMP,
    ),
    _finding(
        CANDIDATES,
        "votes_are_whole",
        "No list of votes was cut by a preview.",
        keyed(CANDIDATES, "votes_are_cut"),
        (one_of("votes_are_cut", [False]),),
        advice=f"Majorities and agreement count only the votes that were seen. {_LOAD_THE_DUMP}",
    ),
    _finding(
        ANNOTATIONS,
        "labels_are_spelt_alike",
        "No two labels of a question differ only in width, spaces or a final stop.",
        lambda tables: label_spellings(tables[ANNOTATIONS.name]),
        (null("also_spelt"),),
        advice="They count as different labels, which lowers agreement. If they are one, spell them alike.",
    ),
    _finding(
        CONFLICTS,
        "copies_agree",
        "Copies of a record differ only in ligatures and white space.",
        keyed(CONFLICTS, "part", "field"),
        (null("field"),),
        advice="Only one copy counts. The table `conflicts` shows which; if it is the wrong one, correct or "
        "forget its file.",
    ),
)

VIEW_FINDINGS = (
    _finding(
        AGREEMENT,
        "annotators_agree",
        f"Krippendorff's alpha is at least {LOWEST_ACCEPTABLE_ALPHA} for every question.",
        _headline_values,
        (between("value", LOWEST_ACCEPTABLE_ALPHA),),
        advice="Conclusions from these labels are unsafe. `label_confusion` and `annotator_agreement` show "
        "where annotators differ, and `adjudication_queue` what to label again.",
    ),
    _finding(
        PUBLISHED_AGREEMENT,
        "matches_the_votes",
        "The agreement that the corpus publishes for a paragraph is the one that its votes give.",
        keyed(PUBLISHED_AGREEMENT, "published_agreement", "recomputed_agreement", "matches"),
        (one_of("matches", [True]),),
        advice="scirev's own figures come from the votes, and are not affected. If you added no votes, check "
        "that the file is the corpus's latest release.",
    ),
)
