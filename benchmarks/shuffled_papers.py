"""Later versions made by a seeded script, so that the right alignment is known."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from scirev.documents.reading import read_version
from scirev.errors import RefusedFile
from scirev.versions.paragraphs import align_paragraphs
from scirev.versions.sentences import split_sentences

# The texts of the old paragraphs and of the new. Texts, as copies of a paragraph cannot be told apart.
Pair = tuple[tuple[str, ...], tuple[str, ...]]

_CHANCES = {"keep": 30, "reword": 30, "split": 10, "merge": 10, "drop": 10, "add": 10}
_MOVED = 0.1
# Of the words in a reworded paragraph, and in any other that is not kept as it is.
_REWORDED, _TOUCHED = (0.05, 0.4), (0.0, 0.15)


def real_papers(data: Path) -> Iterator[list[str]]:
    for path in sorted((data / "latex" / "papers").iterdir()):
        try:
            yield [paragraph.plain for paragraph in read_version(path)]
        except RefusedFile:
            continue


def reworded(text: str, share: float, words: Sequence[str], rng: random.Random) -> str:
    """Replaces, drops or adds words, with others from the same paper."""
    changed: list[str] = []
    for word in text.split():
        other = rng.choice(words)
        changed += rng.choice([[other], [other], [], [word, other]]) if rng.random() < share else [word]
    return " ".join(changed) or text


def revised(paper: Sequence[str], rng: random.Random) -> tuple[list[str], list[str], list[Pair]]:
    """Both versions and their true pairs. An added paragraph is one of the paper's own, kept from the old."""
    words = " ".join(paper).split()
    old: list[str] = []
    blocks: list[Pair] = []
    waiting = list(reversed(paper))
    while waiting:
        sources = [waiting.pop()]
        (action,) = rng.choices(list(_CHANCES), list(_CHANCES.values()))
        sources += [waiting.pop()] if action == "merge" and waiting else []
        texts, sentences = [" ".join(sources)], split_sentences(sources[0])
        if action == "split" and len(sentences) > 1:
            cut = rng.randrange(1, len(sentences))
            texts = [" ".join(sentences[:cut]), " ".join(sentences[cut:])]
        if action != "keep":
            share = rng.uniform(*(_REWORDED if action == "reword" else _TOUCHED))
            texts = [reworded(text, share, words, rng) for text in texts]
        blocks.append((() if action == "add" else tuple(sources), () if action == "drop" else tuple(texts)))
        old += blocks[-1][0]
    for _ in range(round(_MOVED * len(blocks))):
        blocks.insert(rng.randrange(len(blocks)), blocks.pop(rng.randrange(len(blocks))))
    return old, [text for _, texts in blocks for text in texts], [pair for pair in blocks if all(pair)]


def found_pairs(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    groups = (group for group in align_paragraphs(old, new) if group.old and group.new)
    return [(tuple(old[i] for i in group.old), tuple(new[i] for i in group.new)) for group in groups]


def recovery(papers: Sequence[Sequence[str]], seed: int) -> tuple[int, float, float]:
    """The number of true pairs, the share found exactly, and the share of found pairs that are true."""
    n_true = n_found = n_right = 0
    for number, paper in enumerate(papers):
        old, new, true = revised(paper, random.Random(f"{seed}/{number}"))
        found = found_pairs(old, new)
        n_true, n_found = n_true + len(true), n_found + len(found)
        n_right += (Counter(true) & Counter(found)).total()
    return n_true, n_right / n_true, n_right / n_found
