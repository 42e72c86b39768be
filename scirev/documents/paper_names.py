"""One name for a paper, whichever dataset and version a revision comes from."""

import re

import numpy as np
import polars as pl

from scirev.documents.latex.paper import arxiv_id
from scirev.graphs.components import joined

PAPER_COLUMNS = ("dataset", "revision_id", "paper_id", "version_before", "version_after")
IS_VERSION_LINK = pl.col("paper_id") == pl.col("version_before")
_VERSION = re.compile(r"(?<=.)(?:(?:[-_./ ]|(?<=\d))v\d{1,4}){1,3}\Z")


def paper_names(revisions: pl.DataFrame) -> pl.Series:
    """A name for each row's paper, from PAPER_COLUMNS. NULL where no paper is known.

    Where paper_id is only the earlier version, as in ParaRev, versions that were compared with one another
    are chained into a paper, named after the least of them. Pass all revisions, since any can be a link.
    """
    links = revisions.filter(IS_VERSION_LINK).select("paper_id", "version_after").drop_nulls().unique()
    versions = pl.concat(links.get_columns()).unique().sort()
    ends = (versions.search_sorted(end).to_numpy() for end in links.get_columns())
    least = dict(zip(versions, versions.gather(joined(np.arange(len(versions)), *ends)), strict=True))
    papers = revisions["paper_id"]
    names = {name: without_version(least.get(name, name)) for name in papers.drop_nulls().unique()}
    return papers.replace(names).alias("paper")


def without_version(paper_id: str) -> str:
    """
    >>> list(map(without_version, ["arXiv-2301.10303v2", "2301.10303/v1", "hep-lat9107001", "Zest/v2", "v2"]))
    ['2301.10303', '2301.10303', 'hep-lat/9107001', 'zest', 'v2']
    """
    name = _VERSION.sub("", paper_id.lower())
    return arxiv_id(name, with_version=False) or name
