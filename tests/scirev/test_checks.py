import polars as pl
import pytest

from resources.home import Home
from resources.sources.registry import SAMPLE
from resources.storage.table_store import TableStore
from scirev import checks
from scirev.checks import VIEW_RULES, deciding_rows
from scirev.checks.validation import Validator
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.tables import CORE_TABLES
from scirev.warehouse.connection import read_only
from tests.driving import Warehouse

RULES = {rule.title: rule for rule in checks.RULES}
MADE_UP = {pl.Int64: 1, pl.Float64: 0.5, pl.String: "x", pl.Boolean: True, pl.List: ["x"]}


@pytest.fixture(scope="module")
def validator():
    return Validator()


@pytest.fixture(scope="module")
def sound_tables(tmp_path_factory):
    home = Warehouse(Home(tmp_path_factory.mktemp("home"))).load(SAMPLE, enrich=True).home
    with read_only(home.warehouse) as database:
        views = {rule.relation.name: database.table(rule.relation.name).pl().lazy() for rule in VIEW_RULES}
    return {
        table.name: TableStore(home).load(table).scan() for table in (*CORE_TABLES, *ENRICHED_TABLES)
    } | views


def with_a_row(rows):
    """The sample leaves some tables empty."""
    schema = rows.collect_schema()
    made_up = pl.LazyFrame({name: [MADE_UP[kind.base_type()]] for name, kind in schema.items()})
    return made_up if rows.collect().is_empty() else rows


def setting(**values):
    return lambda rows: with_a_row(rows).with_columns(
        pl.lit(value, rows.collect_schema()[name]).alias(name) for name, value in values.items()
    )


def doubled(rows):
    return pl.concat([with_a_row(rows)] * 2)


def dealt_out(rows):
    return rows.with_columns(split=pl.lit(pl.Series(["train", "test"])).gather(pl.int_range(pl.len()) % 2))


FAULTS = [
    *((name, lambda rows: rows.with_columns(stray=1)) for name in RULES if name.endswith(".schema")),
    *((name, doubled) for name in RULES if name.endswith(".unique_key")),
    ("revisions.schema", lambda rows: rows.with_columns(pl.col("line").cast(pl.String))),
    ("sources.values", setting(status="odd")),
    ("sources.nothing_lost", setting(records_loaded=1)),
    ("sources.files_are_current", setting(status="missing")),
    ("sources.nothing_quarantined", None),
    ("sources.something_is_loaded", lambda rows: rows.clear()),
    ("quarantine.values", setting(line=0)),
    ("quarantine.references", setting(source_id="none")),
    ("revisions.values", setting(revision_id=None)),
    ("revisions.references", setting(source_id="none")),
    ("revisions.equal_sentence_lists", setting(n_sentences_after=9)),
    ("revisions.equal_sentence_lists", setting(n_sentences_before=9, n_sentences_after=9)),
    ("revisions.texts_are_whole", setting(is_truncated=True)),
    ("sentence_pairs.values", setting(position=-1)),
    ("sentence_pairs.references", setting(revision_id="none")),
    ("human_edits.values", setting(kind="odd")),
    ("human_edits.references", setting(revision_id="none")),
    ("candidates.values", setting(published_agreement=101)),
    ("candidates.references", setting(dataset="pararev")),
    ("candidates.votes_are_whole", setting(votes_are_cut=True)),
    ("mined_passages.values", setting(kind="odd")),
    ("mined_passages.references", setting(revision_id="none")),
    ("mined_passages.lines_are_in_order", setting(comment_line_start=5, comment_line_end=4)),
    ("mined_passages.lines_are_in_order", setting(paragraph_line_start=5, paragraph_line_end=4)),
    ("papers.values", setting(n_candidates=-1)),
    ("papers.references", setting(source_id="none")),
    ("dropped_passages.values", setting(n=0)),
    ("dropped_passages.references", setting(record=9)),
    ("unpaired_paragraphs.values", setting(kind="odd")),
    ("unpaired_paragraphs.references", setting(source_id="none")),
    ("detections.values", setting(score=1.5)),
    ("detections.references", setting(dataset="pararev")),
    ("selection.values", setting(reasons=None)),
    ("selection.references", setting(revision_id="none")),
    ("edits.values", setting(before_start=-1)),
    ("edits.references", setting(revision_id="none")),
    ("edits.rebuild_the_text", lambda rows: rows.slice(1)),
    ("revision_measures.values", setting(share_changed=2)),
    ("revision_measures.references", setting(revision_id="none")),
    ("intention_scores.values", setting(model_f1=-1)),
    ("predicted_intentions.values", setting(p_concision=None)),
    ("predicted_intentions.references", setting(revision_id="none")),
    ("splits.values", setting(split="dev")),
    ("splits.references", setting(revision_id="none")),
    ("splits.all_or_none", lambda rows: rows.slice(1)),
    *((name, dealt_out) for name in RULES if name.endswith("_leaks")),
    ("annotations.values", setting(labels=None)),
    ("annotations.references", setting(source_id="none")),
    ("annotations.label_vocabulary", setting(labels=["revision"])),
    ("annotations.label_vocabulary", setting(labels=["Concision"])),
    ("annotations.label_vocabulary", setting(labels=[], dataset="mine")),
    ("annotations.one_vote_each", setting(labels=["not_revision", "revision"])),
    ("annotations.one_vote_each", setting(annotator="A")),
    ("annotations.labels_are_spelt_alike", setting(labels=["Yes", "yes."])),
    ("annotations.items_exist", setting(item_id="none")),
    ("annotations.annotations_are_whole", setting(is_truncated=True)),
    ("respellings.values", setting(kind="odd")),
    ("tasks.values", setting(task_id=None)),
    ("tasks.references", setting(source_id="none")),
    ("unscored.values", setting(kind="odd")),
    ("unscored.references", setting(source_id="none")),
    ("conflicts.values", setting(field=None)),
    ("conflicts.references", setting(other_source_id="none")),
    ("conflicts.copies_agree", with_a_row),
    ("agreement.annotators_agree", setting(value=0.66)),
    ("published_agreement.matches_the_votes", setting(matches=False)),
]


def test_every_rule_has_a_fault_that_trips_it():
    assert {name for name, _ in FAULTS} == set(RULES)


@pytest.mark.parametrize(("name", "spoil"), FAULTS, ids=[name for name, _ in FAULTS])
def test_a_rule_passes_sound_tables_and_names_the_offenders_in_spoilt_ones(
    validator, sound_tables, name, spoil
):
    rule = RULES[name]
    assert validator.check(rule, sound_tables).passed

    if spoil:
        spoilt = {rule.relation.name: spoil(sound_tables[rule.relation.name])}
    else:
        source_id = sound_tables["sources"].collect()["source_id"][0]
        spoilt = {"quarantine": setting(source_id=source_id)(sound_tables["quarantine"])}
    outcome = validator.check(rule, sound_tables | spoilt)
    assert not outcome.passed
    assert len(outcome.offenders) > 0
    named_by = {
        "schema": ["column"],
        "something_is_loaded": ["sources"],
        "files_are_current": ["path", "problem"],
        "nothing_quarantined": ["path", "line", "reason"],
        "rebuild_the_text": ["dataset", "revision_id"],
        "labels_are_spelt_alike": ["question", "label", "also_spelt"],
    }
    assert set(named_by.get(rule.name, rule.relation.key)) <= set(outcome.offenders[0])


def test_only_the_offending_row_is_shown(validator, sound_tables):
    revisions = sound_tables["revisions"].filter(pl.col("revision_id") != "sample2v1.sample2v2.01")
    outcome = validator.check(RULES["sentence_pairs.references"], {**sound_tables, "revisions": revisions})
    assert {row["revision_id"] for row in outcome.offenders} == {"sample2v1.sample2v2.01"}
    assert "Fails for 3 of" in outcome.verdict and "revision_id=sample2v1.sample2v2.01" in outcome.verdict


def test_edits_that_do_not_give_the_later_text_fail(validator, sound_tables):
    measures = sound_tables["revision_measures"].with_columns(edits_rebuild_text=pl.int_range(pl.len()) != 3)
    outcome = validator.check(
        RULES["edits.rebuild_the_text"], {**sound_tables, "revision_measures": measures}
    )
    assert [row["revision_id"] for row in outcome.offenders] == [measures.collect()["revision_id"][3]]


@pytest.mark.parametrize("place", [0, 9, 21])
@pytest.mark.parametrize(
    ("name", "column", "value"),
    [
        ("values", "line", 0),
        ("values", "dataset", None),
        ("references", "source_id", "none"),
        ("unique_key", None, None),
    ],
)
def test_one_bad_row_is_found_in_any_batch(validator, sound_tables, monkeypatch, place, name, column, value):
    monkeypatch.setattr(deciding_rows, "BATCH_ROWS", 4)
    rows = sound_tables["revisions"].collect()
    if column:
        rows[place, column] = value
    else:
        rows = rows.vstack(rows[place])
    outcome = validator.check(RULES[f"revisions.{name}"], {**sound_tables, "revisions": rows.lazy()})
    assert {row["revision_id"] for row in outcome.offenders} == {rows["revision_id"][place]}


def test_a_rule_that_cannot_be_checked_fails(validator, sound_tables):
    outcome = validator.check(
        RULES["revisions.values"], {"revisions": sound_tables["revisions"].drop("line")}
    )
    assert not outcome.passed and "line" in outcome.verdict
