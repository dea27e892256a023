"""The score against the number of trials: a row of panels for each aim, with a curve for each method."""

import math
from collections import defaultdict
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from benchmarks.analysis import means
from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import Estimate
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.searches import PARTS
from benchmarks.experiments.tuning import searched
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say

_HANDLE = 22  # Points, for the line before a name in the legend.


def draw(frame: Frame) -> Figure | None:
    fits = searched(frame)
    if not fits.searches:
        return None
    aims = list(map(fits.column, dict.fromkeys(search.aim for search in fits.searches)))
    parts = [part for part in PARTS if any(part in search.trials[0] for search in fits.searches)]
    tuned = fits.by("method")
    figure, names = style.figure(2.3 * len(aims)), []
    for aim, panels in zip(aims, figure.subplots(len(aims), len(parts), squeeze=False), strict=True):
        methods = [method for method, own in tuned.items() if aim.name in {each.aim for each in own.searches}]
        for part, axes in zip(parts, panels, strict=True):
            for place, method in enumerate(methods):
                is_multilabel = frame.multilabel.where(method=method)
                look = style.look(frame, method) if is_multilabel else style.nth_look(place)
                if scores := curve(tuned[method], aim, part):
                    axes.plot(range(1, len(scores) + 1), scores, label=frame.name_of(method), **look)
            axes.set(title=f"On the {part} rows", xlabel="Trials", ylabel=_panels.axis_label(aim.title, aim))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        legend = panels[-1].legend(handles=panels[0].lines, loc="center left", bbox_to_anchor=(1, 0.5))
        names += legend.get_texts()
    caption = _panels.caption(say("tuning.caption", fits.searches, frame), fits, table="the report")
    return layout.finished(figure, caption, right=layout.widest(names) + _HANDLE)


def curve(fits: Fits, aim: Column, part: str) -> list[float]:
    """One method's mean score after each number of trials."""
    searches = [each for each in fits.searches if each.aim == aim.name and aim.name in each.scores(0, part)]
    scores = []
    for n in range(1, max((len(search.trials) for search in searches), default=0) + 1):
        by_dataset = defaultdict(list)
        for search in searches:
            by_dataset[search.entry.dataset].append(
                search.scores(search.best_of_first(n, aim), part).get(aim.name, math.nan)
            )
        found = {dataset: Estimate(effect=fmean(own)) for dataset, own in by_dataset.items()}
        scores.append(aim.scale * (means.over_datasets(fits.frame, found).effect or 0))
    return scores
