"""The HTML report."""

import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from assets.warehouse import WAREHOUSE
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.dagster_home import REPORT_VARIABLE
from resources.orchestration.home_resource import HomeResource
from resources.outputs.report_file import HomeReport, report_version
from scirev.report.drawing import standalone
from scirev.report.figures import Figure

_ADDRESS = os.environ.get(REPORT_VARIABLE)

REPORT = dg.AssetSpec(
    "out__report",
    description="report.html: the summary, charts and a browser of revisions in one file that works offline."
    + (f" [Open the report]({_ADDRESS})." if _ADDRESS else " Under `scirev ui`, a link here opens it."),
    deps=[WAREHOUSE.key],
    group_name="out",
    kinds={"html"},
    code_version=report_version(),
    metadata={"open": dg.MetadataValue.url(_ADDRESS)} if _ADDRESS else {},
    skippable=True,
)
_ONLY_LOADED = (
    "There is no report, since this run only loaded and the earlier one no longer shows what is published. "
    "Materialise this asset without `load_only`, or run `scirev report`."
)


@dg.multi_asset(specs=[REPORT])
def write_report(
    context: dg.AssetExecutionContext, home: HomeResource, compute: ComputeResource
) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        report = HomeReport(folder)
        was_current = report.is_current()
        try:
            written = report.refresh() if was_current or not compute.load_only else None
        finally:
            report.remove_if_stale()
        if not written:
            reason = (
                _ONLY_LOADED if compute.load_only else f"{folder.report.name} in the home is not scirev's."
            )
            context.log.warning(reason)
            context.log_event(dg.AssetObservation(REPORT.key, reason, metadata={"no_report": reason}))
            return
        metadata: dict[str, Any] = {
            "url": dg.MetadataValue.url(_ADDRESS or folder.report.as_uri()),
            "path": folder.report,
            "bytes": folder.report.stat().st_size,
            "revisions_shown": written.n_shown,
            "recomputed": not was_current,
            **dict(_charts(written.figures)),
        }
        yield dg.MaterializeResult(asset_key=REPORT.key, metadata=metadata)


def _charts(figures: Sequence[Figure]) -> Iterator[tuple[str, dg.MarkdownMetadataValue]]:
    """One entry for each kind of chart. A corpus's words stand only inside the images."""
    for title in dict.fromkeys(figure.title for figure in figures):
        images = (
            b64encode(standalone(figure).encode()).decode() for figure in figures if figure.title == title
        )
        markdown = " ".join(f"![{title}](data:image/svg+xml;base64,{image})" for image in images)
        yield title, dg.MetadataValue.md(markdown)
