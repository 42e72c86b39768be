"""The rules of `scirev.checks` as asset checks."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
import polars as pl

from assets.metadata import asset_key, table
from resources.layers import RULES_BY_LAYER, Layers
from resources.orchestration.home_resource import HomeResource
from scirev.checks.rule import Rule
from scirev.checks.validation import Outcome


def _spec(layer: str, rule: Rule) -> dg.AssetCheckSpec:
    asset = asset_key(layer, rule.relation)
    return dg.AssetCheckSpec(rule.name, asset=asset, description=rule.description, blocking=rule.blocks)


def _checks_of(layer: str) -> dg.AssetChecksDefinition:
    rules = RULES_BY_LAYER[layer]

    @dg.multi_asset_check(
        name=f"check_{layer}", specs=[_spec(layer, rule) for rule in rules], can_subset=True
    )
    def check(context: dg.AssetCheckExecutionContext, home: HomeResource) -> Iterator[dg.AssetCheckResult]:
        keys = context.selected_asset_check_keys
        selected = [rule for rule in rules if _spec(layer, rule).key in keys]
        with home.open() as folder:
            outcomes = Layers(folder).check(layer, selected)
        yield from (_result(layer, *checked) for checked in zip(selected, outcomes, strict=True))

    return check


CHECKS = list(map(_checks_of, RULES_BY_LAYER))


def _result(layer: str, rule: Rule, outcome: Outcome) -> dg.AssetCheckResult:
    metadata: dict[str, Any] = {"rows_checked": outcome.n_rows}
    if not outcome.passed:
        metadata |= {
            "offenders": table(pl.DataFrame(outcome.offenders)),
            "failed_expectations": outcome.failures,
        }
    return dg.AssetCheckResult(
        passed=outcome.passed,
        asset_key=asset_key(layer, rule.relation),
        check_name=rule.name,
        severity=dg.AssetCheckSeverity.ERROR if rule.blocks else dg.AssetCheckSeverity.WARN,
        description=outcome.verdict,
        metadata=metadata,
    )
