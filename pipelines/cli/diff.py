"""`scirev diff`."""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.console import printable
from pipelines.cli.options import format_option, out_option
from pipelines.cli.rows import print_rows
from pipelines.cli.selection import set_option, skip_rule_option
from scirev.api.arguments import selection_of
from scirev.schema.changes import SELECTION_RULES, UNPAIRED

if TYPE_CHECKING:
    from scirev.versions.compare import VersionDiff

_VERSION = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("old", type=_VERSION)
@click.argument("new", type=_VERSION)
@out_option()
@click.option("--select", is_flag=True, help="Keep only the pairs that pass ParaRev's selection.")
@click.option("--unpaired", is_flag=True, help="Also give rows for added and deleted paragraphs.")
@skip_rule_option
@set_option
@click.option("--color/--no-color", default=None, help="[default: on a terminal, unless NO_COLOR is set]")
@format_option
def diff(
    old: Path,
    new: Path,
    out: Path | None,
    select: bool,
    unpaired: bool,
    skipped: tuple[str, ...],
    settings: tuple[str, ...],
    color: bool | None,
    output_format: str,
) -> None:
    """Show the paragraphs that changed between two versions of a paper.

    OLD and NEW are LaTeX files, folders or archives, Markdown or plain text. No home is needed.
    """
    selection = selection_of(settings, skipped)

    from scirev.api.comparing import Comparison
    from scirev.files.out_file import write_rows

    comparison = Comparison(old, new, selection)
    is_word_diff = not out and output_format == "table"
    rows = comparison.rows(select, unpaired or (is_word_diff and not select))
    if is_word_diff:
        in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") if color is None else color
        for row in rows.iter_rows(named=True):
            click.echo(f"{_heading(row, in_colour)}\n{_marked(row, in_colour)}\n", color=in_colour)
    elif not out:
        print_rows(rows.columns, rows.iter_rows(), output_format)
    click.echo(_summary(comparison.found), err=True)
    if out:
        click.echo(printable(f"Wrote {write_rows(out, rows.schema, [rows]):,} rows to {out}."), err=True)


def _heading(row: dict[str, Any], in_colour: bool) -> str:
    places = " → ".join(", ".join(side) for side in (row["places_before"], row["places_after"]) if side)
    n_before, n_after = len(row["places_before"]), len(row["places_after"])
    notes = ["moved"] if row["is_moved"] else []
    if n_before and n_after:
        if n_before != n_after:
            notes.append("merged" if n_before > n_after else "split")
        elif n_before > 1:
            notes.append("regrouped")
        notes.append(f"{row['share_changed']:.0%} changed")
    notes.append(row["reasons"][0] if row["reasons"] else "selected")
    heading = printable(f"@@ {places} ({', '.join(notes)})")
    return click.style(heading, fg="cyan") if in_colour else heading


def _marked(row: dict[str, Any], in_colour: bool) -> str:
    """The later text, with what was removed put back in its place."""

    def shown(text: str) -> str:
        return " ¶ ".join(map(printable, text.split("\n\n")))

    before, after = row["text_before"] or "", row["text_after"] or ""
    line, position = "", 0
    for kind, start, end, after_start, after_end in map(dict.values, row["edits"]):
        kept, position = after[position:after_start], after_end
        removed, added = shown(before[start:end]), shown(after[after_start:after_end])
        # A deletion has the spacing that it had in the earlier text.
        was_spaced = before[start - 1 : start] == " "
        line += shown(kept.rstrip(" ")) + " " * was_spaced if kind == "deletion" else shown(kept)
        if removed:
            line += click.style(removed, fg="red", strikethrough=True) if in_colour else f"[-{removed}-]"
        if added:
            line += click.style(added, fg="green", underline=True) if in_colour else f"{{+{added}+}}"
        if kind == "deletion" and position < len(after):
            line += " " * (before[end : end + 1] == " " or (kept.endswith(" ") and not was_spaced))
    return line + shown(after[position:])


def _summary(found: "VersionDiff") -> str:
    counts = Counter(change.reasons[0] if change.reasons else "" for change in found.changes)
    added, deleted = (counts[reason] for reason in UNPAIRED)
    revised = len(found.changes) - added - deleted
    left_out = ", ".join(f"{counts[rule]:,} {rule}" for rule in SELECTION_RULES if counts[rule])
    return (
        f"Paragraphs: {revised:,} revised, {added:,} added, {deleted:,} deleted, "
        f"{found.n_unchanged:,} unchanged ({found.n_only_moved:,} of them moved).\n"
        f"ParaRev's selection keeps {counts['']:,}" + (f" and leaves out {left_out}." if left_out else ".")
    )
