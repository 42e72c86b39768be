"""What lies in a project's folder without being an input, as far as its name tells."""

import re
from pathlib import Path

from scirev.documents.latex.folders import belongs_to_a_tool, is_unfinished
from scirev.documents.latex.paper import has_arxiv_name

_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_NOTICE = re.compile(r"(?:README|LICEN[CS]E|COPYING|NOTICE|CHANGELOG)(?:[-_][\w.-]+?)??(?:\.md|\.txt|\.rst)?")
_FIGURE_FOLDER = re.compile(r"fig(?:ure)?s?|plots?|images?|imgs?|graphics|charts?|tikz|anc", re.I)
_TABLE = re.compile(r"\.(?:jsonl?|ndjson|parquet|[ct]sv|xls[xmb]?|ods)(?:\.gz)?\Z", re.I)

_CODE = "py pyc ipynb r rmd qmd jl m sh bash bat ps1 js ts c h cpp java rs go sql do so"
_SETTINGS = "toml yaml yml cfg ini lock xml cff rproj css"
_MEDIA = "pdf png jpg jpeg gif svg eps ps tif tiff bmp webp ico mp3 mp4 mov wav ttf otf drawio"
_DOCUMENTS = "doc docx odt rtf ppt pptx key html htm rst"
_AROUND_TEX = "bib bbl blg bst sty cls aux toc out log fls fdb_latexmk dvi"
_MODELS_AND_DATABASES = (
    "pt pth ckpt safetensors onnx gguf pkl joblib npy npz h5 rds rdata db sqlite duckdb wal"
)
_SUFFIXES = frozenset(
    f".{suffix}"
    for kind in (_CODE, _SETTINGS, _MEDIA, _DOCUMENTS, _AROUND_TEX, _MODELS_AND_DATABASES)
    for suffix in kind.split()
)


def is_clutter(path: Path) -> bool:
    """What a system or a tool left, which is not even counted."""
    name = path.name
    is_system_file = name.startswith((".", "~$")) or name in _SYSTEM_NAMES
    return is_system_file or is_unfinished(name) or (path.is_dir() and belongs_to_a_tool(path))


def is_notice(file: Path) -> bool:
    return bool(_NOTICE.fullmatch(file.name))


def is_bystander(file: Path) -> bool:
    if has_arxiv_name(file.name):
        return False
    return file.suffix.lower() in _SUFFIXES or file.name.endswith(".synctex.gz") or is_notice(file)


def is_figure_folder(folder: Path) -> bool:
    return bool(_FIGURE_FOLDER.fullmatch(folder.name))


def has_table_name(file: Path) -> bool:
    return bool(_TABLE.search(file.name)) and not file.name.lower().startswith("00readme")
