"""Which of a paper's documents make up the paper."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

_SUPPLEMENT = r"supp[a-z_-]*|appendi[a-z]*|(?<![a-z])(?:si|sm|som)(?![a-z])"
_OTHER = (
    r"cover[a-z_-]*|letter|response[a-z_-]*|rebuttal|reply|reviewed|talks?|slides|poster|template|sample"
    r"|(?<![a-z])(?:diff|old|notes|backups?|copy)(?![a-z])"
)
SUPPLEMENT = re.compile(_SUPPLEMENT, re.I)
SIDE_DOCUMENT = re.compile(f"{_SUPPLEMENT}|{_OTHER}", re.I)

_SIDE_CLASS = re.compile(
    r"\\documentclass\s*+(?:\[[^\]]{0,200}+\])?\s*+\{(?:beamer|letter|standalone|subfiles)\}"
)
_USUAL_NAME = re.compile(r"(?:main|paper|ms|manuscript)\.\w+", re.I)


class Readme(NamedTuple):
    """What arXiv's 00README says of a paper's files."""

    # In its order.
    mains: list[str]
    ignored: set[str]


def read_readme(texts: Mapping[str, str]) -> Readme:
    """As at arXiv, the older form is not read where 00README.json exists."""
    readmes = {name.lower(): text for name, text in texts.items() if name.lower().startswith("00readme")}
    if "00readme.json" in readmes:
        listed = _json_usages(readmes["00readme.json"])
    else:
        lines = (line.strip().rsplit(None, 1) for text in readmes.values() for line in text.splitlines())
        listed = [(words[0], words[1]) for words in lines if len(words) == 2]
    usages = [(name.removeprefix("./"), usage) for name, usage in listed]
    ignored = {name for name, usage in usages if usage == "ignore"}
    mains = dict.fromkeys(name for name, usage in usages if usage in ("toplevel", "toplevelfile"))
    return Readme([name for name in mains if name in texts and name not in ignored], ignored)


def _json_usages(text: str) -> list[tuple[str, str]]:
    try:
        sources = json.loads(text)["sources"]
        return [(str(source["filename"]), source.get("usage") or "toplevel") for source in sources]
    # A file that arXiv could not follow either leaves the choice to the documents themselves.
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def likelihood(name: str, text: str, size: int) -> tuple[bool, bool, bool, bool, int]:
    """Sorts documents so that the likeliest main file is last. `size` includes what the document inputs."""
    return (
        not _SIDE_CLASS.search(text),
        not SIDE_DOCUMENT.search(name),
        "/" not in name,
        bool(_USUAL_NAME.fullmatch(name)),
        size,
    )
