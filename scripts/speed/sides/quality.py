"""The quality of multi-label scores, by one rule for every side."""

from adios.common.arrays import Labels, Scores
from adios.common.metrics import precision_at_k
from adios.common.thresholds import ScoreHistogram


def of_scores(Y: Labels, scores: Scores) -> dict[str, float]:
    """P@5, and micro-F1 at the best single cut, so that no side's threshold rule enters."""
    histogram = ScoreHistogram(Y.shape[1])
    histogram.add(Y, scores)
    return {"p@5": precision_at_k(Y, scores), "micro_f1": float(histogram.f1_by_single_cut()[1].max())}
