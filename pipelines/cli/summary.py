"""What a run prints when it ends."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click
import duckdb

from pipelines.cli.console import print_table, printable
from pipelines.cli.guesses import guesses, passed_over
from pipelines.run_report import RunReport
from resources.home import Home
from resources.sources.registry import Registry
from scirev.checks.findings import headline_agreement
from scirev.normalise.respellings import respelling_notes
from scirev.report.queries import sql
from scirev.warehouse.connection import read_only

_SHOWN = 20

_UNSCORED = """
    SELECT path, kind, detail, sum(n) FROM unscored JOIN sources USING (source_id) GROUP BY ALL ORDER BY ALL
"""
_WORKED_OUT = """
    SELECT
        (SELECT count(*) FROM papers), (SELECT sum(n) FROM dropped_passages),
        (SELECT count(score) FROM detections), (SELECT count_if(is_revision) FROM detections),
        (SELECT count(*) FROM selection), (SELECT count_if(is_selected) FROM selection),
        (SELECT count(*) FROM revision_measures), (SELECT count(*) FROM edits),
        (SELECT count(*) FROM predicted_intentions), model_f1, annotator_f1, skipped_reason
    FROM intention_scores WHERE label = 'all'
"""


def print_summary(home: Home, report: RunReport) -> None:
    registry = Registry(home)
    # Another run may have begun since.
    of_interest = [location for location in report.concerned if location in registry.sources]
    for path in report.forgotten:
        click.echo(printable(f"Forgot {path}"))
    if report.is_published:
        with read_only(home.warehouse) as database:
            _print_contents(database, report)
            respellings = list(respelling_notes(database.table("respellings").pl()))
        _section("Guessed", [*guesses(registry, of_interest), *respellings])
    _section("Passed over", passed_over(registry, of_interest))
    for status, title in (("missing", "Missing files"), ("refused", "Refused files")):
        problems = [
            f"{registry.path(location)}: {source.problem}"
            + (" Its earlier rows are kept." if status == "refused" and source.sha256 else "")
            for location, source in sorted(registry.sources.items())
            if source.status == status
        ]
        _section(title, problems, "FROM sources", is_error=True)

    for blocks, title in ((False, "Warnings"), (True, "Failed checks")):
        checks = [
            f"{check.name}: {check.verdict}. {check.advice}"
            for check in report.failed_checks
            if check.blocks == blocks
        ]
        _section(title, checks, is_error=blocks)
    for error in report.errors:
        click.echo(f"\nError: {error}", err=True)

    if report.is_published:
        passed = report.n_checks - len(report.failed_checks)
        click.echo(f"\n{passed} of {report.n_checks} checks passed. Published {home.warehouse}")
        if report.has_report:
            click.echo(f"Report: {home.report}")
    else:
        kept = f" {home.warehouse} is as it was." if home.warehouse.exists() else ""
        click.echo(f"\nNothing was published.{kept}", err=True)


def _print_contents(database: duckdb.DuckDBPyConnection, report: RunReport) -> None:
    click.echo(f"Loaded (files read in this run: {report.files_read:,})")
    datasets = database.sql(sql("datasets")).order("dataset")
    print_table(datasets.columns, datasets.fetchall())

    headlines = headline_agreement(database.table("agreement").pl().lazy()).collect().to_dicts()
    _section("Agreement", list(map(_headline, headlines)), "FROM agreement")

    _section("Worked out", list(_worked_out(*database.sql(_WORKED_OUT).fetchall()[0])))

    unscored = [
        f"{path}: {kind} × {n:,}" + (f", {detail}" if detail else "")
        for path, kind, detail, n in database.sql(_UNSCORED).fetchall()
    ]
    _section("Not scored", unscored, "FROM unscored")

    quarantined = [
        f"{path}, line {line}{f' and {count - 1:,} more' if count > 1 else ''}: {reason}"
        for path, reason, count, line in database.sql(sql("quarantine")).fetchall()
    ]
    _section("Quarantined records", quarantined, "FROM quarantine")


def _worked_out(*row: Any) -> Iterator[str]:
    papers, dropped, scored, likely, aligned, selected, measured, edits, labelled, f1, human_f1, skipped = row
    if papers:
        yield f"Papers mined: {papers:,}, with {dropped or 0:,} hidden passages in dropped_passages"
    if scored:
        yield f"Candidates scored: {scored:,}, of which {likely:,} are likely revisions"
    if aligned:
        yield f"Pairs with aligned sentences: {aligned:,}, of which ParaRev's selection keeps {selected:,}"
    if measured:
        yield f"Edits: {edits:,} in {measured:,} revisions"
    if skipped:
        yield f"Intentions were not predicted. {skipped}"
    else:
        beside = "" if human_f1 is None else f", one annotator against another {human_f1:.2f}"
        yield f"Intentions predicted: {labelled:,}; F1 on unseen papers {f1:.2f}{beside}"


def _headline(row: Mapping[str, Any]) -> str:
    value = f"is undefined: {row['undefined_reason']}" if row["value"] is None else f"{row['value']:.3f}"
    interval = "" if row["ci_low"] is None else f", 95% interval {row['ci_low']:.3f} to {row['ci_high']:.3f}"
    people = "1 annotator" if row["n_annotators"] == 1 else f"{row['n_annotators']:,} annotators"
    counts = f"{row['n_items']:,} items rated twice or more, {people}"
    return f"{row['dataset']} {row['question']}: {row['coefficient']} {value}{interval} ({counts})"


def _section(title: str, lines: Sequence[str], query: str | None = None, is_error: bool = False) -> None:
    if not lines:
        return
    shown = list(lines[:_SHOWN] if query else lines)
    if len(shown) < len(lines):
        shown.append(f'and {len(lines) - len(shown):,} more: scirev sql "{query}"')
    click.echo("\n".join(["", title, *(f"  {printable(line)}" for line in shown)]), err=is_error)
