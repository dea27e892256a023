"""Table 5 as critical-difference diagrams for the Bonferroni-Dunn test: ours, and the paper's numbers'."""

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis import columns
from benchmarks.analysis.frame import ADIOS, Frame
from benchmarks.analysis.ranks import Contest, Ranking, papers_rankings
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say


def draw(frame: Frame) -> Figure | None:
    contest = Contest.of_table5(frame)
    shown = contest.fits.columns()
    ours, papers = contest.rankings(shown), papers_rankings(frame.level)
    if not ours:
        return None
    # Each half: its rankings, its title, and how many datasets it is over.
    halves = [
        (ours, "Our measurements" + say("notes.generated", frame, contest.datasets), len(contest.datasets))
    ]
    # The paper's ranks say something only beside ours of its own method.
    if ADIOS in contest.methods and (
        papers := {metric: papers[metric] for metric in ours if metric in papers}
    ):
        halves.append((papers, "The paper's Table 4, ranked again", 5))
    heights = [0.15 * max(len(_order(ranked)), 3) for ranked, _, _ in halves]
    figure = style.figure(sum(heights))
    rows = figure.subplots(len(halves), len(ours), height_ratios=heights, squeeze=False)
    for panels, half in zip(rows, halves, strict=True):
        _diagrams(list(panels), frame, *half)
    unranked = [column.title for column in shown if column.name not in ours]
    return layout.finished(figure, say("paper.critical_difference", contest, unranked))


def _diagrams(
    panels: list[Axes], frame: Frame, ranked: dict[str, Ranking], title: str, n_datasets: int
) -> None:
    methods, titles = _order(ranked), list(map(columns.title, ranked))
    extent = say("notes.extent", max(ranking.n_datasets for ranking in ranked.values()), n_datasets)
    titles[0] = f"{title}: {extent}\n{titles[0]}"
    for axes, ranking, name in zip(panels, ranked.values(), titles, strict=False):
        diagram(axes, frame, ranking, methods, ADIOS)
        axes.set_title(name)
    for unused in panels[len(ranked) :]:  # The paper has only some of the metrics.
        unused.set_axis_off()
    panels[0].set_yticks(range(len(methods)), map(frame.name_of, methods))


def diagram(axes: Axes, frame: Frame, ranking: Ranking, methods: list[str], around: str) -> None:
    """The mean ranks, with the critical difference shaded `around` one method."""
    k, difference, p = len(methods), ranking.critical_difference, ranking.friedman_p
    if control := ranking.mean_ranks.get(around):
        colour = style.look(frame, around)["color"]
        axes.axvspan(control - difference, control + difference, color=colour, alpha=0.12, linewidth=0)
        axes.axvline(control, color=colour, linewidth=0.6)
    for place, method in enumerate(methods):
        axes.plot(ranking.mean_ranks[method], place, **style.look(frame, method))
    axes.hlines(range(k), 0.5, k + 0.5, color=rcParams["grid.color"], linewidth=0.6, zorder=0)
    axes.set(xlim=(0.5, k + 0.5), ylim=(k - 0.4, -0.6), xticks=range(1, k + 1, 1 + k // 5), yticks=[])
    axes.set_xlabel(f"Mean rank\nCD {difference:.1f}, {_panels.p_text(p)}", fontsize="small")
    axes.grid(visible=False)


def _order(ranked: dict[str, Ranking]) -> list[str]:
    """The methods, best first over all the metrics."""
    ranks = [ranking.mean_ranks for ranking in ranked.values()]
    return sorted(ranks[0], key=lambda method: sum(each[method] for each in ranks))
