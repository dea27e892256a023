"""What the figures of measured scores share: points with intervals, legends and captions."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import Term, estimate
from benchmarks.analysis.frame import Fits
from benchmarks.report import style
from benchmarks.tables import values

POSTER = "The poster, on the challenge's data"
KERNELS = ("stumps", "grids", "neural-20-20", "neural-100-10")


class Point(NamedTuple):
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan
    problem: str = ""  # Why a measured score has no interval.


def point(fits: Fits, column: Column) -> Point:
    """A cell's score, in its interval over folds, seeds and resampled test rows."""
    found = estimate([Term(column.scale, fits, column.name)])
    if found.effect is None:
        return Point(problem=found.remark if fits.done else "")
    if found.intervals is None:
        return Point(found.effect, problem=found.remarks[-1])
    return Point(found.effect, *found.intervals(fits.frame.level))


def kernel_look(kernel: str) -> dict[str, Any]:
    return style.nth_look(KERNELS.index(kernel))


def not_done(axes: Axes, fits: Fits) -> None:
    style.placeholder(axes, values.gap(fits).text.capitalize())


def legend_of_methods(figure: Figure, fits: Fits, **line: Any) -> None:
    methods = fits.done.by("method")
    labels = [values.label(method, own) for method, own in methods.items()]
    handles = [Line2D([], [], markersize=5.5, **style.look(fits.frame, method) | line) for method in methods]
    names = [f"{label.text} {label.marks}".rstrip() for label in labels]
    figure.legend(handles, names, loc="upper center", ncols=5, handletextpad=0.4)


def legend(figure: Figure, n_columns: int = 4) -> None:
    """One entry for each label in any panel."""
    handles: dict[str, Artist] = {}
    for axes in figure.axes:
        lines, labels = axes.get_legend_handles_labels()
        handles |= dict(zip(labels, lines, strict=True))
    figure.legend(list(handles.values()), list(handles), loc="upper center", ncols=n_columns)


def caption(text: str, fits: Fits, points: Iterable[Point] = (), table: str = "its table") -> str:
    """The text, then the legend's marks, the runs that are missing, and any damaged file."""
    sentences = [text, *(f"{note.mark} {note.text}" for note in values.label("", fits).notes)]
    if missing := len(fits) - len(fits.done):
        sentences.append(f"Missing: {missing} of {len(fits)} results; {table} says why.")
    sentences += dict.fromkeys(each.problem for each in points if each.problem)
    return " ".join(sentences)


def time_axis(axes: Axes, times: list[float]) -> None:
    style.log_axis(axes)
    # Out to whole decades, so that there are always two labelled ticks.
    lowest, highest = math.floor(math.log10(min(times) / 1.3)), math.ceil(math.log10(max(times) * 1.3))
    decades = range(lowest, highest + 1, 1 + (highest - lowest) // 4)
    axes.set(
        xticks=[10**each for each in decades], xlim=(10**lowest, 10**highest), xlabel="Training time (s)"
    )


def axis_label(name: str, column: Column) -> str:
    return f"{name} (%)" if column.percent else name


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
