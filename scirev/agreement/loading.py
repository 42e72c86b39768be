"""Loads tables as a run would, into memory and with no home."""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from scirev.datasets.contents import RawContents
from scirev.datasets.files import TableFile
from scirev.datasets.grouping import Grouping
from scirev.datasets.naming import group_note, name_groups
from scirev.datasets.questions import name_questions
from scirev.documents.latex.folders import is_paper_file
from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.bystanders import is_bystander, is_clutter, is_figure_folder
from scirev.ingest.containers.cells import cell_text
from scirev.ingest.conversion import Batch, Conversion
from scirev.ingest.ingestion import Ingestion, read_frame
from scirev.ingest.own_output import is_export_folder, is_own_output
from scirev.ingest.readers.hints import Hints
from scirev.normalise import reconciled
from scirev.normalise.placement import Placement, placed
from scirev.normalise.sources import count_and_rank
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.schema.frames import polars_schema
from scirev.schema.raw import RAW_TABLES
from scirev.text import digest, spelt, unspelt

_SOURCES = pl.Schema(
    dict.fromkeys(("source_id", "path", "format", "container", "dataset", "sha256", "status"), pl.String())
    | {"is_own_table": pl.Boolean(), "modified_at": pl.Float64()}
)


@dataclass
class Loaded:
    """A source's id is its path."""

    raw: dict[str, pl.LazyFrame] = field(default_factory=dict)
    # With `source_id` and `precedence`.
    sources: pl.DataFrame = field(default_factory=pl.DataFrame)
    # Pseudonym to name.
    people: dict[str, str] = field(default_factory=dict)
    guesses: list[str] = field(default_factory=list)
    # Of files in a folder. One that was named raises RefusedFile.
    refusals: list[str] = field(default_factory=list)
    n_passed_over: int = 0


def load(data: Any, hints: Hints) -> Loaded:
    """`data` is a path, several of them, or a table."""
    loader = _Loader(hints)
    paths = [data] if isinstance(data, str | os.PathLike) else data
    if isinstance(paths, list | tuple) and all(isinstance(path, str | os.PathLike) for path in paths):
        loader.read_paths([Path(path) for path in paths])
    else:
        loader.read_frame(_polars(data))
    return loader.finish()


class _Loader:
    def __init__(self, hints: Hints) -> None:
        self._hints, self._pseudonyms = hints, Pseudonyms(secrets.token_bytes(32))
        self._loaded = Loaded(people=self._pseudonyms.people)
        self._batches: list[Batch] = []
        self._sources: list[dict[str, object]] = []

    def read_paths(self, paths: list[Path]) -> None:
        named = {path.absolute(): path for path in paths if not path.is_dir()}
        found = {file.absolute(): file for path in paths if path.is_dir() for file in _files_in(path)}
        for absolute, file in sorted((found | named).items()):
            try:
                if absolute not in named and (
                    is_bystander(file) or is_paper_file(file) or is_own_output(file)
                ):
                    raise NotAnInput
                ingestion = Ingestion(
                    file, spelt(file), self._pseudonyms, self._hints._replace(is_named=absolute in named)
                )
                ingestion.keeps_bad_records = False
                self._add(ingestion, list(ingestion.batches()), ingestion.container, file.stat().st_mtime)
            except RefusedFile as refusal:
                if absolute in named:
                    raise RefusedFile(f"{file}: {refusal}") from refusal
                if isinstance(refusal, NotAnInput):
                    self._loaded.n_passed_over += 1
                else:
                    self._loaded.refusals.append(f"{spelt(file)} is refused: {refusal}")

    def read_frame(self, frame: pl.DataFrame) -> None:
        conversion, batches = read_frame(frame, self._pseudonyms, self._hints)
        self._add(conversion, batches, "frame", 0)

    def _add(self, conversion: Conversion, batches: list[Batch], container: str, modified_at: float) -> None:
        self._batches += batches
        self._loaded.guesses += (
            f"{conversion.source_id or 'The table'}: {guess}" for guess in conversion.origin.guesses
        )
        self._sources.append(
            {
                **dict.fromkeys(("source_id", "path"), conversion.source_id),
                "format": conversion.reader.name,
                "container": container,
                "dataset": conversion.origin.dataset,
                "status": "loaded",
                "is_own_table": conversion.reader.dataset is None,
                "modified_at": modified_at,
            }
        )

    def finish(self) -> Loaded:
        raw = {
            table.name: pl.concat(
                [
                    pl.DataFrame(schema=polars_schema(table)),
                    *(batch[table.name] for batch in self._batches if table.name in batch),
                ]
            ).lazy()
            for table in RAW_TABLES.values()
        }
        sources = pl.DataFrame(self._sources, _SOURCES)
        if len(sources) > 1:
            sums = [digest(Path(unspelt(path)).read_bytes()) for path in sources["path"]]
            sources = count_and_rank(sources.with_columns(sha256=pl.Series(sums)), raw)
            placement = self._placement(sources.filter("is_own_table"), raw)
            datasets = placement.datasets
            sources = (
                sources.with_columns(
                    pl.col("source_id").replace_strict(datasets, default=pl.col("dataset")).alias("dataset")
                )
                if datasets
                else sources
            )
            raw = placed(raw, placement)
        else:
            sources = sources.with_columns(precedence=1)
        self._loaded.raw, self._loaded.sources = reconciled(sources, raw), sources
        return self._loaded

    def _placement(self, own: pl.DataFrame, raw: Mapping[str, pl.LazyFrame]) -> Placement:
        contents = RawContents(raw, own["source_id"].to_list())
        files = [
            TableFile(
                path,
                Path(path).parent.resolve() / Path(path).name,
                format_,
                sha256,
                contents,
                self._loaded.people,
                self._hints.dataset,
            )
            for path, format_, sha256 in own.select("source_id", "format", "sha256").iter_rows()
        ]
        grouping = Grouping(files)
        for file, doubt in grouping.doubts.items():
            raise RefusedFile(f"{file.source_id}: {doubt}. Give only the files that belong together")
        name_groups(grouping.groups, KnownNames({}))
        self._loaded.guesses += filter(None, map(group_note, grouping.groups))
        self._loaded.guesses += (note for group in grouping.groups for _, note in name_questions(group))
        return Placement(
            {file.source_id: group.name or "" for group in grouping.groups for file in group.files},
            questions={file.source_id: file.question for file in files if file.question},
        )


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        inner = (Path(parent, name) for name in folders)
        folders[:] = [
            f.name for f in inner if not (is_clutter(f) or is_figure_folder(f) or is_export_folder(f))
        ]
        yield from (file for name in names if (file := Path(parent, name)).is_file() and not is_clutter(file))


def _polars(data: Any) -> pl.DataFrame:
    if isinstance(data, pl.LazyFrame):
        return data.collect()
    if hasattr(data, "select_dtypes"):
        # A pandas column of objects can mix numbers, text and sets, which Arrow cannot.
        mixed = {
            name: data[name].map(_plain_text, na_action="ignore")
            for name in data.columns[data.dtypes == "object"]
        }
        data = data.assign(**mixed)
    return pl.DataFrame(data)


def _plain_text(value: object) -> str | None:
    is_several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return cell_text([cell_text(label) for label in value] if is_several else value)  # type: ignore[attr-defined]
