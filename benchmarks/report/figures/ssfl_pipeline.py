"""The poster's pipeline: what each stage does, and which stages each variant takes."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from benchmarks.analysis.frame import Frame
from benchmarks.analysis.pipelines import STAGES, arrows
from benchmarks.report import layout, style
from benchmarks.tables import say

# Each stage's name, what it does, the rows that it is fitted on, and its colour.
_BOXES = {
    "A": ("Learn a kernel", "RankBoost: K = ⟨Φ, Φ⟩\nor a network on pairs", "labelled rows", style.BLUE),
    "B": ("Kernel features", "K(x, z) for sampled z;\nwhitened if orth.", "unlabelled rows", style.GREEN),
    "C": ("Project", "a Gaussian\nrandom matrix", "", style.ORANGE),
    "D": ("Classify", "a linear SVM\nwith C = 1", "labelled rows", style.PURPLE),
}
# What enters each stage, and what leaves the last.
_FLOWS = ("sparse\nrow x", "Φ(x)\nor K", "I_sample\nfeatures", "100\nfeatures", "score")
_HALF_WIDTH, _TOP, _BOTTOM = 0.32, 5.2, 2.9


def draw(frame: Frame) -> Figure | None:
    if not frame.fits("ssfl-method"):
        return None
    figure = style.figure(2.7)
    axes = figure.subplots()
    axes.set(xlim=(-0.75, 3.7), ylim=(-0.6, 6.4))
    axes.set_axis_off()
    for x, stage in enumerate(_BOXES):
        _stage(axes, x, stage)
    middle = (_TOP + _BOTTOM) / 2
    for x, flow in enumerate(_FLOWS):
        _arrow(axes, (x - 1 + _HALF_WIDTH, middle), (x - _HALF_WIDTH, middle))
        axes.text(x - 0.5, middle + 0.15, flow, ha="center", va="bottom", fontsize=6.5)
    for place, stages in enumerate(reversed(STAGES)):
        _route(axes, 2.1 - 0.75 * place, stages)
    return layout.finished(figure, say("poster.pipeline_caption"), title="The poster's four stages")


def _stage(axes: Axes, x: int, stage: str) -> None:
    name, action, rows, colour = _BOXES[stage]
    corner, size = (x - _HALF_WIDTH, _BOTTOM), (2 * _HALF_WIDTH, _TOP - _BOTTOM)
    rounded = "round,pad=0,rounding_size=0.03"
    axes.add_patch(FancyBboxPatch(corner, *size, rounded, mutation_aspect=4, fc=(colour, 0.15), ec=colour))
    axes.text(x, _TOP - 0.4, stage, ha="center", va="center", fontsize=11, weight="bold")
    axes.text(x, _TOP - 0.95, name, ha="center", va="center", fontsize=7.5)
    axes.text(x, _BOTTOM + 0.6, action, ha="center", va="center", fontsize=6, color=style.GREY)
    if rows:
        axes.text(x, _TOP + 0.7, rows, ha="center", va="bottom", fontsize=7)
        _arrow(axes, (x, _TOP + 0.65), (x, _TOP))


def _route(axes: Axes, y: float, stages: str) -> None:
    axes.text(-0.15, y, arrows(stages), ha="right", va="center")
    axes.plot([0, len(_BOXES) - 1], [y, y], color=style.GREY, linewidth=0.8)
    for x, (stage, (*_, colour)) in enumerate(_BOXES.items()):
        if stage in stages:
            axes.plot(x, y, "o", color=colour, markersize=11)
            axes.text(
                x, y, stage, ha="center", va="center_baseline", fontsize=7, color="white", weight="bold"
            )


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    line = {"arrowstyle": "-|>", "color": style.GREY, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=line)
