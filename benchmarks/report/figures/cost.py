"""Quality against training time: Table 4's runs, a panel for each dataset."""

import math
import statistics

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.experiments._adios import QUALITY, SHORTEST, methods_of
from benchmarks.experiments._values import dataset_label, gap
from benchmarks.records.results import Results
from benchmarks.report import style
from benchmarks.report.figures import _panels
from benchmarks.report.uncertainty import Estimate, estimate


def draw(results: Results) -> Figure:
    datasets = results.datasets_in("table4")
    if not datasets:
        figure = style.figure(3)
        style.placeholder(figure.subplots(), "Quality against training time: this run trains no method.")
        return figure
    n_rows = math.ceil(len(datasets) / (3 if len(datasets) < 10 else 4))
    n_columns = math.ceil(len(datasets) / n_rows)
    figure = style.figure(1.1 + 2.3 * n_rows)
    estimates = []
    for index, dataset in enumerate(datasets):
        axes = figure.add_subplot(n_rows, n_columns, index + 1, xlabel="Training time (s)")
        axes.set_title(dataset_label(results, dataset).text.replace(" (", "\n("))
        if index % n_columns == 0:
            axes.set_ylabel("Quality (%)")
        estimates += _panel(axes, results, dataset)
    entries = results.select("table4")
    _panels.legend(figure, results, entries, linestyle="")
    style.caption(
        figure,
        "The methods of Table 4. Up and to the left is better. Quality is the mean of macro-F1, micro-F1 and "
        "P@5. Time is that of one fit, without tuning or Algorithm 1. Bars: 95% intervals over resampled "
        "test rows, and over folds and seeds where there are several. "
        + ("Hollow: timed on the reference run's machine. " if any(e.from_reference for e in entries) else "")
        + _panels.caveats(entries, estimates, table="Table 4"),
    )
    return figure


def _panel(axes: Axes, results: Results, dataset: str) -> list[Estimate]:
    entries = results.select("table4", dataset=dataset)
    done = [entry for entry in entries if entry.state == "done"]
    if not done:
        style.placeholder(axes, gap(entries).text.capitalize())
        return []
    estimates, times = [], []
    for method in methods_of(done):
        own = [entry for entry in done if entry.method == method]
        quality, look = estimate(own, QUALITY), style.look(results, method)
        seconds = max(statistics.fmean(entry.metrics["fit_seconds"] for entry in own), SHORTEST)
        fill = "white" if any(entry.from_reference for entry in own) else look["color"]
        axes.vlines(seconds, quality.low, quality.high, color=look["color"], linewidth=0.9)
        axes.plot(seconds, quality.mean, markersize=5.5, markerfacecolor=fill, **look)
        estimates.append(quality)
        times.append(seconds)
    time_axis(axes, times)
    return estimates


def time_axis(axes: Axes, times: list[float]) -> None:
    style.log_axis(axes)
    # Out to whole decades, so that there are always two labelled ticks.
    axes.set_xlim(
        10 ** math.floor(math.log10(min(times) / 1.3)), 10 ** math.ceil(math.log10(max(times) * 1.3))
    )
