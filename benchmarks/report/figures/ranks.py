"""Demšar's diagram for each metric. Bars join the methods that do not differ. Lengths are in points."""

import math
from textwrap import fill

from matplotlib import rcParams
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import Frame
from benchmarks.analysis.ranks import ENOUGH_DATASETS, Contest, Ranking
from benchmarks.experiments import summary
from benchmarks.report import layout, style
from benchmarks.tables import say

_GAP = 4
_LONGEST_LINE = 20  # Characters of a name.


def draw(frame: Frame) -> dict[str, Figure]:
    drawn = {name: diagram(contest, column) for name, contest, column in summary.contests(frame)}
    return {name: figure for name, figure in drawn.items() if figure}


def diagram(contest: Contest, column: Column) -> Figure | None:
    """None for one dataset, whose ranks only repeat the order of its scores."""
    ranking = contest.rankings([column]).get(column.name)
    if not ranking or ranking.n_datasets < 2:
        return None
    figure, frame = style.figure(1, width=style.COLUMN), contest.frame
    ranks = [ranking.mean_ranks[method] for method in ranking.best_first]
    labels = []
    for method, rank in zip(ranking.best_first, ranks, strict=True):
        text = f"{fill(frame.name_of(method), _LONGEST_LINE)} ({rank:.2f})"
        weight = "bold" if method in frame.own_methods else "normal"
        labels.append(_text(figure, 0, 0, text, weight=weight))
    _lay_out(figure, ranking, ranks, labels)
    caption = say("ranks.diagram", contest, column, ranking)
    return layout.captioned(figure, caption, f"Mean rank by {column.full_title}")


def _lay_out(figure: Figure, ranking: Ranking, ranks: list[float], labels: list[Text]) -> None:
    """From the top: the critical difference, the axis, the bars, and a row for a label on each side."""
    k, n_left, line = len(ranks), math.ceil(len(ranks) / 2), 1.4 * rcParams["font.size"]
    widths = [layout.widest([label]) + 2 * _GAP for label in labels]
    width = max(layout.POINTS_AN_INCH * style.COLUMN, max(widths[:n_left]) + max(widths[n_left:]) + 2 * line)
    # A label lies above its line, and must end before the line turns up. The axis is as long as that allows.
    left = [(1, line), *zip(ranks[:n_left], widths, strict=False)]
    right = [
        (max(k, 1 + ranking.critical_difference), line),
        *zip(ranks[n_left:], widths[n_left:], strict=True),
    ]
    unit = min((width - a - b) / (last - first) for first, a in left for last, b in right if last > first)
    origin = max(room - unit * rank for rank, room in left)

    def x(rank: float) -> float:
        return origin + unit * rank

    cliques, row = ranking.cliques, line * max(len(label.get_text().splitlines()) for label in labels)
    bottom = _GAP + n_left * row
    axis = bottom + _GAP * (len(cliques) + 1)
    ruler = axis + 2 * line
    start, end = x(1), x(1 + ranking.critical_difference)
    thin = [[(x(1), axis), (x(k), axis)], [(start, ruler), (end, ruler)]]
    thin += [[(side, ruler - 2), (side, ruler + 2)] for side in (start, end)]
    thin += [[(x(rank), axis), (x(rank), axis + 3)] for rank in range(1, k + 1)]
    for rank in range(1, k + 1, math.ceil(line / unit)):
        _text(figure, x(rank), axis + _GAP, str(rank), ha="center")
    too_few = (
        f" ({ranking.n_datasets} datasets: too few to conclude)"
        if ranking.n_datasets < ENOUGH_DATASETS
        else ""
    )
    said = _text(figure, 0, ruler + 3, f"CD = {ranking.critical_difference:.2f}{too_few}")
    said.set_x(max(min(start, width - layout.widest([said]) - _GAP), 0))

    for place, (rank, label) in enumerate(zip(ranks, labels, strict=True)):
        is_left = place < n_left
        edge, y = _GAP if is_left else width - _GAP, bottom - row * (place + 1 if is_left else k - place)
        label.set(position=(edge, y + 1), ha="left" if is_left else "right")
        thin.append([(x(rank), axis), (x(rank), y), (edge, y)])
    bars = []
    for place, clique in enumerate(cliques, 1):
        first, last = ranking.mean_ranks[clique[0]], ranking.mean_ranks[clique[-1]]
        bars.append([(x(first) - 1, axis - _GAP * place), (x(last) + 1, axis - _GAP * place)])
    for lines, colour, thickness in (thin, style.GREY, 0.6), (bars, style.INK, 2.2):
        figure.add_artist(
            LineCollection(lines, colors=colour, linewidths=thickness, transform=said.get_transform())
        )
    figure.set_size_inches(width / layout.POINTS_AN_INCH, (ruler + line + _GAP) / layout.POINTS_AN_INCH)


def _text(figure: Figure, x: float, y: float, text: str, ha: str = "left", weight: str = "normal") -> Text:
    in_points = Affine2D().scale(1 / layout.POINTS_AN_INCH) + figure.dpi_scale_trans
    return figure.text(
        x, y, text, transform=in_points, ha=ha, va="bottom", weight=weight, size=0.9 * rcParams["font.size"]
    )
