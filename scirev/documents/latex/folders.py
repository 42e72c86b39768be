"""Tells which files and folders are papers."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from pathlib import Path

from scirev import HOME_MARK
from scirev.documents.latex.archives import inflated, is_archive, members, peek, refusing_damage
from scirev.documents.latex.limits import MAX_TEX_BYTES, RefusedPaper
from scirev.documents.latex.main_file import SIDE_DOCUMENT
from scirev.documents.latex.paper import (
    ARXIV_ID,
    HEAD_BYTES,
    has_arxiv_name,
    is_bare_version,
    is_document,
    is_litter,
    is_tex_name,
    is_wanted,
    looks_like_tex,
    text_of,
)

_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".incomplete", ".tmp", "~")
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".zip")
_DUMPS = (".jsonl", ".ndjson", ".json", ".parquet", ".csv", ".tsv", ".xlsx")
_COMPANIONS = (".bib", ".bbl", ".bst", ".sty", ".cls", ".png", ".jpg", ".jpeg", ".eps")
_PART_OF_A_PAPER = re.compile(
    r"src|sources?|(?:la)?tex|paper|manuscript|ms|main|article|docs?|text|submission|camera.?ready|fig.*",
    re.I,
)
_INPUT = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import ?\{([^{}\n]{0,255}+)\})(?: ?\{| )([^{}\n]{1,255}+)"
)
_VERSION_MARK = re.compile(r"v\d+\Z", re.I)
_COMPARED_DOCUMENTS = 8
# Of the shorter document's phrases. Different papers by the same authors stay well below it.
_COMMON_SHARE = 0.2
_TOOL_FOLDERS = ("node_modules", "__pycache__", "site-packages", "renv")
_LOADS_A_FILE = re.compile(r"^[ \t]*+\\(?:input|include|subfile|import)\b", re.M)


def find_papers(path: Path, parts: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The paper files and paper folders at or below a path, in the order of their names."""
    if not path.is_dir() or is_paper_folder(path, parts):
        yield path
        return
    children = _children(path)
    parts |= parts_of(children)
    for child in children:
        if child.is_dir():
            if not (child.is_symlink() and path.resolve().is_relative_to(child.resolve())):
                yield from find_papers(child, parts)
        elif child not in parts and is_paper_file(child):
            yield child


def parts_of(paths: Iterable[Path]) -> frozenset[Path]:
    """The files that the lone documents among `paths` input, which are no papers of their own."""
    return frozenset(part for path in paths for part in inputs_of(path))


def inputs_of(main: Path) -> list[Path]:
    """The files at or below its folder that a document inputs, at any remove."""
    found = [main] if _is_tex(main) and is_document(_head(main)) else []
    for file in found:
        for folder, name in _INPUT.findall(_head(file, MAX_TEX_BYTES)):
            name = os.path.normpath(Path(folder, name.strip().strip('"')))
            places = (above / f"{name}{end}" for above in (main.parent, file.parent) for end in (".tex", ""))
            part = next(filter(os.path.isfile, places), None)
            if part and part not in found and not name.startswith((".", os.sep)) and _is_wanted(part):
                found.append(part)
    return found[1:]


def is_unfinished(name: str) -> bool:
    """A download in progress, or an editor's backup."""
    return name.endswith(_UNFINISHED)


def is_open_folder(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.R_OK | os.X_OK)


def is_paper_file(path: Path) -> bool:
    """LaTeX, a PDF or an archive, by content. The name counts only where the content cannot tell."""
    name = path.name.lower()
    has_paper_name = is_tex_name(name.removesuffix(".gz")) or name.endswith(_ARCHIVES)
    if not path.is_file() or name.endswith((*_COMPANIONS, ".aux", ".toc", ".out", ".md")):
        return False
    try:
        with refusing_damage(), path.open("rb") as file:
            head = peek(stream := inflated(file), HEAD_BYTES)
            if head.startswith(b"PK") and is_archive(head):
                return not any(part.name in ("[Content_Types].xml", "mimetype") for part in members(stream))
    except RefusedPaper:
        return has_paper_name or has_arxiv_name(name)
    if has_paper_name or is_archive(head) or head.startswith((b"%PDF", b"%auto-ignore")):
        return True
    if name.removesuffix(".gz").endswith(_DUMPS) or not looks_like_tex(head):
        return name.endswith(".gz") and has_arxiv_name(name)
    # A dump can quote a whole document, but does not start as one.
    text = text_of(head).lstrip()
    return text.startswith(("%", "\\")) and (is_document(text) or name.endswith(".gz"))


def is_paper_folder(path: Path, parts: frozenset[Path] = frozenset(), was_paper: bool = False) -> bool:
    """One paper, as against a folder of papers, of one-file papers, of `parts` or of other inputs.

    One that was a paper does not stop being one because a table is put into it.
    """
    if any(part.is_relative_to(path) for part in parts):
        return False
    children = _children(path) if path.is_dir() else []
    files, folders = [c for c in children if c.is_file()], [c for c in children if c.is_dir()]
    names = [file.name.lower() for file in files]
    heads = {file: _head(file) for file in files if _is_tex(file)}
    mains = [file for file, head in heads.items() if is_document(head)]
    if not mains and _are_versions(folders, path):
        return False
    own_name = path.resolve().name
    is_named_as_one = is_bare_version(own_name) or ARXIV_ID.fullmatch(own_name)
    if is_named_as_one or any(name.startswith("00readme") for name in names):
        # A release of a corpus can be named v1 too.
        is_corpus = is_bare_version(own_name) and not heads and sum(map(_holds_a_document, folders)) > 1
        return not is_corpus and any(map(_is_tex, files_below(path)))
    if sum(has_arxiv_name(child.name) for child in children) > 1:
        return False
    if len(mains) == 1 and _LOADS_A_FILE.search(heads[mains[0]]):
        return True
    others = list(islice((f for f in folders if not _is_part(f.name, path) and _holds_a_document(f)), 2))
    has_usual_main = any(_is_part(main.stem, path) and not SIDE_DOCUMENT.search(main.stem) for main in mains)
    if not has_usual_main and (len(others) > 1 or _are_different_papers(mains)):
        return False
    if mains and (len(heads) > len(mains) or any(name.endswith(_COMPANIONS) for name in names)):
        return True
    other_inputs = (*_ARCHIVES, ".gz", *(() if was_paper else _DUMPS))
    if any(name.endswith(other_inputs) for name in names):
        return False
    if others and (len(mains) != 1 or ((others[0] / "main.tex").exists() and not has_usual_main)):
        return False
    if mains:
        own_names = [main for main in mains if not SIDE_DOCUMENT.search(main.stem)]
        return len(own_names) < 2 or has_usual_main
    if heads and not _holds_a_document(path) and tables_and_archives(path):
        return False
    return bool(heads) or any(_is_part(f.name, path) and any(map(_is_tex, files_below(f))) for f in folders)


def paper_files(folder: Path) -> list[Path]:
    """The files of a paper's folder that mining reads."""
    files = list(filter(_is_wanted, files_below(folder)))
    # A project can keep a corpus of text files beside its paper.
    loose = {
        file for file in files if file.suffix.lower() in ("", ".txt") and "00readme" not in file.name.lower()
    }
    is_corpus = sum(file.stat().st_size for file in loose) > MAX_TEX_BYTES / 2
    return [file for file in files if file not in loose] if is_corpus else files


def tables_and_archives(folder: Path) -> list[Path]:
    return [file for file in files_below(folder) if is_table_or_archive(file.name)]


def is_table_or_archive(name: str) -> bool:
    name = name.lower()
    return name.removesuffix(".gz").endswith(_DUMPS + _ARCHIVES) and not name.startswith("00readme")


def is_whole_document(path: Path) -> bool:
    return _holds_a_document(path) if path.is_dir() else _is_tex(path) and is_document(_head(path))


def _are_versions(folders: list[Path], paper: Path) -> bool:
    inner = [child for folder in folders if _is_part(folder.name, paper) for child in folder.glob("[vV]*")]
    return sum(is_bare_version(f.name) and _holds_a_document(f) for f in (*folders, *inner)) > 1


def _are_different_papers(mains: list[Path]) -> bool:
    """As against one paper's versions, or its forms for two venues, which share much of their text."""
    own = [main for main in mains if not SIDE_DOCUMENT.search(main.stem)][:_COMPARED_DOCUMENTS]
    if len(own) < 2 or len({_VERSION_MARK.sub("", main.stem) for main in own}) < 2:
        return False
    phrases = sorted(filter(None, map(_phrases, own)), key=len)
    return any(len(one & other) < _COMMON_SHARE * len(one) for one, other in combinations(phrases, 2))


def _phrases(main: Path) -> set[tuple[str, ...]]:
    """The runs of four words in a document's body. A stub has none."""
    body = _head(main, MAX_TEX_BYTES).rpartition("\\begin{document}")[2]
    text = " ".join((body, *(_head(part, MAX_TEX_BYTES) for part in inputs_of(main))))
    words = re.findall(r"(?<![\\\w])[^\W\d_]+", text.lower())
    return set(zip(*(words[start:] for start in range(4)), strict=False))


def _is_part(name: str, paper: Path) -> bool:
    is_namesake = re.sub(r"[\W_]", "", name).lower() == re.sub(r"[\W_]", "", paper.resolve().name).lower()
    return is_namesake or bool(_PART_OF_A_PAPER.fullmatch(name) or SIDE_DOCUMENT.search(name))


def _holds_a_document(folder: Path) -> bool:
    return any(is_document(_head(file)) for file in files_below(folder) if _is_tex(file))


def _is_wanted(file: Path) -> bool:
    return is_wanted(file.name, file.stat().st_size)


def _is_tex(file: Path) -> bool:
    return is_tex_name(file.name)


def _children(folder: Path) -> list[Path]:
    children = (
        child for child in folder.iterdir() if not (is_litter(child.name) or is_unfinished(child.name))
    )
    return sorted(child for child in children if not (child.is_dir() and belongs_to_a_tool(child)))


def belongs_to_a_tool(folder: Path) -> bool:
    """A scirev home or an environment may lie in a project's folder, but is no part of it."""
    marks = (HOME_MARK, "pyvenv.cfg", "conda-meta")
    return folder.name in _TOOL_FOLDERS or any(os.access(folder / mark, os.F_OK) for mark in marks)


def files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name for name in folders if not (is_litter(name) or belongs_to_a_tool(Path(parent, name)))
        )
        files = (Path(parent, name) for name in sorted(names) if not is_litter(name))
        yield from filter(Path.is_file, files)


def _head(file: Path, size: int = HEAD_BYTES) -> str:
    """A file that cannot be read is reported when its paper is."""
    try:
        with file.open("rb") as stream:
            return text_of(stream.read(size))
    except OSError:
        return ""
