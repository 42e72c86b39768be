"""The steps from the raw layer to the warehouse. Each does nothing if its inputs are as they were."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from resources.home import Home
from resources.sources.placing import placement
from resources.sources.raw_layer import RawLayer
from resources.sources.registry import Registry
from resources.splits.published import keep_published_splits
from resources.storage.check_outcomes import Verdicts, outcomes_of
from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json
from resources.storage.table_set import Plans, TableSet
from resources.warehouse.publisher import Checked, log_of, publish
from scirev.checks import ENRICHED_RULES, TABLE_RULES, VIEW_RULES
from scirev.checks.rule import Rule
from scirev.checks.validation import Outcome
from scirev.errors import ScirevError
from scirev.normalise import normalise
from scirev.parallel.workers import WorkerSource
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.tables import TABLES
from scirev.warehouse.connection import read_only

RULES_BY_LAYER = {"core": TABLE_RULES, "enriched": ENRICHED_RULES, "out": VIEW_RULES}


class Layers:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.core = TableSet(home, "core", TABLES)
        self.enriched = TableSet(home, "enriched", ENRICHED_TABLES)

    def normalise(self) -> None:
        raw = RawLayer(self._home)
        self.core.update(
            raw.fingerprint(),
            lambda: normalise(raw.listing(), raw.scan(), placement(raw.registry), raw.pseudonyms),
        )

    def enrich(self, workers: WorkerSource | None, llm: str | None = None) -> None:
        """Without workers, the tables get only what earlier runs worked out."""

        def plans() -> Plans:
            from resources.enrichment import Enrichment

            keep_published_splits(self._home)
            return Enrichment(self._home, self.core.scan(), workers, llm).plans()

        registry, has_answers = Registry(self._home), bool(llm) or self._home.answers.exists()
        inputs = f"{self.core.fingerprint()} {registry.selection} {has_answers and registry.adviser}"
        # Tables that had more work than this run would do are good enough.
        depths = range(1 + bool(llm) if workers else 0, 3)
        if not any(self.enriched.is_made_from(f"{inputs} {depth}") for depth in depths):
            self.enriched.update(f"{inputs} {depths[0]}", plans)

    def check(self, layer: str, rules: Sequence[Rule]) -> list[Outcome]:
        tables = {"core": self.core.scan, "enriched": self._all_tables, "out": self._views}[layer]
        return self._verdicts(layer).of(rules, tables)

    def approved_files(self) -> dict[str, Path]:
        """Dagster blocks within a run; this also stops a later run of the warehouse alone."""
        for layer in ("core", "enriched"):
            if not self._verdicts(layer).all_passed(rule for rule in RULES_BY_LAYER[layer] if rule.blocks):
                raise ScirevError(
                    f"The {layer} tables have not passed their checks, so nothing is published."
                )
        if not (self.enriched.inputs() or "").startswith(self.core.fingerprint()):
            raise ScirevError("The enriched tables are older than the core tables. Materialise all assets.")
        return self.core.paths | self.enriched.paths

    def publish(self) -> None:
        files, note = self.approved_files(), self._home.layers / "published.json"
        if read_note(note, str) == self._fingerprint("out"):
            return
        of_views: dict[str, Outcome] = {}

        def checked(staged: duckdb.DuckDBPyConnection) -> Checked:
            of_views.update(outcomes_of(VIEW_RULES, _checked_views(staged)))
            for layer, rules in RULES_BY_LAYER.items():
                outcomes = of_views.values() if layer == "out" else self.check(layer, rules)
                yield from zip(rules, outcomes, strict=True)

        publish(self._home, files, checked)
        self._verdicts("out").keep(of_views)
        write_json(note, self._fingerprint("out"))

    def _verdicts(self, layer: str) -> Verdicts:
        return Verdicts(self._home, layer, self._fingerprint(layer))

    def _fingerprint(self, layer: str) -> str:
        """Of the layer and those before it."""
        warehouse = self._home.warehouse
        parts = (
            self.core.fingerprint(),
            self.enriched.fingerprint(),
            fingerprint(warehouse, log_of(warehouse)),
        )
        return " ".join(parts[: list(RULES_BY_LAYER).index(layer) + 1])

    def _all_tables(self) -> Plans:
        return self.core.scan() | self.enriched.scan()

    def _views(self) -> Plans:
        with read_only(self._home.warehouse) as database:
            return _checked_views(database)


def _checked_views(database: duckdb.DuckDBPyConnection) -> Plans:
    return {rule.relation.name: database.table(rule.relation.name).pl().lazy() for rule in VIEW_RULES}
