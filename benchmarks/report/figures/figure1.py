"""Figure 1: each trained network, drawn from its recorded layers."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Patch

from benchmarks.experiments._values import dataset_label, gap
from benchmarks.experiments.figure1 import METHODS
from benchmarks.records.results import Results
from benchmarks.report import style

Layer = dict[str, Any]

# The paper's code: green inputs, grey hidden units, red outputs.
_KINDS: dict[str, dict[str, Any]] = {
    "input": {"facecolor": "#CCECE3", "edgecolor": style.GREEN, "label": "features"},
    "hidden": {"facecolor": "#EEEEEE", "edgecolor": style.GREY, "label": "hidden units"},
    "output": {
        "facecolor": "#F7DFCC",
        "edgecolor": style.VERMILION,
        "label": "predicted labels",
        "linewidth": 2,
    },
}
_BOX_WIDTH, _BOX_HEIGHT = 0.8, 0.54


def draw(results: Results) -> Figure:
    datasets = results.datasets_in("figure1")
    figure = style.figure(0.5 + 2.8 * max(len(datasets), 1), width=6)
    if not datasets:
        style.placeholder(figure.subplots(), "Figure 1: this run trains neither network.")
        return figure
    panels = figure.subplots(len(datasets), len(METHODS), squeeze=False)
    networks = [entry.facts["layers"] for entry in results.select("figure1") if "layers" in entry.facts]
    top = max((max(_depths(layers).values()) for layers in networks), default=1)
    for dataset, row in zip(datasets, panels, strict=True):
        for method, axes in zip(METHODS, row, strict=True):
            entries = results.select("figure1", dataset=dataset, method=method)
            title = f"{dataset_label(results, dataset).text}\n{results.name_of(method)}"
            if entries and "layers" in entries[0].facts:
                _network(axes, entries[0].facts["layers"], top)
                title += f", {entries[0].facts['parameters']:,} parameters"
            else:
                style.placeholder(axes, gap(entries).text.capitalize())
            axes.set_title(title, loc="center")
    figure.legend(handles=[Patch(**kind) for kind in _KINDS.values()], loc="outside lower center", ncols=3)
    return figure


def _network(axes: Axes, layers: list[Layer], top: int) -> None:
    depths = _depths(layers)
    places, boxes = {}, {}
    for layer in layers:
        name = layer["name"]
        level = [other for other in depths if depths[other] == depths[name]]
        x, y = places[name] = 1.15 * (level.index(name) - (len(level) - 1) / 2), depths[name]
        corner = x - _BOX_WIDTH / 2, y - _BOX_HEIGHT / 2
        boxes[name] = FancyBboxPatch(
            corner,
            _BOX_WIDTH,
            _BOX_HEIGHT,
            boxstyle="round,pad=0,rounding_size=0.06",
            **_KINDS[layer["kind"]],
        )
        axes.add_patch(boxes[name])
        axes.text(x, y + 0.1, name, ha="center", va="center", fontweight="bold")
        axes.text(x, y - 0.13, f"{layer['width']:,} units", ha="center", va="center", fontsize=7)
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
