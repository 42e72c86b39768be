"""Decides, once for each source, what it replaces, which dataset it is in and what its papers are called."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import PurePath

import polars as pl

from resources.sources.registry import Registry
from resources.sources.source_list import Source
from scirev.datasets.contents import RawContents
from scirev.datasets.files import TableFile
from scirev.datasets.grouping import Grouping
from scirev.datasets.moves import moved_from
from scirev.datasets.naming import group_note, name_groups
from scirev.datasets.owners import names_of_owners
from scirev.datasets.questions import name_questions
from scirev.documents.latex.paper import arxiv_id
from scirev.documents.paper_ids import PaperIds, place_of
from scirev.normalise.placement import Placement
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.privacy.raw_tables import known_names
from scirev.schema.labels import QUESTIONS
from scirev.text import spelt

Raw = Mapping[str, pl.LazyFrame]

_CORPORA_WITH_LABELS = {dataset for dataset, _ in QUESTIONS}


def place_sources(registry: Registry, raw: Raw, pseudonyms: Pseudonyms) -> None:
    names = known_names(pseudonyms)
    _replace_moved(registry, raw, pseudonyms)
    _name_as_told(registry, names)
    has_news = registry.state.has_new_rows or not all(
        source.is_placed for source in _loaded(registry).values()
    )
    _group(registry, raw, pseudonyms, has_news)
    if has_news:
        _name_papers(registry, raw)
    for source in _loaded(registry).values():
        source.is_placed = True
    registry.state.has_new_rows = False


def placement(registry: Registry) -> Placement:
    sources = _loaded(registry)
    datasets = {
        source.source_id: source.dataset
        for location, source in sources.items()
        if source.dataset and (source.is_own_table or location in registry.state.datasets)
    }
    present, heirs = {source.dataset for source in sources.values()}, defaultdict(set)
    for source in sources.values():
        for earlier in set(source.earlier_datasets) - present:
            heirs[earlier].add(source.dataset or earlier)
    return Placement(
        datasets,
        {earlier: min(names) for earlier, names in sorted(heirs.items()) if len(names) == 1},
        {
            (s.source_id, name): prefix
            for s in sources.values()
            for name, prefix in s.paper_prefixes.items()
            if prefix
        },
        {source.source_id: source.question for source in sources.values() if source.question},
    )


def _loaded(registry: Registry) -> dict[str, Source]:
    """Those that have rows."""
    return {location: source for location, source in sorted(registry.sources.items()) if source.sha256}


def _files(
    registry: Registry, locations: Collection[str], raw: Raw, pseudonyms: Pseudonyms
) -> dict[TableFile, str]:
    sources = {location: registry.sources[location] for location in locations}
    contents = RawContents(raw, [source.source_id for source in sources.values() if source.is_table])
    return {
        TableFile(
            source.source_id,
            PurePath(spelt(registry.path(location))),
            source.format or "",
            source.sha256,
            contents,
            pseudonyms.people,
            source.dataset,
            source.question if source.question or source.is_placed else None,
        ): location
        for location, source in sources.items()
    }


def _replace_moved(registry: Registry, raw: Raw, pseudonyms: Pseudonyms) -> None:
    new, gone = defaultdict(list), defaultdict(list)
    for location, source in _loaded(registry).items():
        if source.status == "missing":
            gone[PurePath(location).name].append(location)
        elif not source.is_placed and not source.earlier_datasets:
            new[PurePath(location).name].append(location)
    names = sorted(new.keys() & gone.keys())
    files = _files(registry, [place for name in names for place in new[name] + gone[name]], raw, pseudonyms)
    file_at = {location: file for file, location in files.items()}
    for name in names:
        for old, heir in moved_from([file_at[at] for at in new[name]], [file_at[at] for at in gone[name]]):
            was, source = registry.sources.pop(files[old]), registry.sources[files[heir]]
            registry.drop_paths([files[old]])
            source.dataset = was.dataset if source.is_own_table and was.is_own_table else source.dataset
            source.earlier_datasets, source.paper_prefixes = was.earlier_datasets, was.paper_prefixes
            source.question, source.is_placed = was.question, source.is_table
            how = "name and content" if old.sha256 == heir.sha256 else "name, items and annotators"
            source.placement_notes = [
                f"{heir.path} replaces {old.path}, which has gone and had the same {how}"
            ]


def _name_as_told(registry: Registry, names: KnownNames) -> None:
    """Also hides a name that has become known as an annotator's."""
    sources = _loaded(registry)
    own = {source.dataset for source in sources.values() if source.is_own_table and source.dataset}
    hidden = {name: name for name in own if names.in_name(name) == name}
    for name in sorted(own - hidden.keys()):
        hidden[name] = names.in_name(name)
        # Two names can be of the same person.
        while list(hidden.values()).count(hidden[name]) > 1:
            hidden[name] += "+"
    for location, source in sources.items():
        if source.is_own_table:
            told = registry.hints(location).dataset
            dataset = hidden.get(told, names.in_name(told)) if told else hidden.get(source.dataset or "")
        else:
            told = registry.state.datasets.get(location) if source.is_table else None
            dataset = names.in_name(told) if told else source.dataset
        if dataset != source.dataset:
            # In another dataset, its ratings can meet others.
            source.is_placed &= not source.is_own_table or dataset == hidden.get(source.dataset or "")
            source.earlier_datasets = list(
                dict.fromkeys(filter(None, (*source.earlier_datasets, source.dataset)))
            )
            source.dataset, source.placement_notes = dataset, []


def _group(registry: Registry, raw: Raw, pseudonyms: Pseudonyms, has_news: bool) -> None:
    sources = _loaded(registry)
    own = [location for location, source in sources.items() if source.is_own_table]
    new = [sources[location].source_id for location in own if sources[location].dataset is None]
    if not (new or (own and has_news)):
        return
    rated = _with_rated_ids(raw, new) if new and len(own) < len(sources) else set()
    corpora = [
        at
        for at, source in sources.items()
        if source.source_id in rated and source.is_table and at not in own
    ]
    files = _files(registry, own + corpora, raw, pseudonyms)
    grouping = Grouping(list(files))
    for file, doubt in grouping.doubts.items():
        # Rows that an earlier release has published must stay.
        if not (source := sources[files[file]]).earlier_datasets:
            problem = f"{doubt}. Give it again with --dataset, and the name of the one that it belongs to"
            registry.sources[files.pop(file)] = Source(
                source.source_id, source.kind, problem=problem, people=source.people
            )
    groups = [group for group in grouping.groups if group.files[0] in files]
    owners = {pseudonyms.of(name) for name in names_of_owners(groups)}
    names = known_names(pseudonyms)
    name_groups(groups, names, _CORPORA_WITH_LABELS)
    for group in groups:
        note = group_note(group)
        for file in group.files:
            if file.dataset is None:
                source = sources[files[file]]
                source.dataset, source.placement_notes = group.name, [note] if note else []
        for file, note in name_questions(group):
            if (source := sources[files[file]]).is_own_table:
                source.question = file.question or ""
                source.placement_notes.append(note)
    if owners:
        _name_as_told(registry, names)


def _with_rated_ids(raw: Raw, rating_sources: list[str]) -> set[str]:
    """The sources that have a revision with the id of an item that these rate."""
    items = raw["annotations"].filter(pl.col("source_id").is_in(rating_sources)).select(revision_id="item_id")
    rated = raw["revisions"].select("source_id", "revision_id").join(items, on="revision_id", how="semi")
    return set(rated.select("source_id").unique().collect(engine="streaming")["source_id"])


def _name_papers(registry: Registry, raw: Raw) -> None:
    sources = {
        source.source_id: (at, source) for at, source in _loaded(registry).items() if not source.is_table
    }
    if not sources:
        return
    of_papers = pl.col("source_id").is_in(list(sources))
    named = (
        raw[name].select("source_id", "paper_id") for name in ("papers", "revisions", "unpaired_paragraphs")
    )
    papers = pl.concat(named).filter(of_papers).unique().collect(engine="streaming")
    papers = papers.filter(pl.Series([not arxiv_id(name) for name in papers["paper_id"]], dtype=pl.Boolean))
    if all(name in sources[source_id][1].paper_prefixes for source_id, name in papers.iter_rows()):
        return
    texts = raw["revisions"].select("source_id", "paper_id", pl.col("text_after").hash())
    with_texts = (
        papers.lazy().join(texts, on=papers.columns, how="left").group_by(papers.columns).agg("text_after")
    )

    # A paper's versions and the changes between them are named together.
    entries = []
    its_texts: dict[tuple[str, PurePath], set[int]] = defaultdict(set)
    for source_id, paper_id, hashes in with_texts.collect().iter_rows():
        location, source = sources[source_id]
        path = PurePath(spelt(registry.path(registry.locations_of(location)[-1])))
        entries.append((paper_id not in source.paper_prefixes, location, paper_id, path))
        its_texts[place_of(paper_id, path)].update(filter(None, hashes))
    paper_ids = PaperIds()
    for is_new, location, paper_id, path in sorted(entries):
        source = registry.sources[location]
        decided = source.paper_prefixes.get(paper_id)
        prefix = paper_ids.prefix(paper_id, path, its_texts[place_of(paper_id, path)], decided)
        source.paper_prefixes[paper_id] = prefix
        if is_new and prefix and not source.made_from:
            source.placement_notes.append(
                f"{path} is the paper {prefix}{paper_id}, since another has its name"
            )
