"""Walks a text once, as TeX does, and records what is hidden in it."""

import re

from scirev.documents.latex.conditionals import evaluate, is_conditional, skip_branch
from scirev.documents.latex.definitions import Definitions, Hider
from scirev.documents.latex.groups import Groups, is_escaped
from scirev.documents.latex.limits import check_nesting
from scirev.documents.latex.spans import Kind, Span, masked

VERBATIM = r"[BL]?[Vv]erbatim|spverbatim|lstlisting|minted|alltt|filecontents|pycode|Sinput|Soutput"

_COMMAND = re.compile(
    r"\\(if[A-Za-z@]*+|else|fi|unless|verb|url|href|path|nolinkurl|lstinline|mintinline|DIF[A-Za-z]++"
    r"|(?:ch)?(?:added|deleted|replaced)|@gobble"
    rf"|begin(?= ?\{{(?:{VERBATIM}|comment|document|abstract))|end(?= ?\{{(?:document|abstract)\}})"
    r"|[gex]?def|(?:re)?new(?:command|environment|if)|providecommand|DeclareRobustCommand|DeclareOption|let"
    r"|(?:New|Renew|Declare)DocumentCommand|NewEnviron|lstnewenvironment|DefineVerbatimEnvironment"
    r"|(?:ex|in)clude(?:comment|version)|input|include|subfile|(?:sub)?import|usepackage|RequirePackage"
    r"|document(?:class|style)|abstract|endinput|bye)(?![A-Za-z@])"
)
_COMMENT_LINES = re.compile(r"%[^\n]*+(?:\n[ \t]*+%[^\n]*+)*+")
_ENVIRONMENT = re.compile(r" ?\{([^{}\n]{1,60}+)\}")
_VERBATIM = re.compile(rf"(?:{VERBATIM})\*?")
_DELIMITED = re.compile(r"\*?(?:\[[^\]\n]{0,200}+\])?+(?:\{[^{}\n]{0,999}+\}|([^\sA-Za-z{]).{0,999}?\1)")
_LANGUAGE = re.compile(r"(?:\[[^\]\n]{0,200}+\])?+\{\w{1,30}+\}")
_INLINE_VERBATIM = ("verb", "url", "href", "path", "nolinkurl", "lstinline", "mintinline")


class Scanner:
    """Follows what hides text, and changes no definition. That suits a draft, which TeX never reads."""

    def __init__(self, text: str, known: Definitions) -> None:
        self.text, self.known = text, known
        self.groups = Groups(text, known.budget)
        self.spans: list[Span] = []
        self._verbatim: list[tuple[int, int]] = []
        # The value of each open conditional; None if both its branches stay live.
        self.conditionals: list[bool | None] = []
        # What a macro hides after an argument that it shows, nearest last.
        self._ahead: list[Span] = []

    def scan(self) -> str:
        """The text, with what is hidden masked."""
        text, known, end = self.text, self.known, len(self.text)
        position, percent, common, own = 0, -1, -1, -1
        own_commands = common_match = own_match = None
        # A search for one character or one prefix is several times faster than a search for any of them.
        while True:
            if percent < position:
                percent = text.find("%", position) % (end + 1)
            if common < position:
                common = common_match.start() if (common_match := _COMMAND.search(text, position)) else end
            if own < position or own_commands is not known.own_commands:
                own_commands = known.own_commands
                own_match = own_commands.search(text, position) if own_commands else None
                own = own_match.start() if own_match else end
            start = min(percent, common, own)
            if self._ahead and self._ahead[-1].start <= start:
                span = self._ahead.pop()
                position = self.hide(span) if span.start >= position else position
                continue
            if start == end:
                return masked(text, self.spans, self._verbatim)
            known.budget.spend()
            if text[start - 1] == "\\" and is_escaped(text, start):
                position = start + 1
            elif start == percent:
                position = self._comment(start)
            elif command := common_match if start == common else own_match:
                position = self.follow(command[1], start, command.end())

    def hide(self, span: Span) -> int:
        self.spans.append(span)
        return span.end

    def follow(self, name: str, start: int, end: int) -> int:
        """Acts on a command, and returns the position from which to go on."""
        if hider := self.known.hiders.get(name):
            return self._macro(hider, start, end)
        if name == "begin":
            return self._environment(start, end)
        if name in _INLINE_VERBATIM:
            return self._inline_verbatim(name, end)
        if name.startswith("if") and is_conditional(name, self.text, end, self.known):
            return self._conditional(name, start, end)
        if name in ("else", "fi") and self.conditionals:
            if name == "fi":
                self.conditionals.pop()
            elif self.conditionals[-1]:
                return self._skip_branch(start, end)
            return self.hide(Span(start, end))
        return self.hide(Span(start, end)) if name in ("fi", "else", "unless") else end

    def environment_name(self, position: int) -> tuple[str, int]:
        found = _ENVIRONMENT.match(self.text, position)
        return (found[1], found.end()) if found else ("", position)

    def _comment(self, start: int) -> int:
        text, line_start = self.text, start
        while line_start and text[line_start - 1] in " \t":
            line_start -= 1
        if (line_start == 0 or text[line_start - 1] == "\n") and (lines := _COMMENT_LINES.match(text, start)):
            return self.hide(Span(start, lines.end(), Kind.COMMENT, start, lines.end()))
        end = text.find("\n", start) % (len(text) + 1)
        return self.hide(Span(start, end, Kind.INLINE_COMMENT, start, end))

    def _conditional(self, name: str, start: int, end: int) -> int:
        value, end = evaluate(name, self.text, end, self.known)
        if value is not None and self.text.endswith(("\\unless", "\\unless "), 0, start):
            value = not value
        self.conditionals.append(value)
        check_nesting(len(self.conditionals), "conditionals")
        return self._skip_branch(start, end) if value is False else self.hide(Span(start, end))

    def _skip_branch(self, start: int, body_start: int) -> int:
        body_end, end, has_else = skip_branch(self.text, body_start, self.known)
        if not has_else:
            self.conditionals.pop()
        return self.hide(Span(start, end, Kind.CONDITIONAL, body_start, body_end))

    def _macro(self, hider: Hider, start: int, end: int) -> int:
        position = self.groups.optional(end)[1] if hider.drops else end
        spans, mark_start = [], start
        for is_dropped in hider.drops:
            if not (inside := self.groups.argument(position)):
                return end
            position = inside[1] + 1
            if is_dropped:
                spans.append(Span(mark_start, position, hider.kind, *inside))
            else:
                spans.append(Span(mark_start, inside[0]))
            mark_start = position if is_dropped else inside[1]
        self._ahead += [Span(mark_start, position), *reversed(spans)]
        return start

    def _environment(self, start: int, end: int) -> int:
        name, body_start = self.environment_name(end)
        is_hidden = name in self.known.hidden_environments
        if not (is_hidden or name in self.known.verbatim_environments or _VERBATIM.fullmatch(name)):
            return end
        closing = f"\\end{{{name}}}"
        body_end = self.text.find(closing, body_start) % (len(self.text) + 1)
        end = min(body_end + len(closing), len(self.text))
        if is_hidden:
            return self.hide(Span(start, end, Kind.ENVIRONMENT, body_start, body_end))
        self._verbatim.append((body_start, body_end))
        return end

    def _inline_verbatim(self, name: str, end: int) -> int:
        if name == "mintinline" and (language := _LANGUAGE.match(self.text, end)):
            end = language.end()
        content = _DELIMITED.match(self.text, end)
        # TikZ has a \path too.
        if not content or (name in ("path", "href") and content[1] not in (None, "|")):
            return end
        self._verbatim.append(content.span())
        return content.end()
