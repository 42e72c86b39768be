"""Runs what README.md and docs/*.md show. docs/architecture.md states the convention."""

import re
import shlex
from contextlib import chdir
from importlib.util import find_spec
from itertools import groupby, takewhile
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from pipelines.cli import main
from scirev.checks.data_dictionary import data_dictionary
from tests.docs_inputs import write_inputs
from tests.driving import CHECKOUT, cli, cli_json

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
# Commands that need a server, the network or much time, and the file that covers them.
COVERED_ELSEWHERE = {
    r"scirev ui\b": "tests/pipelines/test_ui.py",
    r"scirev fetch arxiv ": "tests/resources/clients/test_arxiv.py",
    r"scirev fetch ": "tests/resources/clients/test_hub.py",
    r"scirev .*--llm ": "tests/scirev/detector/test_second_opinion.py",
    r"python -m scirev.detector ": "tests/scirev/detector/test_detector.py",
    r"dask |scirev .*--cluster ": "tests/pipelines/test_cluster.py",
    r"uv (venv|pip) .*label-studio|pytest tests/pipelines/test_labelling": "tests/pipelines/test_labelling.py",
    r"pytest$|pytest tests/pipelines/test_faults|uv tool install |uv sync": ".ci/run",
    r"python -m benchmarks\b": "benchmarks/__main__.py",
}
NOT_CODE = ("", "text", "json", "latex", "yaml", "mermaid")


def examples(page):
    """Each one's line, language and code."""
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type != "fence" or token.info in NOT_CODE:
            continue
        line = token.map[0] + 1
        if token.info not in ("sh", "console"):
            yield line, token.info, token.content
            continue
        prompt = r"\$ " if token.info == "console" else "(?!#)"
        # A command goes on after a backslash, and within double quotes.
        for command in re.finditer(rf'^{prompt}((?:[^"\\\n]|\\.|"[^"]*")+)', token.content, re.M | re.S):
            yield (
                line + token.content.count("\n", 0, command.start()) + 1,
                "sh",
                command[1].replace("\\\n", " "),
            )


EXAMPLES = [
    pytest.param(page, language, code, id=f"{page.name}:{line}")
    for page in PAGES
    for line, language, code in examples(page)
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    write_inputs(folder)
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.delenv("SCIREV_HOME", raising=False)
        assert cli("run", "dumps", "papers", "paper").exit_code == 0
        yield folder


def command_of(words):
    """The command that `scirev WORDS` names, and its arguments."""
    command = main
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def run_command(words):
    settings = [word.split("=", 1) for word in takewhile(re.compile(r"\w+=").match, words)]
    words = words[len(settings) :]
    words = words[2:] if words[:2] == ["uv", "run"] else words
    # What a command prints is not kept.
    program, *arguments = takewhile(lambda word: word not in (">", "|", "&"), words)
    covering = [file for pattern, file in COVERED_ELSEWHERE.items() if re.match(pattern, " ".join(words))]
    if covering:
        assert (CHECKOUT / covering[0]).exists()
        if program == "scirev":
            command, arguments = command_of(arguments)
            command.make_context("scirev", arguments)
        elif program == "python":
            assert find_spec(arguments[1])
        return
    assert program == "scirev", "Add this command to COVERED_ELSEWHERE, with the test that covers it."
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings:
            patch.setenv(name, value)
        result = cli(*arguments)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(("page", "language", "code"), EXAMPLES)
def test_an_example_runs(folder, request, page, language, code):
    if language == "sh":
        for is_joint, words in groupby(shlex.split(code, comments=True), lambda word: word == "&&"):
            if not is_joint:
                run_command(list(words))
    elif language == "sql":
        assert cli_json("sql", f"\n{code}"), "The query gives no rows on the inputs of tests/docs_inputs.py."
    else:
        assert language == "python", f"Mark a block that is not to be run as one of {NOT_CODE}."
        if "datasets" in code:
            request.getfixturevalue("load_dataset")
        exec(compile(code, page.name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_prose_and_links_name_what_exists(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    tokens = [token for block in blocks for token in block.children or ()]
    for mention in (token.content for token in tokens if token.type == "code_inline"):
        if re.match("scirev [a-z]", mention):
            command, _ = command_of(mention.split()[1:])
            options = {
                name for parameter in command.get_params(click.Context(command)) for name in parameter.opts
            }
            assert command is not main and set(re.findall(r"--[a-z-]+", mention)) <= options, mention
    for link in (token.attrs["href"] for token in tokens if token.type == "link_open"):
        assert "://" in link or Path(page.parent, link.partition("#")[0]).exists(), link


def test_the_data_dictionary_is_current():
    assert (CHECKOUT / "docs" / "tables.md").read_text(encoding="utf-8") == data_dictionary()
