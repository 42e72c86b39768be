"""What a project asks, and about which items."""

from dataclasses import dataclass

import duckdb

from scirev.errors import ScirevError
from scirev.schema.labels import ADJUDICATED, INTENTION, IS_REVISION, QUESTIONS
from scirev.sql import literal

_TEXTS = "text_before, text_after, before_is_cut, after_is_cut"
_NOTHING_ELSE = "NULL AS answers, NULL AS task_data"


@dataclass(frozen=True)
class Campaign:
    question: str
    prompt: str
    labels: tuple[str, ...]
    takes_one_label: bool
    # Gives dataset, item_id, the texts with their cut flags, answers and task_data.
    query: str
    headings: tuple[str, str] = ("Before", "After")
    asks_for_instruction: bool = False
    shows_answers: bool = False


@dataclass(frozen=True)
class Selection:
    dataset: str | None = None
    question: str | None = None
    # A SQL condition, from the warehouse's owner.
    where: str | None = None

    def of(self, relation: str) -> str:
        conditions = [f"dataset = {literal(self.dataset)}"] if self.dataset else []
        conditions += [f"question = {literal(self.question)}"] if self.question else []
        conditions += [f"({self.where}\n)"] if self.where else []
        return f"(FROM {relation} WHERE {' AND '.join(conditions) or 'true'})"


def candidates(_: duckdb.DuckDBPyConnection, selection: Selection) -> Campaign:
    return Campaign(
        IS_REVISION.name,
        "Does the paragraph, in whole or in part, reword, expand, shorten or correct the comment's point?",
        IS_REVISION.labels,
        takes_one_label=True,
        query=f"""
            SELECT dataset, revision_id AS item_id, {_TEXTS}, {_NOTHING_ELSE}
            FROM revisions SEMI JOIN {selection.of("candidate_comments")} USING (dataset, revision_id)
            WHERE text_before IS NOT NULL ORDER BY dataset, paper_id, revision_id
        """,
        headings=("Comment", "Final paragraph"),
    )


def intentions(_: duckdb.DuckDBPyConnection, selection: Selection) -> Campaign:
    # A candidate has an intention only if it is a revision at all.
    unconfirmed = "(FROM candidate_comments WHERE majority IS DISTINCT FROM 'revision' OR comment IS NULL)"
    return Campaign(
        INTENTION.name,
        "Why was the paragraph revised? Choose one or two intentions.",
        INTENTION.labels,
        takes_one_label=False,
        query=f"""
            SELECT dataset, revision_id AS item_id, {_TEXTS}, {_NOTHING_ELSE}
            FROM {selection.of("revisions")} ANTI JOIN {unconfirmed} USING (dataset, revision_id)
            ORDER BY dataset, revision_id
        """,
        asks_for_instruction=True,
    )


def queue(database: duckdb.DuckDBPyConnection, selection: Selection) -> Campaign:
    contested = selection.of("adjudication_queue")
    questions = database.execute(
        f"SELECT DISTINCT dataset, question FROM {contested} ORDER BY ALL"
    ).fetchall()
    if not questions:
        raise ScirevError("No item of the adjudication queue fits the selection.")
    if len(questions) > 1:
        choices = "\n".join(f"  --dataset {dataset} --question {question}" for dataset, question in questions)
        raise ScirevError(f"A project asks one question, and the queue has several. Choose one:\n{choices}")

    [(dataset, question)] = questions
    answers = "SELECT DISTINCT labels FROM annotations WHERE dataset = ? AND question = ?"
    given = [labels for (labels,) in database.execute(answers, [dataset, question]).fetchall()]
    fixed = next((known for known in QUESTIONS.values() if known.name == question), None)
    labels = sorted(
        {label for labels in given for label in labels},
        key=lambda label: label.zfill(9) if label.isdigit() else label,
    )
    fixed = fixed if fixed and set(labels) <= set(fixed.labels) else None
    return Campaign(
        question + ADJUDICATED,
        f"Decide: {question}",
        fixed.labels if fixed else tuple(labels),
        takes_one_label=fixed.takes_one_label if fixed else max(map(len, given)) == 1,
        query=f"""
            SELECT q.dataset, item_id, q.text_before, q.text_after, before_is_cut, after_is_cut,
                answers, task_data
            FROM {contested} AS q
            LEFT JOIN revisions ON revisions.dataset = q.dataset AND revision_id = item_id
            ORDER BY rank
        """,
        shows_answers=True,
    )


CAMPAIGNS = {"candidates": candidates, "intentions": intentions, "queue": queue}
