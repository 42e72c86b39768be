import hashlib
import json
import stat

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.home import Home
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.schema.tables import CORE_TABLES
from tests.driving import Warehouse, cli_json, read
from tests.records import (
    annotation,
    earlyscirev,
    jsonl,
    pararev,
    rated,
    ratings_csv,
    result,
    slot,
    task,
    viewer_page,
    write,
)

# Placeholders that stand where a person's name would.
NAME, EMAIL = "Qwzx Vbnmé", "qwzx.vbnm@example.org"


def leaks(text):
    return "qwzx" in text.lower() or "vbnm" in text.lower()


def everything_in(warehouse):
    return str([warehouse.rows(f"FROM {table.name}") for table in CORE_TABLES])


@pytest.mark.parametrize(
    "code", ["70661", "007", "annotator_07", "Rater 3", "A", "b", "R2", "slot1", "coder-B"]
)
def test_codes_stay(code):
    assert Pseudonyms(b"key").of(code) == code


@pytest.mark.parametrize("name", [NAME, EMAIL, "Ann", "Al", "QV", "qwzx84", "李", "Ann B", "1@example.org"])
def test_anything_else_gets_a_pseudonym_that_needs_the_key(name):
    pseudonym = Pseudonyms(b"key").of(name)
    assert pseudonym.startswith("person_")
    assert pseudonym == Pseudonyms(b"key").of(f" {name.upper()} ") != Pseudonyms(b"other").of(name)
    assert pseudonym[7:] not in hashlib.sha256(name.lower().encode()).hexdigest()
    assert Pseudonyms(b"other").of(pseudonym) == pseudonym


def test_the_owner_alone_can_see_who_is_who(tmp_path, home, warehouse):
    ratings = write(tmp_path / "r.csv", ratings_csv(f"p1,{NAME},x", f"p1,{EMAIL},x", "p1,A,y"))
    pairs = jsonl(
        tmp_path / "p.jsonl", {"before": "a", "after": "b", "meta": {"Annotator": NAME}, "email": EMAIL}
    )
    warehouse.load(ratings, pairs)
    people = {row["name"]: row["annotator"] for row in cli_json("who", "--home", home.root)}

    assert not leaks(everything_in(warehouse))
    assert warehouse.column("SELECT annotator FROM annotations") == [people[NAME], people[EMAIL], "A"]
    assert stat.S_IMODE((home.private / "identities.json").stat().st_mode) == 0o600
    elsewhere = Warehouse(Home(tmp_path / "elsewhere")).load(ratings)
    assert people[NAME] not in elsewhere.column("SELECT annotator FROM annotations")
    warehouse.load(jsonl(tmp_path / "later.jsonl", pararev(annot_1=slot(["Concision"], NAME))))
    assert warehouse.value("SELECT annotator FROM annotations WHERE dataset = 'pararev'") == people[NAME]


GOOD_PAIR = json.dumps(pararev(9))
NAMED_PAIR = json.dumps(pararev(annot_1=slot(["Concision"], NAME)))
USER = {"id": 1, "email": EMAIL, "first_name": "Qwzx", "last_name": "Vbnm"}
BROKEN_FILES = {
    "unknown label": f"{GOOD_PAIR}\n{NAMED_PAIR.replace('Concision', 'Typo')}",
    "single quotes": f"{GOOD_PAIR}\n{NAMED_PAIR.replace(chr(34), chr(39))}",
    "lost colon": GOOD_PAIR + "\n" + NAMED_PAIR.replace('"annotator":', '"annotator"'),
    "unknown key": f"{GOOD_PAIR}\n{NAMED_PAIR.replace('annotator', 'who')[:-1]}",
    "user object": json.dumps(earlyscirev(annotations=[{"completed_by": USER, "result": ["?"]}])),
    "no label": ratings_csv(f"p1,{NAME},"),
    "comma in name": ratings_csv("p1,Vbnm, Qwzx,x"),
    "short row": ratings_csv(f"{NAME},x"),
    "open quote": ratings_csv(f'p1,"{NAME},x'),
    "name in a further column": f"item,annotator,label,note\n,7,x,asked {NAME}\n",
    "address in free text": f"{GOOD_PAIR}\nwrite to {EMAIL}",
    "known name in free text": f"{NAMED_PAIR}\nchecked by {NAME.upper()}",
    "preview": viewer_page(pararev(annot_1=slot(["Typo"], NAME))),
    "no header": f"p1,{NAME},x\n",
}


@pytest.mark.parametrize("content", BROKEN_FILES.values(), ids=BROKEN_FILES)
def test_refused_records_name_nobody(tmp_path, warehouse, content):
    warehouse.load(write(tmp_path / "broken", content))
    assert warehouse.value("SELECT records_quarantined = 1 OR status = 'refused' FROM sources")
    assert not leaks(everything_in(warehouse))


def test_a_refused_parquet_row_names_nobody(tmp_path):
    pl.DataFrame([pararev(annot_1=slot(["Typo"], NAME))]).write_parquet(tmp_path / "p")
    [row] = read(tmp_path / "p")["quarantine"]
    assert "Typo" in row["raw"] and "The old text." in row["raw"] and not leaks(row["raw"])


@given(st.integers(1, len(NAMED_PAIR) - 1))
def test_a_line_broken_anywhere_names_nobody(tmp_path_factory, place):
    path = jsonl(tmp_path_factory.getbasetemp() / "split", GOOD_PAIR, NAMED_PAIR[:place], NAMED_PAIR[place:])
    quarantined = read(path)["quarantine"]
    assert len(quarantined) == 2
    assert not leaks(str(quarantined))


FLATTENED = {"annot_1.annotation": ["Concision"], "annot_1.annotator": NAME}


@pytest.mark.parametrize(
    "record",
    [
        {"before": "a", "after": "b", "ReviewedBy": NAME, "annotator_2": NAME, "Rater Full Name": NAME},
        {"before": "a", "after": "b", "asked": EMAIL, "cc": [f"{NAME} <{EMAIL}>"], "votes": {EMAIL: 1}},
        {"before": "a", "after": "b", "annotators": {NAME: "yes"}, "completed_by": USER},
        pararev(**FLATTENED),
    ],
    ids=range(4),
)
def test_further_fields_name_nobody(tmp_path, record):
    rows = read(jsonl(tmp_path / "p", record))
    assert "revisions" in rows and not leaks(str(rows))


def test_what_a_person_wrote_is_not_taken_for_their_name(tmp_path):
    record = {"before": "a", "after": "b", "reviewer_comment": "Too long", "decoder": "greedy"}
    [row] = read(jsonl(tmp_path / "p", record))["revisions"]
    assert json.loads(row["extra"]) == {"reviewer_comment": "Too long", "decoder": "greedy"}


def test_addresses_paths_and_names_are_hidden_in_file_names_sentences_and_ids(tmp_path, warehouse):
    note = r"see /home/qwzx/a.txt, /Users/qwzx or C:\Users\Qwzx Vbnm\b.doc, not /people/person"
    pairs = [
        {"id": f"{name}-1", "before": name[0], "after": "b", "note": note} for name in ("hjklae", "mark")
    ]
    jsonl(tmp_path / "in" / "pairs.jsonl", *pairs)
    rows = ["hjklae-1,Hjklä Ptrüw,as /home/qwzx/x/a.txt", "mark-1,Mark,as /home/qwzx/y/a.txt"]
    write(tmp_path / "in" / "ptruew.csv", ratings_csv(*rows))
    write(tmp_path / "in" / f"{EMAIL}.csv", ratings_csv("z,A,x"))
    stored = everything_in(warehouse.load(tmp_path / "in"))

    assert not leaks(stored) and "hjkl" not in stored and "ptruew" not in stored
    assert "see a.txt, ~ or b.doc, not /people/person" in stored
    joined = "SELECT item_id, labels[1] FROM annotations JOIN revisions ON item_id = revision_id"
    labels = dict(warehouse.rows(joined))
    assert len(set(labels.values())) == 2 and "mark-1" in labels


@pytest.mark.parametrize("value", ["3fada9c0-ada1", "xAdaQ7.02", "adapter-1", "jd-1"])
def test_an_id_that_holds_a_name_by_chance_stays(value):
    assert KnownNames({"P": "Ada", "Q": "JD"}).in_id(value) == value


def lone_export(day):
    made = annotation(1, 1, result("q", choices=["x"]), created_at=f"2024-01-0{day}")
    return json.dumps([task(1, made, text="Shown")])


@pytest.mark.parametrize(
    ("suffix", "contents"),
    [("csv", [rated("annotator1"), rated("annotator2")]), ("json", [lone_export(1), lone_export(2)])],
)
def test_files_of_annotators_with_codes_do_not_name_them(tmp_path, home, warehouse, suffix, contents):
    for name, content in zip(("qwzx", "vbnm"), contents, strict=True):
        warehouse.load(write(tmp_path / "in" / f"clarity_{name}_final.{suffix}", content).parent)
    assert not leaks(everything_in(warehouse))
    assert all("clarity_person_" in path for path in warehouse.column("SELECT path FROM sources"))
    warehouse.forget(tmp_path / "in" / f"clarity_qwzx_final.{suffix}")
    assert [row["name"] for row in cli_json("who", "--home", home.root)] == ["vbnm"]
    assert not leaks(everything_in(warehouse))
