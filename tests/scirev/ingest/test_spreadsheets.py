"""Ratings as a lead keeps them: in a workbook, or with a column for each annotator."""

import pytest
from openpyxl import Workbook

from scirev.agreement import Ratings
from scirev.errors import RefusedFile
from tests.driving import pick, read
from tests.records import write

LONG = [("Item", "Annotator", "Label"), ("01", "A", "None"), ("01", "B", 2), (1, "A", "x"), (1, "C", "None")]
WIDE = [("ID", "A", "B", "C"), ("01", "None", 2, None), (1, "x", None, "None")]
RATINGS = [("01", "A", ["None"]), ("01", "B", ["2"]), ("1", "A", ["x"]), ("1", "C", ["None"])]


def workbook(path, rows):
    book = Workbook()
    book.active.append(["How to label"])
    sheet, hidden = book.create_sheet("Round 2"), book.create_sheet("Old")
    for row in [("Round 2",), (), *rows[:2], (), *rows[2:]]:
        sheet.append((None, *row))
    for row in (LONG[0], ("old", "A", "x")):
        hidden.append(row)
    hidden.sheet_state = "hidden"
    book.save(path)
    return path


def semicolons(path, rows):
    lines = (";".join("" if cell is None else str(cell) for cell in row) for row in rows)
    return write(path, "\r\n".join(lines).encode("utf-16"))


def ratings(rows):
    return pick(rows["annotations"], "item_id", "annotator", "labels")


@pytest.mark.parametrize("rows", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize("save", [workbook, semicolons])
def test_each_layout_gives_the_same_ratings(tmp_path, save, rows):
    assert ratings(read(save(tmp_path / "ratings", rows))) == RATINGS


def test_columns_that_are_plainly_no_annotators_are_left_out_and_named(tmp_path):
    rows = read(
        write(tmp_path / "r.csv", "item,text,A,B,gold\np,Some text,x,y,x\nq,More,y,x,y\nr,None yet,,,\n")
    )
    assert set(pick(rows["annotations"], "annotator")) == {"A", "B"}
    assert [detail.partition(":")[0] for detail in pick(rows["unscored"], "detail")] == ["text", "gold"]
    assert pick(rows["quarantine"], "line") == [4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,qwzx,vbnm\np,x,ACL\nq,y,LREC\n", "--columns annotator=COLUMN"),
        ("item,zzz,label\np,A,x\n", "has no `annotator`"),
    ],
)
def test_a_layout_in_doubt_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(RefusedFile, match=message):
        read(write(tmp_path / "r.csv", content))


def test_annotators_in_the_header_get_pseudonyms(tmp_path):
    rows = read(write(tmp_path / "r.csv", "item,Qwzx,Vbnm\np,x,y\nq,y,x\n,x,x\n"))
    assert len(rows["annotations"]) == 4 and "Qwzx" not in str(rows)


def test_labels_that_look_alike_are_one_label_or_are_named(tmp_path):
    accents = write(tmp_path / "accents.csv", "item,annotator,label\n1,A,clart\u00e9\n1,B,clarte\u0301\n")
    assert Ratings(accents).label_counts().rows() == [("label", "clart\u00e9", 2)]
    assert Ratings(accents).left_out() == []

    cases = write(tmp_path / "cases.csv", "item,annotator,label\n1,A,Yes\n1,B,yes.\n2,A,01\n2,B,1\n")
    [note] = Ratings(cases).left_out()
    assert "`yes.` and `Yes` count as two labels" in note
