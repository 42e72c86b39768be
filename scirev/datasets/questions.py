"""Where the same annotators rate the same items in several files of a dataset, each file is a question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from scirev.datasets.files import Group, TableFile
from scirev.privacy.person_fields import EMAIL_IN_TEXT
from scirev.text.file_words import WORD_OF_VERSION, telling_words, words_of

# As in `ratings (1).csv`.
_DOWNLOAD_NUMBER = re.compile(r" ?\(\d+\)$")


def ask_different_things(one: TableFile, other: TableFile) -> bool:
    """As against copies, corrections, later exports, and batches that overlap a little."""
    first, second = one.contents, other.contents
    if len(first.ratings & second.ratings) <= min(len(first.ratings), len(second.ratings)) / 2:
        return False
    if one.is_export and other.is_export:
        has_two_numbers = bool(one.projects and other.projects) and one.projects != other.projects
        if not (has_two_numbers or first.tasks.keys().isdisjoint(second.tasks)):
            return False
    words = [{word for word in _words(file) if not WORD_OF_VERSION.fullmatch(word)} for file in (one, other)]
    if words[0] == words[1]:
        return False
    if (
        first.annotators == second.annotators
        and all(telling_words(" ".join(own - others)) for own, others in (words, words[::-1]))
        and one.stem != other.stem
    ):
        return True
    fewer, more = sorted((file.raw.answers(file.source_id) for file in (one, other)), key=len)
    return not fewer <= more


def name_questions(group: Group) -> Iterator[tuple[TableFile, str]]:
    """Decides `question` for the files that lack it, and gives a note for each that gets one."""
    new = [file for file in group.files if file.question is None]
    decided = [file for file in group.files if file.question is not None]
    for file in new:
        file.question = ""
    if not new or len(group.files) == 1:
        return
    names = _telling_names([*decided, *new])
    if not names:
        return
    alike = {_words(file): file.question for file in reversed(decided)}
    given = {*(names[file] for file in new if file in names), *(file.question or "" for file in decided)}
    for file in new:
        if _words(file) in alike:
            file.question = alike[_words(file)]
        elif file in names:
            file.question = names[file]
        elif file.contents.ratings:
            # An annotator who answered only one of the questions.
            fitting = (name for name in sorted(given) if set(name.split("_")) <= set(_words(file)))
            file.question = max(fitting, key=len, default="")
        if file.question:
            cause = "another file has other ratings of its items by the same annotators"
            yield file, f"{file.path} answers a question of its own, {file.question}: {cause}"


def _telling_names(files: Sequence[TableFile]) -> dict[TableFile, str]:
    """For those that have rivals, the words by which their paths differ."""
    if len(set().union(*(file.contents.ratings for file in files))) == sum(
        len(f.contents.ratings) for f in files
    ):
        return {}
    first_with: dict[int, TableFile] = {}
    rivals = defaultdict(list)
    for file in files:
        for first in {first_with.setdefault(rating, file) for rating in file.contents.ratings} - {file}:
            if ask_different_things(first, file):
                rivals[first].append(file)
    names: dict[TableFile, str] = {}
    for first, others in rivals.items():
        common = set(_words(first)).intersection(*map(_words, others))
        for file in (first, *others):
            own = "_".join(word for word in _words(file) if word not in common)
            # A file that was published under its plain question leaves that to no other.
            names.setdefault(file, own or ("" if file is first else "_".join(words_of(file.subject))))
    return names


def _words(file: TableFile) -> tuple[str, ...]:
    """Of its folder and its stem, with each number joined to the word before it, as in `round2`."""
    subject = file.subject
    if _DOWNLOAD_NUMBER.search(file.stem):
        subject = subject.rpartition("_")[0]
    addresses = words_of(" ".join(re.findall(EMAIL_IN_TEXT, f"{file.folder.name} {file.stem}")))
    names = (
        " ".join(w for w in words_of(name) if w not in addresses) for name in (file.folder.name, subject)
    )
    return tuple(word for name in names for word in re.sub(r"(?<=\D) (?=\d)", "", name).split())
