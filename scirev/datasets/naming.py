"""What a new dataset is called."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from pathlib import PurePath

from scirev.datasets.files import FLAT_EXPORT, Group, TableFile
from scirev.privacy.known_names import KnownNames
from scirev.text.file_words import words_of

_SHOWN_FILES = 6


def name_groups(groups: Sequence[Group], names: KnownNames, reserved: Collection[str] = ()) -> None:
    """Names those that have no name. Equal names take as many of their folders as tell them apart.

    `reserved` are the corpora's names, which a file that bears one has in common with the corpus.
    """
    taken = {group.name for group in groups if group.name and group.name not in reserved}
    offers = {group: map(names.in_name, _offers(group)) for group in groups if not group.name}
    while offers:
        wanted = {group: next(offer) for group, offer in offers.items()}
        rivals = Counter(wanted.values())
        for group, name in wanted.items():
            # Once numbers are on offer, the first takes the first.
            if name in reserved or (name not in taken and (rivals[name] == 1 or "#" in name)):
                group.name = name
                taken.add(name)
                del offers[group]


def _offers(group: Group) -> Iterator[str]:
    file, stem = _eponym(group)
    folders = (file.folder if len(group.files) > 1 else file.path.parent).parts[1:]
    parts = (*folders, stem) if stem else folders or ("ratings",)
    # Never all of them, which would spell an absolute path.
    for n_parts in range(1, max(min(len(parts), 5), 2)):
        yield "/".join(parts[-n_parts:])
    if stem == file.stem:
        yield file.path.name
    yield from (f"{parts[-1]}#{number}" for number in count(1))


def _eponym(group: Group) -> tuple[TableFile, str]:
    """The file after which the group is called, and the stem that it gives; none if the folder does."""
    files = sorted(group.files, key=lambda file: (file.format == FLAT_EXPORT, file.path))
    if len({file.stem for file in files}) == 1:
        return files[0], files[0].stem
    of_pairs = [file for file in files if file.has_only_pairs]
    if of_pairs:
        largest = max(of_pairs, key=lambda file: len(file.contents.pairs))
        return largest, largest.stem
    if all(file.is_export and len(file.contents.annotators) == 1 for file in files) and len(files) == len(
        group.contents.annotators
    ):
        # An export for each annotator.
        return files[0], "_".join(
            w for w in files[0].lasting_words if all(w in f.lasting_words for f in files)
        )
    if len(group.contents.annotators) == 1 or all(file.is_export and file.projects for file in files):
        return files[0], files[0].stem
    for file in files:
        if len(file.contents.annotators) != 1 or (file.is_export and not file.is_named_after_annotator):
            return file, file.stem
    in_all = set.intersection(*(set(words_of(file.subject)) for file in files))
    return files[0], "_".join(word for word in words_of(files[0].subject) if word in in_all)


def group_note(group: Group) -> str | None:
    """What was guessed about a group that has its name."""
    first = group.files[0]
    if len(group.files) > 1 and group.reasons:
        paths = sorted(file.path for file in group.files)
        folder = PurePath(os.path.commonpath(paths))
        listed = ", ".join(str(path.relative_to(folder)) for path in paths[:_SHOWN_FILES])
        more = f" and {len(paths) - _SHOWN_FILES:,} more" if len(paths) > _SHOWN_FILES else ""
        reasons = "; ".join(group.reasons)
        apart = f" It {group.reservation}." if group.reservation else ""
        joined = f"{listed}{more} in {folder} are the dataset {group.name}: {reasons}."
        return f"{joined}{apart} --dataset overrules this."
    if group.reservation:
        return f"{first.path} {group.reservation}. --dataset joins them."
    if group.name and ("/" in group.name or "#" in group.name or group.name == first.path.name != first.stem):
        return (
            f"{first.path} is the dataset {group.name}, apart from another of its name. --dataset joins them."
        )
    return None
