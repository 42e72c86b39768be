"""Writes the report, and keeps the one in the home in step with the warehouse."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import duckdb
import msgspec

from resources.home import Home
from resources.storage.code_version import code_version
from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json
from scirev.errors import ScirevError
from scirev.files.replacing import remove_unfinished, replacing
from scirev.report import build_report
from scirev.report.figures import Figure
from scirev.warehouse.connection import read_only

log = logging.getLogger("scirev")

_PUBLICATION = re.compile(rb'<meta name="scirev-publication" content="([^"]*)">')
_HEAD_BYTES = 500


class Written(msgspec.Struct):
    figures: list[Figure]
    n_shown: int
    n_entries: int
    fingerprint: str = ""


def report_version() -> str:
    return code_version(build_report.__module__)


def write_report(warehouse: Path, out: Path, papers: Sequence[str] = ()) -> Written:
    with read_only(warehouse) as database:
        try:
            report = build_report(database, papers)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise ScirevError(
                f"{warehouse} lacks what this release publishes. Publish it again with `scirev run`.\n{error}"
            ) from error
        except duckdb.Error as error:
            raise ScirevError(f"{warehouse} cannot be read: {error}") from error
    with replacing(out) as staged:
        staged.write_bytes(report.html.encode())
    return Written(report.figures, report.n_shown, report.n_entries)


class HomeReport:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._note = home.layers / "report.json"

    def is_current(self) -> bool:
        written = read_note(self._note, Written)
        return written is not None and written.fingerprint == self._fingerprint()

    def refresh(self) -> Written | None:
        """None if a file that is no report has its name."""
        report = self._home.report
        if report.exists() and self._publication() is None:
            log.warning("%s is not a report of scirev's, so it was left as it is.", report)
            return None
        written = read_note(self._note, Written)
        if written is None or written.fingerprint != self._fingerprint():
            written = write_report(self._home.warehouse, report)
            written.fingerprint = self._fingerprint()
            write_json(self._note, written)
        return written

    def remove_if_stale(self) -> None:
        """A report of an earlier publication could hold text that has since been forgotten."""
        remove_unfinished(self._home.root, self._home.report.name)
        if self.is_current():
            return
        self._note.unlink(missing_ok=True)
        if shown := self._publication():
            with read_only(self._home.warehouse) as database:
                [(published_at,)] = database.execute("SELECT published_at FROM publication").fetchall()
            if shown != published_at.isoformat():
                self._home.report.unlink()

    def _publication(self) -> str | None:
        """When the warehouse was published that the report shows."""
        if not self._home.report.is_file():
            return None
        with self._home.report.open("rb") as file:
            found = _PUBLICATION.search(file.read(_HEAD_BYTES))
        return found[1].decode(errors="replace") if found else None

    def _fingerprint(self) -> str:
        return f"{fingerprint(self._home.warehouse, self._home.report)} {report_version()}"
