"""What `scirev run` finds among files and folders. The texts are model-written."""

import gzip

import pytest

from resources.home import Home
from resources.sources.registry import Registry
from scirev.documents.latex.sources import read_papers
from tests.papers import DRAFT, FINAL, REVISED, document, save, tar

PAIRS = "before,after\na b,a c\n"
IN_PARTS = {"main.tex": document("\\input{sec/a}"), "sec/a.tex": f"% {DRAFT}\n{FINAL}\n"}


def version(number):
    return document(f"{FINAL} This was found in {number} trials.")


def versions(pattern, numbers=(1, 2)):
    return {pattern.format(number): version(number) for number in numbers}


def remembering(home, *paths):
    home.create()
    registry = Registry(home)
    for path in paths:
        registry.remember(path)
    return registry


def found(registry, folder):
    return [location.removeprefix(f"{folder}/") for location in registry.inputs()]


@pytest.mark.parametrize(
    ("files", "given", "papers"),
    [
        (versions("p/v{}/main.tex"), ".", ["p/v1", "p/v2"]),
        (versions("p/v{}/main.tex"), "p/v2", ["p/v2"]),
        (versions("2301.00001/v{}/main.tex"), ".", ["2301.00001v1", "2301.00001v2"]),
        (versions("p/src/v{}/main.tex"), "p", ["src/v1", "src/v2"]),
        ({"v1/a/main.tex": REVISED, "v1/b/main.tex": REVISED}, "v1", ["a", "b"]),
        ({"p/refs.bib": "", **versions("p/v{}.tex")}, "p", ["p"]),
        ({"a.tex": REVISED, "b.tex": REVISED, "b.tex~": REVISED}, ".", ["a", "b"]),
        ({"a.tex": IN_PARTS["main.tex"], "b.tex": REVISED, "sec/a.tex": FINAL}, ".", ["a", "b"]),
    ],
)
def test_a_run_finds_the_papers_that_mining_alone_finds(tmp_path, warehouse, files, given, papers):
    path = save(tmp_path / "in", files) / given
    assert [paper.paper_id for paper in read_papers(path)] == papers
    assert warehouse.load(path).column("SELECT paper_id FROM papers ORDER BY ALL") == papers


def test_a_lone_document_is_mined_with_what_it_inputs_and_again_when_that_changes(tmp_path, warehouse):
    main = document("\\input{sec/a}\\input{../outside}\\input{main}")
    folder = save(tmp_path / "in", {**IN_PARTS, "main.tex": main, "other.tex": REVISED, "../outside.tex": ""})
    assert [list(paper.files) for paper in read_papers(folder / "main.tex")] == [["main.tex", "sec/a.tex"]]
    query = "SELECT source_file FROM candidate_comments"
    assert warehouse.load(folder / "main.tex").column(query) == ["sec/a.tex"]
    save(folder, {"sec/a.tex": FINAL})
    assert warehouse.load().column(query) == []


def test_a_file_that_moves_inside_its_paper_is_mined_again(tmp_path, warehouse):
    folder = save(tmp_path / "p", IN_PARTS)
    warehouse.load(folder)
    (folder / "sec").rename(folder / "old")
    assert warehouse.load().column("SELECT source_file FROM candidate_comments") == ["old/a.tex"]


def test_a_home_inside_a_paper_is_no_part_of_it(tmp_path):
    folder = save(tmp_path / "p", IN_PARTS)
    registry = remembering(Home(folder / "scirev-home"), folder)
    save(registry.home.inbox, {"other.tex": REVISED})
    assert registry.inputs()[str(folder)].files == [folder / name for name in IN_PARTS]


def test_the_data_beside_a_paper_loads_and_that_of_its_figures_only_when_given(tmp_path, home):
    tables = {"data/pairs.csv": PAIRS, "figures/pairs.csv": PAIRS, "00README.json": "{}"}
    folder = save(tmp_path / "p", {**IN_PARTS, **tables})
    registry = remembering(home, folder)
    assert found(registry, tmp_path) == ["p", "p/data/pairs.csv"]
    assert folder / "figures/pairs.csv" in registry.passed_over
    registry.remember(folder / "figures")
    assert found(registry, tmp_path) == ["p", "p/data/pairs.csv", "p/figures/pairs.csv"]


@pytest.mark.parametrize(
    ("files", "given", "inputs"),
    [
        ({"d/a.csv": PAIRS, "table.tex": "1 & 2", "LICENSE": "MIT"}, ["."], ["d/a.csv", "table.tex"]),
        ({"v1/a.txt": PAIRS, "v2/a.txt": PAIRS}, ["."], ["v1/a.txt", "v2/a.txt"]),
        (versions("v{}/main.tex"), ["v1", "v2"], ["v1", "v2", "v2/{changes}"]),
        ({"v1.md": DRAFT, "v2.md": FINAL}, ["v1.md", "v2.md"], ["v2.md/{changes}"]),
        ({"p/r.bib": "", **versions("p/draft_v{}.tex")}, ["p"], ["p", "p/draft_v2.tex/{changes}"]),
        ({"p/main.tex": REVISED, "p/intro_v1.tex": DRAFT, "p/intro_v2.tex": FINAL}, ["p"], ["p"]),
    ],
)
def test_inputs(tmp_path, home, files, given, inputs):
    folder = save(tmp_path / "in", files)
    assert found(remembering(home, *(folder / name for name in given)), folder) == inputs


def test_old_arxiv_ids_are_compared_across_a_withdrawn_version(tmp_path, warehouse):
    files = {f"hep-lat_9107001v{n}.tar.gz": tar({"m.tex": version(n)}) for n in (1, 3)}
    warehouse.load(save(tmp_path / "in", {**files, "hep-lat_9107001v2.gz": gzip.compress(b"%auto-ignore")}))
    assert warehouse.rows("SELECT paper_id, version_before, version_after FROM revisions") == [
        ("hep-lat/9107001", "v1", "v3")
    ]
    assert warehouse.column("SELECT DISTINCT status FROM sources") == ["loaded"]


def test_forgetting_a_version_drops_the_changes_since_it_until_it_is_given_again(tmp_path, home, warehouse):
    folder = save(tmp_path / "p", versions("v{}/main.tex", (1, 2, 3)))
    warehouse.load(folder)
    registry = Registry(home)
    registry.forget(folder / "v1")
    registry.save()
    query = "SELECT version_before FROM revisions ORDER BY ALL"
    assert warehouse.load().column(query) == ["v2"]
    assert warehouse.load(folder / "v1").column(query) == ["v1", "v2"]


def test_papers_whose_versions_have_the_same_names_keep_their_rows(tmp_path, warehouse):
    files = {
        f"{name}/paper/v{n}.md": f"{FINAL} It took {n} {name}." for name in ("days", "years") for n in (2, 3)
    }
    assert warehouse.load(save(tmp_path / "in", files)).value("SELECT count(*) FROM revisions") == 2
