"""The tasks of a campaign."""

from collections.abc import Iterator
from html import escape

import duckdb
import msgspec

from scirev.agreement.labelling.campaigns import Campaign
from scirev.schema import task_keys
from scirev.text.word_diff import Stretch, word_diff

_FETCHED_ROWS = 2048
# Struck through and underlined as well, for those who do not see the colours.
_MARKS = {
    "del": "background:#ffd7d5;color:#000;text-decoration:line-through",
    "ins": "background:#c7f0cf;color:#000;text-decoration:underline",
}


def tasks(database: duckdb.DuckDBPyConnection, campaign: Campaign) -> Iterator[dict[str, dict[str, str]]]:
    result = database.execute(campaign.query)
    while rows := result.fetchmany(_FETCHED_ROWS):
        for dataset, item_id, before, after, before_is_cut, after_is_cut, answers, task_data in rows:
            if before is None and after is None:
                sections = _task_sections(item_id, task_data)
            else:
                old, new = word_diff(before or "", after or "", before_is_cut, after_is_cut)
                marked = _marked(old, "del", before_is_cut), _marked(new, "ins", after_is_cut)
                sections = list(zip(campaign.headings, marked, strict=True))
            data = dict(zip(task_keys.ADDRESS, (dataset, campaign.question, item_id), strict=True))
            data["html"] = "".join(
                f'<h4>{escape(heading)}</h4><p style="white-space:pre-wrap">{html}</p>'
                for heading, html in sections
            )
            yield {"data": data | ({"answers": answers} if campaign.shows_answers else {})}


def _marked(stretches: list[Stretch], tag: str, is_cut: bool) -> str:
    html = "".join(
        f'<{tag} style="{_MARKS[tag]}">{escape(text)}</{tag}>' if is_changed else escape(text)
        for text, is_changed in stretches
    )
    return f"{html} <i>[cut by the preview]</i>" if is_cut else html


def _task_sections(item_id: str, task_data: str | None) -> list[tuple[str, str]]:
    """For an item that is no revision: whatever its first project showed."""
    data = msgspec.json.decode(task_data or "{}")
    shown = (
        (key, value if isinstance(value, str) else msgspec.json.encode(value).decode())
        for key, value in data.items()
    )
    return [("Item", escape(item_id)), *((key, escape(text)) for key, text in shown)]
