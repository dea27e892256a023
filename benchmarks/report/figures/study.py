"""A study's curves: a panel for each setting that takes numbers, and a line for each dataset."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import estimate, lead, scaled
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.experiments.study import curves, row_name
from benchmarks.records.runs import STUDY
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say

_DECADES_FOR_A_LOG_AXIS = 1.2
_SPREAD = 0.16  # Inches.


def draw(frame: Frame) -> dict[str, Figure]:
    studies = [name for name in frame.experiments if curves(frame.settings(name)) and frame.fits(name).done]
    return {name.removeprefix(STUDY): _figure(frame, name) for name in studies}


def _figure(frame: Frame, experiment: str) -> Figure:
    settings = frame.settings(experiment)
    fits, varied = frame.fits(experiment).where(method=settings["method"], part=""), curves(settings)
    column = fits.columns(["auc" if settings.get("task") == "binary" else "quality"])[0]
    figure = style.figure(0.4 + 1.7 * len(varied), width=style.COLUMN)
    panels, by_dataset = figure.subplots(len(varied), squeeze=False)[:, 0], fits.by("dataset")
    for axes, (name, numbers) in zip(panels, varied.items(), strict=True):
        axes.axhline(0, color=style.GREY, linewidth=0.6)
        for place, (dataset, own) in enumerate(by_dataset.items()):
            means, below, above = zip(*(_change(own, {name: each}, column) for each in numbers), strict=True)
            # A little to the side, or the bars would hide each other.
            inches = _SPREAD * ((place + 0.5) / len(by_dataset) - 0.5)
            aside = axes.transData + ScaledTranslation(inches, 0, figure.dpi_scale_trans)
            bars = axes.errorbar(
                numbers, means, [below, above], label=dataset, elinewidth=0.6, **style.nth_look(place)
            )
            for artist in bars.get_children():
                artist.set_transform(aside)
        axes.set(xlabel=name, ylabel=f"Change in {column.title}" + (" (points)" if column.percent else ""))
        _mark(axes, numbers)
    _panels.legend(figure, n_columns=2)
    method = frame.name_of(settings["method"])
    caption = _panels.caption(say("studies.caption", method, column, frame.level, varied), fits)
    return layout.finished(figure, caption, title=f"How {method} depends on its settings")


def _change(fits: Fits, changes: dict[str, float], column: Column) -> tuple[float, float, float]:
    """From the method itself, and how far its interval reaches below and above."""
    terms = lead(fits.where(setting=row_name(changes)), fits.where(setting=""), column.name)
    found = estimate(scaled(terms, column.scale), min_fits=fits.frame.rules.min_seeds)
    if found.effect is None:
        return math.nan, 0, 0
    low, high = found.intervals(fits.frame.level) if found.intervals else (found.effect, found.effect)
    return found.effect, max(found.effect - low, 0), max(high - found.effect, 0)


def _mark(axes: Axes, numbers: list[float]) -> None:
    if numbers[0] > 0 and math.log10(numbers[-1] / numbers[0]) >= _DECADES_FOR_A_LOG_AXIS:
        style.log_axis(axes)
    if len(numbers) <= 6:
        axes.set_xticks(numbers, [f"{number:g}" for number in numbers])
