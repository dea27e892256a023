"""A figure's margins, from the sizes of its texts. All lengths are in points.

Matplotlib's own layouts measure every artist of every panel, which takes as long as drawing them.
"""

from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

POINTS_AN_INCH = 72
_GAP = 4


def captioned(figure: Figure, caption: str, title: str) -> Figure:
    """Neither is drawn. They go with the figure as the two lines of its label, for `saving` to store."""
    figure.set_label(f"{title}\n{caption}")
    return figure


def finished(figure: Figure, caption: str = "", *, title: str = "", right: float = 0) -> Figure:
    """Its height so far is that of its panels. It grows by their labels and its legend."""
    width = POINTS_AN_INCH * figure.get_figwidth()
    legend_width = legend_height = 0.0
    for legend in figure.legends:
        legend_width, legend_height = (
            POINTS_AN_INCH * side / figure.dpi for side in legend.get_window_extent().size
        )
    n_rows, n_columns = figure.axes[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
    _space_rows(figure, n_rows, legend_height)  # First, since a panel's height decides its ticks.
    _space_columns(figure, n_columns, max(width, legend_width), right)
    return captioned(figure, caption, title)


def widest(texts: list[Text]) -> float:
    measure = text_to_path.get_text_width_height_descent
    lines = [(line, text.get_fontproperties()) for text in texts for line in text.get_text().splitlines()]
    return max((measure(line, font, False)[0] for line, font in lines), default=0)


def _space_rows(figure: Figure, n_rows: int, top: float) -> None:
    titles = [axes.get_title(side) for axes in figure.axes for side in ("left", "center", "right")]
    above = max(_height(text, "axes.titlesize") for text in titles) + rcParams["axes.titlepad"]
    below = max(_place_xlabel(figure, axes) for axes in figure.axes)
    top, between, bottom = top + above + 2 * _GAP, above + below + _GAP, below + 2 * _GAP
    panels = POINTS_AN_INCH * figure.get_figheight()
    height = top + panels + (n_rows - 1) * between + bottom
    figure.set_figheight(height / POINTS_AN_INCH)
    figure.subplots_adjust(top=1 - top / height, bottom=bottom / height, hspace=n_rows * between / panels)


def _space_columns(figure: Figure, n_columns: int, width: float, right: float) -> None:
    """The figure grows wider only where long names would leave the panels no room."""
    labels = [_place_ylabel(figure, axes) for axes in figure.axes]
    left, right = max(labels[::n_columns]) + _GAP, right + 4 * _GAP
    del labels[::n_columns]
    between = max(labels, default=0) + 2 * _GAP
    margins = left + (n_columns - 1) * between + right
    panels = max(width - margins, width / 3)
    width = margins + panels
    figure.set_figwidth(width / POINTS_AN_INCH)
    figure.subplots_adjust(left=left / width, right=1 - right / width, wspace=n_columns * between / panels)


def _place_ylabel(figure: Figure, axes: Axes) -> float:
    """Returns the room that the ticks and the label take."""
    if not axes.axison:
        return 0
    ticks = rcParams["ytick.major.size"] + rcParams["ytick.major.pad"] + widest(axes.get_yticklabels())
    axes.yaxis.set_label_coords(0, 0.5, offset_copy(axes.transAxes, figure, x=-ticks - _GAP, units="points"))
    return ticks + _GAP + _height(axes.get_ylabel(), "axes.labelsize")


def _place_xlabel(figure: Figure, axes: Axes) -> float:
    if not axes.axison:
        return 0
    ticks = rcParams["xtick.major.size"] + rcParams["xtick.major.pad"] + _height("0", "xtick.labelsize")
    axes.xaxis.set_label_coords(0.5, 0, offset_copy(axes.transAxes, figure, y=-ticks - 2, units="points"))
    return ticks + _height(axes.get_xlabel(), "axes.labelsize")


def _height(text: str, setting: Any) -> float:
    return 1.25 * FontProperties(size=rcParams[setting]).get_size_in_points() * len(text.splitlines())
