"""Table 5 as critical-difference diagrams for the Bonferroni-Dunn test: ours, and the paper's numbers'."""

import statistics

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from benchmarks.analysis import columns
from benchmarks.analysis.ranks import ALPHA, ENOUGH_DATASETS, Ranking
from benchmarks.experiments import _thresholds
from benchmarks.experiments._rankings import (
    CONTROL,
    on_generated,
    paper_rankings,
    ranked_datasets,
    rankings,
    without_plus,
)
from benchmarks.records.results import Results
from benchmarks.report import style
from benchmarks.report.figures import _panels

NOTHING = "Nothing to rank: no dataset was finished by every method."


def draw(results: Results) -> Figure:
    table5 = without_plus(results)
    ours, papers = rankings(table5), paper_rankings()
    heights = [1 + 0.16 * max(len(_order(ranked)), 3) for ranked in (ours, papers)]
    figure = style.figure(sum(heights) + 0.5)
    upper, lower = figure.subfigures(2, 1, height_ratios=heights, squeeze=False).flat
    _diagrams(upper, results, ours, f"Our measurements{on_generated(results)}", len(ranked_datasets(table5)))
    _diagrams(lower, results, papers, "The paper's Table 4, ranked again")
    style.caption(
        figure,
        f"Mean rank over the datasets; 1 is best. Shaded: within the Bonferroni-Dunn critical difference "
        f"(CD) of {CONTROL}, at {ALPHA:.0%}. A method outside the shading differs from it, if the "
        f"Friedman test's p is below {ALPHA} and there are at least {ENOUGH_DATASETS} datasets. "
        f"A family of datasets counts once. {_thresholds.note(table5.select('table4'))}",
    )
    return figure


def _diagrams(
    figure: SubFigure, results: Results, ranked: dict[str, Ranking], title: str, n_datasets: int | None = None
) -> None:
    if ranked:
        n_counted = max(ranking.n_datasets for ranking in ranked.values())
        title += f": {extent(n_counted, n_datasets or n_counted)}"
        methods = _order(ranked)
        panels = figure.subplots(1, len(ranked), sharey=True, squeeze=False)[0]
        for axes, (metric, ranking) in zip(panels, ranked.items(), strict=True):
            diagram(axes, results, ranking, methods, CONTROL)
            axes.set_title(columns.title(metric))
    else:
        style.placeholder(figure.subplots(), NOTHING)
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold")


def extent(n_counted: int, n_datasets: int) -> str:
    families = f", counted as {n_counted}" * (n_datasets > n_counted)
    caution = ", too few to conclude" * (n_counted < ENOUGH_DATASETS)
    return f"{n_datasets} dataset{'s' * (n_datasets > 1)}{families}{caution}"


def diagram(axes: Axes, results: Results, ranking: Ranking, methods: list[str], around: str) -> None:
    """The mean ranks, with the critical difference shaded `around` one method."""
    k, difference, p = len(methods), ranking.critical_difference, ranking.friedman_p
    if control := ranking.mean_ranks.get(around):
        colour = style.look(results, around)["color"]
        axes.axvspan(control - difference, control + difference, color=colour, alpha=0.12, linewidth=0)
        axes.axvline(control, color=colour, linewidth=0.6)
    for place, method in enumerate(methods):
        axes.plot(ranking.mean_ranks[method], place, **style.look(results, method))
    axes.set_yticks(range(k), map(results.name_of, methods))
    axes.set(xlim=(0.5, k + 0.5), ylim=(k - 0.4, -0.6), xticks=range(1, k + 1, 1 + k // 8))
    axes.set_xlabel(f"Mean rank\nCD {difference:.1f}, {_panels.p_text(p)}", fontsize=7)
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False, axis="x")


def _order(ranked: dict[str, Ranking]) -> list[str]:
    """The methods, best first over all the metrics."""
    ranks = [ranking.mean_ranks for ranking in ranked.values()]
    return sorted(ranks[0], key=lambda m: statistics.fmean(each[m] for each in ranks)) if ranks else []
