"""The asset graph, and what a run leaves in Dagster's history."""

import shutil
from itertools import pairwise

import dagster as dg
import duckdb
import pytest

import pipelines
from assets.metadata import asset_key
from pipelines.definitions import defs
from pipelines.execution import open_instance
from resources.enrichments import all_enrichments
from resources.home import Home
from resources.orchestration.compute_resource import ComputeResource
from resources.sources.registry import SAMPLE
from resources.storage.code_version import ROOT, files_behind
from scirev.checks import RULES
from scirev.checks.rule import Rule
from scirev.schema.enriched import ENRICHED_TABLES, UNPUBLISHED_TABLES
from scirev.schema.views import VIEWS
from scirev.sql import create_macros, relations_read_by, view_sql
from tests.driving import Warehouse
from tests.records import jsonl, long_text, pararev, ratings_csv, viewer_page, write

SPECS = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}


class History:
    """The last run of a home."""

    def __init__(self, home):
        with open_instance(home) as instance:
            entries = instance.all_logs(instance.get_runs(limit=1)[0].run_id)
        self.warnings = [entry.user_message for entry in entries if entry.level == 30]
        events = [entry.dagster_event for entry in entries if entry.dagster_event]
        built = [
            event.step_materialization_data.materialization
            for event in events
            if event.is_step_materialization
        ]
        self.versions = {each.asset_key.path[0]: each.tags["dagster/data_version"] for each in built}
        self.metadata = {each.asset_key.path[0]: each.metadata for each in built}
        data = [event.event_specific_data for event in events]
        self.checks = {each.check_name: each for each in data if isinstance(each, dg.AssetCheckEvaluation)}
        self.evaluations = [each for each in data if isinstance(each, dg.AssetCheckEvaluation)]
        self.observations = [each.asset_observation for each in data if hasattr(each, "asset_observation")]


def rows_of(table):
    return [record.data for record in table.records]


def parents(key):
    return {dep.asset_key.to_user_string() for dep in SPECS[key].deps}


@pytest.fixture(scope="module")
def sample_run(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("sample") / "home")
    pipelines.run(sample=True, home=home.root, jobs=1)
    return home, History(home)


@pytest.fixture
def sample_home(sample_run, home):
    """A copy has other times, so its tables are made again from the cached results."""
    shutil.copytree(sample_run[0].root, home.root)
    pipelines.run(home=home.root, jobs=1)
    return home


def test_every_asset_has_a_group_a_code_version_and_a_description_of_its_own():
    assert all(key.startswith(f"{spec.group_name}__") and spec.code_version for key, spec in SPECS.items())
    assert len({spec.description for spec in SPECS.values()} - {None}) == len(SPECS)


def test_the_graph_leads_from_the_files_to_agreement():
    path = ["raw__files", "raw__tables", "raw__datasets", "core__annotations", "out__scored_annotations"]
    path += ["out__agreement", "out__warehouse", "out__report"]
    assert all(parent in parents(child) for parent, child in pairwise(path))
    assert parents("out__agreement") == {"out__scored_annotations"}
    assert parents("raw__datasets") == {"raw__tables", "raw__mined_papers", "raw__compared_versions"}


def test_each_enriched_table_is_declared_once():
    declared = [table.name for enrichment in all_enrichments() for table in enrichment.outputs]
    assert sorted(declared) == sorted(table.name for table in (*ENRICHED_TABLES, *UNPUBLISHED_TABLES))


def test_each_view_file_is_listed():
    files = (ROOT / "scirev" / "sql" / "views").iterdir()
    assert sorted(file.stem for file in files) == sorted(view.name for view in VIEWS)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.name)
def test_a_views_parents_are_all_that_its_sql_needs_and_no_more(view):
    needed = relations_read_by(view)
    assert parents(f"out__{view.name}") == {asset_key(relation).to_user_string() for relation in needed}
    with duckdb.connect() as database:
        create_macros(database)
        for relation in needed:
            columns = ", ".join(f'"{column.name}" {column.type}' for column in relation.columns)
            database.execute(f"CREATE TABLE {relation.name} ({columns})")
        assert database.sql(view_sql(view)).columns == view.column_names
        for relation in needed:
            database.execute(f"BEGIN; DROP TABLE {relation.name}")
            with pytest.raises(duckdb.CatalogException):
                database.sql(view_sql(view))
            database.rollback()


@pytest.mark.parametrize(
    ("file", "steps"),
    [
        ("scirev/detector/weights.json", {"score_candidates"}),
        ("scirev/edits/phrases.py", {"find_edits", "apply_selection", "predict_intentions"}),
        ("scirev/intentions/model.py", {"predict_intentions"}),
        ("scirev/export/splits/balance.py", {"assign_splits"}),
        ("scirev/report/web/page.css", set()),
        ("scirev/schema/enriched.py", {"assign_splits"}),
    ],
)
def test_an_enrichments_code_version_covers_its_own_code_and_weights(file, steps):
    covering = (each for each in all_enrichments() if ROOT / file in files_behind(each.function.__module__))
    assert {enrichment.name for enrichment in covering} == steps


def test_every_table_shows_its_rows_and_counts(sample_run):
    _, history = sample_run
    assert history.metadata.keys() == SPECS.keys()
    for key, spec in SPECS.items():
        if "dagster/column_schema" in spec.metadata:
            assert {"dagster/row_count", "preview", "preview_shows"} <= history.metadata[key].keys()
    revisions, agreement = history.metadata["core__revisions"], history.metadata["out__agreement"]
    assert rows_of(revisions["rows_by_dataset"]) == [
        {"dataset": "earlyscirev", "rows": "10"},
        {"dataset": "pararev", "rows": "12"},
    ]
    assert revisions["preview_shows"].value == "the first 5 of 22 rows"
    assert len(agreement["preview"].records) == agreement["dagster/row_count"].value
    assert [row["question"] for row in rows_of(agreement["alphas"])] == [
        "is_revision",
        "intention",
        "intention_family",
    ]
    assert [check.passed for check in history.evaluations] == [True] * len(RULES)


def test_data_versions_follow_the_content(sample_run, sample_home, tmp_path):
    before = sample_run[1].versions
    assert History(sample_home).versions == before
    assert pipelines.run(home=sample_home.root).recomputed == []

    ratings = write(tmp_path / "r.csv", ratings_csv("1,A,x", "1,B,x"))
    recomputed = pipelines.run(ratings, home=sample_home.root, jobs=1).recomputed
    changed = {key for key, version in History(sample_home).versions.items() if version != before[key]}
    assert {"core__annotations", "out__agreement"} <= changed
    assert not changed & {"raw__mined_papers", "core__revisions", "enriched__edits", "enriched__splits"}
    assert not {"enriched__detections", "enriched__selection"} & set(recomputed)


def test_one_enrichment_runs_alone_and_what_it_outdates_is_not_published(sample_home, tmp_path):
    def run(*assets, paths=()):
        return pipelines.run(paths, home=sample_home.root, assets=assets, jobs=1)

    (sample_home.layers / "enriched" / "edits.parquet").unlink()
    assert run("enriched__edits").recomputed == ["enriched__edits"]
    assert list(History(sample_home).versions) == ["enriched__edits"]
    assert run("out__agreement").is_published

    run(
        "+core__revisions",
        paths=[jsonl(tmp_path / "more.jsonl", {"before": "An old one.", "after": "A new one."})],
    )
    with pytest.raises(pipelines.RunFailed, match=r"enriched__\w+ is older than what it is made from"):
        run("out__warehouse")


def test_an_enrichment_without_its_inputs_says_what_to_do(home):
    with pytest.raises(pipelines.RunFailed, match=r"is not built yet\. Materialise it first"):
        pipelines.run(sample=True, home=home.root, assets="enriched__edits")


@pytest.mark.slow
def test_an_empty_home_says_where_to_put_files(home):
    config = {"resources": {"home": {"config": {"path": str(home.root)}}}}
    with open_instance(home) as instance:
        assert defs.resolve_job_def("refresh").execute_in_process(config, instance=instance).success
    history = History(home)
    assert str(home.inbox) in history.warnings[0] == history.metadata["raw__files"]["next_step"].value
    assert not history.checks["something_is_loaded"].passed


@pytest.mark.slow
def test_warnings_give_the_file_the_line_the_whole_reason_and_what_to_do(home):
    home.create()
    jsonl(home.inbox / "dump.jsonl", pararev(0), pararev(1, annot_1={"annotation": ["Typo"]}))
    write(home.inbox / "preview", viewer_page(pararev(2, long_text("cut"))))
    write(home.inbox / "pairs.csv", "id,before\n1,Text.\n")
    write(home.inbox / "split.csv", ratings_csv("a,A,x", "a,B,y", "b,A,y", "b,B,x"))
    report = pipelines.run(home=home.root, load_only=True, jobs=1)
    history, warehouse = History(home), Warehouse(home)
    reason, problem = (
        warehouse.value("SELECT reason FROM quarantine"),
        report.refused[home.inbox / "pairs.csv"],
    )

    assert len(reason) > 80
    assert rows_of(history.checks["nothing_quarantined"].metadata["offenders"]) == [
        {"path": "inbox/dump.jsonl", "line": "2", "reason": reason, "records": "1"}
    ]
    assert f"inbox/pairs.csv is refused: {problem}" in history.warnings
    assert any(line.startswith(f"inbox/dump.jsonl, line 2: {reason}") for line in history.warnings)
    assert "exports leave them out" in history.checks["texts_are_whole"].metadata["what_to_do"].value
    assert "Expect" not in str([check.metadata for check in history.evaluations])
    assert set(warehouse.rows("SELECT name, passed, verdict FROM checks")) == {
        (check.check_name, check.passed, check.description) for check in history.evaluations
    }
    [no_report] = history.observations
    assert "only loaded" in no_report.metadata["no_report"].value


def test_every_warning_has_advice_of_its_own():
    advice = [rule.advice for rule in RULES if not rule.blocks]
    assert len({*advice, Rule.advice}) == len(advice) + 1


def test_tables_that_failed_cannot_be_published_by_running_the_warehouse_alone(home, warehouse):
    warehouse.load(SAMPLE)
    published = home.warehouse.read_bytes()
    write(home.inbox / "earlyscirev.csv", "item,annotator,label,question\nnowhere,A,revision,is_revision\n")
    with pytest.raises(pipelines.RunFailed, match=r"annotations\.items_exist: .*item_id=nowhere"):
        pipelines.run(home=home.root, jobs=1)
    assert not any(key.startswith(("enriched", "out")) for key in History(home).versions)
    unchecked = dg.AssetSelection.groups("enriched").without_checks()
    job = dg.Definitions.merge(defs, dg.Definitions(jobs=[dg.define_asset_job("some", unchecked)]))
    job.resolve_job_def("some").execute_in_process(
        {"resources": {"home": {"config": {"path": str(home.root)}}}}
    )
    with pytest.raises(pipelines.RunFailed, match=r"these checks fail: annotations\.items_exist"):
        pipelines.run(home=home.root, assets="out__warehouse")
    assert home.warehouse.read_bytes() == published


@pytest.mark.parametrize("jobs", [-1, 0])
def test_the_config_refuses_a_number_of_workers_that_cannot_be(jobs):
    with pytest.raises(ValueError, match="greater than or equal to 1"):
        ComputeResource(jobs=jobs)
    with pytest.raises(dg.DagsterInvalidConfigError, match="jobs"):
        dg.validate_run_config(
            defs.resolve_job_def("refresh"), {"resources": {"compute": {"config": {"jobs": jobs}}}}
        )
