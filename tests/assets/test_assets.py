import dagster as dg
import pytest

from assets.checks import CHECKS
from assets.warehouse import publish_warehouse
from pipelines.definitions import defs
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.home_resource import HomeResource
from resources.sources.registry import SAMPLE
from scirev.checks import RULES
from tests.records import ratings_csv, write


@pytest.fixture
def materialise(home):
    def run(*assets, **options):
        resources = {"home": HomeResource(path=str(home.root)), "compute": ComputeResource()}
        return dg.materialize(
            assets or [*defs.assets, *defs.asset_checks], resources=resources, raise_on_error=False, **options
        )

    return run


def test_every_asset_is_described_grouped_and_shows_its_rows(warehouse, materialise):
    warehouse.load(SAMPLE)
    result = materialise()
    metadata = {
        event.asset_key: event.materialization.metadata for event in result.get_asset_materialization_events()
    }
    specs = defs.resolve_all_asset_specs()

    assert result.success and set(metadata) == {spec.key for spec in specs}
    assert all(spec.description and spec.key.path[0].startswith(f"{spec.group_name}__") for spec in specs)
    for spec in specs:
        if spec.key.path[0] not in ("raw__files", "out__warehouse", "out__report"):
            assert {"dagster/row_count", "preview"} <= set(metadata[spec.key])
            assert all(column.description for column in spec.metadata["dagster/column_schema"].columns)
    assert metadata[dg.AssetKey("core__revisions")]["dagster/row_count"].value == 22
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True] * len(RULES)


def test_the_warehouse_records_each_check_as_dagster_saw_it(home, warehouse, materialise):
    write(home.inbox / "split.csv", ratings_csv("1,A,x", "1,B,y", "2,A,y", "2,B,x"))
    seen = {
        (check.asset_key.path[0].partition("__")[2], check.check_name, check.passed, check.description)
        for check in materialise().get_asset_check_evaluations()
    }

    assert len(seen) == len(RULES)
    assert set(warehouse.rows("SELECT relation, name, passed, verdict FROM checks")) == seen
    assert warehouse.rows("SELECT name, blocks, n_rows FROM checks WHERE NOT passed") == [
        ("annotators_agree", False, 1)
    ]


def test_tables_that_failed_cannot_be_published_by_running_the_warehouse_alone(home, warehouse, materialise):
    warehouse.load(SAMPLE)
    published = home.warehouse.read_bytes()
    write(home.inbox / "earlyscirev.csv", "item,annotator,label,question\nnowhere,A,revision,is_revision\n")
    result = materialise()
    failed = {check.check_name: check for check in result.get_asset_check_evaluations() if not check.passed}

    assert not result.success
    assert failed["items_exist"].metadata["offenders"].records[0].data["item_id"] == "nowhere"
    one_check = dg.AssetSelection.checks(dg.AssetCheckKey(dg.AssetKey("core__sources"), "schema"))
    assert materialise(*defs.assets, CHECKS[0], selection=one_check).success
    assert not materialise(publish_warehouse).success
    assert home.warehouse.read_bytes() == published
