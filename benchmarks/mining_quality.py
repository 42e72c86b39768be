"""The recall of mining and the accuracy of the detector: `python -m benchmarks.mining_quality --data DIR`."""

from pathlib import Path

import click
import numpy as np
import polars as pl

from benchmarks.corpora import raw_tables
from scirev.detector import with_detections
from scirev.detector.model import THRESHOLD
from scirev.documents.latex.sources import read_papers
from scirev.mining import mine_paper
from scirev.mining.frames import rows_frame
from scirev.text.words import Floats

N_FOLDS, N_SPLITS = 10, 5


def labelled_pairs(data: Path) -> pl.DataFrame:
    return pl.read_ndjson(data / "latex" / "model_labelled_pairs.jsonl")


def recall_and_yield(data: Path) -> tuple[float, float]:
    """The share of model-labelled revisions whose line ranges overlap a row's, and the rows per paper."""
    papers = list(map(mine_paper, read_papers(data / "latex" / "papers")))
    rows = rows_frame([row for paper in papers for row in paper.rows])
    revisions = labelled_pairs(data).filter("is_revision")
    proposed = revisions.join(rows, ["paper_id", "source_file"], suffix="_row").filter(
        pl.col("paragraph_file") == pl.col("source_file"),
        *(
            pl.col(f"{text}_line_start") <= pl.col(f"{text}_line_end_row")
            for text in ("comment", "paragraph")
        ),
        *(
            pl.col(f"{text}_line_end") >= pl.col(f"{text}_line_start_row")
            for text in ("comment", "paragraph")
        ),
    )
    return proposed["id"].n_unique() / len(revisions), len(rows) / len(papers)


def voted_pairs(data: Path) -> pl.DataFrame:
    """The preview's candidates with both texts whose visible human votes agree, with their scores."""
    tables = raw_tables(data / "previews" / "earlyscirev_preview.txt")
    is_for = pl.col("labels").list.first() == "revision"
    votes = tables["annotations"].group_by(revision_id="item_id").agg(share=is_for.mean())
    pairs = tables["revisions"].join(votes, "revision_id", validate="1:1").filter(pl.col("share") != 0.5)
    return with_detections(pairs, "text_before", "text_after").drop_nulls("score")


def calibration_error(scores: Floats, labels: Floats) -> float:
    """The mean gap between score and frequency, over ten equal ranges of scores."""
    gaps = np.bincount(np.minimum(scores * 10, 9).astype(int), scores - labels)
    return float(np.abs(gaps).sum() / len(scores))


def report(name: str, runs: list[Floats], labels: Floats) -> None:
    from sklearn.metrics import cohen_kappa_score, roc_auc_score

    accuracies = [np.mean((scores >= THRESHOLD) == labels) for scores in runs]
    kappa = np.mean([cohen_kappa_score(labels, scores >= THRESHOLD) for scores in runs])
    print(
        f"{name}: {len(labels)} pairs, {labels.mean():.0%} revisions; accuracy {np.mean(accuracies):.3f} "
        f"({min(accuracies):.3f} to {max(accuracies):.3f}), kappa {kappa:.2f}, "
        f"AUC {np.mean([roc_auc_score(labels, scores) for scores in runs]):.3f}, "
        f"calibration error {np.mean([calibration_error(scores, labels) for scores in runs]):.3f}"
    )


@click.command()
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    """Print the figures of docs/mining.md. --data is the folder of real test data."""
    from scirev.detector.training import unseen_scores

    print("Recall {:.3f}, with {:.1f} candidates a paper".format(*recall_and_yield(data)))
    pairs = labelled_pairs(data)
    runs = [unseen_scores(pairs, N_FOLDS, seed) for seed in range(N_SPLITS)]
    report("Model-labelled, unseen papers", runs, pairs["is_revision"].to_numpy())
    voted = voted_pairs(data)
    unanimous = voted.filter(pl.col("published_agreement") == 100)
    for name, part in (("Human, two votes agree", voted), ("Human, all three agree", unanimous)):
        report(name, [part["score"].to_numpy()], (part["share"] > 0.5).to_numpy())


if __name__ == "__main__":
    main()
