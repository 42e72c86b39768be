"""`scirev ui`."""

import os
import signal
import socket
import subprocess
import sys

import click

from pipelines.cli.options import cluster_option, home_option
from resources.home import CLUSTER_VARIABLE, Home
from resources.orchestration.dagster_home import REPORT_VARIABLE, prepare_dagster_home
from scirev.errors import ScirevError
from scirev.warehouse.home import HOME_VARIABLE

LOOPBACK = "127.0.0.1"


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
@cluster_option
@home_option
def ui(port: int, cluster: str | None, home: Home) -> None:
    """Serve the Dagster UI, schedule and inbox sensor on loopback."""
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise ScirevError(
            f"Port {port} is not free ({error.strerror}). Choose another with --port."
        ) from error
    state = prepare_dagster_home(home)
    environment = {
        **os.environ,
        HOME_VARIABLE: str(home.root),
        CLUSTER_VARIABLE: cluster or "",
        REPORT_VARIABLE: _serve_report(home, port + 1),
        "DAGSTER_HOME": str(state),
        "DAGSTER_DISABLE_TELEMETRY": "1",
    }
    click.echo(
        f"Serving {home.root} at http://{LOOPBACK}:{port}\nFiles put in {home.inbox} start a run.", err=True
    )
    # Dagster imports from the working folder, where users may have their own `assets` or `resources`.
    os.chdir(state)
    # Dagster treats SIGTERM as it does SIGINT, which a shell's background job starts out ignoring.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `dg dev`, which Dagster's notice recommends, needs a project folder.
    dagster = [sys.executable, "-W", "ignore:Function `dev_command`", "-m", "dagster", "dev"]
    options = ["--workspace=workspace.yaml", f"--host={LOOPBACK}", f"--port={port}", "--log-level=warning"]
    os.execve(sys.executable, [*dagster, *options], environment)


def _serve_report(home: Home, wanted_port: int) -> str:
    """Returns the report's address. The server ends with this process, which holds its standard input."""
    try:
        listening = socket.create_server((LOOPBACK, wanted_port))
    except (OSError, OverflowError):
        listening = socket.create_server((LOOPBACK, 0))
    its_end, our_end = os.pipe()
    os.set_inheritable(our_end, True)
    with listening:
        command = [
            sys.executable,
            "-P",
            "-m",
            "pipelines.report_server",
            str(listening.fileno()),
            str(home.report),
        ]
        subprocess.Popen(command, stdin=its_end, pass_fds=[listening.fileno()])
        return f"http://{LOOPBACK}:{listening.getsockname()[1]}/{home.report.name}"
