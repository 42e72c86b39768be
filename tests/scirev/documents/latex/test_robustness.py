import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scirev.documents.latex.document import scan_paper
from scirev.documents.latex.paper import text_of
from scirev.documents.latex.paragraphs import live_paragraphs
from scirev.documents.latex.spans import COMMENT_MASK, MASK, VERBATIM_BACKSLASH, unmasked
from scirev.mining import mine_paper
from tests.papers import DRAFT, FINAL, REVISED, document, paper

TOKENS = [
    *"{}[]%\\$&|#~ \n\r\0é", "\n\n", "\n%", "#1", "0", DRAFT, FINAL,
    *(f"\\{name} " for name in ("iffalse", "iftrue", "if", "ifx", "ifnum", "else", "fi", "unless", "newif", "ifa", "atrue")),
    *(f"\\{name}" for name in ("def", "let", "newcommand", "newenvironment", "cut", "verb", "url", "input", "endinput")),
    *(f"\\{name}{{" for name in ("cut", "deleted", "added", "replaced", "DIFdel", "caption", "section", "abstract", "cite")),
    *(f"\\{edge}{{{name}}}" for edge in ("begin", "end") for name in ("document", "abstract", "comment", "verbatim", "tabular", "align")),
    r"\newcommand{\cut}[1]{}", r"\documentclass{article}", r"\input{b}", r"\input{main}", r"\[", r"\(",
]  # fmt: skip
soups = st.lists(st.sampled_from(TOKENS), max_size=40).map("".join)


@settings(max_examples=300)
@given(soups, soups)
def test_any_text_is_mined_and_its_rows_point_into_its_files(main, other):
    source = paper(f"{main}\n% {DRAFT}\n{FINAL}", {"b.tex": other})
    mined = mine_paper(source)
    assert mined.skipped is None
    n_lines = {name: text_of(data).count("\n") + 1 for name, data in source.files.items()}
    assert len({row.revision_id for row in mined.rows}) == len(mined.rows)
    for row in mined.rows:
        assert 1 <= row.comment_line_start <= row.comment_line_end <= n_lines[row.source_file]
        assert 1 <= row.paragraph_line_start <= row.paragraph_line_end <= n_lines[row.paragraph_file]
        assert min(row.comment + row.paragraph + row.comment_plain + row.paragraph_plain) >= " "
    assert all(p.line_start <= p.line_end for p in live_paragraphs(source))


@given(soups)
def test_scanning_only_masks(text):
    [file] = scan_paper(paper(text))
    for written, live in zip(file.text, file.live, strict=True):
        assert live in (written, MASK, COMMENT_MASK, VERBATIM_BACKSLASH)


def hidings(inner):
    forms = [r"\iffalse {}\fi ", r"\iftrue \else {}\fi ", r"\cut{{{}}}", r"\deleted{{{}}}"]
    return st.builds(str.format, st.sampled_from(forms), st.lists(inner, max_size=3).map("".join))


hidden = st.recursive(st.just("% old } \\fi\n"), lambda inner: hidings(inner | st.just("old ")))
shown = st.recursive(
    st.just("new ") | hidden,
    lambda inner: st.builds(
        str.format,
        st.sampled_from([r"\iftrue {}\fi ", r"\iffalse old\else {}\fi ", r"\replaced{{{}}}{{old}}", "{}"]),
        st.lists(inner, max_size=3).map("".join),
    ),
)


@given(shown)
def test_however_hidings_nest_only_the_shown_words_are_live(text):
    [file] = scan_paper(paper(r"\newcommand{\cut}[1]{}" + text))
    assert unmasked(file.live).split() == ["new"] * text.count("new")


@given(st.sampled_from(["\r\n", "\r"]), soups.filter(lambda text: "\r" not in text))
def test_line_ends_change_no_row(line_end, text):
    text = f"% {DRAFT}\n{FINAL}\n{text}"
    assert mine_paper(paper(text.replace("\n", line_end))) == mine_paper(paper(text))


@pytest.mark.parametrize(
    ("text", "reason", "cause"),
    [
        (r"\iffalse " * 1_000_000, "too_deep", "main.tex: conditionals are nested more than 255 deep"),
        (r"\iftrue " * 1_000_000, "too_deep", "main.tex: conditionals are nested more than 255 deep"),
        (r"\deleted{" * 1_000_000, "too_deep", "main.tex: braces are nested more than 255 deep"),
        ("a%\n" * 1_000_000, "oversized", "main.tex: more than 300,000 comments"),
    ],
    ids=["false", "true", "braces", "comments"],
)
def test_a_paper_beyond_the_limits_is_refused(text, reason, cause):
    skipped = mine_paper(paper(document(text))).skipped
    assert skipped.reason == reason and skipped.detail.startswith(cause)


def test_a_long_chain_of_inputs_is_refused():
    chain = {f"{n}.tex": f"\\input{{{n + 1}}}" for n in range(100)}
    assert mine_paper(paper(document(r"\input{0}"), chain)).skipped.reason == "too_deep"


def test_macros_that_multiply_are_not_followed_far():
    laughs = "".join(
        f"\\def\\{'z' * n}{{{f'{chr(92)}z' + 'z' * n} {f'{chr(92)}z' + 'z' * n} ha}}" for n in range(1, 40)
    )
    [row] = mine_paper(paper(document(f"% {DRAFT}\n{FINAL} \\z", laughs))).rows
    assert row.paragraph_plain == f"{FINAL} ha ha ha"


# Quadratic work on any of these would take minutes, and not a fraction of a second.
@pytest.mark.parametrize(
    "piece",
    ["\\", "{", "}", "$", " ", "\\\\%", "\\[", "\\(", "\\verb|", "\\url{", "\\cite[", "\\def", "\\begin{", "\\begin{align}", "\\begin{tabular}", "\\caption[", "a %b"],
)  # fmt: skip
@pytest.mark.parametrize("mark", ["", "% "], ids=["live", "hidden"])
def test_a_long_run_of_one_thing_leaves_the_rest_of_the_paper_readable(piece, mark):
    run = piece * (150_000 // len(piece))
    rows = mine_paper(paper(REVISED.replace("\\end{document}", f"\n{mark}{run}\n"))).rows
    assert [(row.comment, row.paragraph) for row in rows] == [(DRAFT, FINAL)]
