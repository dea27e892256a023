"""RankBoost's AUC against its rounds: all of them, and the later ones close up."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from benchmarks.analysis.pipelines import Pipeline, baseline_rows
from benchmarks.experiments._ssfl_tables import entries_of
from benchmarks.experiments._values import dataset_label, gap
from benchmarks.experiments.ssfl_baselines import NAME
from benchmarks.records.results import Entry, Results
from benchmarks.report import style
from benchmarks.report.figures import _ssfl
from benchmarks.report.uncertainty import Estimate

CLOSE_UP = 25  # The right panel starts at this many times fewer rounds than the longest model has.


def draw(results: Results) -> Figure:
    datasets = results.datasets_in(NAME)
    if not datasets:
        return _ssfl.not_run("AUC against rounds")
    figure = style.figure(0.9 + 2.3 * len(datasets))
    rows = baseline_rows(results.config["experiments"][NAME])
    later = max(max(row.rounds or 0 for row in rows) // CLOSE_UP, 1)
    shown, estimates = [], []
    for dataset, panels in zip(datasets, figure.subplots(len(datasets), 2, squeeze=False), strict=True):
        entries = {row: entries_of(results, NAME, dataset, row) for row in rows}
        shown += [entry for own in entries.values() for entry in own]
        for axes, first in zip(panels, (1, later), strict=True):
            axes.set_title(f"{dataset_label(results, dataset).text}\nfrom round {first:,}")
            estimates += _panel(axes, entries, first)
    _ssfl.legend(figure)
    style.caption(
        figure,
        "RankBoost's own score after each number of rounds. Points: the rows of the baseline table, in their "
        "95% intervals over resampled test rows. The curves are only reported: no setting is chosen by them. "
        + _ssfl.caveats(shown, estimates),
    )
    return figure


def _panel(axes: Axes, entries: dict[Pipeline, list[Entry]], first: int) -> list[Estimate]:
    curves = {
        row.kernel: entry.facts["auc_by_round"]
        for row, own in entries.items()
        for entry in own
        if entry.state == "done" and "auc_by_round" in entry.facts
    }
    if not curves:
        style.placeholder(axes, gap([entry for own in entries.values() for entry in own]).text.capitalize())
        return []
    # RankBoost is deterministic, so one seed's curve is every seed's.
    for kernel, curve in curves.items():
        rounds, colour = np.array(curve["rounds"]), _ssfl.look(kernel)["color"]
        for part, line in {"test": "-", "train": ":"}.items():
            values = np.array(curve[part])[rounds >= first]
            axes.plot(rounds[rounds >= first], values, line, color=colour, label=f"{kernel}, {part} rows")
    points = {row: _ssfl.auc_estimate(own) for row, own in entries.items()}
    for row, point in points.items():
        look, x = _ssfl.look(row.kernel), row.rounds or 0
        axes.vlines(x, point.low, point.high, color=look["color"], linewidth=0.9)
        axes.plot(x, point.mean, look["marker"], color=look["color"])
    style.log_axis(axes)
    if first > 1:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.set(xlabel="Rounds", ylabel="AUC")
    return list(points.values())
