"""Makes format-1-versions.tar.xz, a home of format 1 whose inbox has or had versions of papers.

Run it with that release's `scirev` first on the path. The texts are meaningless.
"""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from tests.corpus import two_versions


def make(home):
    for name in ("kept", "gone", "forgotten"):
        two_versions(home / "inbox" / name)
    # The home knows a forgotten file by its time, of which an archive keeps only whole seconds exactly.
    for file in home.rglob("*.tex"):
        os.utime(file, (10**9, 10**9))
    subprocess.run(["scirev", "run", "--load-only", "--home", home], check=True)
    shutil.rmtree(home / "inbox" / "gone")
    forgotten = home / "inbox" / "forgotten" / "v1"
    subprocess.run(["scirev", "forget", forgotten, "--load-only", "--home", home], check=True)
    shutil.rmtree(home / "dagster")
    with tarfile.open(Path(__file__).with_name("format-1-versions.tar.xz"), "w:xz") as archive:
        archive.add(home, home.name, filter=lambda member: member.replace(uname="", gname="", deep=False))


if __name__ == "__main__":
    make(Path(sys.argv[1], "scirev-home"))
