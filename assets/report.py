"""The HTML report."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from assets.warehouse import WAREHOUSE
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.home_resource import HomeResource
from resources.outputs.report_file import HomeReport
from scirev.report.drawing import standalone
from scirev.report.figures import Figure

REPORT = dg.AssetSpec(
    "out__report",
    description="report.html: the summary, charts and a browser of revisions in one file that works offline.",
    deps=[WAREHOUSE.key],
    group_name="out",
    kinds={"html"},
    skippable=True,
)


@dg.multi_asset(specs=[REPORT])
def write_report(home: HomeResource, compute: ComputeResource) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        report = HomeReport(folder)
        try:
            written = None if compute.load_only else report.refresh()
        finally:
            report.remove_if_stale()
        if written:
            metadata: dict[str, Any] = {
                "path": folder.report,
                "bytes": folder.report.stat().st_size,
                "revisions_shown": written.n_shown,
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
