"""Scans a file that TeX reads: its definitions take effect, and the files that it inputs are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from scirev.documents.latex.definitions import (
    MARKUP,
    Definitions,
    Hider,
    Macro,
    read_abbreviations,
    read_macro,
)
from scirev.documents.latex.scanner import Scanner
from scirev.documents.latex.spans import Kind, Span

_DEFINES_MACRO = re.compile(r"[gex]?def|(?:re)?newcommand|providecommand|Declare[RD].*|(?:Ren|N)ewDoc.*")
_NEW_SWITCH = re.compile(r"\s{0,20}+\{?\\if([A-Za-z@]++)\}?")
_ALIAS = re.compile(r"\s{0,20}+\\([A-Za-z@]++) ?=? ?\\([A-Za-z@]++)")
_SETTING = re.compile(r"\\([A-Za-z@]{1,60}?)(?:true|false)(?![A-Za-z@])")
_BARE_FILE_NAME = re.compile(r"[ \t]{1,20}+([^\s\\{}%]{1,255}+)")
_LOADED_FILE = re.compile(r"\\(?:input|include)(?: ?\{([^{}]{1,255}+)\}| ?(#1))")
_COMMAND_NAME = re.compile(r"\\([A-Za-z@]++)")
_MAX_FOLLOWED_BODY = 2000


@dataclass
class Run:
    """One run of TeX over a document and what it inputs."""

    known: Definitions
    read_input: Callable[[str], None]
    is_in_body: bool = True
    has_ended: bool = False


class LiveScanner(Scanner):
    def __init__(self, text: str, run: Run) -> None:
        super().__init__(text, run.known)
        self._run = run
        # The offsets at which the body starts and stops in turn, and those at which a file is input.
        self.body_edges: list[int] = [0] if run.is_in_body else []
        self.inputs: list[int] = []
        self.has_class = self._is_early_abstract = False

    def follow(self, name: str, start: int, end: int) -> int:
        known = self.known
        if name in known.hiders or name.startswith("if"):
            return super().follow(name, start, end)
        if _DEFINES_MACRO.fullmatch(name):
            return self._define(name, start, end)
        if name in ("begin", "end", "abstract", "documentclass", "documentstyle", "endinput", "bye"):
            return self._structure(name, start, end)
        if name in ("input", "include", "subfile", "import", "subimport", "usepackage", "RequirePackage"):
            return self._input(name, start, end)
        if name in known.loaders:
            return self._input(name, start, end)
        if name == "newif" and (switch := _NEW_SWITCH.match(self.text, end)):
            self._set(switch[1], False)
            return self.hide(Span(start, switch.end()))
        if name == "let" and (alias := _ALIAS.match(self.text, end)):
            self._alias(alias[1], alias[2])
            return self.hide(Span(start, alias.end()))
        if (setting := _SETTING.fullmatch(f"\\{name}")) and setting[1] in known.switches:
            self._set(setting[1], name.endswith("true"))
            return self.hide(Span(start, end))
        if name.endswith(("nvironment", "Environ", "cludecomment", "cludeversion", "DeclareOption")):
            return self._define_environment(name, start, end)
        return super().follow(name, start, end)

    @property
    def _is_uncertain(self) -> bool:
        return None in self.conditionals

    def _set(self, switch: str, value: bool) -> None:
        if is_new := switch not in self.known.switches:
            self.known.watch(f"{switch}(?:true|false)")
        is_known = is_new or not self._is_uncertain or self.known.switches[switch] == value
        self.known.switches[switch] = value if is_known else None

    def _forget_switches_set_in(self, code: str) -> None:
        """Whether such code ever runs is not followed."""
        if "true" in code or "false" in code:
            for switch in set(_SETTING.findall(code)) & self.known.switches.keys():
                self.known.switches[switch] = None

    def _alias(self, name: str, original: str) -> None:
        if name.startswith("if") and original in ("iftrue", "iffalse"):
            self._set(name[2:], original == "iftrue")
        elif hider := self.known.hiders.get(original):
            self.known.hiders[name] = hider
            self.known.watch(name)
        elif name not in MARKUP:
            self.known.hiders.pop(name, None)

    def _define(self, command: str, start: int, end: int) -> int:
        if (after := read_abbreviations(self.text, start, self.known)) > start:
            return self.hide(Span(start, after))
        if not (found := read_macro(command, self.text, end, self.groups)):
            return end
        macro, end = found
        if not (command == "providecommand" and self.known.has_macro(macro.name)):
            may_be_shown = self._is_uncertain and macro.name in self.known.macros
            # Of two definitions that may each hold, the one that shows its text is the safe guess.
            if not (may_be_shown and macro.name not in self.known.hiders and macro.n_arguments):
                if macro.n_arguments:
                    self.known.macros[macro.name] = macro
                else:
                    self.known.abbreviations[macro.name] = macro.body
                self._find_dropped_arguments(macro)
        if macro.name.isalpha() and macro.n_arguments < 2 and (loaded := _LOADED_FILE.search(macro.body)):
            self.known.loaders[macro.name] = loaded[1] or loaded[2]
            self.known.watch(macro.name)
        self._forget_switches_set_in(macro.body)
        return self.hide(Span(start, end))

    def _find_dropped_arguments(self, macro: Macro) -> None:
        known, body = self.known, macro.body
        if not macro.n_arguments and macro.name not in known.hiders:
            return
        may_hide = "\\if" in body or "%" in body or known.hiders.keys() & _COMMAND_NAME.findall(body)
        if may_hide and len(body) <= _MAX_FOLLOWED_BODY:
            body = Scanner(body, known).scan()
        drops = tuple(f"#{n}" not in body for n in range(1 + macro.has_optional, macro.n_arguments + 1))
        if any(drops) and macro.name.replace("@", "").isalpha():
            kind = MARKUP[macro.name].kind if macro.name in MARKUP else Kind.MACRO
            known.hiders[macro.name] = Hider(kind, drops)
            known.watch(macro.name)
        elif macro.name not in MARKUP:
            known.hiders.pop(macro.name, None)

    def _define_environment(self, command: str, start: int, end: int) -> int:
        name, end = self.environment_name(end + self.text.startswith("*", end))
        end = self.groups.optional(self.groups.optional(end)[1])[1]
        code = ""
        for _ in range(0 if "clude" in command else 2 if command.endswith("nvironment") else 1):
            if inside := self.groups.argument(end):
                code, end = code + self.text[slice(*inside)], inside[1] + 1
        self._forget_switches_set_in(code)
        self.known.hidden_environments.discard(name)
        drops_body = command.startswith("exclude") or (command == "NewEnviron" and "\\BODY" not in code)
        if drops_body or re.search(r"\\(?:comment|iffalse)\b|\\setbox ?0", code):
            self.known.hidden_environments.add(name)
        elif command in ("lstnewenvironment", "DefineVerbatimEnvironment"):
            self.known.verbatim_environments.add(name)
        else:
            return self.hide(Span(start, end))
        self.known.watch("begin")
        return self.hide(Span(start, end))

    def _input(self, command: str, start: int, end: int) -> int:
        options, end = self.groups.optional(end)
        parts = []
        for _ in range(2 if command.endswith("import") else 1):
            if inside := self.groups.argument(end):
                parts.append(self.text[slice(*inside)].strip())
                end = inside[1] + 1
        if not parts and (bare := _BARE_FILE_NAME.match(self.text, end)):
            parts, end = [bare[1]], bare.end()
        names = [self.known.loaders.get(command, "#1").replace("#1", "/".join(parts))]
        if command.endswith("ackage"):
            names = [f"{name.strip()}.sty" for name in names[0].split(",")]
            if "todonotes.sty" in names and "disable" in (options or ""):
                self._find_dropped_arguments(Macro("todo", "", 1))
        was_in_body = self._run.is_in_body
        for name in names:
            self.inputs.append(start)
            self._run.read_input(name)
        if self._run.is_in_body != was_in_body:
            self.body_edges.append(end)
        return self._end_file(end, end) if self._run.has_ended else end

    def _structure(self, command: str, start: int, end: int) -> int:
        name, after = self.environment_name(end) if command in ("begin", "end") else ("", end)
        if command.startswith("document"):
            self.has_class = True
            self._set_body(False, 0 if self.body_edges == [0] else start)
        elif (command, name) == ("begin", "document"):
            if self.body_edges == [0]:
                self._set_body(False, 0)
            self._set_body(True, after)
            # A macro's conditionals are decided when it is used, by which time its switches are set.
            for macro in list(self.known.macros.values()):
                self.known.budget.spend()
                if "\\if" in macro.body or self.known.hiders.keys() & _COMMAND_NAME.findall(macro.body):
                    self._find_dropped_arguments(macro)
        elif name == "abstract" and (self._is_early_abstract or not self._run.is_in_body):
            self._is_early_abstract = command == "begin"
            self._set_body(self._is_early_abstract, start)
        elif command == "abstract" and not self._run.is_in_body and (inside := self.groups.argument(end)):
            if inside[0] >= (self.body_edges or [0])[-1]:
                self.body_edges += inside
        elif ((command, name) == ("end", "document") or command in ("endinput", "bye")) and (
            not self._is_uncertain and not self.known.has_macro(command)
        ):
            self._run.has_ended = command != "endinput"
            return self._end_file(start, after)
        return super().follow(command, start, end)

    def _set_body(self, is_in_body: bool, position: int) -> None:
        if self._run.is_in_body != is_in_body:
            self._run.is_in_body = is_in_body
            self.body_edges.append(position)

    def _end_file(self, start: int, body_start: int) -> int:
        return self.hide(Span(start, len(self.text), Kind.AFTER_END, body_start, len(self.text)))
