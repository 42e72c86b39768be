"""Serves a home's report on loopback, since a browser does not follow a link from a page to a file.

`scirev ui` starts it with a listening socket, and it ends when its standard input does.
"""

import socket
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_NO_REPORT = (
    "There is no report, since the last run only loaded. Materialise all assets, or run `scirev report`."
)


def serve(listening: socket.socket, report: Path) -> None:
    port = listening.getsockname()[1]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # Another site can make its own name point to this machine.
            is_local = self.headers["Host"] in (f"127.0.0.1:{port}", f"localhost:{port}")
            status, kind, content = HTTPStatus.NOT_FOUND, "text/plain", _NO_REPORT.encode()
            if not is_local or self.path != f"/{report.name}":
                content = b"Not found."
            else:
                with suppress(FileNotFoundError):
                    status, kind, content = HTTPStatus.OK, "text/html", report.read_bytes()
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(listening.getsockname(), Handler, bind_and_activate=False)
    server.socket = listening
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with suppress(KeyboardInterrupt):
        sys.stdin.read()


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
