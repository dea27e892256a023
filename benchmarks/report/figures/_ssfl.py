"""What the poster's figures share."""

from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from benchmarks.experiments._values import FROM_REFERENCE
from benchmarks.records.results import Entry
from benchmarks.report import style
from benchmarks.report.figures._panels import gaps
from benchmarks.report.uncertainty import Estimate, estimate

POSTER = "The poster, on the challenge's data"

KERNELS = ("stumps", "grids", "neural-20-20", "neural-100-10")


def look(kernel: str) -> dict[str, Any]:
    return style.nth_look(KERNELS.index(kernel))


def not_run(title: str) -> Figure:
    figure = style.figure(2.0)
    style.placeholder(figure.subplots(), f"{title}: this run has none of its datasets or kernels.")
    return figure


def auc_estimate(entries: Sequence[Entry]) -> Estimate:
    """AUC as a fraction, as the poster gives it, in its 95% interval."""
    mean, low, high, problem = estimate(entries, ["auc"])
    return Estimate(mean / 100, low / 100, high / 100, problem)


def legend(figure: Figure) -> None:
    """One entry for each label in any panel."""
    handles: dict[str, Artist] = {}
    for axes in figure.axes:
        lines, labels = axes.get_legend_handles_labels()
        handles |= dict(zip(labels, lines, strict=True))
    if handles:
        columns = 4 if len(handles) <= 4 else 3
        figure.legend(list(handles.values()), list(handles), loc="outside upper center", ncols=columns)


def caveats(entries: Sequence[Entry], estimates: Iterable[Estimate] = ()) -> str:
    sentences = list(gaps(entries, estimates, table="this figure's table"))
    if any(entry.from_reference for entry in entries):
        sentences.append(f"Some or all results: {FROM_REFERENCE.text.lower()}")
    return " ".join(sentences)
