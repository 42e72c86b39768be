import logging
import sys

from pipelines.cli.console import show_progress
from scirev.parallel.progress import Progress


def test_a_terminal_gets_a_bar_in_place_of_the_lines_of_progress(monkeypatch, capsys):
    log = logging.getLogger("scirev")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(Progress, "draw_bar", None)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    close = show_progress()
    Progress("Reading [a]", 4).advance(1)
    log.info("Reading: about a minute left", extra={"is_progress": True})
    log.warning("Skipped [b]\x1b")
    close()
    shown = capsys.readouterr().err
    assert "Reading [a]" in shown and "25%" in shown and "Skipped [b]\\x1b" in shown
    assert "minute" not in shown
