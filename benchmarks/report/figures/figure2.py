"""Figure 2: a row of two panels for each dataset."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.experiments import _thresholds
from benchmarks.experiments._adios import methods_of, settings_of
from benchmarks.experiments._values import dataset_label, gap
from benchmarks.records.results import Entry, Results
from benchmarks.report import style
from benchmarks.report.figures import _panels
from benchmarks.report.uncertainty import Estimate, estimate

_AXES = {
    "g1": {"xlabel": "Labels in G1 (%)", "ylabel": "Macro-F1 on G2 (%)"},
    "train": {"xlabel": "Training rows used (%)", "ylabel": "Macro-F1 on all labels (%)"},
}


def draw(results: Results) -> Figure:
    datasets = results.datasets_in("figure2")
    figure = style.figure(0.8 + 2.3 * max(len(datasets), 1))
    if not datasets:
        style.placeholder(figure.subplots(), "Figure 2: this run has none of its datasets or methods.")
        return figure
    estimates = []
    for dataset, row in zip(datasets, figure.subplots(len(datasets), 2, squeeze=False), strict=True):
        entries = results.select("figure2", dataset=dataset)
        for name, axes in zip(_AXES, row, strict=True):
            axes.set_title(dataset_label(results, dataset).text)
            axes.set(**_AXES[name])
            estimates += _panel(
                axes, results, [entry for entry in entries if entry.setting.startswith(name)], name
            )
    entries = results.select("figure2")
    _panels.legend(figure, results, entries)
    style.caption(
        figure,
        "Bands and bars: 95% intervals over resampled test rows, and over any folds and seeds. "
        "mlp-matched has as many parameters as adios-mbc. G2 holds other labels at each size of G1. "
        f"{_thresholds.note(entries)} " + _panels.caveats(entries, estimates, table="this figure's table"),
    )
    return figure


def _panel(axes: Axes, results: Results, entries: list[Entry], name: str) -> list[Estimate]:
    if not any(entry.state == "done" for entry in entries):
        style.placeholder(axes, gap(entries).text.capitalize())
        return []
    estimates = []
    for method in methods_of(entries):
        own = [entry for entry in entries if entry.method == method]
        settings = settings_of(own, name)
        points = [estimate([e for e in own if e.setting == s], ["macro_f1"]) for s in settings.values()]
        means, lows, highs, _ = zip(*points, strict=True)
        style.band(
            axes,
            [100 * share for share in settings],
            means,
            lows,
            highs,
            label=method,
            **style.look(results, method),
        )
        estimates += points
    axes.set(xlim=(0, 104), xticks=range(0, 101, 25 if name == "g1" else 20))
    return estimates
