import random
import shutil
from collections import Counter

import pytest

from pipelines import RunFailed
from resources.enrichments import detections, edits, enrichment, intentions
from tests.corpus import candidates, contents, labelled_pairs, prose, reworded, two_versions
from tests.records import ballot, earlyscirev, jsonl, pararev, sentences


@pytest.fixture
def work(monkeypatch):
    """Counts the rows that each function is given."""
    counts = Counter()

    def counting(name, function):
        def counted(*arguments):
            counts[name] += len(arguments[-1])
            return function(*arguments)

        return counted

    for module, name in ((detections, "detected"), (edits, "described"), (intentions, "predicted")):
        monkeypatch.setattr(module, name, counting(name, getattr(module, name)))
    return counts


def pairs(path, *texts):
    return jsonl(path, *({"id": n, "before": "The old text.", "after": text} for n, text in enumerate(texts)))


def test_only_new_and_changed_revisions_are_worked_on(tmp_path, warehouse, work):
    warehouse.load(
        candidates(tmp_path / "dump", 20), pairs(tmp_path / "own", "A text.", "The text."), enrich=True
    )
    assert work["detected"] == 20
    work.clear()

    warehouse.load(pairs(tmp_path / "own", "A text.", "The old text, longer.", "Old."), enrich=True)
    assert work == {"described": 2}
    assert warehouse.rows(
        "SELECT kind, after_start, after_end FROM edits WHERE dataset = 'own' AND revision_id = '1'"
    ) == [("insertion", 12, 20)]


def test_loading_only_keeps_earlier_results_but_none_for_a_changed_text(tmp_path, warehouse, work):
    warehouse.load(pairs(tmp_path / "own", "A text.", "The text."), enrich=True)
    warehouse.load(pairs(tmp_path / "own", "A text.", "Other words."))
    assert work == {"described": 2}
    assert warehouse.column("SELECT DISTINCT revision_id FROM edits") == ["0"]
    assert warehouse.load(enrich=True).value("SELECT count(*) FROM revision_measures") == 2


def test_work_resumes_where_it_stopped(tmp_path, warehouse, work, monkeypatch):
    monkeypatch.setattr(enrichment, "BATCH_ROWS", 8)
    detected = detections.detected
    monkeypatch.setattr(
        detections, "detected", lambda rows: detected(rows) if work["detected"] < 16 else 1 / 0
    )
    with pytest.raises(RunFailed, match="ZeroDivisionError"):
        warehouse.load(candidates(tmp_path / "dump", 30), enrich=True)
    monkeypatch.setattr(detections, "detected", detected)
    assert (
        warehouse.load(enrich=True).value("SELECT count(score) FROM candidate_comments")
        == work["detected"]
        == 30
    )


def test_a_batch_that_was_stored_twice_or_damaged_counts_once(tmp_path, home, warehouse, monkeypatch):
    monkeypatch.setattr(enrichment, "BATCH_ROWS", 2)
    warehouse.load(candidates(tmp_path / "dump", 6), two_versions(tmp_path / "essay"), enrich=True)
    expected = contents(home.warehouse)
    assert expected["selection"][0] == 2
    for folder in filter(lambda path: path.is_dir(), (home.layers / "results").iterdir()):
        for number, part in enumerate(sorted(folder.iterdir())[:2]):
            if number:
                part.write_bytes(part.read_bytes()[::-1])
            else:
                version, _, rest = part.name.split(".", 2)
                shutil.copy(part, folder / f"{version}.999999.{rest}")
    shutil.rmtree(home.layers / "enriched")
    assert contents(warehouse.load(enrich=True).home.warehouse) == expected


def test_the_annotators_outrank_the_detector_on_what_gets_edits(tmp_path, warehouse):
    rng = random.Random(0)

    def candidate(name, is_alike, *votes):
        final = prose(rng)
        draft = final.replace("The", "In short, the", 2) if is_alike else prose(rng)
        return earlyscirev(
            final, [draft], id_parag=name, annotations=[ballot(n, vote) for n, vote in enumerate(votes)]
        )

    records = [
        candidate("alike", True),
        candidate("apart", False),
        candidate("voted_in", False, True),
        candidate("voted_out", True, False),
        candidate("tied", True, True, False),
    ]
    warehouse.load(jsonl(tmp_path / "dump", *records), enrich=True)
    assert warehouse.column("SELECT DISTINCT revision_id FROM edits ORDER BY ALL") == [
        "alike:0",
        "tied:0",
        "voted_in:0",
    ]


def test_intentions_are_predicted_once_there_are_enough_labels_and_stay_out_of_agreement(
    tmp_path, warehouse, work
):
    warehouse.load(
        pairs(tmp_path / "own", "A text.", "The old text."),
        labelled_pairs(tmp_path / "dump", 10),
        enrich=True,
    )
    assert "there are 10 of 10" in warehouse.value("SELECT skipped_reason FROM intention_scores")

    warehouse.load(labelled_pairs(tmp_path / "dump"), enrich=True)
    assert warehouse.rows("SELECT dataset, revision_id FROM predicted_intentions") == [("own", "0")]
    assert warehouse.value("SELECT model_f1 > baseline_f1 FROM intention_scores WHERE label = 'all'")
    assert warehouse.column("SELECT DISTINCT dataset FROM scored_annotations") == ["pararev"]

    warehouse.load(pairs(tmp_path / "more", "No text."))
    assert warehouse.rows("SELECT count(*), count(skipped_reason) FROM intention_scores") == [(10, 0)]
    assert (
        warehouse.load(enrich=True).value("SELECT count(*) FROM predicted_intentions")
        == work["predicted"]
        == 2
    )

    warehouse.load(labelled_pairs(tmp_path / "dump", 10))
    assert warehouse.value("SELECT count(*) FROM predicted_intentions") == 0


def test_the_selection_follows_an_alignment_that_changes_under_the_same_texts(tmp_path, warehouse):
    rng = random.Random(0)
    first, second = prose(rng, 2), prose(rng, 2)
    revised = reworded(rng, first, 0.5)

    def is_selected(*after):
        aligned = {"list_sentences_1": sentences(first, second), "list_sentences_2": sentences(*after)}
        dump = jsonl(tmp_path / "dump", pararev(0, f"{first} {second}", f"{revised} {second}", **aligned))
        return warehouse.load(dump, enrich=True).value("SELECT is_selected FROM selection")

    assert is_selected(revised, second)
    assert not is_selected("", f"{revised} {second}")
