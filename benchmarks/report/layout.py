"""A figure's margins, from the sizes of its texts. All lengths are in points.

Matplotlib's own layouts measure every artist of every panel, which takes as long as drawing them.
"""

import textwrap

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from benchmarks.report.style import GREY

POINTS_AN_INCH = 72
_GAP = 4


def finished(figure: Figure, caption: str = "", *, title: str = "", right: float = 0) -> Figure:
    """Its height so far is that of its panels. It grows by their labels, its legend, title and caption."""
    width, panels = POINTS_AN_INCH * figure.get_size_inches()
    n_rows, n_columns = figure.axes[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
    lefts = [_place_ylabel(figure, axes) for axes in figure.axes]
    below = max(_place_xlabel(figure, axes) for axes in figure.axes)
    titles = [axes.get_title() or axes.get_title("left") or axes.get_title("right") for axes in figure.axes]
    above = max(_height(text, "axes.titlesize") for text in titles) + rcParams["axes.titlepad"]
    caption = textwrap.fill(caption, int(1.8 * width / _size("figure.labelsize")))
    legend_width = legend_height = 0.0
    for legend in figure.legends:
        legend_width, legend_height = legend.get_window_extent().size * POINTS_AN_INCH / figure.dpi

    top = _height(title, "figure.titlesize") + legend_height + above + 2 * _GAP
    bottom = _height(caption, "figure.labelsize") + below + 2 * _GAP
    left, right = max(lefts[::n_columns]) + _GAP, right + 4 * _GAP
    between_rows = below + above + _GAP
    between_columns = max((each for i, each in enumerate(lefts) if i % n_columns), default=0) + 2 * _GAP
    height = top + panels + (n_rows - 1) * between_rows + bottom
    # Long names widen the figure, where they would leave the panels no room.
    margins = left + right + (n_columns - 1) * between_columns
    width = max(width, margins + width / 3, legend_width + 2 * _GAP)
    figure.set_size_inches(width / POINTS_AN_INCH, height / POINTS_AN_INCH)
    figure.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - top / height)
    figure.subplots_adjust(
        hspace=n_rows * between_rows / panels, wspace=n_columns * between_columns / (width - margins)
    )
    figure.suptitle(title, x=_GAP / width, y=1 - _GAP / height, ha="left")
    figure.supxlabel(caption, x=_GAP / width, y=_GAP / height, ha="left", color=GREY)
    return figure


def widest(texts: list[Text]) -> float:
    measure = text_to_path.get_text_width_height_descent
    return max((measure(text.get_text(), text.get_fontproperties(), False)[0] for text in texts), default=0)


def _place_ylabel(figure: Figure, axes: Axes) -> float:
    """Returns the room that the ticks and the label take."""
    if not axes.axison:
        return 0
    ticks = _ticks("y") + widest(axes.get_yticklabels())
    axes.yaxis.set_label_coords(0, 0.5, offset_copy(axes.transAxes, figure, x=-ticks - _GAP, units="points"))
    return ticks + _GAP + _height(axes.get_ylabel(), "axes.labelsize")


def _place_xlabel(figure: Figure, axes: Axes) -> float:
    if not axes.axison:
        return 0
    ticks = _ticks("x") + _height("0", "xtick.labelsize")
    axes.xaxis.set_label_coords(0.5, 0, offset_copy(axes.transAxes, figure, y=-ticks - 2, units="points"))
    return ticks + _height(axes.get_xlabel(), "axes.labelsize")


def _ticks(axis: str) -> float:
    return rcParams[f"{axis}tick.major.size"] + rcParams[f"{axis}tick.major.pad"]


def _height(text: str, size: str) -> float:
    return 1.25 * _size(size) * len(text.splitlines())


def _size(setting: str) -> float:
    return FontProperties(size=rcParams[setting]).get_size_in_points()
