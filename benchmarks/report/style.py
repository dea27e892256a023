"""The one look of every figure."""

import logging
import re
import tempfile
import textwrap
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from benchmarks.analysis.frame import Frame
from benchmarks.errors import UserError

COLUMN, WIDTH = 3.25, 7.0  # Inches: one column of a paper, and both.
INK, GREY = "#222222", "#666666"
# For the diagrams, whose boxes have their names in them.
BLUE, VERMILION, GREEN, ORANGE, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"

_OWN_STYLE = Path(__file__).parent / "templates" / "figures.mplstyle"
# These have looks that differ as much as they can. Figure 2's come first.
_FIRST = (
    *("adios-mbc", "mlp", "mlp-matched", "adios-rnd", "br", "fastxml", "mlcs", "plst", "adios-plus"),
    *("classifier-chains", "label-tree", "mlp-asl", "prior", "random-forest", "boosted-trees"),
    *("chain-ensemble", "ml-knn", "c-gmvae", "tabm"),
)
# The last gets the first's colour, so it is nothing like a circle. Stars and hexagons get unlike colours.
_MARKERS = (*"osD^vp><*PXd", (6, 1, 0), "h", (3, 1, 0), "H", (4, 1, 0))
_N_LOOKS = 17 * 16  # Pairs of a marker and a colour. The numbers have no common factor, so every pair occurs.
_DASHES = ("-", "--", "-.", ":")


@contextmanager
def applied(users: str = "") -> Iterator[None]:
    """Our style under the text of the user's, whatever matplotlibrc says. Draw and save inside it."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".mplstyle") as file:
        file.write(users)
        file.flush()
        with mpl.style.context(["default", _OWN_STYLE, file.name]):
            yield


def check(users: str) -> None:
    """Refuse a style of which Matplotlib would skip a line, with no more than a warning."""
    logger, complaints = logging.getLogger("matplotlib"), BufferingHandler(capacity=10_000)
    complaints.setLevel(logging.WARNING)
    logger.addHandler(complaints)
    try:
        with warnings.catch_warnings(record=True) as caught, applied(users):
            messages = [record.getMessage() for record in complaints.buffer]
            messages += [str(warning.message) for warning in caught]
    finally:
        logger.removeHandler(complaints)
    if messages:
        first = re.sub(r" in file \S+\.mplstyle'?", "", messages[0].strip().splitlines()[0])
        raise UserError(f"The style cannot be used. {first}")


def figure(height: float, *, width: float = WIDTH) -> Figure:
    """`height` is that of its rows of panels, in inches. `layout.finished` adds the rest."""
    return Figure(figsize=(width, height), layout="none")  # type: ignore[arg-type]


def nth_look(place: int) -> dict[str, Any]:
    """Keywords for `plot`. No series is told from another by its colour alone."""
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color", [INK])
    return {
        "color": colours[place % len(colours)],
        "marker": _MARKERS[place % len(_MARKERS)],
        "linestyle": _DASHES[place % len(_DASHES)],
    }


def look(frame: Frame, method: str) -> dict[str, Any]:
    """A method's, which follows from its name alone. A user's own has an outline."""
    by_name = len(_FIRST) + zlib.crc32(method.encode()) % (_N_LOOKS - len(_FIRST))
    found = nth_look(_FIRST.index(method) if method in _FIRST else by_name)
    return found | {"markeredgecolor": INK} if method in frame.own_methods else found


def band(axes: Axes, x: Any, y: Any, low: Any, high: Any, **line: Any) -> None:
    """A curve in its uncertainty band. A NaN breaks both. `line` is its look and label."""
    axes.fill_between(x, low, high, color=line["color"], alpha=0.17, linewidth=0)
    # A band has no width at a point that stands alone.
    axes.vlines(x, low, high, color=line["color"], alpha=0.5, linewidth=0.7)
    axes.plot(x, y, **line)


def log_axis(axes: Axes, which: str = "x") -> None:
    """A logarithmic axis in plain numbers. Matplotlib's own labels are mathtext, which is off here."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
    axis.set_minor_locator(NullLocator())


def placeholder(axes: Axes, message: str = "Not run") -> None:
    """Fill a panel that has nothing to show."""
    axes.set(xticks=[], yticks=[], facecolor="#F5F5F5")
    axes.spines[:].set_visible(False)
    text = textwrap.fill(message, 44)
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=GREY)
