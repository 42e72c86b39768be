"""Whatever is done to a file, it is refused for a stated cause, or each record is loaded or quarantined."""

import copy
import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scirev.errors import RefusedFile
from scirev.ingest.ingestion import Ingestion
from scirev.privacy.pseudonyms import Pseudonyms
from tests.records import (
    annotation,
    ballot,
    earlyscirev,
    long_text,
    pararev,
    result,
    sentences,
    slot,
    task,
    viewer_page,
    write,
)

NESTED = [
    task(
        1,
        annotation(
            1,
            7,
            result("kind", choices=["a", "b"]),
            result("stars", "rating", rating=3),
            created_at="2026-01-01T10:00:00Z",
        ),
        text="One",
    ),
    task(
        2,
        annotation(
            2,
            {"id": 8, "email": "a@example.org"},
            result("tree", "taxonomy", taxonomy=[["x", "y"]]),
            result("why_0", "textarea", text=["So."]),
        ),
        text="Two",
    )
    | {"drafts": [{"result": []}], "predictions": [{"result": []}]},
]
FLAT = [
    {
        "id": n,
        "annotator": 7,
        "annotation_id": n,
        "created_at": "2026-01-01T10:00:00Z",
        "text": "One",
        "kind": answer,
    }
    for n, answer in enumerate(["a", {"choices": ["a", "b"]}, [{"rating": 3}], [{"taxonomy": [["x", "y"]]}]])
]
PARAREV = [
    pararev(
        n,
        long_text("old"),
        "A | b.",
        list_sentences_1=sentences("A.", "B."),
        list_sentences_2=sentences("A.", ""),
        annot_1=slot(["Concision"], instruction=long_text("do", 60 * n)),
    )
    for n in range(3)
]
EARLYSCIREV = [
    earlyscirev(
        long_text("final"),
        [long_text("draft", 30 * n), "B"],
        id_parag=f"p{n}",
        agreement=50.5,
        annotations=[ballot(who, True, False) for who in (1, 2, 3)],
    )
    for n in range(3)
]

VALUES = st.recursive(
    st.sampled_from(
        [
            None,
            True,
            0,
            -1,
            1.5,
            2**70,
            float("nan"),
            "",
            " ",
            "a",
            "[",
            '{"choices": 1}',
            "\ud800",
            "0001-01-01T00:00:00+23:00",
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["id", "choices", "rating", "taxonomy", "text", "value", "result"]),
            inner,
            max_size=2,
        )
    ),
    max_leaves=4,
)
PIECES = st.sampled_from(
    [
        "",
        "|",
        " | ",
        " |\n",
        "\n",
        "\r",
        '"',
        ",",
        "...",
        "{",
        "}",
        "[",
        "]",
        "\\",
        "\0",
        "null",
        "|---|",
        "é",
    ]
)


def as_csv(records):
    writer = csv.DictWriter(
        text := io.StringIO(), list(dict.fromkeys(key for record in records for key in record))
    )
    writer.writeheader()
    writer.writerows(
        {
            key: value if isinstance(value, str) and value.isascii() else json.dumps(value)
            for key, value in record.items()
        }
        for record in records
    )
    return text.getvalue()


def places(value):
    for key, inner in (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    ):
        yield value, key
        yield from places(inner)


def records_accounted_for(path):
    ingestion = Ingestion(path, "source", Pseudonyms(b"key"))
    loaded, quarantined = set(), []
    for batch in ingestion.batches():
        quarantined += batch.pop("quarantine")["record"].to_list() if "quarantine" in batch else []
        loaded |= {
            record for table, rows in batch.items() if table != "unscored" for record in rows["record"]
        }
    assert sorted([*loaded, *quarantined]) == list(range(1, ingestion.records_read + 1))
    return ingestion.records_read


@pytest.mark.parametrize(
    ("sound", "save"),
    [
        (NESTED, json.dumps),
        (FLAT, json.dumps),
        (FLAT, as_csv),
        (PARAREV, json.dumps),
        (EARLYSCIREV, json.dumps),
    ],
    ids=["label_studio", "json_min", "label_studio_csv", "pararev", "earlyscirev"],
)
@settings(max_examples=150)
@given(data=st.data())
def test_any_value_in_any_place_costs_at_most_its_record(tmp_path_factory, sound, save, data):
    spoilt = copy.deepcopy(data.draw(st.sampled_from(sound)))
    for _ in range(data.draw(st.integers(1, 3))):
        holder, key = data.draw(st.sampled_from(list(places(spoilt))))
        holder[key] = data.draw(VALUES)
    path = write(tmp_path_factory.getbasetemp() / "values", save([*sound, spoilt]))
    assert records_accounted_for(path) == len(sound) + 1


@pytest.mark.parametrize(
    "text",
    [json.dumps(NESTED, indent=1), as_csv(FLAT), viewer_page(*PARAREV), viewer_page(*EARLYSCIREV)],
    ids=["label_studio", "label_studio_csv", "pararev_viewer", "earlyscirev_viewer"],
)
@settings(max_examples=150)
@given(changes=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), PIECES), min_size=1, max_size=4))
def test_damaged_text_loses_no_record_unreported(tmp_path_factory, text, changes):
    for place, length, piece in changes:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + length :]
    try:
        assert records_accounted_for(write(tmp_path_factory.getbasetemp() / "text", text)) > 0
    except RefusedFile as refusal:
        assert "could not be converted" not in str(refusal)


COLUMNS = [
    "item",
    "id",
    "annotator",
    "rater",
    "label",
    "score",
    "question",
    "before",
    "after",
    "paper",
    "A",
    "B",
    "A_tone",
    "B_tone",
    "round",
    "zzz",
]
CELLS = ["", "1", "2.0", "1,5", "NA", "x", "y", "x;y", "[]", "[1]", "Total", "rater1", "Response", "So it is"]


@settings(max_examples=150)
@given(data=st.data())
def test_any_table_is_refused_for_a_cause_or_accounted_for(tmp_path_factory, data):
    columns = data.draw(st.lists(st.sampled_from(COLUMNS), min_size=2, max_size=6, unique=True))
    row = st.fixed_dictionaries(dict.fromkeys(columns, st.sampled_from(CELLS)))
    text = as_csv(data.draw(st.lists(row, min_size=1, max_size=6)))
    try:
        records_accounted_for(write(tmp_path_factory.getbasetemp() / "table.csv", text))
    except RefusedFile as refusal:
        assert "could not be converted" not in str(refusal), refusal.__cause__
