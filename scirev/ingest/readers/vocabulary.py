"""The words that people use in the names of columns, sheets and files."""

import re
from functools import lru_cache

from scirev.privacy.person_fields import ROLES

_WORD_BREAK = re.compile(
    r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])"
)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Whole names of columns, each list from the surest to the least sure.
ITEMS = _listed("item item_id itemid")
USUAL_ITEMS = _listed(
    """id revision_id pair_id task_id taskid unit_id hit_id hitid assignment_task_id example_id
    instance_id sample_id sentence_id sent_id segment_id seg_id text_id paragraph_id stimulus_id case_id
    item_no item_number item_name items task unit hit example instance sample segment stimulus pair uid"""
)
POSSIBLE_ITEMS = _listed(
    """question_id qid subject_id subject case object image_id image doc_id document_id document doc
    paper_id paper file filename key sentence text paragraph excerpt utterance tweet_id tweet word
    question"""
)
SHOWN_TEXTS = _listed("text sentence paragraph passage excerpt utterance tweet abstract")
# Who sent a form, in a sheet that opens with `Timestamp`.
RESPONDENTS = _listed("email_address email e_mail username name your_name")
ROW_NUMBERS = _listed("column_1 unnamed_0 index idx index_level_0 x_1 row no nr num number 1")
LABELS = _listed("label labels")
USUAL_LABELS = _listed(
    """rating ratings code codes coding annotation answer judgment judgement verdict vote response choice
    grade score"""
)
POSSIBLE_LABELS = _listed("category categories class tag tags decision assessment value result")
QUESTIONS = _listed("criterion criteria aspect dimension facet attribute question_id question_name")
PAPERS = _listed(
    "paper_id paperid paper arxiv_id arxiv doc_id docid document_id article_id id_paper manuscript_id doi"
)

_RATERS = "annotator|rater|coder|worker|labell?er|judge|assessor|evaluator|grader|turker|annotateur"
_OTHER_PEOPLE = f"{ROLES}|performer|participant|respondent|contributor|scorer|marker|tagger|person"
RATER = re.compile(
    rf"(?:assignment_)?(?:{_RATERS})(?:s|_?id|_?name|_code)?"
    r"|(?:annotated|rated|coded|labell?ed)_by"
)
POSSIBLE_RATER = re.compile(
    rf"(?:{_OTHER_PEOPLE})(?:s|_?id|_?name)?|who|completed_by|prolific_pid|response_id"
)
RATER_WORD = re.compile(rf"{_RATERS}|{_OTHER_PEOPLE}|annot|anno|human")

# Single words.
LABEL_WORDS = frozenset((*LABELS, *USUAL_LABELS, "scores", "annotations", "answers", "votes", "tag", "tags"))
CRITERIA = frozenset(
    _listed(
        """fluency fluent clarity clear coherence cohesion adequacy relevance relevant grammar
        grammaticality grammatical readability correctness correct faithfulness factuality consistency
        quality overall meaning preservation simplicity style tone concision conciseness informativeness
        helpfulness usefulness naturalness novelty originality soundness significance completeness
        coverage acceptability formality politeness toxicity safety sentiment emotion stance intention
        intent improvement preference severity similarity spelling structure content accuracy validity
        persuasiveness specificity plausibility"""
    )
)
REMARKS = frozenset(
    _listed(
        """comment comments note notes remark remarks reason reasons rationale explanation justification
        feedback confidence conf certainty time seconds secs sec ms duration timestamp date email why"""
    )
)
TIMES = frozenset(
    _listed("round pass attempt session wave phase iteration version time timestamp date day at submitted")
)
# What is rated with an item, so that the item alone does not tell its ratings apart.
VARIANTS = frozenset(_listed("system model method condition variant candidate batch dataset corpus language"))
REFERENCES = frozenset(
    _listed(
        """gold golden truth true majority consensus final adjudicated adjudication resolved reference key
        prediction predictions predicted pred preds expected baseline"""
    )
)
SUMMARIES = frozenset(
    _listed(
        """total totals subtotal sum mean means average averages avg median mode sd std stdev stddev
        variance min max minimum maximum count kappa alpha agreement summe gesamt mittelwert moyenne
        somme"""
    )
)
_DESCRIPTIONS = _listed(
    """text texts sentence sentences paragraph title abstract description source target src tgt paper doc
    document batch split fold url link path file filename index idx id column unnamed row agree agreed
    disagreement match diff difference delta length len words tokens chars characters num number size year
    month venue journal conference domain field topic genre section page line position order rank lang
    language difficulty priority status flag flagged checked done is has type kind group category class
    dataset corpus author authors editor license licence before after old new original revised input
    output prompt context start end offset age gender country ip created updated precision recall loss
    epoch step steps bleu rouge sari auc acc error rate ratio percent probability prob weight height width
    price cost latency temperature seed lat lon latitude longitude name level frequency freq distance
    progress finished recorded recipient channel external collector"""
)
# A column with one of these in its name holds no annotator's labels.
NOT_RATINGS = REMARKS | TIMES | REFERENCES | SUMMARIES | frozenset(_DESCRIPTIONS)
ANSWERS = frozenset(
    _listed(
        """yes no unsure maybe true false positive negative neutral pos neg good bad other none accept
        reject tie better worse same low medium high"""
    )
)
_PARTS_OF_WORK = _listed(
    """sheet tabelle feuil feuille hoja table part set chunk shard train training test valid validation
    eval evaluation pilot main study experiment exp run trial data results raw clean cleaned fixed
    corrected copy backup bak draft latest first second third all merged combined export week v rev edited
    annotated labeled labelled rated coded items pairs revisions sample of by from and for the tmp temp
    full small large"""
)
# Words of the lists above that are names too.
NAMES = frozenset(_listed("gold golden page max min sum lang day price seed key"))
# In the name of a file, where they are seldom people.
DATES_AND_SPLITS = frozenset(
    _listed(
        """january february march april may june july august september october november december jan feb mar
        apr jun jul aug sep sept oct nov dec spring summer autumn fall winter dev val"""
    )
)
# None of these tells who somebody is.
GENERIC = (
    NOT_RATINGS | CRITERIA | LABEL_WORDS | VARIANTS | frozenset((*_PARTS_OF_WORK, "n", "item", "question"))
)


@lru_cache(maxsize=16_384)
def words(name: str) -> tuple[str, ...]:
    """
    >>> words("HITId"), words("Rater2 (label)")
    (('hit', 'id'), ('rater', '2', 'label'))
    """
    return tuple(word.casefold() for word in _WORD_BREAK.split(name) if word)


def key_of(name: str) -> str:
    return "_".join(words(name))


def is_generic(name: str) -> bool:
    """Whether a name is made of known words alone, and so names nobody."""
    return all(word in GENERIC or word.isdigit() for word in words(name))


def is_criterion(name: str) -> bool:
    """
    >>> [is_criterion(name) for name in ("Meaning preservation", "fluency_score", "Q2", "A_fluency")]
    [True, True, True, False]
    """
    is_numbered = re.fullmatch(r"(q|question|criterion)_\d+", key_of(name))
    return bool(is_numbered or (CRITERIA.intersection(words(name)) and is_generic(name)))


def is_numbered_rater(name: str) -> bool:
    """
    >>> [is_numbered_rater(name) for name in ("rater_a", "Coder 12", "label2", "rater", "user_age")]
    [True, True, True, False, False]
    """
    parts = words(name)
    if len(parts) != 2 or not (parts[1].isdigit() or len(parts[1]) == 1):
        return False
    return bool(RATER_WORD.fullmatch(parts[0])) or parts[0] in (*LABELS, "rating", "annotation", "ann")


def named(columns: tuple[str, ...], usual: tuple[str, ...]) -> list[str]:
    """The columns that have one of the usual names, in the order of those."""
    keys = {key_of(column): column for column in reversed(columns)}
    return [keys[name] for name in usual if name in keys]


@lru_cache(maxsize=256)
def paper_column(columns: tuple[str, ...]) -> str | None:
    return next(iter(named(columns, PAPERS)), None)
