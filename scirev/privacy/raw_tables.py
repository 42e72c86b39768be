"""Hides in the raw tables what a reader cannot: a name can come to be known from any other file."""

from collections.abc import Callable, Mapping, Sequence

import msgspec
import polars as pl

from scirev.privacy.known_names import KnownNames
from scirev.privacy.paths import ABSOLUTE_PATH, MAY_HOLD_PATH, last_part, without_folder, without_paths
from scirev.privacy.pseudonyms import PREFIX, Pseudonyms
from scirev.privacy.redaction import hide_people
from scirev.schema.mining import MINED_DATASET
from scirev.schema.tables import VERSIONS_FORMAT
from scirev.text import digest

Tables = dict[str, pl.LazyFrame]
# Table and column.
Places = Sequence[tuple[str, str]]

_IDS = [("revisions", "revision_id"), ("annotations", "item_id")]
_PAPERS_OF_IDS = [("revisions", "paper_id"), ("annotations", "paper_id")]
_JSON = [("revisions", "extra"), ("tasks", "data")]
_NAMED_AFTER_FILES = [
    *((table, "paper_id") for table in ("revisions", "papers", "dropped_passages", "unpaired_paragraphs")),
    ("revisions", "source_file"),
    ("mined_passages", "paragraph_file"),
    ("unpaired_paragraphs", "places"),
]
# The id of a change between two versions starts with that of the paper.
_IDS_OF_CHANGES = [("revisions", "revision_id"), ("sentence_pairs", "revision_id")]


def without_people(raw: Mapping[str, pl.LazyFrame], files: pl.DataFrame, pseudonyms: Pseudonyms) -> Tables:
    tables, names = dict(raw), known_names(pseudonyms)
    is_own = pl.col("source_id").is_in(files.filter("is_own_table")["source_id"].implode())

    def hide(places: Places, rows: pl.Expr, suspect: pl.Expr, rewrite: Callable[[str], str]) -> None:
        for table, column in places:
            tables[table] = _rewritten(tables[table], column, rows, suspect, rewrite)

    def in_id(value: str) -> str:
        return pseudonyms.for_addresses(value if without_folder(value) == value else _distinct_name(value))

    def in_label(label: str) -> str:
        return in_answer(without_paths(label, _distinct_name))

    def in_answer(text: str) -> str:
        return names.in_answer(pseudonyms.for_addresses(without_paths(text)))

    def in_json(text: str) -> str:
        value = msgspec.json.decode(text)
        return text if (hidden := names.in_json(value)) == value else msgspec.json.encode(hidden).decode()

    value = pl.col("value")
    has_address = value.str.contains("@", literal=True)
    has_name = _may_hold(names)
    anywhere = pl.lit(True)
    is_suspect = has_address | has_name | value.str.contains(MAY_HOLD_PATH)
    hide([("annotations", "labels")], anywhere, is_suspect, in_label)
    hide([("annotations", "instruction")], anywhere, is_suspect, in_answer)
    if files["is_own_table"].any():
        hide([*_IDS, *_PAPERS_OF_IDS], is_own, has_address | value.str.contains(ABSOLUTE_PATH), in_id)
        hide([("annotations", "question"), ("unscored", "detail")], is_own, has_address, in_id)
    if names and files["is_own_table"].any():
        # Ratings of a corpus or of papers must keep the ids that those have.
        others = [
            MINED_DATASET,
            VERSIONS_FORMAT,
            *files.filter(~pl.col("is_own_table"))["dataset"].drop_nulls().unique(),
        ]
        for table, column in (*_IDS, *_PAPERS_OF_IDS):
            dataset = pl.coalesce("item_dataset", "dataset") if table == "annotations" else pl.col("dataset")
            hide([(table, column)], is_own & ~dataset.is_in(others), has_name, names.in_id)
    if names or files["path"].str.contains(PREFIX).any():
        has_name |= has_address
        of_papers = pl.col("dataset").is_in([MINED_DATASET, VERSIONS_FORMAT])
        hide([("annotations", "question"), ("unscored", "detail")], is_own, has_name, names.in_text)
        hide(_JSON, is_own | of_papers, has_name, in_json)
        hide(_NAMED_AFTER_FILES, of_papers, has_name, names.in_name)
        hide(_IDS_OF_CHANGES, pl.col("dataset") == VERSIONS_FORMAT, has_name, names.in_name)
        hide([("annotations", "item_id")], pl.col("item_dataset") == VERSIONS_FORMAT, has_name, names.in_name)
        hide([("quarantine", "raw")], anywhere, has_name, names.in_text)
    hidden = hide_people(pl.col("raw", "reason"), pseudonyms.people.values())
    return tables | {"quarantine": tables["quarantine"].with_columns(hidden)}


def known_names(pseudonyms: Pseudonyms) -> KnownNames:
    annotators = {alias: pseudonyms.people[alias] for alias in sorted(pseudonyms.annotators)}
    return KnownNames(annotators, pseudonyms.for_addresses)


def _distinct_name(path: str) -> str:
    """The digest keeps a/1.txt apart from b/1.txt."""
    return f"{digest(path.encode())[:8]}/{last_part(path)}"


def suspect_values(raw: Mapping[str, pl.LazyFrame], names: KnownNames) -> list[str]:
    """The further fields and quarantined records that may hold one of the names."""
    values = pl.concat(raw[table].select(value=column) for table, column in (*_JSON, ("quarantine", "raw")))
    return values.filter(_may_hold(names)).unique().collect(engine="streaming")["value"].to_list()


def _may_hold(names: KnownNames) -> pl.Expr:
    """A quick test of the column `value`, which spares Python nearly all rows."""
    if not names:
        return pl.lit(False)
    value = pl.col("value")
    return value.str.contains_any(names.clues, ascii_case_insensitive=True) | value.str.contains(
        r"[^\x00-\x7f]"
    )


def _rewritten(
    table: pl.LazyFrame, column: str, rows: pl.Expr, suspect: pl.Expr, rewrite: Callable[[str], str]
) -> pl.LazyFrame:
    """Rewrites each distinct value once, and only those for which `suspect` holds."""
    is_list = table.collect_schema()[column] == pl.List(pl.String)
    values = table.filter(rows).select(value=column)
    suspects = (values.explode("value") if is_list else values).filter(suspect).unique()
    changes = {
        old: new for old in suspects.collect(engine="streaming")["value"] if (new := rewrite(old)) != old
    }
    if not changes:
        return table
    stored = pl.col(column)
    if is_list:
        rewritten = stored.list.eval(pl.element().replace(changes)).list.unique().list.sort()
    else:
        rewritten = stored.replace(changes)
    return table.with_columns(pl.when(rows).then(rewritten).otherwise(stored).alias(column))
