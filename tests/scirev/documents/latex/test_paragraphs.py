"""The prose that a paper shows. The texts are model-written."""

import pytest

from scirev.documents.latex.paragraphs import live_paragraphs
from tests.papers import FINAL, OTHER, document, paper

FLOAT = f"\\begin{{figure}}[t]\n\\caption{{{OTHER}}}\n\n\\end{{figure}}"
START, END = "We show that the colder", "samples lose their charge."


def prose(body):
    return [paragraph.plain for paragraph in live_paragraphs(paper(document(body)))]


def test_a_sentence_goes_on_across_floats():
    assert prose(f"{START}\n{FLOAT}\n% note\n{FLOAT}\n{END}") == [f"{START} {END}", OTHER, OTHER]


def test_a_float_after_a_blank_line_or_a_whole_sentence_ends_the_paragraph():
    assert prose(f"{START}\n\n{FLOAT}\n{END}") == [START, OTHER, END]
    assert prose(f"{FINAL}\n{FLOAT}\n{END}") == [FINAL, OTHER, END]


@pytest.mark.parametrize(
    "opening",
    [
        r"\begin{restatable}[Plugin]{theorem}{finalPlugin}",
        r"\begin{adjustwidth}{-1cm}{0cm}",
        r"\begin{multicols}{2}",
        r"\hypertarget{sec:cold}{}",
        r"\thispagestyle{empty}",
    ],
)
def test_names_and_sizes_are_not_read_as_words(opening):
    assert prose(f"{opening}\n{FINAL}") == [FINAL]
