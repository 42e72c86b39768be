"""Decides which revisions are exported, in the temporary table `judged` and its view `chosen`."""

import re
from collections.abc import Iterable, Iterator, Mapping

import duckdb

from scirev.errors import ScirevError
from scirev.export import query
from scirev.export.request import (
    DEFAULT_REASONS,
    DUPLICATE,
    DUPLICATE_MEANING,
    LAYOUTS,
    LEAK_REASONS,
    Reason,
    Request,
)
from scirev.sql import literal
from scirev.sql.condition import condition

_ALL_LABELS = (
    "list_append(labels, CASE is_revision WHEN true THEN 'revision' WHEN false THEN 'not_revision' END)"
)
_DESCRIPTION = "source_id, format, is_model_written, group_id, split, agreement, licence,"
_TEXT_LITERAL = re.compile(r"'((?:[^']|'')*)'")


def choose(database: duckdb.DuckDBPyConnection, request: Request) -> dict[str, str]:
    """Returns the meaning of each reason to leave a revision out."""
    database.execute(query("licence_id"))
    question = literal(request.question) if request.question else "NULL::VARCHAR"
    database.execute(query("assessed", question=question))
    database.execute(query("described"))
    reasons = dict(_filters(database, request))
    reasons |= {name: reason for name, reason in DEFAULT_REASONS.items() if request.leaves_out(name)}
    reasons |= LEAK_REASONS
    database.execute(query("judged", rows="described", further=_DESCRIPTION, reason=first_reason(reasons)))
    _refuse_unknown_values(database, request)
    if request.leaves_out(DUPLICATE):
        database.execute(query("duplicates"))
    return {name: reason.meaning for name, reason in reasons.items()} | {DUPLICATE: DUPLICATE_MEANING}


def first_reason(reasons: Mapping[str, Reason]) -> str:
    cases = (f"WHEN {reason.condition} THEN {literal(name)}" for name, reason in reasons.items())
    return f"CASE {' '.join(cases)} END"


def listed(values: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, values))}]"


def _filters(database: duckdb.DuckDBPyConnection, request: Request) -> Iterator[tuple[str, Reason]]:
    def unless(name: str, wanted: str, test: str) -> tuple[str, Reason]:
        return name, Reason(f"it is not {wanted}", f"({test}) IS NOT TRUE")

    if misfit := LAYOUTS[request.layout].misfit:
        yield "layout", misfit
    if names := request.datasets:
        yield unless("dataset", f"in {' or '.join(names)}", f"dataset IN {listed(names)}")
    if names := request.labels:
        yield unless(
            "label", f"labelled {' or '.join(names)}", f"list_has_any({_ALL_LABELS}, {listed(names)})"
        )
    if names := request.licences:
        yield unless("licence", f"under {' or '.join(names)}", f"licence IN {_licence_ids(names)}")
    if (least := request.min_score) is not None:
        yield unless("score", f"scored {least:g} or more", f"score >= {literal(least)}::DOUBLE")
    if (least := request.min_agreement) is not None:
        yield unless("agreement", f"agreed on at {least:g} or more", f"agreement >= {literal(least)}::DOUBLE")
    if request.selected:
        kept = "(dataset, revision_id) IN (SELECT dataset, revision_id FROM selection WHERE is_selected)"
        yield unless("selection", "kept by ParaRev's selection", kept)
    if request.where is not None:
        shown = _match(database, request.where)
        yield unless("where", f"among those where {shown}", "place IN (FROM matching)")


def _licence_ids(names: Iterable[str]) -> str:
    return f"list_transform({listed(names)}, lambda name: licence_id(name))"


def _match(database: duckdb.DuckDBPyConnection, where: str) -> str:
    """Fills the table `matching`. Returns the condition without the paths and addresses in it."""
    parsed, rows = condition(database, where), query("conditioned")
    try:
        database.execute(
            f"CREATE TEMP TABLE matching AS SELECT place FROM ({rows}) AS revisions WHERE {parsed}"
        )
    except duckdb.Error as error:
        raise ScirevError(f"--where cannot be applied: {error}") from error
    return _TEXT_LITERAL.sub(lambda text: "'…'" if re.search("[/@]", text[1]) else text[0], parsed)


def _refuse_unknown_values(database: duckdb.DuckDBPyConnection, request: Request) -> None:
    """A misspelt value among several would silently give fewer rows."""
    for option, values, wanted, column in (
        ("dataset", request.datasets, listed, "dataset FROM judged"),
        ("label", request.labels, listed, f"unnest({_ALL_LABELS}) FROM judged"),
        ("licence", request.licences, _licence_ids, "licence FROM judged"),
        ("question", [request.question] if request.question else [], listed, "question FROM consensus"),
    ):
        if values:
            [(asked,)] = database.execute(f"SELECT {wanted(values)}").fetchall()
            known = sorted(
                value for (value,) in database.execute(f"SELECT DISTINCT {column}").fetchall() if value
            )
            if unknown := [value for value in asked if value not in known]:
                choices = ", ".join(known[:30]) or "none"
                raise ScirevError(f"No revision has the {option} {unknown[0]}. The warehouse has: {choices}.")
