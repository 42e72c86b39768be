"""`scirev.diff` and `scirev diff`."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from scirev.api.arguments import PathLike, Settings, existing_path, os_errors_as_ours, out_file, selection_of
from scirev.api.results import gathered
from scirev.schema.changes import SELECTION_RULES, UNPAIRED
from scirev.versions.compare import compare_versions
from scirev.versions.listing import named_pair
from scirev.versions.rows import change_rows
from scirev.versions.selection import Selection


@os_errors_as_ours()
def diff(
    old: PathLike,
    new: PathLike,
    *,
    out: PathLike | None = None,
    select: bool = False,
    unpaired: bool = False,
    skip_rule: str | Iterable[str] = (),
    set: Settings = (),
) -> pl.DataFrame:
    """The paragraphs that changed between two versions of a paper, with their sentences and edits.

    A version is a LaTeX file, folder or archive, Markdown or plain text. The options are those of
    `scirev diff`; `set` also takes a mapping, such as `{"min_length": 100}`.
    """
    target = out_file(out)
    comparison = Comparison(existing_path(old), existing_path(new), selection_of(set, skip_rule))
    rows = comparison.rows(select, unpaired)
    return gathered(rows.schema, [rows], target)


class Comparison:
    def __init__(self, old: Path, new: Path, selection: Selection) -> None:
        self.found = compare_versions(*named_pair(old, new), selection)

    def rows(self, select: bool, unpaired: bool) -> pl.DataFrame:
        left_out: set[str] = set()
        if select:
            left_out.update(SELECTION_RULES)
        if not unpaired:
            left_out.update(UNPAIRED)
        return change_rows([change for change in self.found.changes if left_out.isdisjoint(change.reasons)])
