"""Gives different papers that have the same name different ids."""

from collections import defaultdict
from collections.abc import Iterator, Set
from itertools import count
from pathlib import PurePath

from scirev.documents.latex.paper import arxiv_id, is_bare_version, paper_id_of
from scirev.documents.paper_names import without_version


class PaperIds:
    """The first paper keeps its name, and a later one takes its folder's too: `paper`, `lab2/paper`."""

    def __init__(self) -> None:
        # For each name, the texts of the papers that bear it, by their prefixes.
        self._texts: dict[str, dict[str, set[int]]] = defaultdict(dict)
        self._prefixes: dict[tuple[str, PurePath], str] = {}

    def prefix(self, paper_id: str, path: PurePath, texts: Set[int], decided: str | None = None) -> str:
        """What goes before the id of the paper at `path`. `texts` are hashes of its paragraphs.

        Versions of a paper in one folder have one prefix, and so have copies that share most of their texts.
        """
        if arxiv_id(paper_id):
            return ""
        name, folder = place_of(paper_id, path)
        namesakes = self._texts[name]
        prefix = self._prefixes.get((name, folder)) if decided is None else decided
        if prefix is None:
            copies = (other for other, its in namesakes.items() if len(its & texts) > len(its | texts) / 2)
            unused = (other for other in _prefixes(folder) if other not in namesakes)
            prefix = next(copies, None)
            prefix = next(unused) if prefix is None else prefix
        self._prefixes[name, folder] = prefix
        namesakes.setdefault(prefix, set()).update(texts)
        return prefix


def place_of(paper_id: str, path: PurePath) -> tuple[str, PurePath]:
    """The paper's name, and the folder in which it goes by that name. An archive of papers is one too."""
    name, own_name = without_version(paper_id), paper_id_of(path.name)
    if is_bare_version(own_name):
        return name, path.parent.parent
    return name, path.parent if own_name.lower().startswith(name) else path.with_name(own_name)


def _prefixes(folder: PurePath) -> Iterator[str]:
    yield ""
    # Never all of them, which would spell an absolute path.
    yield from ("/".join(folder.parts[-n:]) + "/" for n in range(1, len(folder.parts) - 1))
    yield from (f"{number}/" for number in count(2))
