"""Format 1 named each dataset after a stem, knew no source's kind or people, and left names in raw rows."""

import re
from pathlib import PurePath

import msgspec
import polars as pl

from resources.home import Home
from resources.home.identities import load_pseudonyms, save_pseudonyms
from resources.sources.source_list import Source, SourceList, location_id
from resources.splits.published import keep_published_splits
from resources.storage.json_files import read_json, write_json
from resources.storage.shards import Shards
from scirev.privacy.pseudonyms import PSEUDONYM, Pseudonyms

_OWN_FORMATS = ("pairs", "ratings", "wide_ratings", "label_studio", "label_studio_flat")
_NOT_AN_ANNOTATOR = ": not an annotator, by its name"
_WITH_PEOPLE = {"annotations": "annotator", "revisions": "extra", "tasks": "data"}


class _Source(msgspec.Struct):
    # For the changes between two versions, the location of the first. The key began with that of the second.
    earlier: str | None = None


class _SourceList(msgspec.Struct):
    sources: dict[str, _Source] = {}


def upgrade(home: Home) -> None:
    keep_published_splits(home)
    if not home.sources.exists():
        return
    state, pseudonyms = read_json(home.sources, SourceList), load_pseudonyms(home)
    pseudonyms.annotators.update(pseudonyms.people)
    for key, was in read_json(home.sources, _SourceList).sources.items():
        source = state.sources[key]
        if was.earlier:
            source.kind, source.made_from = "compared_versions", [was.earlier, str(PurePath(key).parent)]
        elif not source.kind:
            source.kind = "mined_papers" if source.format == "latex" else "tables"
        source.is_own_table = source.format in _OWN_FORMATS
        if source.is_own_table and source.dataset:
            source.earlier_datasets, source.dataset = [source.dataset], None
        elif source.dataset:
            source.earlier_datasets = [source.dataset]
    _upgrade_rows(Shards(home.layers / "raw"), list(state.sources.values()), pseudonyms)
    state.forgotten = {
        place if re.fullmatch("[0-9a-f]{16}", place) else location_id(place): size_and_time
        for place, size_and_time in state.forgotten.items()
    }
    state.history_is_stale = True
    save_pseudonyms(home, pseudonyms)
    write_json(home.sources, state)


def _upgrade_rows(shards: Shards, sources: list[Source], pseudonyms: Pseudonyms) -> None:
    """A source that has gone is never read again, so its rows must become what reading would give."""
    by_id, sound = {source.source_id: source for source in sources}, shards.sound()
    for table in (*_WITH_PEOPLE, "unscored"):
        new_names = {}
        for name in sound & {name for source in sources for name in source.shards.get(table, ())}:
            rows = shards.read(name)
            if not (hidden := _with_people_hidden(table, rows, pseudonyms)).equals(rows):
                new_names[name] = shards.write(hidden, table)
            if table in _WITH_PEOPLE:
                aliases = hidden.select(
                    "source_id", alias=pl.col(_WITH_PEOPLE[table]).str.extract_all(PSEUDONYM)
                )
                for source_id, alias in aliases.explode("alias").drop_nulls().unique().iter_rows():
                    if source_id in by_id:
                        by_id[source_id].people.append(alias)
        for source in sources:
            if table in source.shards:
                source.shards[table] = [new_names.get(name, name) for name in source.shards[table]]
    for source in sources:
        source.people = sorted(set(source.people))


def _with_people_hidden(table: str, rows: pl.DataFrame, pseudonyms: Pseudonyms) -> pl.DataFrame:
    if table == "unscored":
        is_named = pl.col("detail").str.ends_with(_NOT_AN_ANNOTATOR)
        return rows.with_columns(
            detail=pl.when(is_named).then(pl.lit(f"a column{_NOT_AN_ANNOTATOR}")).otherwise("detail")
        )
    if table == "annotations":
        return rows
    column = _WITH_PEOPLE[table]
    hidden = {
        text: msgspec.json.encode(pseudonyms.within(msgspec.json.decode(text))).decode()
        for text in rows[column].drop_nulls().unique()
    }
    return rows.with_columns(pl.col(column).replace(hidden)) if hidden else rows
