import csv
import gzip
import io
import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirev.errors import RefusedFile
from scirev.ingest.containers import input_file, json_text
from tests.driving import pick, read, without_place
from tests.records import ballot, earlyscirev, jsonl, pararev, sentences, slot, write

CORPORA = {
    "pararev": [
        pararev(0, "Un café.", annot_1=slot(["Concision"]), annot_2=None, list_sentences_1=sentences("a", ""),
                list_sentences_2=sentences("b", "c")),
        pararev(1, annot_1=slot(["Unusable"]), annot_2=slot(["Development"], "annotator_02", "Add “more”."),
                list_sentences_1=sentences("a"), list_sentences_2=sentences("b")),
    ],
    "earlyscirev": [
        earlyscirev(id_parag=f"p_{n}", comments=["One.", "Deux é."], annotations=[ballot(1, True, False)])
        for n in range(2)
    ],
    "pairs": [{"id": "01", "before": "Naïve,\n\"old\"", "after": "New"}, {"id": "1", "before": "a", "after": "b"}],
    "ratings": [{"item": "01", "annotator": "Zoé", "label": "None"}, {"item": "1", "annotator": "B", "label": "é"}],
}  # fmt: skip


def as_jsonl(records, end="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records)


def as_parquet(records):
    pl.DataFrame(records).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def as_csv(records, **dialect):
    writer = csv.DictWriter(text := io.StringIO(), records[0], **dialect)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


FORMS = {
    "array": lambda records: json.dumps(records).encode(),
    "indented array": lambda records: json.dumps(records, indent=2, ensure_ascii=False).encode(),
    "indented objects": lambda records: "\n".join(
        json.dumps(record, indent=2) for record in records
    ).encode(),
    "cp1252 array": lambda records: json.dumps(records, ensure_ascii=False).encode("cp1252"),
    "parquet": as_parquet,
    "bom": lambda records: as_jsonl(records).encode("utf-8-sig"),
    "utf-16": lambda records: as_jsonl(records, "\r\n").encode("utf-16"),
    "cp1252": lambda records: as_jsonl(records).encode("cp1252"),
    "lone cr": lambda records: as_jsonl(records, "\r").encode(),
    "blank lines": lambda records: as_jsonl(records, "\n \n").encode(),
    "upper case": lambda records: as_jsonl({k.upper(): v for k, v in r.items()} for r in records).encode(),
}
TABLE_FORMS = {
    "plain": lambda records: as_csv(records).encode(),
    "semicolons": lambda records: as_csv(records, delimiter=";").encode("cp1252"),
    "tabs": lambda records: as_csv(records, delimiter="\t").encode("utf-16"),
    "all quoted": lambda records: as_csv(records, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "title": lambda records: f'Round "2, final\n\n{as_csv(records)},,\n\n'.encode(),
    "excel hint": lambda records: f"sep=;\n{as_csv(records, delimiter=';')}".encode(),
    "two files joined": lambda records: (as_csv(records[:1]) + as_csv(records[1:])).encode(),
}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("corpus", "save"),
    [pytest.param(corpus, save, id=f"{corpus}, {form}") for corpus in CORPORA for form, save in FORMS.items()]
    + [
        pytest.param(c, save, id=f"{c}, csv {form}")
        for c in ("pairs", "ratings")
        for form, save in TABLE_FORMS.items()
    ],
)
def test_every_form_gives_the_same_rows_whatever_the_file_is_called(tmp_path, corpus, save, zipped):
    clean = read(jsonl(tmp_path / "clean.jsonl", *CORPORA[corpus]))
    content = save(CORPORA[corpus])
    rows = read(write(tmp_path / "misnamed.tex", gzip.compress(content) if zipped else content))
    assert clean and "quarantine" not in clean
    assert without_place(rows) == without_place(clean)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"before": "a", "after": "cut', "not valid JSON"),
        ("[1, 2]", "not a JSON object"),
        ('{"before": "a"}', "`after` is missing"),
        ('{"before": 3, "after": "b"}', "in `before`: expected `str`, got `int`"),
        ('{"before": "\\ud800", "after": "b"}', "not valid JSON"),
        ('{"before": "a", "before": "b", "after": "c"}', "duplicate key"),
        ('{"before": "a", "Before": "b", "after": "c"}', "given twice"),
        ('{"before": "a", "after": "b", "x": ' + "[" * 100_000, "recursion limit"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_quarantined_and_the_rest_loads(tmp_path, line, reason):
    good = {"before": "é", "after": "b"}
    rows = read(jsonl(tmp_path / "p.jsonl", line, good, "", line, good))
    assert pick(rows["revisions"], "line", "text_before") == [(2, "é"), (5, "é")]
    assert pick(rows["quarantine"], "line") == [1, 4]
    assert reason in rows["quarantine"][0]["reason"]


def test_a_line_cut_inside_a_character_does_not_change_how_the_others_are_decoded(tmp_path):
    line = '{"before": "é", "after": "ü"}\n'.encode()
    rows = read(write(tmp_path / "p.jsonl", line + line[:13] + b"\n" + line))
    assert pick(rows["revisions"], "text_before", "text_after") == [("é", "ü")] * 2


def test_a_broken_element_of_an_array_is_quarantined_with_its_line(tmp_path):
    text = json.dumps([{"before": str(n), "after": "b"} for n in range(4)], indent=1)
    rows = read(write(tmp_path / "p.json", text.replace('"1",', '"1')[:-9]))
    assert pick(rows["revisions"], "line", "text_before") == [(2, "0"), (10, "2")]
    assert pick(rows["quarantine"], "line") == [6, 14]


def test_an_array_larger_than_the_window_keeps_its_records_and_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(json_text, "MAX_RECORD_BYTES", 97)
    text = json.dumps([{"before": f"é{n}", "after": "b"} for n in range(300)], indent=1, ensure_ascii=False)
    rows = read(write(tmp_path / "p.json", text.replace("\n", "\r\n")))
    assert pick(rows["revisions"], "line", "text_before") == [(2 + 4 * n, f"é{n}") for n in range(300)]


def test_an_unclosed_quote_costs_one_row(tmp_path):
    rows = read(write(tmp_path / "p.csv", 'before,after\n"a\nb",c\n"open,x\nd,e\n"f",g\nh\ni,j,k\n'))
    assert pick(rows["revisions"], "line", "text_before") == [(2, "a\nb"), (5, "d"), (6, "f")]
    assert pick(rows["quarantine"], "line") == [4, 7, 8]


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    rows = read(write(tmp_path / "p.tsv", 'before\tafter\n"Attention" is all\tIt is\n'))
    assert pick(rows["revisions"], "text_before") == ['"Attention" is all']


def test_a_key_first_seen_late_is_kept(tmp_path, warehouse):
    records = [{"id": f"p{n}", "before": "a", "after": "b"} for n in range(1100)]
    warehouse.load(
        jsonl(tmp_path / "p.jsonl", *records, {"id": "q", "before": "a", "after": "b", "annot_2": "x"})
    )
    assert warehouse.rows("SELECT extra->>'annot_2', count(*) FROM revisions GROUP BY 1 ORDER BY 1") == [
        ("x", 1),
        (None, 1100),
    ]


def test_a_slot_first_seen_late_is_kept(tmp_path):
    records = [*map(pararev, range(100)), pararev(100, annot_2=slot(["Concision"]))]
    assert pick(read(jsonl(tmp_path / "p", *records))["annotations"], "item_id", "slot") == [
        ("src.tgt.100", "annot_2")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"Some notes.\n", "not recognised.*`item`, `annotator` and `label`"),
        (b"%PDF-1.5\n\x00\xff\xfe\x81" * 50, "not recognised"),
        (b"item,zzz,label\np1,A,x\n", "looks like ratings, but has no `annotator`"),
        (b"item,annotator,label\n", "header but no records"),
        (b"item,annotator,label,Label\np1,A,x,y\n", "columns 3 and 4 share a name"),
        (b'{"x": oops}\n', "line 1 is not valid JSON"),
        (b"PAR1 and no more", "damaged Parquet"),
        (gzip.compress(b'{"before": "a", "after": "b"}\n' * 99_999)[:-200], "cut short"),
        (
            b'{"before": "a", "after": "b"}\n' + b"x" * (input_file.MAX_RECORD_BYTES + 1),
            "line at byte 30 is longer than 16 MiB",
        ),
    ],
    ids=range(10),
)
def test_a_refusal_names_its_cause(tmp_path, content, message):
    with pytest.raises(RefusedFile, match=message):
        read(write(tmp_path / "file", content))


TEXTS = st.text(min_size=1).filter(str.strip)


@given(
    st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5), st.sampled_from([as_jsonl, as_csv, json.dumps])
)
def test_text_is_stored_exactly_as_read(tmp_path_factory, pairs, save):
    records = [{"id": str(n), "before": before, "after": after} for n, (before, after) in enumerate(pairs)]
    rows = read(write(tmp_path_factory.getbasetemp() / "exact", save(records)))
    assert pick(rows["revisions"], "text_before", "text_after") == pairs


@given(
    st.lists(
        st.binary(max_size=30).filter(lambda junk: not {10, 13} & set(junk) and junk.strip()), max_size=5
    )
)
def test_no_line_is_lost_among_junk(tmp_path_factory, junk):
    good = b'{"before": "a", "after": "b"}'
    rows = read(write(tmp_path_factory.getbasetemp() / "junk", b"\n".join([good, *junk, good])))
    assert (len(rows["revisions"]), len(rows["quarantine"])) == (2, len(junk))


def test_a_broken_element_of_an_array_on_one_line_costs_only_itself(tmp_path):
    text = json.dumps([pararev(n, annot_1=slot(["Concision"])) for n in range(3)])
    rows = read(write(tmp_path / "p.json", text.replace('"src.tgt.01",', '"src.tgt.01')))
    assert pick(rows["revisions"], "revision_id") == ["src.tgt.00", "src.tgt.02"]
    assert len(rows["quarantine"]) == 1


def test_a_value_that_python_cannot_hold_refuses_only_its_file(tmp_path):
    far_future = pl.Series([2**62]).cast(pl.Datetime("ms"))
    pl.DataFrame({"before": ["a"], "after": ["b"], "when": far_future}).write_parquet(tmp_path / "p")
    with pytest.raises(RefusedFile, match="could not be converted"):
        read(tmp_path / "p")
