import pytest

from scirev.documents.formats.markdown import markdown_paragraphs
from scirev.documents.formats.plain_text import text_paragraphs

FULL = "This line of a wrapped paragraph runs on to the margin"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("One.\nTwo.\n \n\nThree.\n", [(1, 2), (5, 5)]),
        ("We train. We test.\nIt fails. We stop.\n", [(1, 1), (2, 2)]),
        (f"{FULL}\nand ends.\n{FULL}\nand ends too.", [(1, 2), (3, 4)]),
        (f"{FULL}\n{FULL}.\n  {FULL}\n{FULL}.", [(1, 2), (3, 4)]),
        ("\n\n", []),
    ],
    ids=["blank lines", "a paragraph a line", "short last lines", "indents", "empty"],
)
def test_paragraphs_of_plain_text(text, lines):
    assert [(first, last) for first, last, _ in text_paragraphs(text)] == lines


def test_markdown_gives_its_prose_alone():
    blocks = [
        "---\ntitle: T\n---",
        "# Heading",
        "Some *prose*<!-- a note -->\nin two lines.",
        "```\ncode\n\nmore\n```",
        "- An item.\n- Another.",
        "| a | b |\n| - | - |\n| 1 | 2 |",
        "<!-- An old paragraph. -->",
        "![A caption.](plot.png)",
    ]
    assert list(markdown_paragraphs("\n\n".join(blocks))) == [
        (7, 8, "Some *prose*\nin two lines."),
        (16, 16, "An item."),
        (17, 17, "Another."),
        (25, 25, "A caption."),
    ]
