"""The version of the code behind one step, so that a change redoes only what it can affect.

It is a hash of the step's module, of all that this imports from the domain or from its own package, and of
the files, such as SQL and weights, beside those modules that open them by `Path(__file__)` or
`files(__name__)`. Installs from Git share a version number, so that cannot do.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import scirev
from scirev.text import digest

ROOT = Path(scirev.__file__).parents[1]

_IMPORT = re.compile(rb"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_READS_ITS_FILES = re.compile(rb"\bfiles\((?:__name__|__package__|\"scirev)|Path\(__file__\)")
_IMPORTS_ITS_PACKAGE = re.compile(rb"\bpkgutil\.")
_NOT_DATA = (".py", ".md", "~")


@cache
def code_version(*modules: str) -> str:
    return digest(*(_content(file) for file in files_behind(*modules)))


@cache
def release_version() -> str:
    """Of all the code that a worker can be asked to run."""
    files = (file for package in ("scirev", "resources") for file in sorted((ROOT / package).rglob("*")))
    return digest(*(file.read_bytes() for file in files if file.suffix == ".py" or _is_data(file)))


def files_behind(*modules: str) -> list[Path]:
    followed = (ROOT / "scirev", *(file.parent for file in map(_file_of, modules) if file))
    found, waiting = set(), [file for file in map(_file_of, modules) if file]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += (other for other in _used_by(file) if _lies_in(other, followed))
    return sorted(found)


def _is_data(path: Path) -> bool:
    is_litter = path.name.startswith(".") or path.parent.name == "__pycache__"
    return not (is_litter or path.name.endswith(_NOT_DATA)) and path.is_file()


def _lies_in(file: Path, folders: tuple[Path, ...]) -> bool:
    return str(file).startswith(tuple(f"{folder}/" for folder in folders))


@cache
def _used_by(file: Path) -> tuple[Path, ...]:
    if file.suffix != ".py":
        return ()
    source = _content(file)
    used = [imported for imported in _imported(source) if imported]
    if _READS_ITS_FILES.search(source):
        # A folder that is no package, such as `sql`, belongs to the package around it.
        beside = (*file.parent.iterdir(), *file.parent.glob("*/*"))
        own = (
            path
            for path in beside
            if path.parent == file.parent or not (path.parent / "__init__.py").exists()
        )
        used += filter(_is_data, own)
    if _IMPORTS_ITS_PACKAGE.search(source):
        used += file.parent.rglob("*.py")
    return tuple(used)


def _imported(source: bytes) -> Iterator[Path | None]:
    for package, names, module in _IMPORT.findall(source):
        if (package or module).startswith((b"scirev", b"resources")):
            parent = (package or module).decode()
            submodules = [_file_of(f"{parent}.{name.decode()}") for name in re.findall(rb"\w+", names)]
            yield from submodules
            if not (submodules and all(submodules)):
                yield _file_of(parent)


@cache
def _file_of(module: str) -> Path | None:
    path = ROOT.joinpath(*module.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


@cache
def _content(file: Path) -> bytes:
    return file.read_bytes()
