"""LaTeX papers, whose hidden drafts are mined."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from resources.sources.kinds.base import Chunk, Input, Reading, SourceKind
from scirev.documents.latex.folders import inputs_of, is_open_folder, is_paper_file, paper_files
from scirev.documents.latex.limits import MIB
from scirev.documents.latex.paper import has_arxiv_name
from scirev.documents.latex.sources import Packed, PackedPaper, bytes_held, packed_papers
from scirev.ingest.batches import Batch
from scirev.ingest.readers.hints import Hints
from scirev.parallel.batching import batched
from scirev.schema import raw
from scirev.schema.mining import MINED_DATASET
from scirev.schema.tables import LATEX_FORMAT

_CHUNK_PAPERS, _CHUNK_BYTES = 32, 4 * MIB


class MinedPapers(SourceKind):
    name = "mined_papers"
    description = (
        "The text that authors commented out in their LaTeX, paired with the paragraphs that it may have "
        "become. A paper is a file, a folder, an archive, or a member of one of arXiv's bulk tars."
    )
    row_types = (raw.Revision, raw.MinedPassage, raw.Paper, raw.DroppedPassages, raw.Quarantined)

    def takes(self, path: Path) -> bool:
        is_stray_pdf = path.suffix.lower() == ".pdf" and not has_arxiv_name(path.name)
        return path.is_dir() or (not is_stray_pdf and is_paper_file(path))

    def files(self, input_: Input) -> list[Path]:
        in_folder = paper_files(input_.path) if is_open_folder(input_.path) else []
        return in_folder or [input_.path, *inputs_of(input_.path)]

    def whole(self, input_: Input, hints: Hints) -> Chunk:
        return partial(_mine_all, input_.path)

    def split(self, input_: Input, hints: Hints) -> Iterator[tuple[Chunk, int]]:
        n_before = 0
        for papers in batched(_papers(input_.path), bytes_held, _CHUNK_PAPERS, _CHUNK_BYTES):
            yield partial(_mine, papers, n_before), sum(map(bytes_held, papers))
            n_before += len(papers)


def _papers(path: Path) -> Iterable[Packed]:
    return [PackedPaper(path.name, path)] if path.is_dir() else packed_papers(path)


def _mine_all(path: Path, reading: Reading) -> Iterator[Batch]:
    return _mine(_papers(path), 0, reading)


def _mine(papers: Iterable[Packed], n_before: int, reading: Reading) -> Iterator[Batch]:
    from scirev.mining.raw_rows import mined_rows

    rows = map(mined_rows, papers)
    return reading.batches(rows, format=LATEX_FORMAT, corpus=MINED_DATASET, n_before=n_before)


KIND = MinedPapers()
