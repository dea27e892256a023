"""RankBoost's AUC against its rounds: all of them, and the later ones close up."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.pipelines import Pipeline, baseline_rows
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import poster, say, values

CLOSE_UP = 25  # The right panel starts at this many times fewer rounds than the longest model has.


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits("ssfl-baselines").only(lambda entry: entry.method in ("stumps", "grids"))
    if not fits.done:
        return None
    datasets, rows = fits.by("dataset"), baseline_rows(frame.settings("ssfl-baselines"))
    figure = style.figure(1.8 * len(datasets))
    drawn: list[_panels.Point] = []
    later = max(max(row.rounds or 0 for row in rows) // CLOSE_UP, 1)
    for own, panels in zip(datasets.values(), figure.subplots(len(datasets), 2, squeeze=False), strict=True):
        points = {row: _panels.point(row.among(own), poster.AUC) for row in rows}
        drawn += points.values()
        for axes, first in zip(panels, (1, later), strict=True):
            axes.set_title(f"{values.dataset_label(frame, own.dataset).text}\nfrom round {first:,}")
            _panel(axes, own, points, first)
    _panels.legend(figure)
    caption = _panels.caption(say("poster.rounds_caption", frame), fits, drawn)
    return layout.finished(figure, caption, title="RankBoost's AUC against its rounds")


def _panel(axes: Axes, fits: Fits, points: dict[Pipeline, _panels.Point], first: int) -> None:
    # RankBoost is deterministic, so one seed's curve is every seed's.
    curves = {
        entry.method: entry.facts["auc_by_round"] for entry in fits.done if "auc_by_round" in entry.facts
    }
    if not curves:
        _panels.not_done(axes, fits)
        return
    for kernel in filter(curves.get, _panels.KERNELS):
        rounds, colour = np.array(curves[kernel]["rounds"]), _panels.kernel_look(kernel)["color"]
        for part, line in {"test": "-", "train": ":"}.items():
            aucs = np.array(curves[kernel][part])[rounds >= first]
            axes.plot(rounds[rounds >= first], aucs, line, color=colour, label=f"{kernel}, {part} rows")
    for row, point in points.items():
        look, x = _panels.kernel_look(row.kernel), row.rounds or 0
        axes.vlines(x, point.low, point.high, color=look["color"], linewidth=0.9)
        axes.plot(x, point.mean, look["marker"], color=look["color"])
    style.log_axis(axes)
    if first > 1:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.set(xlabel="Rounds", ylabel="AUC")
