r"""Scans a paper's files along its `\input` graph."""

import posixpath
import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scirev.documents.latex.definitions import Definitions
from scirev.documents.latex.limits import MAX_INPUT_DEPTH, Budget, RefusedPaper, check_nesting
from scirev.documents.latex.live_scanner import LiveScanner, Run
from scirev.documents.latex.main_file import SUPPLEMENT, likelihood, read_readme
from scirev.documents.latex.paper import Paper, is_document, is_tex_name, text_of
from scirev.documents.latex.spans import Span

_MASKS_AS_SPACES = str.maketrans("\0\1\2", "   ")
_INPUT = re.compile(r"\\(?:input|include|subfile) ?\{([^{}\n]{1,255}+)\}")


@dataclass
class ScannedFile:
    """`live` is as long as `text`, with what is hidden masked."""

    name: str
    text: str
    known: Definitions
    # The offsets of the commands that input this file, after the number of their document.
    place: tuple[int, ...]
    is_outside_graph: bool
    live: str = ""
    spans: list[Span] = field(default_factory=list)
    # What is not preamble.
    body: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def _line_ends(self) -> list[int]:
        characters = np.frombuffer(self.text.encode("latin-1", "replace"), np.uint8)
        return (np.flatnonzero(characters == ord("\n")) + 1).tolist()

    def is_in_body(self, offset: int) -> bool:
        place = bisect_left(self.body, (offset + 1,))
        return place > 0 and offset < self.body[place - 1][1]

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset + 1) + 1


def scan_paper(paper: Paper) -> list[ScannedFile]:
    """Every TeX file once: the main file's graph, its supplements, then the rest. Raises RefusedPaper."""
    return _Graph(paper).scan()


class _Graph:
    def __init__(self, paper: Paper) -> None:
        self._budget = Budget()
        self._texts = {name: _without_masks(text_of(data)) for name, data in paper.files.items()}
        self._by_folded_name = {name.lower(): name for name in self._texts}
        self._readme = read_readme(self._texts)
        self._scanned: dict[str, ScannedFile] = {}

    def scan(self) -> list[ScannedFile]:
        mains, others = self._documents()
        for number, name in enumerate(mains + others):
            self._scan_document(name, number, Definitions(self._budget), is_outside=number >= len(mains))
        known = self._scanned[mains[0]].known if mains else Definitions(self._budget)
        for number, name in enumerate(filter(is_tex_name, self._texts), start=len(mains + others)):
            # A stray file was written for the paper's macros, and must not change them for the next one.
            own = known.copy() if name not in self._scanned else known
            self._scan_document(name, number, own, is_outside=bool(mains) or name in self._readme.ignored)
        return [file for file in self._scanned.values() if not file.name.lower().endswith(".sty")]

    def _documents(self) -> tuple[list[str], list[str]]:
        """Those that make up the paper, and the others."""
        documents = [n for n, text in self._texts.items() if not n.endswith(".sty") and is_document(text)]
        if declared := self._readme.mains:
            return declared, [name for name in documents if name not in declared]
        ignored = [name for name in documents if name in self._readme.ignored]
        documents = [name for name in documents if name not in ignored]
        if len(documents) > 1:
            inputs = {name: self._inputs_of(name) for name in documents}
            input_by_another = {file for name, files in inputs.items() for file in files - {name}}
            documents = [name for name in documents if name not in input_by_another] or documents
            sizes = {
                name: sum(len(self._texts[file]) for file in {name, *inputs[name]}) for name in documents
            }
            documents.sort(key=lambda name: likelihood(name, self._texts[name], sizes[name]), reverse=True)
        mains = documents[:1] + [name for name in documents[1:] if SUPPLEMENT.search(name)]
        return mains, [name for name in documents if name not in mains] + ignored

    def _inputs_of(self, name: str) -> set[str]:
        text = self._texts[name]
        found = [m for m in _INPUT.finditer(text) if "%" not in text[max(0, m.start() - 4) : m.start()]]
        self._budget.spend(len(found))
        return {file for match in found if (file := self._resolve(match[1], name, name))}

    def _resolve(self, wanted: str, main: str, current: str) -> str | None:
        for folder in (posixpath.dirname(main), posixpath.dirname(current), ""):
            path = posixpath.normpath(posixpath.join(folder, wanted.strip().strip('"')))
            for name in (f"{path}.tex", path):
                if found := name if name in self._texts else self._by_folded_name.get(name.lower()):
                    return found
        return None

    def _scan_document(self, main: str, number: int, known: Definitions, is_outside: bool) -> None:
        open_files: list[tuple[ScannedFile, LiveScanner]] = []

        def read(name: str, place: tuple[int, ...]) -> None:
            is_repeat = name in self._scanned
            # Another document may share the definitions, though not the text.
            if is_repeat and (run.is_in_body or self._scanned[name].known is known):
                return
            check_nesting(len(open_files), "\\input files", MAX_INPUT_DEPTH)
            file = ScannedFile(name, self._texts[name], known, place, is_outside)
            self._scanned.setdefault(name, file)
            self._budget.spend(1 + len(file.text) // 1000)
            was_in_body, scanner = run.is_in_body, LiveScanner(file.text, run)
            open_files.append((file, scanner))
            try:
                file.live, file.spans = scanner.scan(), scanner.spans
            except RefusedPaper as refusal:
                if open_files[-1][0] is file:
                    refusal.detail = f"{name}: {refusal.detail}"
                raise
            open_files.pop()
            edges = [*scanner.body_edges, len(file.text)]
            file.body = list(zip(edges[::2], edges[1::2], strict=False))
            if open_files and was_in_body and scanner.has_class:
                run.is_in_body, run.has_ended = True, False

        def read_input(wanted: str) -> None:
            file, scanner = open_files[-1]
            if name := self._resolve(_expand(wanted, known), main, file.name):
                read(name, (*file.place, scanner.inputs[-1]))

        run = Run(known, read_input)
        read(main, (number,))


def _expand(path: str, known: Definitions) -> str:
    def body(command: re.Match[str]) -> str:
        return known.abbreviations.get(command[1], command[0])[:255]

    return re.sub(r"\\([A-Za-z]++) ?", body, path[:255])


def _without_masks(text: str) -> str:
    return text.translate(_MASKS_AS_SPACES) if "\0" in text or "\1" in text or "\2" in text else text
