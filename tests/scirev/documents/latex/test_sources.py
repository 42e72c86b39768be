import gzip
import json
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scirev.documents.latex.document import scan_paper
from scirev.documents.latex.limits import MAX_FILES, MIB
from scirev.documents.latex.paper import Paper, SkippedPaper
from scirev.documents.latex.sources import PackedPaper, read_papers, unpack
from tests.papers import REVISED, document, save, tar, zipped

HI = "\\documentclass{article}\n\\begin{document}Hi.\\end{document}"
FILES = {"main.tex": document(r"\input{parts/a}").encode(), "parts/a.tex": b"Text."}
WITH_LITTER = {**FILES, "figure.png": b"\x89PNG", "__MACOSX/._main.tex": b"\0"}


def outcomes(path):
    return [(found.paper_id, getattr(found, "reason", "read")) for found in read_papers(path)]


def repeated(piece, n_mebibytes):
    """Gzip members can follow one another, so a huge stream takes no time to make."""
    return gzip.compress(piece * MIB) * n_mebibytes


def header(name, size, kind=tarfile.REGTYPE):
    entry = tarfile.TarInfo(name)
    entry.size, entry.type = size, kind
    return entry.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize(
    "files",
    [
        {"p.tar.gz": tar(WITH_LITTER)},
        {"p.tgz": tar({f"./{name}": content for name, content in FILES.items()})},
        {"p.tar": tar({f"p/{name}": content for name, content in FILES.items()}, "w")},
        {"p.gz": gzip.compress(tar(FILES))},
        {"p": tar(FILES)},
        {"p.zip": zipped(WITH_LITTER)},
        {f"p/{name}": content for name, content in WITH_LITTER.items()},
    ],
    ids=lambda files: next(iter(files)),
)
def test_every_packing_gives_the_same_paper(tmp_path, files):
    [path] = save(tmp_path, files).iterdir()
    assert list(read_papers(path)) == list(read_papers(tmp_path)) == [Paper("p", FILES)]


@pytest.mark.parametrize("name", ["2301.10303", "2301.10303.gz", "2301.10303.tar.gz", "2301.10303.pdf"])
def test_a_one_file_submission_is_known_by_its_content(tmp_path, name):
    save(tmp_path, {name: gzip.compress(HI.encode())})
    assert list(read_papers(tmp_path / name)) == [Paper("2301.10303", {"2301.10303.tex": HI.encode()})]


def test_a_real_one_file_download(real_data):
    [found] = read_papers(real_data / "latex" / "archives")
    assert found.paper_id == "arXiv-2301.10303v4"
    assert [file.is_outside_graph for file in scan_paper(found)] == [False]


@pytest.mark.parametrize(
    ("readme", "in_graph"),
    [
        ({}, ["z_paper.tex", "a_supp.tex"]),
        ({"00README.XXX": "z_paper.tex toplevelfile\nnostamp"}, ["z_paper.tex"]),
        ({"00README.json": json.dumps({"sources": [{"filename": "a_supp.tex"}]})}, ["a_supp.tex"]),
        ({"00README.json": "{"}, ["z_paper.tex", "a_supp.tex"]),
        ({"00README.XXX": "./z_paper.tex\tignore"}, ["a_supp.tex"]),
        ({"00README.XXX": "a_supp.tex ignore"}, ["z_paper.tex"]),
        ({"00README.XXX": "a_supp.tex ignore\nz_paper.tex ignore"}, []),
        ({"00README.json": '{"sources": [{"filename": "z_paper.tex", "usage": "ignore"}]}'}, ["a_supp.tex"]),
        (
            {
                "00README.XXX": "z_paper.tex toplevelfile",
                "00README.json": '{"sources": [{"filename": "a_supp.tex"}]}',
            },
            ["a_supp.tex"],
        ),
        ({"00README.XXX": "a_supp.tex ignore", "00README.json": "{}"}, ["z_paper.tex", "a_supp.tex"]),
    ],
)
def test_two_documents_are_both_read_and_a_readme_decides_which_is_the_paper(readme, in_graph):
    files = scan_paper(unpack(PackedPaper("p.tar.gz", tar({"a_supp.tex": HI, "z_paper.tex": HI, **readme}))))
    assert sorted(file.name for file in files) == ["a_supp.tex", "z_paper.tex"]
    assert [file.name for file in files if not file.is_outside_graph] == in_graph


def test_a_folder_of_papers(tmp_path):
    save(
        tmp_path, {"a/main.tex": HI, "b/src/ms.tex": HI, "c.zip": zipped(FILES), "d.tex": HI, "notes.md": "x"}
    )
    assert outcomes(tmp_path) == [(name, "read") for name in "abcd"]


def test_a_bulk_tar_goes_on_past_the_papers_that_it_skips(tmp_path):
    members = {
        "2301/2301.00001.pdf": b"%PDF-1.5",
        "2301/2301.00002.gz": gzip.compress(b"%auto-ignore"),
        "2301/2301.00003.gz": tar({"main.tex": REVISED})[:-30],
        "2301/2301.00004.gz": repeated(b"%", 17),
        "2301/2301.00005.gz": gzip.compress(b"%!PS-Adobe-2.0"),
        "2301/2301.00006.gz": tar({"only.pdf": b"%PDF-1.5"}),
        "2301/2301.00007.gz": tar(FILES),
        "2301/2301.00008.gz": gzip.compress(HI.encode()),
    }
    reasons = ["pdf_only", "withdrawn", "corrupt", "oversized", "no_tex", "pdf_only", "read", "read"]
    save(tmp_path, {"arXiv_src_2301_001.tar": tar(members, "w")})
    assert outcomes(tmp_path) == [(f"2301.0000{n}", reason) for n, reason in enumerate(reasons, start=1)]


def test_a_bulk_tar_that_is_cut_short_gives_what_it_has_and_says_so(tmp_path):
    whole = tar({f"2301/2301.0000{n}.gz": tar(FILES) for n in (1, 2)}, "w")
    save(tmp_path, {"bulk.tar": whole[: 3 * 512 + 20]})
    assert outcomes(tmp_path) == [("2301.00001", "read"), ("bulk", "corrupt")]

    between_members = save(tmp_path / "zipped", {"bulk.tar.gz": gzip.compress(whole[: 2 * 512])})
    assert outcomes(between_members) == [("2301.00001", "read"), ("bulk", "corrupt")]


def test_names_cannot_lead_out_of_the_paper_and_links_are_not_followed(tmp_path):
    save(tmp_path, {"private.tex": "Not part of the paper."})
    link = tarfile.TarInfo("link.tex")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private.tex")
    packed = link.tobuf() + tar({"../../main.tex": HI}, "w")
    assert unpack(PackedPaper("p.tar", packed)).files == {"main.tex": HI.encode()}


def test_a_folder_that_links_to_itself_is_read_once(tmp_path):
    save(tmp_path, {"a/main.tex": HI, "b/main.tex": HI, "c.zip": zipped(FILES)})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert outcomes(tmp_path) == [(name, "read") for name in "abc"]


@pytest.mark.parametrize(
    ("make", "reason", "cause"),
    [
        (lambda: gzip.compress(b"\\relax ") + repeated(b"a", 1024), "oversized", "TeX to over 16 MiB"),
        (lambda: gzip.compress(header("a.dat", 4096 * MIB)) + repeated(b"\0", 4096), "oversized", "a.dat brings it to over 512 MiB"),
        (lambda: gzip.compress(header("a", 1024 * MIB, b"L")) + repeated(b"a", 1024), "corrupt", "a header claims"),
        (lambda: gzip.compress((header("a", 1, b"L") + b"a" * 512) * 5000), "corrupt", "damaged"),
        (lambda: gzip.compress(header("a.png", 0) * (MAX_FILES + 1)), "oversized", "more than 20,000 files"),
        (lambda: zipped({"main.tex": " " * 17 * MIB}), "oversized", "main.tex brings its TeX"),
        (lambda: zipped(FILES, zipfile.ZIP_BZIP2), "unreadable", "other than Deflate"),
        (lambda: gzip.compress(gzip.compress(gzip.compress(HI.encode()))), "no_tex", "neither TeX nor an archive"),
        (lambda: b"<html>Not found</html>", "corrupt", "named as an archive"),
    ],
    ids=["gigabyte line", "bomb", "long name", "chained names", "many files", "zip", "bzip2", "layers", "web page"],
)  # fmt: skip
def test_what_exceeds_a_limit_is_refused_with_its_cause(make, reason, cause):
    refused = unpack(PackedPaper("p.gz", make()))
    assert refused.reason == reason and cause in refused.detail


@given(st.sampled_from([tar(FILES), tar(FILES, "w")[:2560], zipped(FILES)]), st.data())
def test_a_damaged_archive_is_read_or_skipped(archive, data):
    damaged = bytearray(archive)
    for place, byte in data.draw(st.lists(st.tuples(st.integers(0, len(archive) - 1), st.integers(0, 255)))):
        damaged[place] = byte
    assert isinstance(unpack(PackedPaper("p.tar.gz", bytes(damaged))), Paper | SkippedPaper)


def test_a_zip_entry_without_a_name_is_passed_over():
    nameless = zipped({"a.nameless": "x", **FILES}).replace(b"a.nameless", b"\0.nameless")
    assert unpack(PackedPaper("p.zip", nameless)).files == FILES


def test_no_cut_of_an_archive_passes_for_the_whole():
    for archive in (tar(FILES), zipped(FILES), gzip.compress(REVISED.encode())):
        for length in range(1, len(archive)):
            assert unpack(PackedPaper("p.gz", archive[:length])).reason == "corrupt", length
