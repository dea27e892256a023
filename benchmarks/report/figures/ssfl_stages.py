"""AUC by stage: a row of panels for each dataset, and one for the poster's own numbers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.pipelines import POSTER_SETTINGS, SCALES, STAGES, Pipeline, stage_rows
from benchmarks.experiments._ssfl_tables import arrows, entries_of, poster_row
from benchmarks.experiments._values import dataset_label
from benchmarks.experiments.ssfl_stages import NAME
from benchmarks.records.results import Results
from benchmarks.report import style
from benchmarks.report.figures import _ssfl
from benchmarks.report.uncertainty import Estimate

_KERNELS = ("stumps", "grids")
_MARKERS = "oD^v"

# The pipelines of one row of the table, and their AUCs.
Series = tuple[list[Pipeline], list[Estimate]]


def draw(results: Results) -> Figure:
    datasets = results.datasets_in(NAME)
    if not datasets:
        return _ssfl.not_run("AUC by stage")
    figure = style.figure(1.0 + 2.0 * (len(datasets) + 1))
    *ours, posters = figure.subplots(len(datasets) + 1, 2, sharey="row")
    rows, estimates = stage_rows(results.config["experiments"][NAME]), []
    for dataset, panels in zip(datasets, ours, strict=True):
        series = [
            (row, [_ssfl.auc_estimate(entries_of(results, NAME, dataset, each)) for each in row])
            for row in rows
        ]
        _panels(panels, series, dataset_label(results, dataset).text, published=False)
        estimates += [point for _, points in series for point in points]
    rows = [row for row in stage_rows(POSTER_SETTINGS) if row[0].scale == SCALES[0]]
    series = [
        (row, [Estimate(float(poster_row(NAME, each.kernel, each.name)["auc"])) for each in row])
        for row in rows
    ]
    _panels(posters, series, _ssfl.POSTER, published=True)
    _ssfl.legend(figure)
    style.caption(
        figure,
        "A: RankBoost's features. B: the kernel against I_sample unlabelled rows. C: random projection to "
        "100. D: a linear SVM with C = 1, on raw features or on ones normalised to one spread. Bars: 95% "
        "intervals over resampled test rows, and over seeds where there are several. Each row has its own "
        "vertical scale. " + _ssfl.caveats(results.select(NAME), estimates),
    )
    return figure


def _panels(panels: list[Axes], series: list[Series], title: str, *, published: bool) -> None:
    sizes = list(dict.fromkeys(row[-1].landmarks for row, _ in series))
    panels[0].set_ylabel("Test AUC")
    for axes, kernel in zip(panels, _KERNELS, strict=True):
        own = [(row[-1], points) for row, points in series if row[0].kernel == kernel]
        axes.set_title(f"{title}\n{kernel}, {own[0][0].rounds:,} rounds")
        axes.set_xticks(range(len(STAGES)), map(arrows, STAGES))
        axes.set_xlim(-0.5, len(STAGES) - 0.5)
        axes.grid(axis="x", visible=False)
        for place, (pipeline, points) in enumerate(own):
            x = np.arange(len(STAGES)) + 0.6 * ((place + 0.5) / len(own) - 0.5)
            means, lows, highs, _ = zip(*points, strict=True)
            colour = style.GREY if published else style.nth_look(1 + SCALES.index(pipeline.scale))["color"]
            marker = _MARKERS[sizes.index(pipeline.landmarks) % len(_MARKERS)]
            label = f"{'poster' if published else pipeline.scale}, I_sample {pipeline.landmarks:,}"
            axes.vlines(x, lows, highs, color=colour, linewidth=0.9)
            axes.plot(x, means, marker, color=colour, label=label)
