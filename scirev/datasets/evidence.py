"""What shows that two files, or two groups of files, belong together."""

from scirev.datasets.contents import MOST
from scirev.datasets.files import Group, TableFile
from scirev.datasets.questions import ask_different_things
from scirev.schema.labels import QUESTIONS

# Longer ids are not equal by chance, whatever was shown with them.
_LONGEST_CHANCE_ID = 11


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
    shares_annotation_ids = not first.annotation_ids.isdisjoint(second.annotation_ids)
    shares_annotators = not first.annotators.isdisjoint(second.annotators)
    if one.path.parent != other.path.parent:
        # One form can give people's addresses, and another their numbers.
        shares_people = shares_annotators or (shares_submissions and shares_annotation_ids)
        is_same_work = shares_submissions or (has_one_number and one.path.name != other.path.name)
        return shares_tasks and shares_people and is_same_work
    if has_one_number and first.tasks.keys().isdisjoint(second.tasks):
        return True
    is_same_work = shares_annotators and (has_one_number or shares_annotation_ids)
    return shares_tasks and (
        shares_submissions
        or set(one.lasting_words) == set(other.lasting_words)
        or (is_same_work and not are_of_two_servers(one, other))
    )


def are_of_two_servers(one: TableFile, other: TableFile) -> bool:
    """Annotators who each run a server are its only user, and name their exports after themselves."""
    first, second = one.contents, other.contents
    return (
        len(first.annotators) == 1
        and first.annotators == second.annotators
        and min(first.annotators).isdecimal()
        and first.labels.keys() == second.labels.keys()
        and one.projects == other.projects
        and first.n_tasks_like(second) > 0
    )


def are_rated_alike(one: Group, other: Group) -> bool:
    """Other annotators gave the same kind of label to mostly the same items."""
    first, second = one.contents, other.contents
    # Label Studio numbers the tasks of each project anew.
    n_shared = (
        first.n_tasks_like(second)
        if first.tasks or second.tasks
        else len(first.rated_items & second.rated_items)
    )
    n_items = min(len(its.task_data if its.tasks else its.rated_items) for its in (first, second))
    return (
        n_shared > n_items / 2
        and not first.labels.keys().isdisjoint(second.labels)
        and not first.has_other_labels_than(second)
        and bool(first.pairs) == bool(second.pairs)
        and one.can_take(other)
        and (bool(first.tasks) or not obstacle(other, one))
    )


def has_ids_of(ratings: Group, pairs: Group) -> bool:
    # Label Studio numbers its tasks itself, so there only the texts can tell.
    has_own_ids = bool(ratings.contents.tasks) and not ratings.contents.pairs
    return (
        pairs is not ratings
        and not has_own_ids
        and (pairs.has_file_of_pairs or not (ratings.contents.pairs or pairs.contents.tasks))
        and not pairs.contents.pairs.keys().isdisjoint(ratings.contents.rated_items)
        and not (ratings.contents.pairs and pairs.contents.has_other_texts_than(ratings.contents))
    )


def shows_pairs_of(export: Group, pairs: Group) -> bool:
    """Most tasks have the very texts of the pairs, or else their ids as `id` in their data."""
    tasks = export.contents
    known = [file.contents.pairs for file in pairs.files if file.contents.pairs and not file.is_export]
    if tasks.pairs:
        texts = {pair for of_file in known for of_id in of_file.values() for pair in of_id}
        n_found = sum(not texts.isdisjoint(shown) for shown in tasks.pairs.values())
        return n_found >= MOST * min(len(tasks.pairs), len(texts)) > 0
    n_found = sum(any(given in of_file for of_file in known) for given in tasks.given_ids.values())
    return n_found >= MOST * len(tasks.tasks)


def _shows_other_texts(ratings: Group, pairs: Group) -> bool:
    """One text in common is enough, since a sheet can show the others cut or marked up."""
    shown = set(ratings.contents.shown.values())
    return (
        bool(shown and pairs.contents.pairs)
        and not ratings.contents.pairs
        and max(map(len, ratings.contents.shown)) <= _LONGEST_CHANCE_ID
        and all(shown.isdisjoint(f.raw.shown_digests(f.source_id)) for f in pairs.files if f.contents.pairs)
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
    return clash(ratings, pairs)


def clash(ratings: Group, pairs: Group) -> str | None:
    """Why ratings do not go with the texts of some pairs, or with the ratings that these have."""
    given = ratings.contents
    if _shows_other_texts(ratings, pairs):
        return "it shows other texts than theirs"
    if pairs.contents.repeats_ratings_of(given):
        rival = next(file for file in pairs.files if file.contents.repeats_ratings_of(given))
        own = next(file for file in ratings.files if file.contents.repeats_ratings_of(rival.contents))
        if pairs.has_file_of_pairs and ask_different_things(own, rival):
            return None
        return (
            f"its annotators have rated them in {rival.path.name}, and one dataset keeps one answer of each"
        )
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
