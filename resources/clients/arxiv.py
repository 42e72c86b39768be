"""Downloads papers' sources from arXiv, within its rule of one request every three seconds."""

import logging
import time
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import httpx
from filelock import FileLock

from scirev.documents.latex.archives import inflated, is_archive, peek, refusing_damage
from scirev.documents.latex.limits import MAX_UNPACKED_BYTES, MIB, RefusedPaper
from scirev.documents.latex.paper import arxiv_id
from scirev.errors import RefusedFile, ScirevError
from scirev.files.replacing import remove_unfinished, replacing
from scirev.network.http_client import checked_address, is_this_machine, with_retries

SERVER = "https://export.arxiv.org"
SECONDS_BETWEEN_REQUESTS = 3.0
# Authors can withhold a source, but this many papers in a row mean that the server refuses us.
MAX_DENIED_IN_A_ROW = 5
_DENIED = "arXiv denies access (HTTP 403), as it does where the authors withhold the source"
_PROBLEMS = {403: _DENIED, 404: "arXiv has no such paper, or it was withdrawn (HTTP 404)"}
_EXTENSIONS = (".tar.gz", ".gz", ".tar", ".tex", ".pdf")

log = logging.getLogger("scirev")


class Download(NamedTuple):
    paper_id: str
    path: Path | None
    problem: str | None = None


def fetch_papers(paper_ids: Iterable[str], folder: Path, server: str = SERVER) -> Iterator[Download]:
    """The ids are as `arxiv_id` gives them. Each file appears whole, and is not fetched twice."""
    url = checked_address(server)
    folder.mkdir(parents=True, exist_ok=True)
    client = httpx.Client(
        base_url=url.copy_with(path=f"{url.path.rstrip('/')}/e-print/"),
        headers={"User-Agent": f"scirev/{version('scirev')}", "Accept-Encoding": "identity"},
        follow_redirects=True,
        timeout=60,
        trust_env=not is_this_machine(url),
        event_hooks={"request": [partial(_wait_for_turn, folder / ".last-request")]},
    )
    # arXiv allows one connection, so commands that fetch into the same folder take turns.
    with FileLock(folder / ".lock"), client:
        remove_unfinished(folder)
        denied: set[str | None] = set()
        for paper_id in dict.fromkeys(paper_ids):
            if len(denied) == MAX_DENIED_IN_A_ROW:
                raise ScirevError(
                    f"arXiv denies access to {len(denied)} papers in a row, so {paper_id} and the ids after "
                    "it were not asked for. Try later, or without those papers."
                )
            yield (download := _fetch(client, paper_id, folder))
            # The versions of a withheld paper count as one.
            denied = (
                denied | {arxiv_id(paper_id, with_version=False)} if download.problem == _DENIED else set()
            )


def _wait_for_turn(stamp: Path, _: httpx.Request) -> None:
    if stamp.exists():
        since = max(time.time() - stamp.stat().st_mtime, 0)
        # The margin covers the file system's coarser clock.
        time.sleep(max(SECONDS_BETWEEN_REQUESTS * 1.02 - since, 0))
    stamp.touch()


def _fetch(client: httpx.Client, paper_id: str, folder: Path) -> Download:
    stem = folder / paper_id.replace("/", "")
    if present := next(filter(Path.exists, (Path(f"{stem}{extension}") for extension in _EXTENSIONS)), None):
        return Download(paper_id, present)
    log.info("Fetching %s", paper_id)
    try:
        download = partial(_download, client, paper_id, stem)
        return Download(paper_id, with_retries(download, f"arXiv, {paper_id}", SECONDS_BETWEEN_REQUESTS))
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        return Download(paper_id, None, _PROBLEMS.get(status, f"HTTP {status}"))
    except (RefusedFile, RefusedPaper) as error:
        return Download(paper_id, None, str(error))


def _download(client: httpx.Client, paper_id: str, stem: Path) -> Path:
    # The name follows from the content, so the download is hidden from the inbox until that is known.
    unnamed = stem.with_name(f".{stem.name}.download")
    with client.stream("GET", paper_id) as response, replacing(unnamed) as staged:
        response.raise_for_status()
        # arXiv redirects to src/. Going there at once saves each later paper a turn.
        if response.url == (sources := client.base_url.join("../src/")).join(paper_id):
            client.base_url = sources
        if "html" in response.headers.get("Content-Type", ""):
            raise RefusedFile("the server sent a web page and not a source")
        with staged.open("w+b") as file, refusing_damage():
            # arXiv calls its gzip layer an encoding, which a client would remove.
            for piece in response.iter_raw():
                if file.write(piece) and file.tell() > MAX_UNPACKED_BYTES:
                    raise RefusedFile(f"the download is over {MAX_UNPACKED_BYTES // MIB} MiB")
            file.seek(0)
            head = peek(content := inflated(file), 512)
            if not head:
                raise RefusedFile("the server sent an empty file")
            # Only the end of a gzip stream shows that it is whole.
            while content.read(MIB) and content.tell() <= MAX_UNPACKED_BYTES:
                pass
            extension = ".tar" * is_archive(head) + ".gz" * (content is not file)
    return unnamed.replace(f"{stem}{extension or ('.pdf' if head.startswith(b'%PDF') else '.tex')}")
