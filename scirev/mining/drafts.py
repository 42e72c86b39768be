"""Gathers the drafts of each paragraph."""

from collections import Counter

from scirev.documents.latex.document import ScannedFile
from scirev.documents.latex.paragraphs import Paragraph, paragraph_at
from scirev.documents.latex.prose import Dropped
from scirev.documents.latex.spans import BLANKS, Kind
from scirev.mining.pairing import pair
from scirev.mining.passages import Passage, hidden_passages, unused_passages
from scirev.mining.targets import Targets


def drafts_by_paragraph(
    files: list[ScannedFile], dropped: Counter[Dropped]
) -> dict[Paragraph, list[Passage]]:
    """In reading order. Passages that are no paragraph's draft are counted in `dropped`."""
    targets = Targets(files)
    passages = [passage for file in files for passage in hidden_passages(file, dropped)]
    passages += unused_passages(targets, dropped)
    drafts: dict[int, list[Passage]] = {}
    seen = set()
    for passage, numbers in zip(passages, pair(passages, targets), strict=True):
        is_new = False
        for number in numbers:
            final = targets.source(number)
            # A backup of a file repeats its comments along with its paragraphs.
            is_repeat = passage.file.is_outside_graph and (passage.source, final) in seen
            if not (
                is_repeat or (passage.kind is Kind.UNUSED_FILE and _bare(passage.source) in _bare(final))
            ):
                seen.add((passage.source, final))
                _add(drafts.setdefault(number, []), passage, final)
                is_new = True
        if not is_new:
            dropped[Dropped.REPEATED if numbers else Dropped.NO_MATCH] += 1
    found: dict[Paragraph, list[Passage]] = {}
    for number in sorted(drafts, key=targets.reading_place):
        found.setdefault(paragraph_at(*targets.located(number)), []).extend(drafts[number])
    return found


def _bare(source: str) -> str:
    """latexdiff's copy of a paragraph differs from it in spaces and braces."""
    return source.replace(" ", "").replace("{", "").replace("}", "")


def _add(drafts: list[Passage], passage: Passage, final: str) -> None:
    if drafts and _continues(drafts[-1], passage, final):
        last = drafts[-1]
        drafts[-1] = last._replace(source=f"{last.source} {passage.source}", line_end=passage.line_end)
    else:
        drafts.append(passage)


def _continues(first: Passage, second: Passage, final: str) -> bool:
    """Adjacent passages that match different parts of a paragraph are one draft; rivals stay apart."""
    if first.file is not second.file or first.kind is not second.kind or first.kind is Kind.UNUSED_FILE:
        return False
    if not 0 < second.line_start - first.line_end <= 2 or len(first.source) > 2 * len(final):
        return False
    if first.file.live[first.offset : second.offset].strip(BLANKS):
        return False
    kept = {word for word in final.split() if len(word) > 3}
    one, other = kept.intersection(first.source.split()), kept.intersection(second.source.split())
    return len(one & other) < 0.6 * min(len(one), len(other))
