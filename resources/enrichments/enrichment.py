"""The declaration of an enrichment, from which its asset, its lineage and its cache follow."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from resources.home import Home
from resources.storage.code_version import code_version
from resources.storage.result_cache import KEY, Function, ResultCache
from scirev.parallel.progress import Progress
from scirev.parallel.workers import WorkerSource
from scirev.schema.model import Relation

Tables = Mapping[str, pl.LazyFrame]

REVISION_KEY = ["dataset", "revision_id"]
TEXTS = ["text_before", "text_after", "before_is_cut", "after_is_cut"]
BATCH_ROWS = 8192


@dataclass(frozen=True)
class Work:
    """What an enrichment's function has to work with."""

    home: Home
    # Its inputs, by name.
    tables: Tables
    code_version: str
    # None under --load-only, when it may only give what earlier runs worked out.
    workers: WorkerSource | None
    # Where a language model may be asked.
    llm: str | None = None

    def cache(self, name: str, schema: pl.Schema, version: str | None = None) -> ResultCache:
        """Results for each revision, which last until its texts or `version` change."""
        (folder := self.home.layers / "results").mkdir(exist_ok=True)
        return ResultCache(folder / name, schema, self.code_version if version is None else version)

    def fill(
        self,
        cache: ResultCache,
        wanted: pl.LazyFrame,
        make_function: Callable[[], Function],
        doing: str,
        batches: Callable[[pl.DataFrame], Iterable[pl.DataFrame]] | None = None,
        keys: pl.LazyFrame | None = None,
    ) -> pl.LazyFrame:
        """Makes the cache hold a result for each revision of `wanted` and no other, and returns them.

        `make_function` is called only if there is work, so it may load or train a model. Its function gets
        batches of REVISION_KEY and TEXTS, or else what `batches` gives for some keys, and returns them with
        the results' columns added. `doing` starts the line of progress.
        `keys` has a `text_hash` for results that depend on more than a revision's texts.
        """
        if self.workers or cache:
            revisions = self.tables["revisions"].select(*REVISION_KEY, *TEXTS)
            keys = (
                revisions.select(*REVISION_KEY, text_hash=pl.struct(TEXTS).hash()) if keys is None else keys
            )
            keys = keys.join(wanted.select(REVISION_KEY), on=REVISION_KEY, how="semi", maintain_order="left")
            pending = cache.keep_only(keys.collect(engine="streaming"))
            if self.workers and len(pending):
                function, batches = make_function(), batches or partial(in_batches, revisions)
                progress = Progress(f"{doing} {len(pending):,} revisions", len(pending))
                with self.workers() as workers:
                    cache.add(function, batches(pending), workers, progress)
        return cache.scan()


@dataclass(frozen=True, kw_only=True)
class Enrichment:
    name: str
    # Its parents. `Work.fill` needs REVISIONS among them.
    inputs: tuple[Relation, ...]
    outputs: tuple[Relation, ...]
    # Gives the outputs by name.
    function: Callable[[Work], Tables]
    # Whatever else the outputs depend on, such as the home's options.
    settings: Callable[[Work], object] = lambda _: ""
    asks_language_model: bool = False
    # Modules of `resources` outside this folder whose code shapes the rows.
    further_code: tuple[str, ...] = ()

    @property
    def code_version(self) -> str:
        return code_version(self.function.__module__, *self.further_code)


def in_batches(rows: pl.LazyFrame, pending: pl.DataFrame) -> Iterator[pl.DataFrame]:
    chosen = rows.join(pending.lazy().select(KEY), on=REVISION_KEY, maintain_order="left")
    return chosen.collect_batches(chunk_size=BATCH_ROWS)
