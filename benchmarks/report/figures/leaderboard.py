"""The leaderboard as Demšar's diagram, by the first metric that was asked for, or else by quality."""

from matplotlib.figure import Figure

from benchmarks.analysis.frame import Frame
from benchmarks.analysis.ranks import Contest
from benchmarks.report.figures import ranks


def draw(frame: Frame) -> Figure | None:
    fits = Contest.of_leaderboard(frame).fits
    column = fits.columns(["quality"])[0]
    return ranks.diagram(Contest(fits, any_pair=True, metric=column.name), column)
