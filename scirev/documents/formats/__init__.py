"""The formats of documents that are one file each. Every module here that defines `FORMAT` is one.

LaTeX is read apart, in `documents.latex`, since its files input one another and come in archives.
"""

import importlib
import pkgutil
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scirev.documents.formats.base import DocumentFormat


@cache
def document_formats() -> tuple["DocumentFormat", ...]:
    modules = (
        importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")
    )
    return tuple(module.FORMAT for module in modules if hasattr(module, "FORMAT"))


def format_of(file: PurePath) -> "DocumentFormat | None":
    """By its name alone."""
    suffix = file.suffix.lower()
    return next((known for known in document_formats() if suffix in known.suffixes), None)
