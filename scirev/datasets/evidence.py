"""What shows that two files, or two groups of files, belong together."""

import re

from scirev.datasets.files import EXPORT_NAME, Group, TableFile
from scirev.schema.labels import QUESTIONS
from scirev.text.file_words import telling_words

# By these, the name of a later export differs from that of an earlier one.
_WORDS_OF_TIME = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?|nov(ember)?"
    r"|dec(ember)?|first|second|third|early|earlier|later?|latest|updated?"
)


def are_one_project(one: TableFile, other: TableFile) -> bool:
    """Every server counts its projects, tasks and users from 1, so equal numbers alone prove nothing."""
    first, second = one.contents, other.contents
    has_one_number = not one.projects.isdisjoint(other.projects)
    if one.projects and other.projects and not has_one_number:
        return False
    if first.has_other_texts_than(second) or first.labels.keys().isdisjoint(second.labels):
        return False
    shares_submissions = not first.submissions.isdisjoint(second.submissions)
    # The flat forms spell a task's data in another way.
    shares_tasks = first.shares_a_task_with(second) or (one.format != other.format and shares_submissions)
    if one.path.parent != other.path.parent:
        shares_annotators = not first.annotators.isdisjoint(second.annotators)
        is_same_work = shares_submissions or (has_one_number and one.path.name != other.path.name)
        return shares_tasks and shares_annotators and is_same_work
    if has_one_number and first.tasks.keys().isdisjoint(second.tasks):
        return True
    # Annotators who each run a server of their own name their exports after themselves.
    return shares_tasks and (shares_submissions or _lasting_words(one) == _lasting_words(other))


def _lasting_words(export: TableFile) -> set[str]:
    if re.match(EXPORT_NAME, export.stem):
        return set()
    return {word for word in telling_words(export.stem) if not _WORDS_OF_TIME.fullmatch(word)}


def are_rated_alike(one: Group, other: Group) -> bool:
    """Other annotators gave the same kind of label to mostly the same items."""
    first, second = one.contents, other.contents
    n_shared = len(first.rated_items & second.rated_items)
    return (
        n_shared > min(len(first.rated_items), len(second.rated_items)) / 2
        and not first.labels.keys().isdisjoint(second.labels)
        and not first.has_other_labels_than(second)
        and bool(first.pairs) == bool(second.pairs)
        and one.can_take(other)
        and not obstacle(other, one)
        and (first.shares_a_task_with(second) or not (first.tasks or second.tasks))
    )


def has_ids_of(ratings: Group, pairs: Group) -> bool:
    # Label Studio numbers its tasks itself, so there only the texts can tell.
    has_own_ids = bool(ratings.contents.tasks) and not ratings.contents.pairs
    return (
        pairs is not ratings
        and not has_own_ids
        and (pairs.has_file_of_pairs or not (ratings.contents.pairs or pairs.contents.tasks))
        and not pairs.contents.pairs.keys().isdisjoint(ratings.contents.rated_items)
        and not pairs.contents.has_other_texts_than(ratings.contents)
    )


def obstacle(ratings: Group, pairs: Group) -> str | None:
    """Why ratings that have the ids of some pairs cannot be put on them."""
    given = ratings.contents
    for (dataset, name), question in QUESTIONS.items():
        if dataset == pairs.name and name in given.labels:
            is_known = given.labels[name] <= {label.casefold() for label in question.labels}
            if not (is_known and given.rated_items <= pairs.contents.pairs.keys()):
                return "it has labels or items that the corpus does not"
    n_unclear = sum(len(pairs.contents.pairs.get(item, ())) > 1 for item in given.rated_items)
    if n_unclear >= len(given.rated_items) / 2 and not given.ratings_name_papers:
        return "those ids stand for several pairs each, and no column `paper_id` says which is rated"
    if pairs.contents.repeats_ratings_of(given):
        return "its annotators have rated them in another file"
    return (
        "another file rates them with other labels" if pairs.contents.has_other_labels_than(given) else None
    )


def is_copy(file: TableFile, other: TableFile) -> bool:
    """The same bytes, or mostly the same pairs under the same ids and no rating."""
    own, others = file.contents.pairs, other.contents.pairs
    shared = own.keys() & others.keys()
    return file.sha256 == other.sha256 or (
        not (file.contents.rated_items or other.contents.rated_items)
        and len(shared) > min(len(own), len(others)) / 2
        and all(own[item] == others[item] for item in shared)
    )
