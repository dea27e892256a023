"""Figure 1: each trained network, drawn from its recorded layers."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Patch

from benchmarks.analysis.frame import Frame
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import values

Layer = dict[str, Any]

# The paper's code: green inputs, grey hidden units, red outputs.
_KINDS: dict[str, dict[str, Any]] = {
    "input": {"facecolor": "#CCECE3", "edgecolor": style.GREEN, "label": "features"},
    "hidden": {"facecolor": "#EEEEEE", "edgecolor": style.GREY, "label": "hidden units"},
    "output": {"facecolor": "#F7DFCC", "edgecolor": style.VERMILION, "label": "predicted labels", "lw": 2},
}
_BOX_WIDTH, _BOX_HEIGHT = 0.8, 0.54


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits("figure1")
    trained = fits.done.only(lambda entry: "layers" in entry.facts)
    if not trained:
        return None
    datasets, methods = fits.by("dataset"), fits.by("method")
    figure = style.figure(2.5 * len(datasets), width=6)
    top = max(max(_depths(entry.facts["layers"]).values()) for entry in trained)
    for dataset, row in zip(
        datasets, figure.subplots(len(datasets), len(methods), squeeze=False), strict=True
    ):
        for method, axes in zip(methods, row, strict=True):
            title = f"{values.dataset_label(frame, dataset).text}\n{frame.name_of(method)}"
            if entry := next(iter(trained.where(dataset=dataset, method=method)), None):
                _network(axes, entry.facts["layers"], top)
                title += f", {entry.facts['parameters']:,} parameters"
            else:
                _panels.not_done(axes, methods[method].where(dataset=dataset))
            axes.set_title(title, loc="center")
    figure.legend(handles=[Patch(**kind) for kind in _KINDS.values()], loc="upper center", ncols=3)
    return layout.finished(figure, title="Figure 1. The networks, as they were trained")


def _network(axes: Axes, layers: list[Layer], top: int) -> None:
    depths = _depths(layers)
    places, boxes = {}, {}
    for layer in layers:
        name = layer["name"]
        level = [other for other in depths if depths[other] == depths[name]]
        x, y = places[name] = 1.15 * (level.index(name) - (len(level) - 1) / 2), depths[name]
        corner = x - _BOX_WIDTH / 2, y - _BOX_HEIGHT / 2
        rounded = "round,pad=0,rounding_size=0.06"
        boxes[name] = FancyBboxPatch(corner, _BOX_WIDTH, _BOX_HEIGHT, rounded, **_KINDS[layer["kind"]])
        axes.add_patch(boxes[name])
        axes.text(x, y + 0.1, name, ha="center", va="center", fontweight="bold")
        axes.text(x, y - 0.13, f"{layer['width']:,} units", ha="center", va="center", fontsize="small")
        for source in layer["inputs"]:
            arrow = FancyArrowPatch(
                places[source],
                places[name],
                patchA=boxes[source],
                patchB=boxes[name],
                arrowstyle="-|>",
                mutation_scale=9,
                color=style.INK,
            )
            axes.add_patch(arrow)
    axes.set(xlim=(-1.3, 1.3), ylim=(-0.4, top + 0.4))
    axes.set_axis_off()


def _depths(layers: list[Layer]) -> dict[str, int]:
    """The longest path from the input to each layer. A layer is listed after those that it reads."""
    depths: dict[str, int] = {}
    for layer in layers:
        depths[layer["name"]] = max((depths[source] + 1 for source in layer["inputs"]), default=0)
    return depths
