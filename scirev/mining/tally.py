"""What became of the papers and their passages."""

import logging
from collections import Counter
from collections.abc import Iterator

from scirev.documents.latex.limits import SkipReason
from scirev.documents.latex.paper import SkippedPaper
from scirev.documents.paper_ids import PaperIds
from scirev.mining.batches import Mined
from scirev.text import spelt

_PAPERS_PER_REPORT = 1000

log = logging.getLogger("scirev")


class Tally:
    def __init__(self) -> None:
        self.n_mined = self.n_refused_files = 0
        self.skipped: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self._contents: set[int] = set()
        self._paper_ids = PaperIds()

    def with_distinct_id(self, mined: Mined) -> Mined:
        paper = mined.paper
        if paper.skipped or not mined.path:
            return mined
        prefix = self._paper_ids.prefix(
            paper.paper_id, mined.path, {hash(row.paragraph) for row in paper.rows}
        )
        if not prefix:
            return mined
        paper_id = spelt(prefix) + paper.paper_id
        log.warning("Another paper is named %s too, so this one's id is %s", paper.paper_id, paper_id)
        rows = [row._replace(paper_id=paper_id) for row in paper.rows]
        return mined._replace(paper=paper._replace(paper_id=paper_id, rows=rows))

    def admit(self, mined: Mined) -> bool:
        """Counts a paper, and says whether its rows are to be written."""
        paper = mined.paper
        if skipped := paper.skipped or self._as_duplicate(mined):
            log.warning("Skipped %s (%s): %s", skipped.paper_id, skipped.reason, skipped.detail)
            self.skipped[skipped.reason] += 1
            self.n_refused_files += mined.is_refused_input
            return False
        self.n_mined += 1
        self.dropped.update(paper.dropped)
        if self.n_mined % _PAPERS_PER_REPORT == 0:
            log.info("Mined %s papers so far", f"{self.n_mined:,}")
        return True

    def lines(self) -> Iterator[str]:
        for title, counts in (("Papers skipped", self.skipped), ("Passages dropped", self.dropped)):
            if counts:
                yield f"{title}: {', '.join(f'{reason} {n:,}' for reason, n in counts.most_common())}"

    def _as_duplicate(self, mined: Mined) -> SkippedPaper | None:
        paper = mined.paper
        if not paper.rows:
            return None
        if (content := hash(tuple(paper.rows))) in self._contents:
            return SkippedPaper(paper.paper_id, SkipReason.DUPLICATE, "the same paper was mined already")
        self._contents.add(content)
        return None
