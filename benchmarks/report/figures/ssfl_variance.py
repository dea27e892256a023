"""The spread of AUC against I_sample: a row of panels for each dataset, and one for the poster's numbers."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import chdtri

from benchmarks.analysis.pipelines import POSTER_SETTINGS, Pipeline, variance_rows
from benchmarks.experiments._ssfl_tables import arrows, poster_row
from benchmarks.experiments._values import dataset_label
from benchmarks.experiments.ssfl_variance import NAME, draws, spread
from benchmarks.records.results import Results
from benchmarks.report import style
from benchmarks.report.figures import _ssfl
from benchmarks.report.uncertainty import Estimate


def draw(results: Results) -> Figure:
    datasets = results.datasets_in(NAME)
    if not datasets:
        return _ssfl.not_run("Spread against I_sample")
    figure = style.figure(1.0 + 2.1 * (len(datasets) + 1))
    *ours, posters = figure.subplots(len(datasets) + 1, 2, sharey="row")
    settings = results.config["experiments"][NAME]
    for dataset, panels in zip(datasets, ours, strict=True):
        title = dataset_label(results, dataset).text
        _panels(panels, variance_rows(settings), partial(_measured, results, dataset), title)
    _panels(posters, variance_rows(POSTER_SETTINGS), _published, _ssfl.POSTER)
    _ssfl.legend(figure)
    style.caption(
        figure,
        f"The standard deviation of test AUC over {settings['draws']} draws of the unlabelled rows (B) and "
        "of the projection (C), for one fitted kernel. Bands and bars: 95% intervals, if AUC is normal over "
        "draws. A spread of zero is not drawn. Each row has its own vertical scale. "
        + _ssfl.caveats(results.select(NAME)),
    )
    return figure


def _measured(results: Results, dataset: str, pipeline: Pipeline) -> Estimate:
    deviation, freedom = spread(draws(results, dataset, pipeline)) or (0, 0)
    if not deviation:
        return Estimate()
    return Estimate(deviation, *(deviation * np.sqrt(freedom / chdtri(freedom, [0.025, 0.975]))))


def _published(pipeline: Pipeline) -> Estimate:
    return Estimate(float(poster_row(NAME, pipeline.kernel, pipeline.name)["sd"]))


def _panels(
    panels: list[Axes], rows: list[list[Pipeline]], point: Callable[[Pipeline], Estimate], title: str
) -> None:
    panels[0].set_ylabel("Standard deviation of AUC")
    for axes, pipelines in zip(panels, zip(*rows, strict=True), strict=True):
        axes.set_title(f"{title}\n{arrows(pipelines[0].stages)}")
        points = {pipeline: point(pipeline) for pipeline in pipelines}
        if all(np.isnan(each.mean) for each in points.values()):
            axes.text(0.5, 0.5, "No spread measured", transform=axes.transAxes, ha="center", color=style.GREY)
            axes.tick_params(bottom=False, labelbottom=False, left=False, labelleft=False)
            continue
        for place, kernel in enumerate(_ssfl.KERNELS):
            own = [pipeline for pipeline in pipelines if pipeline.kernel == kernel]
            means, lows, highs, _ = zip(*map(points.__getitem__, own), strict=True)
            # Side by side, so that the bars do not hide each other.
            x = np.array([pipeline.landmarks for pipeline in own]) * 1.06 ** (place - 1.5)
            style.band(axes, x, means, lows, highs, label=kernel, **_ssfl.look(kernel))
        style.log_axis(axes, "x")
        style.log_axis(axes, "y")
        axes.yaxis.set_major_formatter(lambda value, _: np.format_float_positional(value, 10, trim="-"))
        low, high = (
            extreme(each.mean for each in points.values() if each.mean > 0) for extreme in (min, max)
        )
        axes.update_datalim(
            [(1, 10 ** np.floor(np.log10(low))), (1, 10 ** np.ceil(np.log10(high)))], updatex=False
        )
        axes.set(xlabel="I_sample", xticks=sorted({pipeline.landmarks for pipeline in pipelines}))
