import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.near_duplicates import recall_by_similarity
from resources.enrichments import splits as enrichment
from scirev.checks.leaks import LEAK_RULES
from scirev.checks.validation import Validator
from scirev.export.splits.boilerplate import MAX_PAPERS_PER_GROUP
from scirev.export.splits.sketches import with_sketches
from scirev.graphs.components import joined
from tests.records import gibberish, jsonl
from tests.splitting import tables


def groups(*rows):
    """A letter for each row's group."""
    names = tables(*rows)["splits"].collect()["group_id"].to_list()
    return "".join(chr(ord("a") + list(dict.fromkeys(names)).index(name)) for name in names)


@pytest.mark.parametrize(
    "names",
    [
        ["2301.10303v2", "2301.10303", "2301.10303/v1", "arXiv-2301.10303v4", "arXiv:2301.10303"],
        ["paper/v1", "paper", "paper_v2", "Paper/v12"],
        ["astropy-v2/v1", "astropy-v2"],
        ["astro-ph-9701224", "astro-ph/9701224v3", "astro-ph9701224"],
    ],
)
def test_the_names_of_one_paper_are_one_group(names):
    rows = [{"dataset": f"d{n}", "paper_id": name} for n, name in enumerate([*names, "2301.10304", "paper2"])]
    assert groups(*rows) == "a" * len(names) + "bc"


def test_version_ids_are_chained_across_datasets_but_plain_version_names_are_not():
    def link(dataset, old, new, paper=None):
        return {"dataset": dataset, "paper_id": paper or old, "version_before": old, "version_after": new}

    chain = link("pararev", "zz", "mm"), link("pararev", "kk", "aa"), link("casimir", "mm", "kk")
    others = (
        link("versions", "v1", "v2", "one"),
        link("versions", "v1", "v2", "two"),
        link("pararev", "x", "y"),
    )
    assert groups(*chain, {"paper_id": "aa"}, *others) == "aaaabcd"


def test_the_candidates_of_a_paragraph_are_one_group():
    rows = [{"paragraph_id": "1"}, {"paragraph_id": "1"}, {"paragraph_id": "1", "dataset": "e"}, {}, {}]
    assert groups(*rows) == "aabcd"


TEXT = gibberish("text", 60)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (TEXT, TEXT),
        (TEXT, TEXT.upper().replace(" ", "\n  ")),
        (TEXT, " ".join(word if n % 25 else "changed" for n, word in enumerate(TEXT.split()))),
        (TEXT, f"A new first sentence. {TEXT}"),
        (f"{TEXT} {gibberish('tail', 200)}", TEXT[:320]),
        (
            r"We \emph{fit} a na\-ive model~\citep[p.~3]{smith20a, jones21b}.",
            "We ﬁt a na-ive model [citation].",
        ),
        (
            "我们提出了一种新的方法来研究科学论文的修改过程。",
            "我们提出了一种新的方法来研究科学论文的修订过程。",
        ),
        ("Proof.", "Proof."),
        ("$$ = $$", "$$ =  $$"),
    ],
    ids=["copy", "case", "words", "added", "cut", "markup", "chinese", "short", "wordless"],
)
def test_alike_texts_are_one_group_on_either_side_and_across_datasets(one, other):
    assert groups({"text_before": one}, {}, {"text_after": other, "dataset": "e", "paper_id": "p"}) == "aba"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("", ""),
        (" \n", " \n"),
        (None, None),
        ("+", "-"),
        ("experiment_1 identifier1", "experiment_2 identifier2"),
    ],
)
def test_blank_and_different_texts_join_nothing(one, other):
    assert groups({"text_before": one}, {"text_before": other}) == "ab"


@pytest.mark.parametrize("has_papers", [True, False])
def test_boilerplate_joins_nothing_and_is_only_in_train(has_papers):
    thanks = "We thank the anonymous reviewers for their careful reading and their helpful comments on draft"
    rows = [{"paper_id": f"p{n // 2}" if has_papers else None} for n in range(300)]
    found = tables(*(row | ({"text_after": f"{thanks} {n}."} if n % 2 else {}) for n, row in enumerate(rows)))
    splits = found["splits"].collect()

    assert splits["group_id"].n_unique() == (150 if has_papers else 300)
    assert splits["is_boilerplate"].to_list() == [False, True] * 150
    assert set(splits.filter("is_boilerplate")["split"]) == ({"train", None} if has_papers else {"train"})
    assert set(splits.filter(is_boilerplate=False)["split"]) == {"train", "validation", "test"}


def test_a_chain_of_rare_texts_makes_no_giant_group_and_no_leak():
    links = [
        {"paper_id": f"p{n}", "text_before": gibberish(n), "text_after": gibberish(n + 1)} for n in range(200)
    ]
    found = tables(*links, *({"paper_id": f"p{n}"} for n in range(200)))
    splits, validator = found["splits"].collect(), Validator()

    assert splits["group_id"].value_counts()["count"].max() == 2 * MAX_PAPERS_PER_GROUP
    assert splits["split"].drop_nulls().n_unique() > 1
    assert [validator.check(rule, found).passed for rule in LEAK_RULES] == [True] * len(LEAK_RULES)


def snapshots(names, n_kept, n_replaced):
    """Each keeps most of the last one's paragraphs."""
    return [
        {"paper_id": name, "text_after": gibberish(f"paragraph {paragraph}")}
        for n, name in enumerate(names)
        for paragraph in range(n * n_replaced, (n + 1) * n_replaced + n_kept)
    ]


@pytest.mark.parametrize(
    ("n_copies", "n_kept", "n_replaced"), [(6, 5, 0), (30, 5, 0), (30, 8, 1), (30, 6, 3)]
)
def test_copies_of_a_paper_are_one_group_whatever_their_names(n_copies, n_kept, n_replaced):
    rows = snapshots([gibberish(n, 1) for n in range(n_copies)], n_kept, n_replaced)
    assert groups(*rows, {"paper_id": "other"}) == "a" * len(rows) + "b"
    assert not tables(*rows)["splits"].collect()["is_boilerplate"].any()


def test_dated_copies_need_to_share_less_but_a_date_alone_joins_nothing():
    dates = [f"draft-{2020 + n // 12}-{n % 12 + 1:02}" for n in range(30)]
    assert set(groups(*snapshots(dates, 2, 3))) == {"a"}
    assert groups(*snapshots(dates[:4], 0, 1)) == "abcd"


@pytest.mark.parametrize("n_own", [[3] * 12, [0, 1, 1, 1, *[8] * 8]], ids=["half", "some are little else"])
def test_a_template_of_several_paragraphs_makes_no_copies(n_own):
    template = [{"text_after": gibberish(f"template {n}")} for n in range(3)]
    rows = [row | {"paper_id": f"p{paper}"} for paper, n in enumerate(n_own) for row in template + [{}] * n]
    assert len(set(groups(*rows))) == len(n_own)


def test_groups_do_not_depend_on_the_order_of_the_rows():
    rows = [
        {
            "revision_id": f"{n:03}",
            "paper_id": f"p{n}",
            "text_before": gibberish(n),
            "text_after": gibberish(n + 1),
        }
        for n in range(60)
    ]
    shuffled = random.Random(0).sample(rows, len(rows))
    assert tables(*rows)["splits"].collect().equals(tables(*shuffled)["splits"].collect())


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), min_size=1))
def test_a_component_goes_by_its_least_node(links):
    these, those = np.array(links).T
    components = [{node} for node in range(30)]
    for one, other in links:
        together = components[one] | components[other]
        components = [together if node in together else old for node, old in enumerate(components)]
    roots = joined(joined(np.arange(30), these[::2], those[::2]), these[1::2], those[1::2])
    assert roots.tolist() == list(map(min, components))


def test_a_signature_is_the_same_everywhere():
    """It depends on no seed of the process, on no neighbouring text, and on no library's own hash."""
    rows = pl.DataFrame({"text_before": ["Another text.", TEXT], "text_after": [TEXT, None]})
    found = with_sketches(rows)
    assert found["before_signature"][1].to_list() == found["after_signature"][0].to_list()
    assert bytes(found["before_signature"][0].to_list()[:8]).hex() == "a1f2c180ea140834"


def test_recall_against_exact_jaccard_on_real_texts(real_data):
    recall = recall_by_similarity(real_data)
    assert all(n_pairs >= 30 for n_pairs, _ in recall.values())
    assert min(found for least, (_, found) in recall.items() if least >= 0.7) >= 0.99
    assert recall[0.6][1] > 0.8 and recall[0.2][1] < 0.15


def test_only_new_revisions_are_fingerprinted_and_load_only_leaves_no_stale_groups(
    warehouse, tmp_path, monkeypatch
):
    seen = []
    monkeypatch.setattr(
        enrichment, "with_sketches", lambda rows: seen.append(len(rows)) or with_sketches(rows)
    )
    warehouse.load(
        jsonl(tmp_path / "a.jsonl", *({"before": gibberish(n), "after": gibberish(-n)} for n in (1, 2, 3))),
        enrich=True,
    )
    warehouse.load(jsonl(tmp_path / "b.jsonl", {"before": gibberish(1), "after": gibberish(4)}))
    assert warehouse.value("SELECT count(*) FROM splits") == 0

    warehouse.load(enrich=True)
    assert seen == [3, 1]
    assert warehouse.rows("SELECT count(*), count(DISTINCT group_id) FROM splits") == [(4, 3)]
