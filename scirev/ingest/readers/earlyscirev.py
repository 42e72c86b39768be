"""EarlySciRev: a final paragraph with the LaTeX comments that may be its drafts.

Covers the annotated benchmark, the filtered corpus and the output of the extraction script.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import Scalar, as_text
from scirev.ingest.containers.record import Record
from scirev.ingest.readers.base import Origin, RecordReader, extra_json, parse
from scirev.schema.labels import IS_REVISION
from scirev.schema.raw import Annotation, IdOrigin, Revision, Row
from scirev.text import digest, fold

# Well within what a preview shows of a paragraph.
_OPENING_BYTES = 60
# An arXiv id, then perhaps the hash that the corpus gives each of the paper's files.
_FILE_NAME = re.compile(
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?[/_-]?\d{7})(?:v\d+)?(?:-[0-9a-f]{16})?(?!\d)"
)


class _User(msgspec.Struct):
    id: Scalar = None
    email: str | None = None


class _Ballot(msgspec.Struct):
    id: Scalar = None
    completed_by: _User | Scalar = None
    result: list[str | None] | None = None
    was_cancelled: bool | None = None


class _Paragraph(msgspec.Struct):
    candidate_comments: list[str]
    final_parag: str | None = None
    final_parag_clean: str | None = None
    id_parag: Scalar = None
    source_file: str | None = None
    agreement: Annotated[float, msgspec.Meta(ge=0, le=100)] | None = None
    annotations: list[_Ballot] = []


def _convert(record: Record, origin: Origin) -> Iterator[Row]:
    paragraph, further = parse(record, _Paragraph)
    text = paragraph.final_parag_clean if paragraph.final_parag is None else paragraph.final_parag
    if text is None:
        raise BadRecord("`final_parag` is missing")
    if further.get("final_parag_old") == text:
        del further["final_parag_old"]
    text_is_cut = ("final_parag",) in record.cut or ("final_parag_clean",) in record.cut
    comments, n_candidates = _comments(paragraph, record)
    published_id = as_text(paragraph.id_parag)
    source_file, paper_id = _file_and_paper(paragraph.source_file, origin.stem)
    extra = extra_json(further, record, origin)
    # None for a record without votes, which says nothing of the votes in another copy.
    votes_are_cut = ("annotations",) in record.cut or (False if paragraph.annotations else None)

    folded = fold(text)
    paper = (paper_id or "").encode()
    whole_paragraph = digest(folded)
    paragraph_id = published_id or digest(paper, whole_paragraph.encode())
    opening = digest(folded[:_OPENING_BYTES])
    ids = []
    for index, (comment, comment_is_cut) in enumerate(comments):
        texts = digest(whole_paragraph.encode(), fold(comment or ""))
        is_cut = text_is_cut or comment_is_cut
        if published_id:
            revision_id = f"{published_id}:{index}"
            id_origin = IdOrigin.NUMBERED if published_id.isdigit() else IdOrigin.PUBLISHED
        elif is_cut:
            revision_id, id_origin = f"{digest(paper, texts.encode())}:{index}", IdOrigin.CUT_TEXT
        elif paper_id:
            revision_id, id_origin = digest(paper, texts.encode()), IdOrigin.PAPER_AND_TEXT
        else:
            revision_id, id_origin = texts, IdOrigin.TEXT
        ids.append(revision_id)
        yield Revision(
            revision_id,
            comment,
            text,
            paper_id,
            before_is_cut=comment_is_cut,
            after_is_cut=text_is_cut,
            extra=extra,
            source_file=source_file,
            paragraph_id=paragraph_id,
            candidate_index=index,
            n_candidates=n_candidates,
            published_agreement=paragraph.agreement,
            votes_are_cut=votes_are_cut,
            id_origin=id_origin.value,
            text_digest=None if is_cut else texts,
            opening_digest=opening,
        )
    if paragraph.annotations:
        yield from _votes(paragraph.annotations, ids, record, origin)


def _comments(paragraph: _Paragraph, record: Record) -> tuple[list[tuple[str | None, bool]], int | None]:
    """Each candidate's text and whether it is cut, and the number of candidates if that is certain."""
    comments: list[tuple[str | None, bool]] = [(text, False) for text in paragraph.candidate_comments]
    if ("candidate_comments",) not in record.cut:
        if not comments:
            raise BadRecord("`candidate_comments` is empty")
        return comments, len(comments)
    if ("candidate_comments", len(comments) - 1) in record.cut:
        comments[-1] = (comments[-1][0] or None, True)
    # A whole ballot has a vote for each candidate, also for those that the preview hides.
    counts = [
        len(ballot.result)
        for number, ballot in enumerate(paragraph.annotations)
        if ballot.result and not ballot.was_cancelled and ("annotations", number, "result") not in record.cut
    ]
    comments += [(None, True)] * (max([1, *counts]) - len(comments))
    return comments, len(comments) if counts else None


def _votes(ballots: list[_Ballot], ids: list[str], record: Record, origin: Origin) -> Iterator[Annotation]:
    for number, ballot in enumerate(ballots):
        if ballot.was_cancelled or not ballot.result:
            continue
        result = ("annotations", number, "result")
        if result not in record.cut and len(ballot.result) != len(ids):
            raise BadRecord("an annotation does not have exactly one vote for each candidate")
        user = ballot.completed_by
        name = as_text(user.id) or as_text(user.email) if isinstance(user, _User) else as_text(user)
        ballot_is_cut = ("annotations", number) in record.cut
        if ballot_is_cut and (name is None or ("annotations", number, "completed_by") in record.cut):
            # Without its voter, the vote would count again when the whole file arrives.
            continue
        annotator = name and origin.pseudonyms.of(name)
        slot = _server_id(ballot, ballots) or annotator or f"unnamed_{number + 1}"
        for index, (item_id, vote) in enumerate(zip(ids, ballot.result, strict=False)):
            if vote and (*result, index) not in record.cut:
                yield Annotation(IS_REVISION.name, item_id, annotator, slot, [IS_REVISION.label(vote)])


def _server_id(ballot: _Ballot, ballots: list[_Ballot]) -> str | None:
    """Tells that two files hold the same ballot, even if one has its voter's id and the other their address.

    The corpus's ids have eight digits. Short ones are somebody's own numbering, which two files can share
    by chance.
    """
    number = as_text(ballot.id) or ""
    return number if len(number) > 5 and sum(other.id == ballot.id for other in ballots) == 1 else None


@lru_cache(maxsize=1024)
def _file_and_paper(source_file: str | None, stem: str) -> tuple[str | None, str | None]:
    """The scripts write one file for each LaTeX file, and only its name tells the paper."""
    if not source_file:
        paper = _FILE_NAME.fullmatch(stem)
        return (f"{stem}.jsonl", paper[1]) if paper else (None, None)
    paper = _FILE_NAME.match(source_file)
    return source_file, paper[1] if paper else None


READER = RecordReader(
    name="earlyscirev",
    dataset=IS_REVISION.dataset,
    required_fields=(("final_parag", "candidate_comments"), ("final_parag_clean", "candidate_comments")),
    convert=_convert,
    public_fields=frozenset(_Paragraph.__struct_fields__) - {"annotations"} | {"final_parag_old", "result"},
)
