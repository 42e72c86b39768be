"""Where each annotator has a file and goes by a code in it, the file's name can still be theirs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from scirev.datasets.evidence import are_of_two_servers
from scirev.datasets.files import Group, TableFile
from scirev.ingest.readers.vocabulary import CRITERIA, REFERENCES
from scirev.text.file_words import WORD_OF_VERSION


def names_of_owners(groups: Sequence[Group]) -> Iterator[str]:
    """The words that tell one annotator's files from all others of the campaign."""
    exports = defaultdict(list)
    for group in groups:
        if len(group.files) > 1 and any(file.lasting_words for file in group.files):
            owners = {file: _sole_annotator(file) for file in group.files}
            if len(set(owners.values()) - {None}) > 1:
                yield from _telling_names(owners)
        if (file := group.files[0]).is_export:
            exports[file.folder].append(file)
    for files in exports.values():
        for one, other in pairwise(sorted(files, key=lambda file: min(file.contents.task_data, default=0))):
            if are_of_two_servers(one, other):
                yield from _telling_names({one: one.source_id, other: other.source_id})


def _sole_annotator(file: TableFile) -> str | None:
    return min(file.contents.annotators) if len(file.contents.annotators) == 1 else None


def _telling_names(owners: dict[TableFile, str | None]) -> Iterator[str]:
    words = {file: file.lasting_words for file in owners}
    users = defaultdict(set)
    for file, owner in owners.items():
        for word in words[file]:
            users[word].add(owner)
    # A word that only some of an annotator's files have tells those apart, as a question's name does.
    own: dict[str, list[str]] = {}
    for file, owner in owners.items():
        if owner and owner not in file.people:
            telling = [word for word in words[file] if len(users[word]) == 1 and _can_be_name(word)]
            own[owner] = (
                [word for word in own.get(owner, []) if word in telling] or telling or own.get(owner, [])
            )
    return (" ".join(name) for name in own.values() if name)


def _can_be_name(word: str) -> bool:
    return len(word) > 1 and not (word in CRITERIA or word in REFERENCES or WORD_OF_VERSION.fullmatch(word))
