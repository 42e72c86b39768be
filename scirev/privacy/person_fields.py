"""Which fields name a person."""

import re
from enum import IntEnum
from functools import lru_cache

ROLES = "annotator|rater|coder|judge|reviewer|labell?er|worker|expert|observer|user"
EMAIL = r"[\w.%+-]+(?:@|\\u0040)[\w-]+(?:\.[\w-]*)*"
# In running text, `recall@10` and `file@2x.png` are no addresses, and a full stop is no part of one.
EMAIL_IN_TEXT = r"[\w.%+'-]*\w@(?:[\w-]+\.)+(?!png|jpe?g)[^\W\d_]{2,}"

_ANNOTATOR_WORD = (
    rf"(?:{ROLES}|assignee|evaluator|assessor|adjudicator|grader|scorer|tagger|turker|participant|respondent"
    r"|annotat(?:eur|rice|ore)|anotador|bewerter)s?(?:name|id)?"
    r"|(?:completed|created|updated|annotated|labell?ed|reviewed|checked|rated|coded|judged|assigned)_?(?:by|to)"
)
_OTHER_PERSON_WORD = (
    r"(?:(?:co)?author|editor|reviser|writer|proofreader|translator|contributor|submitter|owner|student|person"
    r"|supervisor|auteur|autor)s?(?:name|id)?|e?mails?|contact|login|nickname|(?:first|last|full|sur)_?name"
    r"|(?!sorted|grouped|ordered|ranked|generated|predicted)[a-z]+e[dn]_?by"
)
_ABOUT_ANNOTATOR, _ABOUT_OTHER = (
    re.compile(rf"(?:^|_)(?:{words})(?:_|\d|$)") for words in (_ANNOTATOR_WORD, _OTHER_PERSON_WORD)
)
# `reviewer_comment` holds what a person wrote, not who they are.
_THEIR_WORK = re.compile(
    r"(?:comment|note|label|score|rating|text|instruction|annotation|confidence|count|agreement|feedback"
    r"|decision|answer|vote|choice|time|prompt|query|question|message|input|response|rewrite|edit|summary"
    r"|revision|version|draft|intent|intention|language|level|type|country|experience|status)s?_?\d*$"
)


class Names(IntEnum):
    """Whom the values of a field name."""

    NOBODY = 0
    # As `name`, which is a person's only if it looks like one.
    PERHAPS_SOMEBODY = 1
    SOMEBODY = 2
    AN_ANNOTATOR = 3


@lru_cache(maxsize=4096)
def named_by(key: str) -> Names:
    """
    >>> [named_by(key).name for key in ("annot_1.annotator", "Revised by", "name", "reviewer_comment")]
    ['AN_ANNOTATOR', 'SOMEBODY', 'PERHAPS_SOMEBODY', 'NOBODY']
    """
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()
    if _THEIR_WORK.search(words):
        return Names.NOBODY
    if _ABOUT_ANNOTATOR.search(words):
        return Names.AN_ANNOTATOR
    if _ABOUT_OTHER.search(words) or words in ("by", "who"):
        return Names.SOMEBODY
    return Names.PERHAPS_SOMEBODY if words in ("name", "names", "nom") else Names.NOBODY


def is_person_field(key: str) -> bool:
    """
    >>> [is_person_field(key) for key in ("raterName", "author", "decoder", "name")]
    [True, True, False, False]
    """
    return named_by(key) >= Names.SOMEBODY
