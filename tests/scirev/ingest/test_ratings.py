"""One table of ratings, however it was laid out and saved."""

import json
from collections import defaultdict
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest import chunks
from scirev.ingest.ingestion import Ingestion, read_frame
from scirev.ingest.readers.hints import Hints, parse_columns
from scirev.ingest.readers.ratings.spelling import number_text
from scirev.privacy.pseudonyms import Pseudonyms
from tests.driving import pick, without_place
from tests.records import annotation, jsonl, result, task, write


class Read:
    def __init__(self, path, columns="", is_named=True):
        pseudonyms = Pseudonyms(b"key")
        hints = Hints(parse_columns(columns) if columns else (), is_named=is_named)
        ingestion = Ingestion(path, "source", pseudonyms, hints)
        self.rows = defaultdict(list)
        for batch in ingestion.batches():
            for table, frame in batch.items():
                self.rows[table] += frame.to_dicts()
        self.annotators = {pseudonyms.people[pseudonym] for pseudonym in pseudonyms.annotators}
        self.said = " ".join(ingestion.origin.guesses)
        # As `question item annotator labels`, without the default question.
        self.ratings = [
            f"{question} {item} {pseudonyms.people.get(who, who)} {'+'.join(labels)}".removeprefix("label ")
            for question, item, who, labels in pick(
                self.rows["annotations"], "question", "item_id", "annotator", "labels"
            )
        ]
        loaded = {*pick(self.rows["annotations"] + self.rows["revisions"] + self.rows["tasks"], "record")}
        accounted = sorted([*loaded, *pick(self.rows["quarantine"], "record")])
        assert accounted == list(range(1, ingestion.records_read + 1))
        assert not any(name in str(without_place(self.rows)).lower() for name in ("qwzx", "vbnm"))


@pytest.fixture
def table(tmp_path):
    """Reads rows that are parted by ` / `."""
    return lambda rows, *hints, name="r.csv", **named: Read(
        write(tmp_path / name, rows.replace(" / ", "\n") + "\n"), *hints, **named
    )


@pytest.mark.parametrize(
    ("rows", "ratings", "n_quarantined"),
    [
        (
            "item,A,B / 1.0,1,1.0 / 1.10,2.50,25E-01 / 01,01,1",
            "1 A 1,1 B 1,1.10 A 2.5,1.10 B 2.5,01 A 01,01 B 1",
            0,
        ),
        ("item;A;B / p;1,5;2 / q;3,0;3", "p A 1.5,p B 2,q A 3,q B 3", 0),
        ("item,A,B / p,NA,1 / q,2,#DIV/0! / r,.,None", "p B 1,q A 2", 1),
        ("item,A,B / p,NA,x / q,None,#N/A", "p A NA,p B x,q A None", 0),
        ("item,question,A,B / p,n,NA,1 / p,w,NA,x", "n p B 1,w p A NA,w p B x", 0),
        ("item,A,B / p1,1,2 / p2,3,3 / Mean,2,2.5 / SD,1,0.5", "p1 A 1,p1 B 2,p2 A 3,p2 B 3", 2),
        ("item,A,B / mean,1,2 / kind,3,3", "mean A 1,mean B 2,kind A 3,kind B 3", 0),
        ("item,A,B / p,1,2 / q,2,2 / r,3,3 / Suma,6,7", "p A 1,p B 2,q A 2,q B 2,r A 3,r B 3", 1),
        ('item,A,B / p,b; a,a;b / q,a,"[1.0, 2]"', "p A a+b,p B a+b,q A a,q B 1+2", 0),
        ('item,A,B / p,"No, never",Yes / q,No,Yes', "p A No, never,p B Yes,q A No,q B Yes", 0),
        ("unit,coder,code / u,Qwzx,x / u,Vbnm,y", "u Qwzx x,u Vbnm y", 0),
        ("id,task,worker,answer / 1,t,7.0,x / 2,t,8,y", "t 7 x,t 8 y", 0),
        (",item,A,B / 0,p,0,1 / 1,q,1,1", "p A 0,p B 1,q A 1,q B 1", 0),
        ('"item","A","B" / "1","p","x","x" / "2","q","y","x"', "p A x,p B x,q A y,q B x", 0),
        ("item,expert,novice / p,x,x / q,y,x", "p expert x,p novice x,q expert y,q novice x", 0),
        ("item,rater,label / p,Max,1 / p,SD,3 / p,mean,2", "p Max 1,p SD 3", 1),
        ("item,Jan,Max / p,1,1 / q,2,1", "p Jan 1,p Max 1,q Jan 2,q Max 1", 0),
        ("item,human,model / p,x,x / q,y,x", "p human x,p model x,q human y,q model x", 0),
        ("item,rater_2 / p,\uff13 / q,1", "p rater_2 3,q rater_2 1", 0),
        (
            "item,A,B / Which one is it?,How good?,How good? / 1,1,1 / 2,2, / 3,,3",
            "1 A 1,1 B 1,2 A 2,3 B 3",
            1,
        ),
        (
            "Respondent ID,Sentence 1,Sentence 2 / ,Response,Response / 7,1,2",
            "Sentence 1 7 1,Sentence 2 7 2",
            1,
        ),
        ("rater1,rater2 / x,y / y,y", "1 rater1 x,1 rater2 y,2 rater1 y,2 rater2 y", 0),
        ("rater,s1,s2 / Qwzx,1,2 / Vbnm,1,3", "s1 Qwzx 1,s2 Qwzx 2,s1 Vbnm 1,s2 Vbnm 3", 0),
        ("id,s1,s2 / coder1,1,2 / coder2,1,3", "s1 coder1 1,s2 coder1 2,s1 coder2 1,s2 coder2 3", 0),
        ("item,qwzx_label,vbnm_label,qwzx_note,zzz / p,x,x,hm,81", "p qwzx x,p vbnm x", 0),
        ("item,Qwzx Gold,Vbnm Zzz,gold / p,x,x,x", "p Qwzx Gold x,p Vbnm Zzz x", 0),
        (
            "item,tone_qwzx,tone_vbnm,zzz_qwzx,zzz_vbnm / p,1,2,3,4",
            "tone p qwzx 1,tone p vbnm 2,zzz p qwzx 3,zzz p vbnm 4",
            0,
        ),
        (
            "item,Qwzx,,Vbnm, / ,tone,style,tone,style / p,1,2,3,4",
            "tone p Qwzx 1,style p Qwzx 2,tone p Vbnm 3,style p Vbnm 4",
            0,
        ),
        (
            "item,rater,tone,zzz / p,A,1,x / p,B,1,y / q,A,2,y",
            "tone p A 1,zzz p A x,tone p B 1,zzz p B y,tone q A 2,zzz q A y",
            0,
        ),
        ("item,rater_1,label_1,rater_2,label_2 / p,Qwzx,x,Vbnm,y", "p Qwzx x,p Vbnm y", 0),
        (
            "item,rater,zzz,label / p,A,m,1 / p,A,n,2 / p,B,m,1 / p,B,n,3",
            "m p A 1,n p A 2,m p B 1,n p B 3",
            0,
        ),
        (
            "item,system,A,B / p,m,1,1 / p,n,2,2 / q,m,1,2 / q,n,3,3",
            "p:m A 1,p:m B 1,p:n A 2,p:n B 2,q:m A 1,q:m B 2,q:n A 3,q:n B 3",
            0,
        ),
        ("item,annotator,label / p,A,m / p,A,n / p,B,n / p,B,m", "p A m+n,p A m+n,p B m+n,p B m+n", 0),
        ("item,annotator,label / p,A,m / p,B,n / p,A,n", "p A m,p B n,p A n", 0),
        ("item,annotator,label / p,A,m / ,B,n / q,A,n / ,B,n", "p A m,p B n,q A n,q B n", 0),
        (
            'ResponseId,Q1,Q2 / Response ID,Is it clear?,And this? / "{""ImportId"":""_recordId""}",{},{} / R1,1,2 / R2,1,3',
            "Q1 R1 1,Q2 R1 2,Q1 R2 1,Q2 R2 3",
            2,
        ),
        (
            "HITId,WorkerId,AssignmentStatus,Answer.m,Answer.n,Answer.comment / h,W1,Approved,x,1,ok / h,Qwzx,Rejected,y,2,",
            "m h W1 x,n h W1 1",
            1,
        ),
        (
            "INPUT:text,OUTPUT:m,ASSIGNMENT:task_id,ASSIGNMENT:worker_id / So,x,t,7 / So,y,t,8",
            "t 7 x,t 8 y",
            0,
        ),
        (
            "_unit_id,_id,_tainted,_worker_id,zzz,label / 5,1,false,7,x,m / 5,2,false,8,y,m / 6,3,false,8,x,m / 6,4,true,9,x,m",
            "5 7 x,5 8 y,6 8 x",
            1,
        ),
    ],
)
def test_a_table_gives_its_ratings(table, rows, ratings, n_quarantined):
    read = table(rows)
    assert (",".join(read.ratings), len(read.rows["quarantine"])) == (ratings, n_quarantined)


def test_guesses_are_said_and_a_plain_file_needs_none(table):
    assert table("item,annotator,label / p,A,x").said == ""
    said = table("item,qwzx,vbnm,confidence / p,1,NA,3 / q,2,2,3").said
    assert "annotators: `qwzx`, `vbnm`" in said and "names: `confidence`" in said and "1 of `NA`" in said


def test_a_mark_is_judged_by_the_whole_file(table):
    rows = " / ".join(["item,annotator,label", *(f"{n},A,{'NA' if n < 900 else 2}" for n in range(1000))])
    assert len(table(rows).ratings) == 100


@pytest.mark.parametrize(
    ("rows", "message", "columns", "first"),
    [
        (
            "item,mm,nn / p,3,0 / q,1,2 / r,0,3",
            "counts of the votes.*annotator=2",
            "annotator=2,annotator=3",
            "p mm 3",
        ),
        ("item,rater,rating,score / p,A,1,2 / p,B,2,3", "--columns label=rating", "label=score", "p A 2"),
        (
            "id,p1,p2,p3 / qwzx,1,2,1 / vbnm,1,2,2",
            "annotator=id or --columns item=id",
            "annotator=id",
            "p1 qwzx 1",
        ),
        ("item,qwzx_mm,qwzx_nn,vbnm_mm,vbnm_nn / p,1,1,1,1", "question=NAME", "question=mm", "mm p qwzx 1"),
        (
            "item,rater,zzz,label / p,A,1,x / p,A,2,y / q,A,1,x / q,A,2,x",
            "question=3",
            "question=3",
            "1 p A x",
        ),
        (
            "Satz,Wer,Urteil / s,Qwzx,gut",
            "--columns ROLE",
            "id=Satz,annotator=Wer,label=Urteil",
            "s Qwzx gut",
        ),
        ("item,rater,mm,nn / p,A,1,2", "has no `label`", "label=mm,label=nn", "mm p A 1"),
    ],
)
def test_a_table_in_doubt_is_refused_until_columns_decides(table, rows, message, columns, first):
    with pytest.raises(RefusedFile, match=message) as refusal:
        table(rows)
    assert "qwzx" not in str(refusal.value).lower()
    assert table(rows, columns).ratings[0] == first


def test_columns_that_a_file_lacks_refuse_it_only_if_it_was_named(table):
    rows = "item,annotator,label / p,A,x"
    assert table(rows, "label=Verdict", is_named=False).ratings == ["p A x"]
    with pytest.raises(RefusedFile, match="lacks the column `Verdict`"):
        table(rows, "label=Verdict")
    with pytest.raises(ValueError, match="`rater` is no role"):
        parse_columns("rater=Who")


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("plot.csv", "id,x,y / " + " / ".join(f"{n},{n},{n * n}" for n in range(9))),
        ("results.csv", "task,mm,nn / parse,0.81,0.84 / tag,0.93,0.95"),
        ("sizes.csv", "id,before,after / " + " / ".join(f"{n},{n}.5,{n}" for n in range(9))),
        ("given.csv", "item,rater_1,rater_2" + " / 1,Qwzx,Vbnm / 2,Vbnm,Qwzx" * 3),
        ("answers.csv", "item,truth / 1,x"),
        ("gold.csv", "item,label / 1,x"),
        ("notes.md", "# Format / ``` / item,annotator,label / 1,A,x / ``` / That is all."),
        ("load.py", "import csv / print(1, 2)"),
        ("settings.json", '{"id": 1, "before": "make", "steps": [1]}'),
        ("empty.log", ""),
        ("empty.csv", ""),
        ("empty.jsonl", ""),
        ("header.csv", "item,annotator,label"),
        ("blank.csv", "item,label / 1, / 2,"),
        ("blank.csv", "item,annotator,fluency / 1,A, / 2,A,"),
    ],
)
@pytest.mark.parametrize("is_named", [True, False])
def test_other_files_are_no_inputs(table, name, rows, is_named):
    with pytest.raises(NotAnInput):
        table(rows, name=name, is_named=is_named)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("r.csv", "item,label / 1,x"),
        ("p.csv", "id,before,afer / 1,a,b"),
        ("p.jsonl", '{"before": "a", "after": "b'),
        ("p.jsonl", '{"id_paragraph": "a", "parag_1": "b"}'),
    ],
)
def test_a_broken_input_is_refused_even_if_it_was_only_found(table, name, rows):
    with pytest.raises(RefusedFile) as refusal:
        table(rows, name=name, is_named=False)
    assert not isinstance(refusal.value, NotAnInput)


@pytest.mark.parametrize(
    "rows",
    [
        "paper,before,after,venue,Qwzx,Vbnm,qwzx_note / P,a,b,ACL,x,y,hm / P,c,d,ACL,,, / P,e,f,ACL,y,x,",
        "paper,before,after,venue,rater,label,secs / P,a,b,ACL,Qwzx,x,1 / P,a,b,ACL,Vbnm,y,2 / P,c,d,ACL,,, "
        "/ P,e,f,ACL,Qwzx,y,3 / P,e,f,ACL,Vbnm,x,4",
    ],
    ids=["wide", "long"],
)
def test_rated_pairs_are_the_plain_pairs_with_their_ratings(table, rows):
    plain = table("paper,before,after,venue / P,a,b,ACL / P,c,d,ACL / P,e,f,ACL").rows["revisions"]
    rated = table(rows)
    ids = pick(plain, "revision_id")
    assert set(pick(rated.rows["revisions"], "revision_id", "paper_id")) == {(one, "P") for one in ids}
    assert json.loads(rated.rows["revisions"][0]["extra"]) == json.loads(plain[0]["extra"])
    assert rated.ratings == [f"{ids[0]} Qwzx x", f"{ids[0]} Vbnm y", f"{ids[2]} Qwzx y", f"{ids[2]} Vbnm x"]
    assert set(pick(rated.rows["annotations"], "paper_id")) == {"P"}


def test_harmless_columns_leave_pairs_plain(table):
    read = table("before,after,year,split,label,src_lang,tgt_lang / a,b,2020,dev,x,en,en")
    assert not read.ratings and len(json.loads(read.rows["revisions"][0]["extra"])) == 5


def test_columns_reach_each_portion_of_a_file_of_pairs(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "_LINES_BYTES", 100)
    path = jsonl(tmp_path / "p.jsonl", *({"n": n, "old": "a" * 50, "new": "b", "x": 1} for n in range(99)))
    hints = Hints(parse_columns("before=old,after=new,id=n,ignore=x"), "mine")
    opened = [part.open("", Pseudonyms(b"")) for part, _ in chunks.Whole(path, hints).split()]
    rows = pl.concat(batch["revisions"] for one in opened for batch in one.conversion.convert(one.pieces))
    assert len(opened) > 1 and len(rows) == 99
    assert rows.select("dataset", "revision_id", "text_after", "extra").row(98) == (
        "mine",
        "98",
        "b",
        '{"n":98}',
    )


def test_a_file_is_named_after_its_annotator_only_if_another_bears_that_out(tmp_path, table):
    rows = "item,label / p,x / q,y"
    for name in ("round_1.csv", "round_2.csv", "ratings_qwzx.csv"):
        with pytest.raises(RefusedFile, match="has no `annotator`"):
            table(rows, name=name)
    assert table(rows, name="ratings_vbnm_v2.csv").ratings == ["p vbnm x", "q vbnm y"]
    with pytest.raises(RefusedFile, match="has no `annotator`"):
        table("item,label / r,x", name="zzz.csv")


def workbook(path, sheets, merged=()):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows.split(" / "):
            sheet.append(row.split(","))
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return Read(path)


@pytest.mark.parametrize(
    ("sheets", "ratings"),
    [
        ({"mm": "item,A,B / p,1,2", "nn": "item,A,C / p,3,4"}, "mm p A 1,mm p B 2,nn p A 3,nn p C 4"),
        ({"mm": "item,A,B / p,1,2", "nn": "item,A,B / q,3,4"}, "p A 1,p B 2,q A 3,q B 4"),
        ({"Qwzx": "item,label / p,x", "Vbnm": "item,label / p,y"}, "p Qwzx x,p Vbnm y"),
        ({"texts": "id,text,source / p,So,web", "tone": "item,A,B / p,1,2"}, "p A 1,p B 2"),
        ({"pairs": "id,before,after / p,a,b", "votes": "item,rater,label / p,A,x"}, "p A x"),
    ],
)
def test_sheets_are_questions_batches_or_annotators(tmp_path, sheets, ratings):
    assert ",".join(workbook(tmp_path / "r.xlsx", sheets).ratings) == ratings


def test_merged_cells_are_filled(tmp_path):
    read = workbook(tmp_path / "r.xlsx", {"s": "item,rater,label / p,A,x / ,B,y / q,A,x"}, ["A2:A3"])
    assert read.ratings == ["p A x", "p B y", "q A x"]


def test_stray_quotes_swallow_no_rows(table):
    rows = 'id,before,after / 1,"Open,b / 2,c,d / 3,shut",f / 4,"Whole",h'
    tabbed = table(rows.replace(",", "\t")).rows
    assert pick(tabbed["revisions"], "text_before") == ['"Open', "c", 'shut"', '"Whole"']
    assert pick(table(rows).rows["revisions"], "revision_id") == ["2", "3", "4"]
    assert pick(table('before\tafter / "a / b"\t"say ""c"""').rows["revisions"], "text_after") == ['say "c"']


def test_label_studio_tells_its_project_time_and_paper(tmp_path):
    rating = annotation(1, 7, result("n", "number", number="2.50"), updated_at="2031-02-01T00:00:00Z")
    record = task(1, rating, before="a", after="b", arxiv_id="2301.10000") | {"project": 4}
    rows = Read(jsonl(tmp_path / "p.jsonl", record)).rows
    assert pick(rows["tasks"], "project", "updated_at") == [("4", "2031-02-01T00:00:00Z")]
    assert pick(rows["annotations"], "labels", "paper_id") == [(["2.5"], "2301.10000")]
    assert pick(rows["revisions"], "paper_id") == ["2301.10000"]


def test_a_frame_is_read_as_a_file_is():
    frame = pl.DataFrame({"item": [1, 2], "A": [1.0, None], "B": [1, 2]})
    conversion, [batch] = read_frame(frame, Pseudonyms(b""))
    origin = conversion.origin
    assert batch["annotations"]["labels"].to_list() == [["1"], ["1"], ["2"]]
    assert "`A`, `B`" in origin.guesses[0]


@given(st.decimals(-999, 999, places=3))
def test_each_spelling_of_a_number_gives_one_label(number):
    [label] = {number_text(spelt) for spelt in (f"{number:f}", f"{number:f}00", f"{number:E}")}
    assert Decimal(label) == number


def test_a_template_with_its_items_is_passed_over(table):
    with pytest.raises(NotAnInput, match="nobody has filled in"):
        table("item,annotator,label / 1,A, / 2,A,", is_named=False)


def flat_export(columns, *rows):
    """Each row is its task, its annotator and its further cells."""
    lines = (f"{number},{row}" for number, row in enumerate(rows, start=1))
    return " / ".join([f"annotation_id,id,annotator,{columns}", *lines])


@pytest.mark.parametrize(
    ("rows", "columns", "ratings"),
    [
        (flat_export("text,pick", "1,1,A cat.,x", "2,1,A dog.,y"), "", "pick 1 1 x,pick 2 1 y"),
        (flat_export("before,after,venue,k", "1,1,a,b,V,x", "1,2,a,b,V,x"), "", "k 1 1 x,k 1 2 x"),
        (flat_export("text,topic", "1,1,A cat.,pets"), "", "topic 1 1 pets"),
        (flat_export("j,k", "1,1,u,x", "2,1,u,x"), "label=k", "k 1 1 x,k 2 1 x"),
        (flat_export("j,k", "1,1,u,x", "2,1,u,x"), "ignore=k", "j 1 1 u,j 2 1 u"),
        (flat_export("text,j,k", "1,1,A cat.,u,x", "1,2,A\u00a0cat.,u,y"), "", "k 1 1 x,k 1 2 y"),
    ],
)
def test_label_studio_answers_are_found_without_disagreement(table, rows, columns, ratings):
    assert table(rows, columns).ratings == ratings.split(",")


def test_label_studio_says_its_guess_and_keeps_the_ids_of_annotations(table):
    read = table(flat_export("text,pick", "7,1,A cat.,x", "8,1,A dog.,y"))
    assert "Took `pick` for answers" in read.said
    assert pick(read.rows["annotations"], "annotation_id") == ["1", "2"]


def test_label_studio_gives_a_nested_paper_and_its_users_full_names(tmp_path):
    user = {"id": 3, "first_name": "Qwzx", "last_name": "Vbnm"}
    answer = {"from_name": "k", "type": "choices", "value": {"choices": ["x"]}}
    data = {"before": "a", "after": "b", "meta": {"paper_id": "P7"}}
    export = [{"id": 1, "data": data, "annotations": [{"id": 40, "completed_by": user, "result": [answer]}]}]
    read = Read(write(tmp_path / "export.json", json.dumps(export)))
    assert read.annotators == {"Qwzx Vbnm"}
    assert pick(read.rows["revisions"], "paper_id") == ["P7"]
    assert pick(read.rows["annotations"], "annotation_id", "shown_digest") == [("40", None)]


@pytest.mark.parametrize(
    ("own", "name", "other"),
    [
        ("id,label,notes\n1,x,hm\n2,y,", "vbnm.csv", "id,label\n1,x\n2,x"),
        ("id,Rating\n1,x\n2,y", "vbnm.jsonl", '{"id": 1, "label": "x"}'),
        ("id,qwzx\n1,x\n2,y", "vbnm.tsv", "id\tvbnm\n1\tx\n2\tx"),
        ("id,text,label\n1,A cat.,x\n2,A dog.,y", "vbnm.csv", "id,label\n1,x\n2,x"),
    ],
)
def test_annotators_files_need_not_look_alike(tmp_path, own, name, other):
    write(tmp_path / "settings.json", '{"a": 1,}')
    paths = write(tmp_path / "qwzx.csv", own), write(tmp_path / name, other)
    assert Read(paths[0]).ratings == ["1 qwzx x", "2 qwzx y"]
    assert Read(paths[1]).ratings[0] == "1 vbnm x"


@pytest.mark.parametrize("other", ["id,text,label\n1,A hen.,x\n2,An ox.,y", "id,category\n1,red\n2,blue"])
def test_a_file_of_other_texts_or_other_labels_is_no_fellow_annotators(table, tmp_path, other):
    write(tmp_path / "vbnm.csv", other)
    with pytest.raises(NotAnInput, match="no `annotator`"):
        table("id,text,label / 1,A cat.,x / 2,A dog.,y", name="qwzx.csv")


def test_pairs_take_their_id_from_the_columns_that_ratings_do(table):
    assert pick(table("sample_id,before,after / s,a,b / t,c,d").rows["revisions"], "revision_id") == [
        "s",
        "t",
    ]
    assert "fix" not in pick(table("task,before,after / fix,a,b / fix,c,d").rows["revisions"], "revision_id")


@pytest.mark.parametrize(("header", "cells"), [("", ""), (",rater_1,rater_2", ",x,y")])
def test_a_paper_that_is_written_once_holds_for_the_rows_under_it(table, header, cells):
    rows = (f"{paper},old {n},new {n}{cells}" for n, paper in enumerate(["P", "", "Q", ""]))
    read = table(" / ".join([f"paper,before,after{header}", *rows]))
    assert pick(read.rows["revisions"], "paper_id") == ["P", "P", "Q", "Q"]


@pytest.mark.parametrize(
    "rows",
    [
        "item,text,A,B / 1,A cat.,x,x / 2,A dog.,y,y / 1,A hen.,z,z",
        "item,sentence,annotator,label / 1,A cat.,A,x / 1,A cat.,B,x / 2,A dog.,A,y / 2,A dog.,B,y"
        " / 1,A hen.,A,z / 1,A  hen.,B,z",
    ],
)
def test_another_text_under_one_id_is_another_item(table, rows):
    read = table(rows)
    assert read.ratings == ["1 A x", "1 B x", "2 A y", "2 B y", "1#2 A z", "1#2 B z"]
    digests = pick(read.rows["annotations"], "shown_digest")
    assert digests[::2] == digests[1::2]
    assert len(set(digests)) == 3


def test_the_labels_of_pairs_that_share_an_id_are_not_joined(table):
    rows = (f"{n // 2},old {n},new {n},{'xy'[n % 2]},{'xy'[n % 2]}" for n in range(8))
    read = table(" / ".join(["id,before,after,A,B", *rows]))
    assert pick(read.rows["annotations"], "labels") == [["x"], ["x"], ["y"], ["y"]] * 4


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            "item,annotator,label"
            + "".join(
                f" / {n},{who},{'pqr'[(n + turn) % 3]}" for turn in (0, 1) for n in range(5) for who in "AB"
            ),
            "more than once",
        ),
        (
            "item,oak,elm,ash / 1,4,0,0 / 2,1,3,0 / 3,0,0,4 / 4,0,3,0 / 5,0,1,3 / 6,4,0,0",
            "counts of the votes",
        ),
        ("item,Clarity,Hedging,Typo / 1,2,0,0 / 2,0,2,0 / 3,0,0,2 / 4,1,1,0", "counts of the votes"),
        ("qwzx,vbnm / 2,2 / 1,1 / 3,3", "--columns annotator=1"),
        ("item,score,score / 1,2,3", "by its number"),
        ("When,Sentence 1,Sentence 2,Sentence 3 / May,1,2,3", "give --columns"),
    ],
)
def test_a_refusal_names_its_cause(table, rows, message):
    with pytest.raises(RefusedFile, match=message):
        table(rows)


def test_columns_that_share_a_name_are_read_by_their_numbers(table):
    assert table("item,score,score / p,4,5", "annotator=2,annotator=3").ratings == ["p 2 4", "p 3 5"]


def test_numbers_glued_to_two_names_give_two_questions(table):
    read = table("item,gr1,gr2,mn1,mn2 / a,1,1,5,5 / b,2,2,1,1 / c,5,5,2,2 / d,3,3,4,4")
    assert read.ratings[:4] == [
        "question_1 a 1 1",
        "question_1 a 2 1",
        "question_2 a 1 5",
        "question_2 a 2 5",
    ]


def test_a_row_of_averages_may_have_a_long_name(table):
    assert table("item,A,B / 1,1,2 / 2,3,3 / Average rating by coder,2,2.5").ratings[-1] == "2 B 3"


def test_a_second_column_of_labels_is_named(table):
    rows = "item,annotator,label,grade / p,A,x,3"
    assert "left out `grade`" in table(rows).said
    assert table(rows, "label=label,label=grade").ratings == ["p A x", "grade p A 3"]


def test_a_form_has_a_row_for_each_respondent(table):
    rows = "Timestamp,Username,Sentence 1,Sentence 2 / 9:00,qwzx,1,2 / 9:05,vbnm,1,3"
    assert table(rows, is_named=False).ratings[1::2] == ["Sentence 2 qwzx 2", "Sentence 2 vbnm 3"]


@pytest.mark.parametrize(
    ("field", "value", "ratings"),
    [
        ("votes", {"qwzx": "x", "vbnm": ["y", "z"]}, "1 qwzx x,1 vbnm y+z"),
        ("ratings", [{"rater": "qwzx", "score": 2}, {"rater": "vbnm", "score": 3}], "1 qwzx 2,1 vbnm 3"),
        ("annotators", {"qwzx": {"tone": 1, "style": 2}}, "tone 1 qwzx 1,style 1 qwzx 2"),
        ("fluency", {"qwzx": 4}, "fluency 1 qwzx 4"),
    ],
)
def test_ratings_can_be_nested_in_a_pair(table, field, value, ratings):
    pair = {"id": 1, "before": "a", "after": "b", "model": "m", field: value}
    read = table(json.dumps(pair), name="p.jsonl")
    assert read.ratings == ratings.split(",")
    assert pick(read.rows["revisions"], "extra") == ['{"model":"m"}']


def test_an_object_by_question_names_no_annotators(table):
    read = table(json.dumps({"before": "a", "after": "b", "ratings": {"tone": 1}}), name="p.jsonl")
    assert (read.ratings, pick(read.rows["revisions"], "extra")) == ([], ['{"ratings":{"tone":1}}'])


@pytest.mark.parametrize(
    ("unfinished", "ratings"),
    [([], []), ([["item", "A", "B"]], []), ([["item", "A", "B"], ["p", 3, None]], ["style p A 3"])],
)
def test_a_question_keeps_its_name_beside_an_unfinished_sheet(tmp_path, unfinished, ratings):
    workbook = Workbook()
    for name, rows in (("tone", [["item", "A", "B"], ["p", 1, 2]]), ("style", unfinished)):
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "r.xlsx")
    assert Read(tmp_path / "r.xlsx").ratings == ["tone p A 1", "tone p B 2", *ratings]
