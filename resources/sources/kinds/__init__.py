from typing import NamedTuple


class SourceKind(NamedTuple):
    name: str
    description: str
    code_version: str


def source_kinds() -> tuple[SourceKind, ...]:
    return tuple(SourceKind(n, n, "1") for n in ("tables", "mined_papers", "compared_versions"))
