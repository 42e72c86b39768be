import pytest

from scirev.documents.latex.document import scan_paper
from scirev.documents.latex.paragraphs import live_paragraphs
from scirev.documents.latex.plain import plain_text
from scirev.documents.latex.spans import unmasked
from tests.papers import FINAL, OTHER, document, paper


def split(text):
    """The live text, and each hidden text with its kind."""
    [file] = scan_paper(paper(text))
    hidden = [
        (span.kind, file.text[span.body_start : span.body_end]) for span in sorted(file.spans) if span.kind
    ]
    return unmasked(file.live), [(kind, body.strip("% \n")) for kind, body in hidden]


def test_a_comment_can_follow_a_line_break_but_not_stand_in_verbatim():
    text = "Gain is 5\\% here.\\\\% Gain is small.\n\\begin{verbatim}\n% shell prompt\n\\end{verbatim}"
    assert split(text) == (
        r"Gain is 5\% here.\\\begin{verbatim} % shell prompt \end{verbatim}",
        [("inline_comment", "Gain is small.")],
    )


@pytest.mark.parametrize(
    "text",
    [
        r"Data: \url{https://example.org/a%2Fb} is open.",
        r"See \href{https://example.org/a%2Fb}{the data} now.",
        r"Type \verb|50%| or \verb*+%+ or \lstinline{a % b} or \mintinline{c}|a % b| here.",
        r"\begin{lstlisting} \iffalse 5 % 2 \end{lstlisting} shown",
        r"A \\\% B",
        r"$a \iff b$ and \ifthenelse{\equal{a}{b}}{one}{two} shown",
        r"\\iffalse shown",
    ],
)
def test_what_only_looks_hidden_stays_live(text):
    assert split(text) == (text, [])


@pytest.mark.parametrize(
    ("text", "live", "hidden"),
    [
        (r"\iffalse one \iffalse two \fi three \fi four", "four", [r"one \iffalse two \fi three"]),
        (r"\iffalse We guess.\else We show.\fi", "We show.", ["We guess."]),
        (r"\iftrue new\else old\fi", "new", ["old"]),
        ("\\if0\nold\n\\fi new", "new", ["old"]),
        (r"\if0 old \else new \fi", "new", ["old"]),
        (r"\if 01 old \fi \if 11 new \fi", "new", ["old"]),
        (r"\ifnum 1>2 old \else new \fi", "new", ["old"]),
        (r"\unless\iftrue old \fi new", "new", ["old"]),
        (r"\newif\iflong \iflong old \else new \fi", "new", ["old"]),
        (r"\newif\iflong \longtrue \iflong new \else old \fi", "new", ["old"]),
        (r"\newif\iflong \iffalse \longtrue \fi \iflong old \fi new", "new", [r"\longtrue", "old"]),
        (r"\let\iflong\iffalse \iflong old \fi new", "new", ["old"]),
        (
            r"\iffalse $a \iff b$ \ifx\a\b c \else d \fi \fi new",
            "new",
            [r"$a \iff b$ \ifx\a\b c \else d \fi"],
        ),
        (r"\iffalse \newif\ifold \fi new", "new", [r"\newif\ifold"]),
        ("\\iffalse old % \\fi\nolder \\fi new", "new", ["old % \\fi\nolder"]),
        (r"\ifpdf one \else two \fi", "one two", []),
        (r"\ifpdf one \iffalse old \fi \else two \fi", "one two", ["old"]),
        (r"new \iffalse never closed", "new", ["never closed"]),
    ],
)
def test_conditionals(text, live, hidden):
    assert split(text) == (live, [("conditional", body) for body in hidden])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("% old\nnew", "comment"),
        ("  %% old\r\nnew", "comment"),
        ("% old\rnew", "comment"),
        ("ne% old\n  w", "inline_comment"),
        ("\\begin{comment}\nold\n\\end{comment}\nnew", "comment_environment"),
        (r"\excludecomment{draft}\begin{draft}old\end{draft} new", "comment_environment"),
        (r"\NewEnviron{draft}{}\begin{draft}old\end{draft} new", "comment_environment"),
        (r"\newcommand{\cut}[1]{}\cut{old} new", "macro"),
        (r"\def\cut#1{\ignorespaces}\cut {old} new", "macro"),
        (r"\newcommand\swap[2]{#2}\swap{old}{new}", "macro"),
        (r"\newcommand{\cut}[2][]{}\cut[why]{old} new", "macro"),
        (r"\NewDocumentCommand{\cut}{+m}{}\cut{old} new", "macro"),
        (r"\newcommand{\cut}[1]{\iffalse #1\fi}\cut{old} new", "macro"),
        (r"\newcommand{\cut}[1]{}\newcommand{\drop}[1]{\cut{#1}}\drop{old} new", "macro"),
        (r"\newcommand{\cut}[1]{}\let\drop\cut \drop{old} new", "macro"),
        (r"\newcommand{\cut}[1]{#1}\renewcommand{\cut}[1]{}\cut{old} new", "macro"),
        (r"\deleted[id=A]{old}\added{new}", "changes"),
        (r"\replaced{new}{old}", "changes"),
        (r"\DIFdelbegin \DIFdel{old}\DIFdelend \DIFaddbegin \DIFadd{new}\DIFaddend", "latexdiff"),
        ("new\n\\end{document}\nold", "after_end"),
        ("new\n\\endinput\nold", "after_end"),
    ],
)
def test_each_way_of_hiding_has_its_kind(text, kind):
    assert split(text) == ("new", [(kind, "old")])


def test_a_macro_that_shows_its_argument_hides_nothing():
    text = r"\newcommand{\note}[1]{}\renewcommand{\note}[1]{\emph{#1}}\note{shown}"
    assert split(text) == (r"\note{shown}", [])


def test_a_paragraph_goes_on_across_what_is_hidden_in_it():
    body = (
        "The first half is here\n% a note\n%\n% more\nand \\iffalse not\n\nthis \\fi the second half is here.\n\n"
        + OTHER
    )
    assert [(p.line_start, p.line_end, p.source) for p in live_paragraphs(paper(document(body)))] == [
        (3, 9, "The first half is here and the second half is here."),
        (11, 11, OTHER),
    ]


def test_paragraphs_come_in_reading_order_and_switches_cross_files():
    main = document(f"\\input{{parts/b}}\n\n{OTHER}\n% \\input{{old}}", r"\usepackage{setup}")
    files = {
        "setup.sty": r"\newif\iflong",
        "parts/b.tex": f"\\iflong Only the long version has this. \\fi\n{FINAL}\n\\input{{parts/b}}",
        "old.tex": "Nothing in the paper inputs this file.",
    }
    assert [(p.source_file, p.source) for p in live_paragraphs(paper(main, files))] == [
        ("parts/b.tex", FINAL),
        ("main.tex", OTHER),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_encodings(encoding):
    text = "The naïve café owner’s method is good enough."
    assert [p.source for p in live_paragraphs(paper(document(text).encode(encoding)))] == [text]


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"See \tabref{tab:a} and \Cref{b}.", "See [ref] and [ref]."),
        (r"See \href{https://example.org}{the data} or \hyperref[a]{this}.", "See the data or this."),
        (r"Done.\footnotetext[2]{A note.}", "Done. A note."),
        (r"\revision[A]{New text} in \ldots [sic]", "New text in … [sic]"),
        (r"\item[First]{} one", "[First] one"),
        (r"\textcolor{red}{Red} \'e $\{a\}--b$", r"Red é $\{a\}--b$"),
    ],
)
def test_plain_readings(latex, plain):
    assert plain_text(latex) == plain
