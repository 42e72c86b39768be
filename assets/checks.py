"""The rules of `scirev.checks` as asset checks, in one step for the tables of each asset."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import dagster as dg
import polars as pl

from assets.metadata import asset_key, listed
from resources.enrichments import all_enrichments
from resources.home import Home
from resources.orchestration.home_resource import HomeResource
from resources.storage.checker import check
from resources.storage.table_store import TableStore
from resources.warehouse.publication import last_publication, view_in
from scirev.checks import RULES
from scirev.checks.rule import Rule
from scirev.checks.validation import Outcome
from scirev.errors import ScirevError
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.model import Relation
from scirev.schema.tables import CORE_TABLES
from scirev.schema.views import VIEWS
from scirev.warehouse.connection import read_only

_STORED = {table.name: table for table in (*CORE_TABLES, *ENRICHED_TABLES)}


def _check_tables(home: Home, rules: Sequence[Rule]) -> list[Outcome]:
    return check(home, rules, lambda name: TableStore(home).load(_STORED[name]))


def _check_views(home: Home, rules: Sequence[Rule]) -> list[Outcome]:
    if not (publication := last_publication(home)):
        raise ScirevError("The warehouse is not published yet. Materialise all assets.")
    with read_only(home.warehouse) as database:
        return check(home, rules, lambda name: view_in(database, publication, name))


def _checks(
    name: str, relations: Sequence[Relation], run: Callable[[Home, Sequence[Rule]], list[Outcome]]
) -> dg.AssetChecksDefinition:
    specs = [
        (
            dg.AssetCheckSpec(
                rule.name, asset=asset_key(rule.relation), description=rule.description, blocking=rule.blocks
            ),
            rule,
        )
        for rule in RULES
        if rule.relation in relations
    ]

    @dg.multi_asset_check(name=name, specs=[spec for spec, _ in specs], can_subset=True)
    def check_rules(
        context: dg.AssetCheckExecutionContext, home: HomeResource
    ) -> Iterator[dg.AssetCheckResult]:
        selected = context.selected_asset_check_keys
        rules = [rule for spec, rule in specs if spec.key in selected]
        with home.open() as folder:
            outcomes = run(folder, rules)
        for rule, outcome in zip(rules, outcomes, strict=True):
            for line in _log_lines(rule, outcome):
                context.log.warning(line)
            yield _result(rule, outcome)

    return check_rules


CHECKS = [
    _checks("check_core", CORE_TABLES, _check_tables),
    *(_checks(f"check_{each.outputs[0].name}", each.outputs, _check_tables) for each in all_enrichments()),
    _checks("check_views", VIEWS, _check_views),
]


def _log_lines(rule: Rule, outcome: Outcome) -> Iterator[str]:
    if outcome.passed:
        return
    if not rule.offender_line:
        yield f"{rule.title}: {outcome.verdict}. {rule.advice}"
        return
    yield from (rule.offender_line.format_map(offender) for offender in outcome.offenders)
    n_more = outcome.n_failed - len(outcome.offenders)
    yield f"{f'There are {n_more:,} more. ' if n_more > 0 else ''}{rule.advice}"


def _result(rule: Rule, outcome: Outcome) -> dg.AssetCheckResult:
    metadata: dict[str, Any] = {"rows_checked": outcome.n_rows}
    if not outcome.passed:
        metadata |= {"what_to_do": rule.advice, "offenders": listed(pl.DataFrame(outcome.offenders))}
    return dg.AssetCheckResult(
        passed=outcome.passed,
        asset_key=asset_key(rule.relation),
        check_name=rule.name,
        severity=dg.AssetCheckSeverity.ERROR if rule.blocks else dg.AssetCheckSeverity.WARN,
        description=outcome.verdict,
        metadata=metadata,
    )
