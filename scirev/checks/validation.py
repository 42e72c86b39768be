"""Runs rules through Great Expectations."""

import os
from dataclasses import dataclass
from typing import Any

import polars as pl

from scirev.checks.deciding_rows import deciding_rows
from scirev.checks.rule import Rule, Tables

SHOWN_OFFENDERS = 20


@dataclass(frozen=True)
class Outcome:
    n_rows: int
    # Each expectation that failed, with the number of rows that fail it.
    failures: dict[str, int]
    offenders: list[dict[str, Any]]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def n_failed(self) -> int:
        return max(self.failures.values(), default=0)

    @property
    def verdict(self) -> str:
        if self.passed:
            return f"Holds for all {self.n_rows:,} rows."
        if not self.offenders:
            return f"Could not be checked: {'; '.join(self.failures)}"
        first = ", ".join(
            f"{name}={_shown(value)}" for name, value in self.offenders[0].items() if value is not None
        )
        return f"Fails for {self.n_failed:,} of {self.n_rows:,} rows, such as {first}"


def _shown(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


class Validator:
    def __init__(self) -> None:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        # Takes seconds to import, which only a run should pay.
        import great_expectations as gx
        from great_expectations.data_context.types import base

        config = base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=base.ProgressBarsConfig(globally=False),
        )
        self._gx = gx
        context = gx.get_context(project_config=config, mode="ephemeral")
        frames = context.data_sources.add_pandas("scirev").add_dataframe_asset("projection")
        self._batches = frames.add_batch_definition_whole_dataframe("whole")

    def check(self, rule: Rule, tables: Tables) -> Outcome:
        try:
            n_rows, deciding = deciding_rows(rule.project(tables), rule.expectations)
            if not n_rows or not self._failed(rule, deciding):
                return Outcome(n_rows, {}, [])
            rows = rule.project(tables).collect(engine="streaming")
        except pl.exceptions.PolarsError as error:
            return Outcome(0, {f"the table cannot be read: {error}".splitlines()[0]: 0}, [])
        failed = self._failed(rule, rows)
        places = {
            place for result in failed for place in result.result.get("partial_unexpected_index_list", ())
        }
        failures = {
            result.expectation_config.meta["title"]: result.result.get("unexpected_count", 0)
            for result in failed
        }
        return Outcome(n_rows, failures, rows[sorted(places)[:SHOWN_OFFENDERS]].to_dicts())

    def _failed(self, rule: Rule, rows: pl.DataFrame) -> list[Any]:
        expectations = [
            getattr(self._gx.expectations, kind)(**arguments, meta={"title": f"{kind}({', '.join(columns)})"})
            for kind, columns, arguments, _ in rule.expectations
        ]
        read = dict.fromkeys(name for expectation in rule.expectations for name in expectation.columns)
        batch = self._batches.get_batch({"dataframe": rows.select(*read).to_pandas()})
        report = batch.validate(
            self._gx.ExpectationSuite(rule.title, expectations),
            result_format={"result_format": "SUMMARY", "partial_unexpected_count": SHOWN_OFFENDERS},
        )
        return [result for result in report.results if not result.success]
