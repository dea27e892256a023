"""Figure 2: a row of two panels for each dataset and metric."""

from itertools import product

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say, values

# Each curve's horizontal axis, the step of its ticks, and the labels that it scores.
_CURVES = {"g1": ("Labels in G1 (%)", 25, "G2"), "train": ("Training rows used (%)", 20, "all labels")}


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits("figure2")
    if not fits.done:
        return None
    rows = list(product(fits.by("dataset").values(), fits.columns(["macro_f1"])))
    figure, points = style.figure(1.8 * len(rows)), []
    for (own, column), panels in zip(rows, figure.subplots(len(rows), 2, squeeze=False), strict=True):
        for (curve, (xlabel, step, labels)), axes in zip(_CURVES.items(), panels, strict=True):
            ylabel = _panels.axis_label(f"{say('paper.figure2_subject', [column])} on {labels}", column)
            axes.set(xlabel=xlabel, ylabel=ylabel, xlim=(0, 104), xticks=range(0, 101, step))
            axes.set_title(values.dataset_label(frame, own.dataset).text)
            points += _panel(axes, own, curve, column)
    _panels.legend(figure)
    title = "Figure 2. The scores as G1 grows, and as the training set shrinks"
    caption = _panels.caption(say("paper.figure2_caption", fits), fits, points)
    return layout.finished(figure, caption, title=title)


def _panel(axes: Axes, fits: Fits, curve: str, column: Column) -> list[_panels.Point]:
    fits, drawn = fits.only(lambda entry: entry.setting.startswith(curve)), []
    if not fits.done:
        _panels.not_done(axes, fits)
    for method in fits.done.by("method"):
        settings = fits.where(method=method).by_setting(curve)
        points = [_panels.point(own, column) for own in settings.values()]
        means, lows, highs, _ = zip(*points, strict=True)
        shares = [100 * share for share in settings]
        style.band(
            axes,
            shares,
            means,
            lows,
            highs,
            label=fits.frame.name_of(method),
            **style.look(fits.frame, method),
        )
        drawn += points
    return drawn
