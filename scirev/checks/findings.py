"""Rules that report something about the data without keeping it from publication."""

from functools import partial

import polars as pl

from scirev.checks.rule import Rule, Tables, between, keyed, null, one_of
from scirev.schema.agreement_views import AGREEMENT
from scirev.schema.tables import ANNOTATIONS, CANDIDATES, CONFLICTS, REVISIONS, SOURCES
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


TABLE_FINDINGS = (
    _finding(
        SOURCES,
        "files_are_current",
        "Every file is still there and can be read.",
        keyed(SOURCES, "path", "status"),
        (one_of("status", ["loaded"]),),
    ),
    _finding(
        SOURCES,
        "nothing_quarantined",
        "No file has records in quarantine.",
        keyed(SOURCES, "path", "records_quarantined"),
        (between("records_quarantined", 0, 0),),
    ),
    *(
        _finding(table, name, description, keyed(table, flag), (one_of(flag, [False]),))
        for table, flag, name, description in (
            (REVISIONS, "is_truncated", "texts_are_whole", "No text was cut by a preview."),
            (ANNOTATIONS, "is_truncated", "annotations_are_whole", "No annotation was cut by a preview."),
            (CANDIDATES, "votes_are_cut", "votes_are_whole", "No list of votes was cut by a preview."),
        )
    ),
    _finding(
        ANNOTATIONS,
        "labels_are_spelt_alike",
        "No two labels of a question differ only in width, spaces or a final stop.",
        lambda tables: label_spellings(tables[ANNOTATIONS.name]),
        (null("also_spelt"),),
    ),
    _finding(
        CONFLICTS,
        "copies_agree",
        "Copies of a record differ only in ligatures and white space.",
        keyed(CONFLICTS, "part", "field"),
        (null("field"),),
    ),
)

VIEW_FINDINGS = (
    _finding(
        AGREEMENT,
        "annotators_agree",
        f"Krippendorff's alpha is at least {LOWEST_ACCEPTABLE_ALPHA} for every question.",
        _headline_values,
        (between("value", LOWEST_ACCEPTABLE_ALPHA),),
    ),
    _finding(
        PUBLISHED_AGREEMENT,
        "matches_the_votes",
        "The agreement that the corpus publishes for a paragraph is the one that its votes give.",
        keyed(PUBLISHED_AGREEMENT, "published_agreement", "recomputed_agreement", "matches"),
        (one_of("matches", [True]),),
    ),
)
