"""The leaderboard as a critical-difference diagram for Nemenyi's test, beside quality against time."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.ranks import ALPHA
from benchmarks.experiments import _standings
from benchmarks.experiments._rankings import on_generated, ranked_datasets
from benchmarks.records.results import Results
from benchmarks.report import style
from benchmarks.report.figures import _panels, cost, critical_difference


def draw(results: Results) -> Figure:
    board = _standings.board(results)
    if (ranking := _standings.overall(board)) is None:
        figure = style.figure(3)
        style.placeholder(figure.subplots(), critical_difference.NOTHING)
        return figure
    methods, times = list(ranking.mean_ranks), _standings.times(board)
    labels = [_standings.label(board, method, ranked_datasets(board)) for method in methods]
    figure = style.figure(2.2 + 0.17 * max(len(methods), 8))
    ranks, costs = figure.subplots(1, 2)
    critical_difference.diagram(ranks, board, ranking, methods, methods[0])
    for place, rank in enumerate(ranking.mean_ranks.values()):
        half = ranking.critical_difference / 2
        ranks.hlines(place, rank - half, rank + half, color=style.GREY, linewidth=0.7, zorder=1)
    names = (f"{name.text}{name.marks}, {times[m]:,.2f} s" for m, name in zip(methods, labels, strict=True))
    ranks.set_yticks(range(len(methods)), names)
    learners = {method: seconds for method, seconds in times.items() if method != "prior"} or times
    _quality_against_time(costs, board, learners)
    extent = critical_difference.extent(ranking.n_datasets, len(ranked_datasets(board)))
    figure.suptitle(f"The leaderboard{on_generated(board)}: {extent}", x=0.01, ha="left", fontweight="bold")
    marks = dict.fromkeys(f"{note.mark} {note.text}" for label in labels for note in label.notes)
    caption = [
        "Left: mean rank by quality; 1 is best. Each bar is as long as Nemenyi's critical difference (CD). "
        f"Two methods whose bars do not overlap differ at {ALPHA:.0%}, if Friedman's p is below {ALPHA}. "
        "Shaded: within the CD of the first. Right: up and to the left is better, and the line joins the "
        "methods that no faster one beats. A family of datasets counts once.",
        "The right panel leaves out prior, which would set its scale." * (learners != times),
        _standings.QUALITY_NOTE,
        _standings.time_note(board),
        *marks,
        *_panels.gaps(board.entries, [], table="the table by dataset"),
    ]
    style.caption(figure, " ".join(filter(None, caption)))
    return figure


def _quality_against_time(axes: Axes, board: Results, times: dict[str, float]) -> None:
    quality, front = _standings.qualities(board), list[tuple[float, float]]()
    for method in sorted(times, key=lambda method: (times[method], -quality[method])):
        axes.plot(times[method], quality[method], markersize=5.5, **style.look(board, method))
        if not front or quality[method] > front[-1][1]:
            front.append((times[method], quality[method]))
    axes.step(*zip(*front, strict=True), where="post", color=style.GREY, linewidth=0.7, zorder=1)
    axes.set(xlabel="Training time (s)", ylabel="Quality (%)")
    cost.time_axis(axes, list(times.values()))
