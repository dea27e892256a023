"""What the figures of measured scores share: a legend of methods, and a word on what they leave out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmarks.experiments._adios import methods_of
from benchmarks.experiments._values import method_label
from benchmarks.records.results import Entry, Results
from benchmarks.report import style
from benchmarks.report.uncertainty import Estimate


def legend(figure: Figure, results: Results, entries: Sequence[Entry], **line: Any) -> None:
    done = [entry for entry in entries if entry.state == "done"]
    if methods := methods_of(done):
        labels = [
            method_label(method, [entry for entry in done if entry.method == method]) for method in methods
        ]
        handles = [Line2D([], [], markersize=5.5, **style.look(results, method) | line) for method in methods]
        names = [f"{label.text} {label.marks}".rstrip() for label in labels]
        figure.legend(handles, names, loc="outside upper center", ncols=5, handletextpad=0.4)


def caveats(entries: Sequence[Entry], estimates: Iterable[Estimate], *, table: str) -> str:
    """The legend's marks, the runs that are missing, and any damaged file."""
    marks = [f"{note.mark} {note.text}" for note in method_label("", entries).notes]
    return " ".join([*marks, *gaps(entries, estimates, table=table)])


def gaps(entries: Sequence[Entry], estimates: Iterable[Estimate], *, table: str) -> Iterator[str]:
    if missing := sum(entry.state != "done" for entry in entries):
        yield f"Missing: {missing} of {len(entries)} results; {table} says why."
    yield from dict.fromkeys(each.problem for each in estimates if each.problem)


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
