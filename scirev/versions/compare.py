"""Two versions of a paper, as rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from scirev.documents.latex.paragraphs import Paragraph
from scirev.documents.reading import read_version
from scirev.schema.raw import Revision, SentencePair
from scirev.text import digest, spelt
from scirev.versions.listing import Version
from scirev.versions.measuring import measured
from scirev.versions.paragraphs import Group, align_paragraphs
from scirev.versions.selection import Selection
from scirev.versions.sentence_pairs import Sentences, align_sentences

_PARAREV = Selection()


@dataclass(frozen=True)
class Change:
    """A paragraph that changed. One that was added or deleted has one text, and no sentence pairs."""

    revision: Revision
    sentence_pairs: list[SentencePair]
    # Why it is left out of the corpus: added, deleted, or the selection's rules. Empty if it is selected.
    reasons: list[str]
    # As `file:first-last`, one for each paragraph.
    places_before: list[str]
    places_after: list[str]
    is_moved: bool


@dataclass(frozen=True)
class VersionDiff:
    changes: list[Change]
    # Paragraphs of the later version whose words are the same, and those of them that were moved.
    n_unchanged: int
    n_only_moved: int


def compare_versions(old: Version, new: Version, selection: Selection = _PARAREV) -> VersionDiff:
    """Raises RefusedFile if either cannot be read. Ids do not depend on the selection."""
    before, after = read_version(old.path), read_version(new.path)
    groups = align_paragraphs(
        [paragraph.plain for paragraph in before], [paragraph.plain for paragraph in after]
    )
    changed: list[tuple[int, Group, Sentences]] = []
    unchanged: list[Group] = []
    for index, group in enumerate(groups):
        texts = _text(before, group.old), _text(after, group.new)
        if texts[0] == texts[1]:
            unchanged.append(group)
        else:
            changed.append((index, group, texts))
    aligned = [align_sentences(one, other) if one and other else [] for _, _, (one, other) in changed]

    rows = []
    for (index, group, texts), pairs, sizes in zip(changed, aligned, measured(aligned), strict=True):
        places = _places(before, group.old), _places(after, group.new)
        extra = {"places_before": places[0], "places_after": places[1], "is_moved": group.is_moved}
        # Many papers lie in a folder of the same name, such as drafts/.
        content = digest(ascii(texts).encode())[:8]
        revision = Revision(
            f"{spelt(new.paper_id)}.{old.name}.{new.name}.{index:02}.{content}",
            *texts,
            paper_id=spelt(new.paper_id),
            extra=msgspec.json.encode(extra).decode(),
            version_before=old.name,
            version_after=new.name,
            n_sentences_before=len(pairs) or None,
            n_sentences_after=len(pairs) or None,
        )
        sentences = [
            SentencePair(revision.revision_id, place, *pair, False) for place, pair in enumerate(pairs)
        ]
        reasons = selection.reasons(sizes) if pairs else ["deleted" if texts[0] else "added"]
        rows.append(Change(revision, sentences, reasons, *places, group.is_moved))
    n_moved = sum(len(group.new) for group in unchanged if group.is_moved)
    return VersionDiff(rows, sum(len(group.new) for group in unchanged), n_moved)


def _text(paragraphs: Sequence[Paragraph], places: Sequence[int]) -> str | None:
    """A blank line stays between the parts of a split or merged paragraph."""
    return "\n\n".join(paragraphs[place].plain for place in places) or None


def _places(paragraphs: Sequence[Paragraph], places: Sequence[int]) -> list[str]:
    return ["{}:{}-{}".format(*paragraphs[place][:3]) for place in places]
