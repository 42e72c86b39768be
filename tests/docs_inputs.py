"""The model-written files that the docs' examples name."""

import json
import shutil
import tarfile

import polars as pl

from resources.sources.registry import SAMPLE
from tests.corpus import document
from tests.records import jsonl, ratings_csv, write

DRAFTS = (
    "We propose a new method that is able to prune the attention heads of a large transformer without retraining. "
    "It could be useful when the memory of the device is small, and it is very easy to implement in practice.",
    "The results in the table show that our parser obtains a better accuracy than the baseline on all languages. "
    "The gain is big for languages that have a free word order, where the baseline often attaches words wrongly.",
)
FINALS = (
    "We introduce a method that prunes the attention heads of a large transformer and needs no retraining. "
    "It is useful when the memory of the device is small, and it is easy to implement.",
    "The results in the table show that our parser is more accurate than the baseline in every language. "
    "The gain is largest for languages with a free word order, where the baseline often attaches words wrongly.",
)


def write_inputs(folder):
    shutil.copytree(SAMPLE, folder / "dumps")
    pairs = [{"before": draft, "after": final} for draft, final in zip(DRAFTS, FINALS, strict=True)]
    jsonl(folder / "pairs.jsonl", *pairs)
    pl.DataFrame(pairs).write_csv(folder / "pairs.csv")
    jsonl(folder / "dumps" / "own.jsonl", *pairs, json.dumps(pairs[0])[:30])
    write(folder / "ratings.csv", ratings_csv("1,A,x", "1,B,x", "2,A,y", "2,B,y", "3,A,x", "3,B,y"))

    old, new = document(*DRAFTS), document(*FINALS)
    write(
        folder / "papers" / "pruning" / "main.tex",
        document(*(f"% {pair['before']}\n{pair['after']}" for pair in pairs)),
    )
    for name in ("old.tex", "paper/v1/main.tex"):
        write(folder / name, old)
    for name in ("new.tex", "paper/v2/main.tex"):
        write(folder / name, new)
    with tarfile.open(folder / "v1.tar.gz", "w:gz") as archive:
        archive.add(folder / "old.tex", "main.tex")
    write(folder / "v2.md", "\n\n".join(FINALS))
