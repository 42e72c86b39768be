"""The rules by which a new file joins others. Files that have a dataset keep it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePath

from scirev.datasets.contents import MOST
from scirev.datasets.evidence import (
    are_one_project,
    are_rated_alike,
    clash,
    has_ids_of,
    is_copy,
    obstacle,
    shows_pairs_of,
)
from scirev.datasets.files import Group, TableFile
from scirev.text.file_words import GENERIC_WORDS, telling_words, words_of

# With more files than this in a folder, a file is compared with those that are named like it, or the first.
_MAX_COMPARED = 200
_GENERAL_FOLDER_WORDS = GENERIC_WORDS | {"in", "input", "inputs", "out", "output", "outputs"}


class Grouping:
    """Sorts the files into `groups`. A new file that fits two datasets equally well is in `doubts` too."""

    def __init__(self, files: Sequence[TableFile]) -> None:
        self._files = sorted(files, key=lambda file: file.path)
        self._new = [file for file in self._files if file.dataset is None]
        named: dict[str, Group] = {}
        self._group_of = {file: Group([file]) for file in self._new}
        for file in self._files:
            if file.dataset is not None:
                self._group_of[file] = named.setdefault(file.dataset, Group([], file.dataset))
                self._group_of[file].files.append(file)
        self.doubts: dict[TableFile, str] = {}
        if self._new and len(files) > 1:
            self._join_exports()
            self._join_namesakes()
            self._join_annotators()
            self._join_pairs()
            self._join_tasks_to_pairs()
            self._join_copies()
            self._note_shared_tasks()

    @property
    def groups(self) -> list[Group]:
        return self._groups_of(self._files)

    def _groups_of(self, files: Iterable[TableFile]) -> list[Group]:
        return list(dict.fromkeys(self._group_of[file] for file in files))

    def _join(self, one: Group, other: Group, reason: str) -> None:
        # The larger takes the smaller, so that a crowd's thousands of files cost linear time.
        if len(other.files) > len(one.files):
            one, other = other, one
        one.contents.add(other.contents)
        one.files += other.files
        one.name, one.reservation = one.name or other.name, None
        one.reasons = list(dict.fromkeys((*one.reasons, *other.reasons, reason)))
        self._group_of |= dict.fromkeys(other.files, one)

    def _join_alike(
        self,
        files: Iterable[TableFile],
        key: Callable[[TableFile], Hashable],
        belong_together: Callable[[TableFile, TableFile], bool],
        reason: str,
    ) -> None:
        """Among files with the same key, each new one joins the first group to which it belongs."""
        firsts: dict[Hashable, list[TableFile]] = defaultdict(list)
        for file in sorted(files, key=lambda file: self._group_of[file].name is None):
            own, earlier = self._group_of[file], firsts[key(file)]
            others = (
                first
                for first in earlier[-_MAX_COMPARED:]
                if self._group_of[first] is not own and not own.name
            )
            if first := next((first for first in others if belong_together(first, file)), None):
                self._join(self._group_of[first], own, reason)
                if not file.is_export:
                    continue
            earlier.append(file)

    def _fit(self, one: TableFile, other: TableFile) -> bool:
        return self._group_of[one].can_take(self._group_of[other])

    def _join_exports(self) -> None:
        exports = (file for file in self._files if file.is_export)
        reason = "they are exports of one Label Studio project, and the later one decides each of its tasks"
        self._join_alike(exports, lambda _: None, are_one_project, reason)

    def _join_namesakes(self) -> None:
        def are_alike(one: TableFile, other: TableFile) -> bool:
            return not (
                one.contents.has_other_texts_than(other.contents)
                or one.contents.has_other_labels_than(other.contents)
            )

        reason = "they have one name in one folder"
        self._join_alike(self._files, lambda file: (file.path.parent, file.stem), are_alike, reason)

    def _join_annotators(self) -> None:
        def are_one_campaign(one: TableFile, other: TableFile) -> bool:
            are_named = one.is_named_after_annotator and other.is_named_after_annotator
            return self._fit(one, other) and (are_named or self._rate_alike(one, other))

        reason = "a file for each annotator is one campaign"
        singles = [file for file in self._files if len(file.contents.annotators) == 1]
        # Whole subjects first, so that the files of round 2 find each other before those of round 1.
        self._join_alike(singles, lambda file: (file.folder, file.subject), are_one_campaign, reason)
        self._join_alike(singles, lambda f: (f.folder, telling_words(f.subject)), are_one_campaign, reason)
        for file in singles:
            if file.dataset is None and len(self._group_of[file].files) == 1:
                beside = self._groups_in([file.folder], file)
                fitting = [group for group in beside if are_rated_alike(group, self._group_of[file])]
                self._join_best(self._group_of[file], fitting, reason, "it has the items and labels of")

    def _rate_alike(self, one: TableFile, other: TableFile) -> bool:
        return are_rated_alike(self._group_of[one], self._group_of[other])

    def _join_pairs(self) -> None:
        tried = set()
        for file in self._files:
            ratings = self._group_of[file]
            if not file.contents.rated_items or ratings.has_file_of_pairs or file in self.doubts:
                continue
            if (ratings, file.folder) in tried:
                continue
            tried.add((ratings, file.folder))
            for folders in self._folders_near(file.folder):
                near = (
                    group for group in self._groups_in(folders, file) if not (group.name and ratings.name)
                )
                if rated := [pairs for pairs in near if has_ids_of(ratings, pairs)]:
                    self._join_rated(ratings, rated)
                    break

    def _join_rated(self, ratings: Group, rated: list[Group]) -> None:
        items, reason = ratings.contents.rated_items, "the ratings have the ids of the pairs"
        found = {
            pairs: items & pairs.contents.pairs.keys() for pairs in rated if not obstacle(ratings, pairs)
        }
        # Pairs that these annotators have not rated yet come before a second question on others.
        unrated = [pairs for pairs in found if not pairs.contents.repeats_ratings_of(ratings.contents)]
        words = _distinctive_words(ratings.files)
        if any(len(found[pairs]) >= MOST * len(items) for pairs in unrated):
            found = {
                g: ids for g, ids in found.items() if g in unrated or words & _distinctive_words(g.files)
            }
        n_found = len(set().union(*found.values()))
        # As when train.csv and test.csv are rated in one sheet.
        are_parts = n_found == sum(map(len, found.values()))
        if are_parts and n_found >= MOST * len(items) and sum(bool(g.name) for g in (ratings, *found)) < 2:
            for pairs in found:
                self._join(self._group_of[ratings.files[0]], pairs, reason)
        elif fitting := [pairs for pairs in found if len(found[pairs]) >= MOST * len(items)]:
            exact = [pairs for pairs in fitting if pairs.contents.pairs.keys() == items]
            self._join_best(ratings, fitting, reason, "its items are the ids of the pairs in", exact)
        elif not ratings.name:
            n_known = len(items & rated[0].contents.pairs.keys())
            cause = obstacle(ratings, rated[0]) or f"only {n_known:,} of its {len(items):,} items are there"
            ratings.reservation = f"is kept apart from the pairs in {rated[0].label}: {cause}"

    def _join_tasks_to_pairs(self) -> None:
        for tasks in self._groups_of(file for file in self._files if file.is_export):
            file = tasks.files[0]
            if tasks.has_file_of_pairs or file in self.doubts or self._group_of[file] is not tasks:
                continue
            for folders in self._folders_near(file.folder):
                near = (
                    g
                    for g in self._groups_in(folders, file)
                    if g.has_file_of_pairs and not (g.name and tasks.name)
                )
                if shown := [pairs for pairs in near if shows_pairs_of(tasks, pairs)]:
                    fitting = [pairs for pairs in shown if not clash(tasks, pairs)]
                    self._join_best(tasks, fitting, "the tasks show the pairs", "its tasks show the pairs in")
                    if not fitting:
                        tasks.reservation = (
                            f"is kept apart from the pairs in {shown[0].label}: {clash(tasks, shown[0])}"
                        )
                    break

    def _note_shared_tasks(self) -> None:
        first_with: dict[int, Group] = {}
        exports = self._groups_of(file for file in self._files if file.is_export)
        for group in sorted(exports, key=lambda group: group.name is None):
            others = [first_with.setdefault(data, group) for data in group.contents.task_data]
            if (other := next((one for one in others if one is not group), None)) and not group.name:
                group.reservation = group.reservation or (
                    f"is kept apart from {other.label}, whose tasks it shares: "
                    "it seems to be of another project or server"
                )

    def _join_best(
        self, group: Group, fitting: list[Group], reason: str, doubt: str, likelier: Sequence[Group] = ()
    ) -> None:
        """Joins the only one that fits, or else the one whose name is most like the group's."""
        if not fitting:
            return
        words = _distinctive_words(group.files)
        likeness = {one: (len(words & _distinctive_words(one.files)), one in likelier) for one in fitting}
        best = [other for other in fitting if likeness[other] == max(likeness.values())]
        if len(best) == 1:
            self._join(best[0], group, reason)
        elif not group.name:
            choices = " and of ".join(other.label for other in best[:3])
            self.doubts |= dict.fromkeys(group.files, f"{doubt} {choices}")

    def _join_copies(self) -> None:
        def is_lone_copy(first: TableFile, file: TableFile) -> bool:
            return len(self._group_of[file].files) == 1 and file not in self.doubts and is_copy(file, first)

        files = sorted(self._files, key=lambda file: len(self._group_of[file].files) == 1)
        self._join_alike(files, lambda file: file.stem, is_lone_copy, "one is a copy of the other")

    def _groups_in(self, folders: Iterable[PurePath], like: TableFile) -> list[Group]:
        files: list[TableFile] = []
        for folder in folders:
            if len(in_folder := self._in_folder.get(folder, [])) > _MAX_COMPARED:
                files += self._by_words.get((folder, _distinctive_words([like])), [])[:_MAX_COMPARED]
            files += in_folder[:_MAX_COMPARED]
        return self._groups_of(files)

    @cached_property
    def _by_words(self) -> dict[tuple[PurePath, frozenset[str]], list[TableFile]]:
        files = defaultdict(list)
        for file in self._files:
            files[file.folder, _distinctive_words([file])].append(file)
        return files

    @cached_property
    def _general_folders(self) -> dict[PurePath, list[PurePath]]:
        """By their parents."""
        folders = defaultdict(list)
        for folder in filter(_is_general, self._in_folder):
            folders[folder.parent].append(folder)
        return folders

    @cached_property
    def _in_folder(self) -> dict[PurePath, list[TableFile]]:
        files = defaultdict(list)
        for file in self._files:
            files[file.folder].append(file)
        return files

    def _folders_near(self, folder: PurePath) -> Iterator[list[PurePath]]:
        """Nearest first. A folder such as annotations/ does not set its files apart, as study2/ does."""
        yield [folder]
        yield self._general_folders[folder]
        if _is_general(folder):
            yield [folder.parent, *self._general_folders[folder.parent]]


def _distinctive_words(files: Iterable[TableFile]) -> frozenset[str]:
    return frozenset(word for file in files for word in words_of(file.subject)) - GENERIC_WORDS


def _is_general(folder: PurePath) -> bool:
    return _GENERAL_FOLDER_WORDS.issuperset(words_of(folder.name) or [""])
