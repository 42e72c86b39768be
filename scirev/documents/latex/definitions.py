"""What a paper has defined so far: macros, switches and environments that hide their content."""

import re
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from scirev.documents.latex.groups import SHALLOW, Groups
from scirev.documents.latex.limits import Budget
from scirev.documents.latex.spans import Kind

_NAME = r"\\([A-Za-z@]++|.)"
_DEF_HEAD = re.compile(rf"\s*+{_NAME}([^{{}}%\n]{{0,60}}+)")
_COMMAND_HEAD = re.compile(rf"\*?\s*+(?:\{{\s*+{_NAME}\s*+\}}|{_NAME})")
_ABBREVIATION = re.compile(
    rf"\s*+\\(?:(?:re)?newcommand\*? ?\{{?|def ?)\\([A-Za-z]++)\}}? *+\{{({SHALLOW})\}}"
)
_PLAIN_PARAMETERS = re.compile(r"(?:#\d)*+")
_XPARSE_PARAMETERS = re.compile(r"(o|O\{[^{}]*+\})?(m*+)")
# Beyond this many, one pattern for every command costs less than compiling a new one for each macro.
_MAX_LISTED_MACROS = 40


class Macro(NamedTuple):
    """`n_arguments` counts the optional one. Arguments that end at a delimiter are not followed."""

    name: str
    body: str
    n_arguments: int = 0
    has_optional: bool = False


class Hider(NamedTuple):
    """A macro that drops some of its arguments in braces."""

    kind: Kind
    drops: tuple[bool, ...]


_CHANGE_MARKUP = {
    "added": Hider(Kind.CHANGES, (False,)),
    "deleted": Hider(Kind.CHANGES, (True,)),
    "replaced": Hider(Kind.CHANGES, (False, True)),
}
MARKUP = {
    **_CHANGE_MARKUP,
    **{f"ch{name}": hider for name, hider in _CHANGE_MARKUP.items()},
    **{f"DIFadd{place}": Hider(Kind.LATEXDIFF, (False,)) for place in ("", "FL")},
    **{f"DIFdel{place}": Hider(Kind.LATEXDIFF, (True,)) for place in ("", "FL")},
    **{
        f"DIF{change}{edge}{place}": Hider(Kind.LATEXDIFF, ())
        for change in ("add", "del", "mod")
        for edge in ("begin", "end")
        for place in ("", "FL")
    },
    "@gobble": Hider(Kind.MACRO, (True,)),
}


@dataclass
class Definitions:
    budget: Budget
    # The bodies of the macros without arguments, and the other macros.
    abbreviations: dict[str, str] = field(default_factory=dict)
    macros: dict[str, Macro] = field(default_factory=dict)
    hiders: dict[str, Hider] = field(default_factory=MARKUP.copy)
    # Macros that input a file, with its name as they write it.
    loaders: dict[str, str] = field(default_factory=dict)
    # None where the value cannot be known without running TeX.
    switches: dict[str, bool | None] = field(default_factory=dict)
    hidden_environments: set[str] = field(default_factory=lambda: {"comment"})
    verbatim_environments: set[str] = field(default_factory=set)
    # Finds the paper's own hiders, switch settings and environments, and perhaps other commands.
    own_commands: re.Pattern[str] | None = None
    _watched: list[str] = field(default_factory=list)

    def copy(self) -> "Definitions":
        self.budget.spend((len(self.macros) + len(self.abbreviations) + len(self.switches)) // 100)
        return Definitions(self.budget, *(copy(value) for value in list(vars(self).values())[1:]))

    def has_macro(self, name: str) -> bool:
        return name in self.abbreviations or name in self.macros

    def watch(self, *patterns: str) -> None:
        if len(self._watched) <= _MAX_LISTED_MACROS:
            self._watched += [pattern for pattern in patterns if pattern not in self._watched]
            names = self._watched if len(self._watched) <= _MAX_LISTED_MACROS else ["[A-Za-z@]++"]
            self.own_commands = re.compile(rf"\\({'|'.join(names)})(?![A-Za-z@])")


def read_abbreviations(text: str, position: int, known: Definitions) -> int:
    """Takes in a run of macros that only stand for text, as most do, and returns where it ends."""
    start = position
    while found := _ABBREVIATION.match(text, position):
        name, body = found.groups()
        if name in known.hiders or "true" in body or "false" in body or "\\in" in body:
            break
        known.abbreviations[name], position = body, found.end()
    known.budget.spend((position - start) // 100)
    return position


def read_macro(command: str, text: str, position: int, groups: Groups) -> tuple[Macro, int] | None:
    """The macro that `command`, which ends at `position`, defines, and where the definition ends."""
    head = (_DEF_HEAD if command.endswith("def") else _COMMAND_HEAD).match(text, position)
    if not head:
        return None
    name, position, n_arguments, has_optional = head[1] or head[2], head.end(), 0, False
    if command.endswith("def"):
        n_arguments = head[2].count("#") if _PLAIN_PARAMETERS.fullmatch(head[2].strip()) else 0
    elif command.endswith("DocumentCommand"):
        if not (inside := groups.argument(position)):
            return None
        position = inside[1] + 1
        if known := _XPARSE_PARAMETERS.fullmatch(re.sub(r"[\s+]", "", text[slice(*inside)])):
            has_optional = bool(known[1])
            n_arguments = min(has_optional + len(known[2]), 9)
    else:
        count, position = groups.optional(position)
        default, position = groups.optional(position)
        n_arguments = int(count) if count and re.fullmatch(r" ?[0-9] ?", count) else 0
        has_optional = default is not None
    if not (body := groups.argument(position)):
        return None
    return Macro(name, text[slice(*body)], n_arguments, has_optional), body[1] + 1
