"""The spread of AUC against I_sample: a row of panels for each dataset, and one for the poster's numbers."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import chdtri

from benchmarks.analysis.estimates import pooled_spread
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.pipelines import POSTER_SETTINGS, Pipeline, arrows, variance_rows
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.report.figures._panels import Point
from benchmarks.tables import say, values

NAME = "ssfl-variance"


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits(NAME)
    if not fits.done:
        return None
    datasets, rows = fits.by("dataset"), variance_rows(frame.settings(NAME))
    figure = style.figure(1.6 * (len(datasets) + 1))
    *ours, posters = figure.subplots(len(datasets) + 1, 2, sharey="row")
    for (dataset, own), panels in zip(datasets.items(), ours, strict=True):
        _row(panels, rows, partial(_measured, own), values.dataset_label(frame, dataset).text)
    _row(
        posters,
        variance_rows(POSTER_SETTINGS),
        lambda each: Point(float(each.printed(NAME)["sd"])),
        _panels.POSTER,
    )
    _panels.legend(figure)
    caption = _panels.caption(say("poster.variance_caption", frame), fits)
    return layout.finished(figure, caption, title="The spread of AUC against I_sample")


def _measured(fits: Fits, pipeline: Pipeline) -> Point:
    deviation, freedom = pooled_spread(pipeline.draws_among(fits), "auc")
    tails = [fits.frame.level / 2, 1 - fits.frame.level / 2]
    return (
        Point(deviation, *(deviation * np.sqrt(freedom / chdtri(freedom, tails)))) if deviation else Point()
    )


def _row(
    panels: list[Axes], rows: list[list[Pipeline]], point: Callable[[Pipeline], Point], title: str
) -> None:
    panels[0].set_ylabel("Standard deviation of AUC")
    for axes, pipelines in zip(panels, zip(*rows, strict=True), strict=True):
        axes.set_title(f"{title}\n{arrows(pipelines[0].stages)}")
        points = {pipeline: point(pipeline) for pipeline in pipelines}
        if all(np.isnan(each.mean) for each in points.values()):
            axes.text(0.5, 0.5, "No spread measured", transform=axes.transAxes, ha="center", color=style.GREY)
            axes.tick_params(bottom=False, labelbottom=False, left=False, labelleft=False)
            continue
        for place, kernel in enumerate(_panels.KERNELS):
            own = [pipeline for pipeline in pipelines if pipeline.kernel == kernel]
            means, lows, highs, _ = zip(*map(points.__getitem__, own), strict=True)
            # Side by side, so that the bars do not hide each other.
            x = np.array([pipeline.landmarks for pipeline in own]) * 1.06 ** (place - 1.5)
            style.band(axes, x, means, lows, highs, label=kernel, **_panels.kernel_look(kernel))
        style.log_axis(axes, "x")
        style.log_axis(axes, "y")
        axes.yaxis.set_major_formatter(lambda value, _: np.format_float_positional(value, 10, trim="-"))
        decades = np.log10([each.mean for each in points.values() if each.mean > 0])
        axes.update_datalim(
            [(1, 10 ** np.floor(min(decades))), (1, 10 ** np.ceil(max(decades)))], updatex=False
        )
        axes.set(xlabel="I_sample", xticks=sorted({pipeline.landmarks for pipeline in pipelines}))
