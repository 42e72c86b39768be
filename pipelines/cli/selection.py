"""The options that change ParaRev's selection."""

import click

from scirev.schema.changes import SELECTION_RULES
from scirev.versions.selection import THRESHOLDS

skip_rule_option = click.option(
    "--skip-rule",
    "skipped",
    multiple=True,
    type=click.Choice(SELECTION_RULES),
    metavar="RULE",
    help=f"A rule not to apply: {', '.join(SELECTION_RULES)}.",
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=NUMBER",
    help=f"A threshold of the rules: {', '.join(THRESHOLDS)}.",
)
