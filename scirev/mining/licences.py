"""How arXiv's metadata snapshot names a paper and its versions."""

from scirev.documents.latex.paper import arxiv_id


def licence_key(paper_id: str) -> str:
    """The form in which the snapshot names a paper. An id that is not arXiv's stays as it is.

    >>> [licence_key(name) for name in ("arXiv-2301.10303v4", "math_0607446", "math.GT/0309136v2", "zest")]
    ['2301.10303', 'math/0607446', 'math/0309136', 'zest']
    """
    return arxiv_id(paper_id, with_version=False) or paper_id


def version_number(paper_id: str) -> int | None:
    """
    >>> [version_number(name) for name in ("arXiv-2301.10303v14", "solv-int/9901001", "zest_v2")]
    [14, None, None]
    """
    version = (arxiv_id(paper_id) or paper_id).removeprefix(licence_key(paper_id))
    # Nine digits always fit a column of numbers.
    return int(version[1:10]) if version else None
