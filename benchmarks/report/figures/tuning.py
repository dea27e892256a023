"""The score against the number of trials: a panel for each aim and part, with a curve for each method."""

import math
from collections import defaultdict
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from benchmarks.analysis import means
from benchmarks.analysis.columns import Column
from benchmarks.analysis.estimates import Estimate
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.ranks import Contest
from benchmarks.analysis.searches import PARTS, Search
from benchmarks.experiments.tuning import searched
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say


def draw(frame: Frame) -> Figure | None:
    fits = searched(frame)
    if not fits.searches:
        return None
    aims = list(map(fits.column, dict.fromkeys(search.aim for search in fits.searches)))
    parts = {aim: [part for part in PARTS if _scored(fits, aim, part)] for aim in aims}
    n_rows = max(map(len, parts.values()))
    figure = style.figure(1.5 * n_rows, width=style.COLUMN if len(aims) == 1 else style.WIDTH)
    grid = figure.add_gridspec(n_rows, len(aims))
    undrawn: set[str] = set()
    for place, aim in enumerate(aims):
        for row, part in enumerate(parts[aim]):
            cells = grid[row, place] if len(parts[aim]) == n_rows else grid[:, place]
            contest = _contest(fits, aim, part)
            _panel(figure.add_subplot(cells), contest, aim, part)
            undrawn |= contest.fits.by("method").keys() - contest.methods
    _panels.legend(figure, 3 * len(aims))
    words = say("tuning.caption", fits.searches, frame, sorted(undrawn))
    caption = _panels.caption(words, fits, table="the report")
    return layout.finished(figure, caption, title="The score against the number of trials")


def _contest(fits: Fits, aim: Column, part: str) -> Contest:
    """Means over different datasets would not compare."""
    tuned = {search.entry.path for search in _scored(fits, aim, part)}
    return Contest(fits.only(lambda entry: entry.path in tuned))


def _panel(axes: Axes, contest: Contest, aim: Column, part: str) -> None:
    for method, own in contest.ranked.by("method").items():
        scores, look = _curve(own, aim, part), style.look(contest.frame, method)
        look.update(linewidth=1, markersize=3.5)
        axes.plot(range(1, len(scores) + 1), scores, label=contest.frame.name_of(method), **look)
    title = say("tuning.panel", part, contest.datasets)
    axes.set(title=title, xlabel="Trials", ylabel=_panels.axis_label(aim.title, aim))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _scored(fits: Fits, aim: Column, part: str) -> list[Search]:
    return [each for each in fits.searches if each.aim == aim.name and aim.name in each.scores(0, part)]


def _curve(fits: Fits, aim: Column, part: str) -> list[float]:
    """One method's mean score after each number of trials."""
    searches, scores = fits.searches, []
    for n in range(1, max(len(search.trials) for search in searches) + 1):
        by_dataset = defaultdict(list)
        for search in searches:
            by_dataset[search.entry.dataset].append(
                search.scores(search.best_of_first(n, aim), part).get(aim.name, math.nan)
            )
        found = {dataset: Estimate(effect=fmean(own)) for dataset, own in by_dataset.items()}
        scores.append(aim.scale * (means.over_datasets(fits.frame, found).effect or 0))
    return scores
