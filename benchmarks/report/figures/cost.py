"""Quality against training time: Table 4's runs, a panel for each dataset."""

import math
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.ranks import SHORTEST
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say, values


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits("table4")
    if not fits.done:
        return None
    datasets, looks = fits.by("dataset"), {method: style.look(frame, method) for method in fits.by("method")}
    n_rows = math.ceil(len(datasets) / (3 if len(datasets) < 10 else 4))
    n_columns = math.ceil(len(datasets) / n_rows)
    figure, points = style.figure(1.6 * n_rows), []
    for index, (dataset, own) in enumerate(datasets.items()):
        axes = figure.add_subplot(n_rows, n_columns, index + 1)
        axes.set_title(values.dataset_label(frame, dataset).text.replace(" (", "\n("))
        if own.done:
            points += _panel(axes, own.done.by("method"), looks)
        else:
            _panels.not_done(axes, own)
        axes.set_xlabel("Training time (s)" if index + n_columns >= len(datasets) else "")
        axes.set_ylabel("" if index % n_columns else "Quality (%)")
    _panels.legend_of_methods(figure, fits, linestyle="")
    return layout.finished(figure, _panels.caption(say("paper.cost", fits), fits, points, "Table 4"))


def _panel(axes: Axes, methods: dict[str, Fits], looks: dict[str, dict]) -> list[_panels.Point]:
    points = [_panels.point(fits, Column("quality")) for fits in methods.values()]
    times = [max(fmean(fits.values("fit_seconds")), SHORTEST) for fits in methods.values()]
    _, lows, highs, _ = zip(*points, strict=True)
    axes.vlines(times, lows, highs, colors=[looks[method]["color"] for method in methods], linewidth=0.9)
    for method, seconds, quality in zip(methods, times, points, strict=True):
        fill = "white" if methods[method].where(from_reference=True) else looks[method]["color"]
        axes.plot(seconds, quality.mean, markersize=5.5, markerfacecolor=fill, **looks[method])
    _panels.time_axis(axes, times)
    axes.margins(y=0.08)
    axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
    return points
