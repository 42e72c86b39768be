"""Small papers and their archives. The texts are model-written."""

import io
import tarfile
import zipfile

from scirev.documents.latex.paper import Paper
from tests.records import as_bytes, write

DRAFT = "We guess that the colder samples lose their charge more slowly than the warmer ones do."
FINAL = "We show that the colder samples lose their charge far more slowly than the warmer ones."
OTHER = "Gardeners prune roses in early spring, before any buds open along last year's canes."


def document(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


REVISED = document(f"% {DRAFT}\n{FINAL}\n\n{OTHER}")


def paper(main, others=None):
    files = {"main.tex": main, **(others or {})}
    return Paper("paper", {name: as_bytes(content) for name, content in files.items()})


def tar(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            header = tarfile.TarInfo(name)
            header.size = len(as_bytes(content))
            archive.addfile(header, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def save(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder
