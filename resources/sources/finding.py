"""Sets what is on the disk now against what the registry knows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from resources.sources.kinds.base import Input
from resources.sources.listing import short_paths
from resources.sources.registry import Registry
from resources.sources.sightings import Sighting
from resources.sources.source_list import PassedOver
from scirev.documents.latex.folders import is_table_or_archive
from scirev.ingest.readers.hints import Hints


@dataclass(frozen=True)
class Found:
    input: Input
    sighting: Sighting
    hints: Hints

    @property
    def names_and_options(self) -> bytes:
        """What decides the rows besides the bytes and the code."""
        n_folders = len(self.input.path.parts) - 1
        return ascii(([file.parts[n_folders:] for file in self.input.files], self.hints)).encode()


def find_inputs(registry: Registry) -> dict[str, Found]:
    """By key. Also notes in the registry what has gone and what was passed over."""
    inputs = registry.inputs()
    _mark_gone(registry, inputs)
    tables = [file for file in registry.passed_over if is_table_or_archive(file.name)]
    registry.state.passed_over = PassedOver.of(registry.passed_over, tables)
    sightings = registry.sightings.update(inputs)
    _hand_on_columns(registry, sightings)
    return {
        key: Found(input_, sightings[key], registry.hints(input_.location, input_.is_named))
        for key, input_ in inputs.items()
    }


def _hand_on_columns(registry: Registry, sightings: Mapping[str, Sighting]) -> None:
    """A file that was moved is read as it was before."""
    if not registry.state.columns:
        return
    told = {
        (Path(key).name, source.sha256): registry.hints(key).columns
        for key, source in registry.sources.items()
        if source.status == "missing"
    }
    for key in sightings.keys() - registry.sources.keys():
        columns = told.get((Path(key).name, sightings[key].sha256))
        if columns and not registry.hints(key).columns:
            registry.state.columns[key] = columns


def _mark_gone(registry: Registry, present: Collection[str]) -> None:
    sources, dropped = registry.sources, []
    for key in sorted(key for key in sources if key not in present):
        source = sources[key]
        if source.sha256 is None or (not source.made_from and _is_read_otherwise(registry, key, present)):
            dropped.append(key)
        else:
            source.status, source.fingerprint = "missing", None
            source.problem = "the file has gone; its rows stay until `scirev forget`"
    registry.state.dropped_paths += short_paths(registry, [key for key in dropped if sources[key].is_listed])
    for key in dropped:
        del sources[key]


def _is_read_otherwise(registry: Registry, location: str, present: Collection[str]) -> bool:
    """Such as a lone LaTeX file that has become part of a paper's folder, or the reverse."""
    path = registry.path(location)
    if not path.is_dir():
        return path.is_file()
    is_in_a_paper = any(str(above) in present for above in Path(location).parents)
    return is_in_a_paper or bool(registry.within(location, present))
