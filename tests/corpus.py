"""Seeded, meaningless inputs that are large enough to be worked on in several pieces."""

import gzip
import random

import duckdb

from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.labels import INTENTION
from scirev.schema.tables import CORE_TABLES
from tests import papers
from tests.records import earlyscirev, jsonl, pararev, slot, write

_rng = random.Random(0)
_WORDS = ["".join(_rng.choices("etaoinshrdlu", k=_rng.randint(3, 9))) for _ in range(3000)]


def prose(rng, n_sentences=3):
    return " ".join(f"The {' '.join(rng.choices(_WORDS, k=14))}." for _ in range(n_sentences))


def reworded(rng, text, share=0.3):
    return " ".join(
        rng.choice(_WORDS) if word.isalpha() and word != "The" and rng.random() < share else word
        for word in text.split()
    )


def document(*paragraphs):
    return papers.document("\n\n".join(paragraphs))


def paper(seed, n_drafts=2):
    """Each paragraph has its draft in a comment above it."""
    rng = random.Random(seed)
    finals = [prose(rng) for _ in range(n_drafts)]
    return document(*(f"% {reworded(rng, final)}\n{final}" for final in finals))


def bulk_tar(path, n_papers, **members):
    mined = {f"2301.{number:05}.gz": gzip.compress(paper(number).encode()) for number in range(n_papers)}
    return write(path, papers.tar({f"2301/{name}": data for name, data in (mined | members).items()}, "w"))


def candidates(path, n_paragraphs, seed=0):
    rng = random.Random(seed)
    finals = (prose(rng) for _ in range(n_paragraphs))
    return jsonl(
        path, *(earlyscirev(final, [rng.choice([reworded(rng, final), prose(rng)])]) for final in finals)
    )


def labelled_pairs(path, n_pairs=60):
    rng = random.Random(0)

    def pair(number):
        before, depth = prose(rng), number % 3
        after, label = reworded(rng, before, 0.1 + 0.3 * depth), INTENTION.labels[depth]
        return pararev(0, before, after, id_paragraph=f"a{number}.b{number}.00", annot_1=slot([label]))

    return jsonl(path, *map(pair, range(n_pairs)))


def two_versions(folder):
    """One paragraph each is reworded, corrected, kept, deleted and added."""
    rng = random.Random(0)
    first, second, kept, deleted, added = (prose(rng) for _ in range(5))
    write(folder / "v1" / "main.tex", document(first, second, deleted, kept))
    write(
        folder / "v2" / "main.tex",
        document(reworded(rng, first, 0.4), second.replace("The", "A", 1), kept, added),
    )
    return folder


def contents(warehouse_file, *without):
    """The number and a hash of the rows of each table, whatever their order."""
    names = [table.name for table in (*CORE_TABLES, *ENRICHED_TABLES) if table.name not in without]
    with duckdb.connect(warehouse_file, read_only=True) as database:
        return {
            name: database.execute(f"SELECT count(*), sum(hash(t)) FROM {name} t").fetchone()
            for name in names
        }
