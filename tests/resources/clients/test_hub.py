import hashlib
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

from resources.sources.registry import Registry
from tests.driving import SCIREV
from tests.records import pararev

FILES = {
    "README.md": b"A card.",
    ".gitattributes": b"",
    "dataset_infos.json": b"{}",
    "some config/never guessed.jsonl": json.dumps(pararev()).encode(),
}


class Hub(BaseHTTPRequestHandler):
    """Serves ParaRev alone, at the two routes that the hub's client uses."""

    def do_HEAD(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append((self.command, path))
        body = None
        if path == "/api/datasets/taln-ls2n/pararev/tree/main":
            listing = [
                {"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in FILES.items()
            ]
            body = json.dumps(listing).encode()
        elif path.startswith("/datasets/taln-ls2n/pararev/resolve/"):
            body = FILES.get(path.split("/", 6)[6])
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", hashlib.sha1(body or b"").hexdigest())
        self.send_header("X-Repo-Commit", "c" * 40)
        self.end_headers()
        return body or b""

    def do_GET(self):
        body = self.do_HEAD()
        self.wfile.write(b"" if self.server.cuts_files and "/resolve/" in self.path else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.cuts_files = [], False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(hub, home, tmp_path):
    environment = {
        **os.environ,
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hf"),
    }
    command = [SCIREV, "--home", home.root, "fetch"]
    return lambda corpus: subprocess.run([*command, corpus], env=environment, capture_output=True, text=True)


def test_the_listed_data_files_are_fetched_once_and_load(hub, fetch, warehouse):
    assert [fetch("pararev").returncode for _ in range(2)] == [0, 0]
    downloads = [path for method, path in hub.requests if method == "GET" and "/resolve/" in path]
    assert [path.rsplit("/", 1)[1] for path in downloads] == ["never guessed.jsonl"]
    assert warehouse.load().rows("SELECT dataset, status, records_loaded FROM sources") == [
        ("pararev", "loaded", 1)
    ]


def test_a_download_that_is_cut_short_is_no_input_and_the_next_one_finishes(hub, fetch, home, warehouse):
    hub.cuts_files = True
    assert fetch("pararev").returncode == 1
    assert Registry(home).inputs() == {}
    hub.cuts_files = False
    assert fetch("pararev").returncode == 0
    assert warehouse.load().column("SELECT records_loaded FROM sources") == [1]
    assert not list(home.inbox.rglob("*.incomplete"))


def test_a_repository_that_cannot_be_had_is_named(fetch):
    result = fetch("earlyscirev")
    assert result.returncode == 1
    assert "taln-ls2n/EarlySciRev could not be fetched" in result.stderr and "Traceback" not in result.stderr
