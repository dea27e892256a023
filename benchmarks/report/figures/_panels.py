"""What the figures of measured scores share: points with intervals, legends and captions."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import Estimate, Term, estimate
from benchmarks.analysis.frame import Fits
from benchmarks.report import style
from benchmarks.tables import values
from benchmarks.tables.sentences import paragraphs

POSTER = "The poster, on the challenge's data"
KERNELS = ("stumps", "grids", "neural-20-20", "neural-100-10")
_UNNAMED = re.compile(r"_(child|container|nolegend)|None$")


class Point(NamedTuple):
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan
    problem: str = ""  # Why a measured score has no interval.


def point(fits: Fits, column: Column) -> Point:
    """A cell's score, in its interval over folds, seeds and resampled test rows."""
    return point_of(estimate([Term(column.scale, fits, column.name)]), fits)


def point_of(found: Estimate, fits: Fits) -> Point:
    if found.effect is None:
        return Point(problem=found.remark if fits.done else "")
    if found.intervals is None:
        return Point(found.effect, problem=found.remarks[-1])
    return Point(found.effect, *found.intervals(fits.frame.level))


def kernel_look(kernel: str) -> dict[str, Any]:
    return style.nth_look(KERNELS.index(kernel))


def not_done(axes: Axes, fits: Fits) -> None:
    style.placeholder(axes, values.gap(fits).text.capitalize())


def legend(figure: Figure, n_columns: int = 4) -> None:
    """One entry for each label in any panel, in as many of these columns as there is room for."""
    # Matplotlib's own search would leave out a name that starts with "_".
    lines: list[Any] = [line for axes in figure.axes for line in (*axes.lines, *axes.containers)]
    handles = {name: each for each in lines if not _UNNAMED.match(name := str(each.get_label()))}
    drawn = figure.legend(list(handles.values()), list(handles), loc="upper center", ncols=n_columns)
    if n_columns > 1 and drawn.get_window_extent().width > figure.bbox.width:
        drawn.remove()
        legend(figure, n_columns - 1)


def caption(text: str, fits: Fits, points: Iterable[Point] = (), table: str = "its table") -> str:
    """The text, then how the methods were run, the runs that are missing, and any damaged file."""
    sentences = [text, *paragraphs("ranks.footing", fits)]
    if missing := len(fits) - len(fits.done):
        sentences.append(f"Missing: {missing} of {len(fits)} results; {table} says why.")
    sentences += dict.fromkeys(each.problem for each in points if each.problem)
    return " ".join(sentences)


def axis_label(name: str, column: Column) -> str:
    return f"{name} (%)" if column.percent else name
