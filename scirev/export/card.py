"""The text of an export's data card."""

import re
from collections.abc import Iterable, Iterator, Sequence

import duckdb

from scirev.export import query
from scirev.export.choice import listed
from scirev.export.credits import CREDITS, OWN_CREDIT, SAMPLE_CREDIT
from scirev.export.request import LAYOUTS, Request
from scirev.export.tally import Tally

# By this line, a later export knows that it may replace the folder.
MARK = "<!-- Written by scirev export. -->"

_SPLIT_METHOD = (
    "A group is never divided between splits. It holds all versions and copies of a paper, all "
    "candidates of a paragraph, and texts that are duplicates or near-duplicates, on either side of a pair "
    "and across datasets. "
    "A text that many papers share joins none of them, and is left out of validation and test "
    "unless it was there before. A text keeps its split in later exports with this seed and these shares."
)
_MODEL_LABELS = (
    "Labels and verdicts by `model` are **model-labelled**, and less reliable than people's. They come from "
    "scirev's classifier of intentions or its detector of revisions, or from an annotator named as a model."
)


def card_text(database: duckdb.DuckDBPyConnection, request: Request, tally: Tally) -> str:
    sections = (
        *_opening(database, request, tally),
        *_splits(request, tally),
        *_sources(tally),
        *_labels(database, request, tally),
        *_agreement(database, tally),
        "## Left out",
        _table(("Reason", "Revisions", "Meaning"), ((name, *why) for name, why in tally.left_out.items())),
    )
    return "".join(f"\n{section}\n" for section in sections)


def _opening(database: duckdb.DuckDBPyConnection, request: Request, tally: Tally) -> Iterator[str]:
    [(release,)] = database.execute("SELECT scirev_version FROM publication").fetchall()
    yield from (MARK, "# Revisions of scientific text")
    yield f"{tally.total:,} revisions, from scirev {release}. {LAYOUTS[request.layout].meaning}"
    if n_sample := tally.by("is_model_written").total():
        yield f"**{n_sample:,} of them are model-written and model-labelled**, from scirev's bundled sample."
    if request.layout == "chat":
        yield "Where `instruction_by` is `template`, the instruction is a model-written one for the labels."
    if request.keep:
        yield f"Kept on request: {', '.join(f'`{reason}`' for reason in request.keep)}."


def _splits(request: Request, tally: Tally) -> Iterator[str]:
    sizes, shares = tally.by("split"), request.shares
    rows = (
        (name, sizes[name], f"{sizes[name] / tally.total:.1%}", f"{share:.1%}")
        for name, share in shares.by_split.items()
    )
    yield from ("## Splits", _table(("Split", "Revisions", "Share", "Asked for"), rows))
    yield f"The seed is {shares.seed}, and there are {tally.n_groups:,} groups. {_SPLIT_METHOD}"
    yield from filter(None, [tally.missed_shares(shares)])


def _sources(tally: Tally) -> Iterator[str]:
    rows = []
    for dataset, format_, is_sample in sorted(
        {(k.dataset, k.format, k.is_model_written) for k in tally.kinds}
    ):
        credit = SAMPLE_CREDIT if is_sample else CREDITS.get(format_, OWN_CREDIT)
        licences = tally.by("licence", dataset=dataset, format=format_, is_model_written=is_sample)
        rows += [(dataset, n, licence, credit) for licence, n in sorted(licences.items())]
    yield from ("## Sources and licences", _table(("Dataset", "Revisions", "Licence", "Credit"), rows))
    yield "Each text keeps its licence. Neither `unknown` nor arXiv's own licence lets you pass a text on."


def _labels(database: duckdb.DuckDBPyConnection, request: Request, tally: Tally) -> Iterator[str]:
    yield "## Labels"
    if request.is_corpus:
        yield (
            "The rows hold each annotator's own answers, and nothing from scirev's classifier or detector. "
            "Answers by an annotator whose name starts with `model` are model-labelled."
        )
        return
    counts = (
        (column, by, n)
        for column in ("labels_by", "is_revision_by")
        for by, n in sorted(tally.by(column).items())
    )
    yield _table(("Column", "Value", "Revisions"), counts)
    if any("model" in f"{kind.labels_by} {kind.is_revision_by}" for kind in tally.kinds):
        yield _MODEL_LABELS
    yield "The commonest labels. Where annotators tie, a revision has the labels of each tied answer."
    yield _table(("Question", "Label", "By", "Revisions"), database.execute(query("label_counts")).fetchall())


def _agreement(database: duckdb.DuckDBPyConnection, tally: Tally) -> Iterator[str]:
    rows = database.execute(query("agreement", datasets=listed(tally.by("dataset")))).fetchall()
    yield from (
        "## Agreement between annotators",
        "Over all annotated items of each dataset, exported or not.",
    )
    yield _table(("Dataset", "Question", "Coefficient", "Value", "95% interval", "Items", "Annotators"), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    body = [" | ".join(map(_cell, row)) for row in rows]
    lines = (" | ".join(header), " | ".join(["---"] * len(header)), *body)
    return "\n".join(f"| {line} |" for line in lines) if body else "None."


def _cell(value: object) -> str:
    r"""Text stays text: no markup, link, formula or end of the cell.

    >>> _cell("a|<b>\n*c* Content_addition _d_")
    'a\\|\\<b\\> \\*c\\* Content_addition \\_d\\_'
    """
    text = "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
    shown = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", shown)
