"""AUC by stage: a row of panels for each dataset, and one for the poster's own numbers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.frame import Frame
from benchmarks.analysis.pipelines import POSTER_SETTINGS, SCALES, STAGES, Pipeline, arrows, stage_rows
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.report.figures._panels import Point
from benchmarks.tables import poster, say, values

NAME = "ssfl-stages"
_KERNELS = ("stumps", "grids")
_MARKERS = "oD^v"

# The pipelines of one row of the table, and their AUCs.
Series = tuple[list[Pipeline], list[Point]]


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits(NAME)
    if not fits.done:
        return None
    datasets, rows = fits.by("dataset"), stage_rows(frame.settings(NAME))
    figure, drawn = style.figure(1.5 * (len(datasets) + 1)), []
    *ours, posters = figure.subplots(len(datasets) + 1, 2, sharey="row")
    for (dataset, own), panels in zip(datasets.items(), ours, strict=True):
        series = [(row, [_panels.point(each.among(own), poster.AUC) for each in row]) for row in rows]
        _row(panels, series, values.dataset_label(frame, dataset).text, published=False)
        drawn += [point for _, points in series for point in points]
    rows = [row for row in stage_rows(POSTER_SETTINGS) if row[0].scale == SCALES[0]]
    series = [(row, [Point(float(each.printed(NAME)["auc"])) for each in row]) for row in rows]
    _row(posters, series, _panels.POSTER, published=True)
    _panels.legend(figure, 3)
    caption = _panels.caption(say("poster.stages_caption", frame), fits, drawn)
    return layout.finished(figure, caption, title="AUC by stage")


def _row(panels: list[Axes], series: list[Series], title: str, *, published: bool) -> None:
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
