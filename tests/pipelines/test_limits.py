import gzip
import io
import os
import resource
import subprocess
import tarfile
import zipfile

import pytest

from tests.corpus import document
from tests.driving import SCIREV
from tests.records import jsonl, pararev, write

pytestmark = pytest.mark.slow

MIB, GIB = 2**20, 2**30
MAX_MEMORY, MAX_CPU_SECONDS = GIB, 120


def expanding(start, filler, size):
    return gzip.compress(start) + gzip.compress(filler * (16 * MIB // len(filler))) * (size // (16 * MIB))


def tar_header(name, size):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf()


def zipped(names, size):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in names[1:]:
            archive.writestr(name, "")
        with archive.open(names[0], "w", force_zip64=True) as member:
            for _ in range(size // MIB):
                member.write(b" " * MIB)
    return content.getvalue()


def test_inputs_past_the_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path, home, warehouse):
    record, deep = b'{"before": "a", "after": "b"}\n', 10**6
    causes = {
        "lines.jsonl.gz": (expanding(record, b"\n", 8 * GIB), "expands more than"),
        "records.jsonl.gz": (expanding(b"", record, 8 * GIB), "expands more than"),
        "table.parquet.gz": (expanding(b"PAR1", b"\0", 8 * GIB), "expands more than"),
        "book.xlsx": (
            zipped(["xl/worksheets/sheet1.xml", "[Content_Types].xml", "xl/workbook.xml"], GIB + MIB),
            "1024 MiB",
        ),
        "line.jsonl": (record + b'{"before": "', "longer than 16 MiB"),
        "line.csv": (b"item,annotator,label\n1,A,", "longer than 16 MiB"),
        "line.tex": (document("Text").encode(), "over 16 MiB"),
        "2301.00001.tar.gz": (expanding(tar_header("main.tex", 4 * GIB), b"%", 4 * GIB), "oversized"),
        "2301.00002.tar.gz": (expanding(tar_header("figure.png", 4 * GIB), b"\0", 4 * GIB), "oversized"),
        "2301.00003.gz": (expanding(b"\\documentclass{article}", b" ", 4 * GIB), "oversized"),
        "overleaf.zip": (zipped(["main.tex"], 64 * MIB), "oversized"),
        "deep.tex": (document("\\iffalse " * deep).encode(), "nested more than"),
        "deep.json": (
            b"[" + record + b', {"before": ' + b"[" * deep + b"]" * deep + b"}]",
            "recursion limit",
        ),
        "deep.jsonl": (record + b'{"a":' * deep + b"1" + b"}" * deep, "recursion limit"),
    }
    for name, (content, _) in causes.items():
        path = write(home.inbox / name, content)
        if name.startswith("line."):
            os.truncate(path, GIB)
    jsonl(home.inbox / "sound.jsonl", pararev())

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))

    run = subprocess.Popen([SCIREV, "run", "--load-only", "--jobs=1", "--home", home.root], preexec_fn=cap)
    _, status, usage = os.wait4(run.pid, 0)
    run.returncode = os.waitstatus_to_exitcode(status)

    assert run.returncode == 1 and usage.ru_maxrss * 1024 < MAX_MEMORY
    query = "SELECT parse_filename(path), coalesce(problem, reason) FROM sources LEFT JOIN quarantine USING (source_id)"
    problems = dict(warehouse.rows(query))
    assert problems.pop("sound.jsonl") is None
    assert {
        name: problem for name, problem in problems.items() if causes[name][1] not in (problem or "")
    } == {}
    assert problems.keys() == causes.keys()
