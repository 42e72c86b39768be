"""The table `respellings` in words."""

from collections.abc import Iterator

import polars as pl

_SHOWN = 5


def respelling_notes(respellings: pl.DataFrame) -> Iterator[str]:
    for (dataset, kind, question), rows in respellings.group_by(
        "dataset", "kind", "question", maintain_order=True
    ):
        examples = [
            f"`{given}` as `{stored}`" for given, stored in rows.select("given", "stored").head(_SHOWN).rows()
        ]
        listed = ", ".join(examples) + (f" and {len(rows) - _SHOWN:,} more" if len(rows) > _SHOWN else "")
        if kind == "id":
            yield f"{dataset}: an id that stands for several items is stored once for each: {listed}"
        elif kind == "task":
            yield f"{dataset}: a task takes the id of the pair or the earlier task that it shows: {listed}"
        else:
            subject = f"labels of {question}" if kind == "label" else "questions"
            yield f"{dataset}: {subject} that differ only in case are one, so it takes {listed}"
