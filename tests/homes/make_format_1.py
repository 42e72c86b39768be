"""Makes format-1.tar.xz, a project folder with the home that the release of format 1 built in it.

Run it with that release's `scirev` first on the path. The texts are model-written or meaningless.
"""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb

from tests.corpus import paper
from tests.records import annotation, gibberish, jsonl, ratings_csv, result, task, write


def pairs(topic, n, **fields):
    return (
        {
            "id": i,
            "paper_id": f"{topic}{i // 2}",
            "before": gibberish((topic, i)),
            "after": gibberish((i, topic)),
        }
        | fields
        for i in range(n)
    )


def make(folder):
    home, inbox = folder / "scirev-home", folder / "scirev-home" / "inbox"
    jsonl(inbox / "pairs.jsonl", *pairs("kept", 40))
    write(inbox / "essay" / "main.tex", paper(1))
    for name in ("Qwzx", "Vbnm"):
        write(
            inbox / "campaign" / f"{name}.csv", ratings_csv(*(f"s{i},{name},{'xy'[i % 2]}" for i in range(6)))
        )
    for study, labels in (("study1", "xy"), ("study2", "pq")):
        rows = (f"t{i},{who},{labels[i % 2]}" for i in range(4) for who in "AB")
        write(inbox / study / "ratings.csv", ratings_csv(*rows))
    gone = [
        jsonl(
            folder / "gone" / "lost.jsonl", *pairs("lost", 20, author="Zxcv Qqq", note="ask zxcv@example.org")
        ),
        write(folder / "gone" / "Hjkl_wide.csv", "item,Hjkl,Ptrw,Ptrw notes\nw1,x,x,fine\nw2,y,y,fine\n"),
        jsonl(
            folder / "gone" / "export.json",
            task(1, annotation(1, 7, result("q", choices=["x"])), text="Shown."),
        ),
    ]
    forgotten = write(inbox / "Gfds.csv", ratings_csv("f1,Gfds,x"))
    # The home knows it by its time, of which an archive keeps only whole seconds exactly.
    os.utime(forgotten, (10**9, 10**9))

    def scirev(*arguments):
        subprocess.run(["scirev", *arguments], cwd=folder, check=True)

    scirev("run", "gone")
    for file in gone:
        file.unlink()
    scirev("forget", forgotten)
    with duckdb.connect(home / "scirev.duckdb") as database:
        database.execute(
            "CREATE TABLE my_notes AS SELECT dataset, revision_id, 'seen' AS note FROM revisions"
        )
        database.execute("CREATE VIEW my_pairs AS FROM revisions WHERE dataset = 'pairs'")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz"), "w:xz") as archive:
        archive.add(home, home.name, filter=lambda member: member.replace(uname="", gname="", deep=False))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
