"""Keeps scores, edits, the selection, intentions and splits in step with the normalised tables."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import polars as pl

from resources.home import Home
from resources.sources.registry import Registry
from resources.splits.record import KeptSplits
from resources.storage.code_version import release_version
from resources.storage.json_files import read_note, write_json
from resources.storage.result_cache import KEY, Function, ResultCache
from resources.storage.table_set import Plans
from scirev import enrichment, intentions
from scirev.edits import edit_rows
from scirev.enrichment import REVISION_KEY, TEXTS
from scirev.export.splits.assignment import Corpus
from scirev.export.splits.shares import Shares
from scirev.export.splits.sketches import SKETCH_SCHEMA, with_sketches
from scirev.export.standings import standings_of
from scirev.parallel.progress import Progress
from scirev.parallel.workers import WorkerSource
from scirev.schema.changes import ALL_LABELS, INTENTION_SCORES, REVISION_MEASURES, SELECTION
from scirev.schema.enriched import DETECTIONS
from scirev.schema.frames import polars_schema
from scirev.schema.splits import SPLITS
from scirev.text import digest

_BATCH_ROWS = 8192
_DESCRIPTIONS = pl.Schema({**polars_schema(REVISION_MEASURES), **intentions.DESCRIPTION_SCHEMA})

log = logging.getLogger("scirev")


class Enrichment:
    """Gives a plan for each enriched table. Without `workers`, it has only what earlier runs worked out."""

    def __init__(self, home: Home, core: Plans, workers: WorkerSource | None, llm: str | None) -> None:
        self._home, self._folder = home, home.layers / "results"
        self._tables, self._workers, self._llm = dict(core), workers, llm
        self._texts = partial(_batches, core["revisions"].select(*REVISION_KEY, *TEXTS))
        self._folder.mkdir(exist_ok=True)

    def plans(self) -> Plans:
        self._detect()
        self._select()
        self._predict(self._describe())
        self._split()
        return self._tables

    def _detect(self) -> None:
        results = ResultCache(self._folder / "detections", polars_schema(DETECTIONS), release_version())
        self._fill(results, self._tables["candidates"], "Scoring", lambda: enrichment.detected, self._texts)
        self._tables["detections"] = self._with_second_opinions(results.scan())

    def _with_second_opinions(self, scored: pl.LazyFrame) -> pl.LazyFrame:
        asked = Registry(self._home).adviser
        if not (asked and (self._llm or self._home.answers.exists())):
            return scored
        from scirev.detector.second_opinion import SecondOpinion

        adviser = SecondOpinion(self._llm, asked.model, self._home.answers, asked.band, asked.max_tokens)
        unsure = scored.filter(pl.col("score").is_between(*asked.band)).collect()
        texts = self._tables["revisions"].select(*REVISION_KEY, *TEXTS).join(unsure.lazy(), on=REVISION_KEY)
        for_each = (
            adviser.review(rows, *TEXTS[:2]) for rows in texts.collect_batches(chunk_size=_BATCH_ROWS)
        )
        reviewed = pl.concat([unsure.clear(), *(rows.select(unsure.columns) for rows in for_each)])
        return scored.update(reviewed.lazy(), on=REVISION_KEY)

    def _select(self) -> None:
        rules = Registry(self._home).selection
        results = ResultCache(
            self._folder / "selection", polars_schema(SELECTION), f"{release_version()} {rules}"
        )
        aligned = self._tables["revisions"].filter(pl.col("n_sentences_before") > 0, ~pl.col("is_truncated"))
        lengths = aligned.select(*REVISION_KEY, "n_sentences_before")
        sentences = self._tables["sentence_pairs"].join(lengths, on=REVISION_KEY, maintain_order="left")

        def batches(pending: pl.DataFrame) -> Iterator[pl.DataFrame]:
            return enrichment.whole_alignments(_batches(sentences, pending))

        # The same texts can be aligned in another way.
        pair_hash = pl.struct("position", "n_sentences_before", *TEXTS[:2]).hash()
        hashes = sentences.select(*REVISION_KEY, text_hash=pair_hash)
        keys = hashes.group_by(REVISION_KEY).agg(pl.col("text_hash").bitwise_xor())
        select = partial(enrichment.selected, rules)
        self._fill(results, aligned, "Selecting among", lambda: select, batches, keys)
        self._tables["selection"] = results.scan()

    def _describe(self) -> pl.LazyFrame:
        results = ResultCache(self._folder / "descriptions", _DESCRIPTIONS, release_version())
        revisions = self._tables["revisions"].select(REVISION_KEY)
        wanted = revisions.join(enrichment.judged_no_revision(self._tables), on=REVISION_KEY, how="anti")
        self._fill(results, wanted, "Finding the edits of", lambda: enrichment.described, self._texts)
        self._tables |= {"revision_measures": results.scan(), "edits": edit_rows(results.scan())}
        return results.scan()

    def _predict(self, descriptions: pl.LazyFrame) -> None:
        note, schema = self._folder / "intention-scores.json", polars_schema(INTENTION_SCORES)
        known = read_note(note, dict[str, list[dict[str, Any]]]) or {}
        edition, scores = "", [{"label": ALL_LABELS, "skipped_reason": "Enrichment was skipped."}]
        try:
            if self._workers or known:
                examples = intentions.examples(self._tables["revisions"], self._tables["annotations"])
                edition = _edition_of(examples)
            if self._workers and edition not in known:
                log.info("Training the classifier of intentions on %d revisions", len(examples.revisions))
                write_json(note, known := {edition: intentions.cross_validate(examples).to_dicts()})
        except intentions.TooFewAnnotations as reason:
            scores[0]["skipped_reason"] = str(reason)
        results = ResultCache(self._folder / "intentions", intentions.PREDICTION_SCHEMA, edition)
        if edition:
            self._fill(
                results,
                enrichment.lacking_intentions(self._tables),
                "Labelling",
                lambda: partial(enrichment.predicted, intentions.train(examples)),
                partial(_batches, descriptions.select(*REVISION_KEY, "features")),
            )
        self._tables["predicted_intentions"] = results.scan()
        self._tables["intention_scores"] = pl.LazyFrame(known.get(edition, scores), schema)

    def _split(self) -> None:
        # Groups of only some revisions would leak, so without workers there are none.
        self._tables["splits"] = pl.LazyFrame(schema=polars_schema(SPLITS))
        if self._workers:
            results = ResultCache(self._folder / "fingerprints", SKETCH_SCHEMA, release_version())
            revisions = self._tables["revisions"]
            self._fill(results, revisions, "Fingerprinting", lambda: with_sketches, self._texts)
            standings = standings_of(self._tables, results.scan()).lazy()
            corpus = Corpus(revisions, self._tables["candidates"], results.scan(), standings)
            splits = KeptSplits(self._home, Shares()).assign(corpus)
            if n_joining := splits["joins_splits"].sum():
                log.warning("Revisions that would join two splits, and so are in none: %d", n_joining)
            self._tables["splits"] = splits.lazy()

    def _fill(
        self,
        results: ResultCache,
        wanted: pl.LazyFrame,
        work: str,
        make_function: Callable[[], Function],
        batches: Callable[[pl.DataFrame], Iterable[pl.DataFrame]],
        keys: pl.LazyFrame | None = None,
    ) -> None:
        """`keys` is for results that depend on more than a revision's texts."""
        if not (self._workers or results):
            return
        keys = self._keys.lazy() if keys is None else keys
        keys = keys.join(wanted, on=REVISION_KEY, how="semi", maintain_order="left")
        pending = results.keep_only(keys.collect(engine="streaming"))
        if self._workers and len(pending):
            function = make_function()
            with self._workers() as workers:
                results.add(
                    function,
                    batches(pending),
                    workers,
                    Progress(f"{work} {len(pending):,} revisions", len(pending)),
                )

    @cached_property
    def _keys(self) -> pl.DataFrame:
        text_hash = pl.struct(*TEXTS).hash()
        return (
            self._tables["revisions"].select(*REVISION_KEY, text_hash=text_hash).collect(engine="streaming")
        )


def _batches(rows: pl.LazyFrame, pending: pl.DataFrame) -> Iterator[pl.DataFrame]:
    chosen = rows.join(pending.lazy().select(KEY), on=REVISION_KEY, maintain_order="left")
    return chosen.collect_batches(chunk_size=_BATCH_ROWS)


def _edition_of(examples: intentions.Examples) -> str:
    arrays = (examples.features, examples.reversed_features, examples.revision, examples.labels)
    papers = ascii(examples.revisions["paper"].to_list())
    return digest(release_version().encode(), papers.encode(), *(array.tobytes() for array in arrays))
