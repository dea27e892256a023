"""The leaderboard as a critical-difference diagram for Nemenyi's test, beside quality against time."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.frame import Frame
from benchmarks.analysis.ranks import Contest
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels, critical_difference
from benchmarks.tables import say
from benchmarks.tables.ranks import developed_label


def draw(frame: Frame) -> Figure | None:
    contest = Contest.of_leaderboard(frame)
    if not (ranking := contest.overall):
        return None
    methods, times = ranking.best_first, contest.mean("fit_seconds")
    labels = {method: developed_label(contest, method, contest.datasets) for method in methods}
    figure = style.figure(0.21 * max(len(methods), 8))
    ranks, costs = figure.subplots(1, 2)
    critical_difference.diagram(ranks, frame, ranking, methods, methods[0])
    half, places = ranking.critical_difference / 2, range(len(methods))
    lows, highs = ([ranking.mean_ranks[method] + shift for method in methods] for shift in (-half, half))
    ranks.hlines(places, lows, highs, color=style.GREY, linewidth=0.7, zorder=1)
    ranks.set_yticks(places, [f"{labels[m].text}{labels[m].marks}, {times[m]:,.2f} s" for m in methods])
    learners = {method: seconds for method, seconds in times.items() if method != "prior"}
    _quality_against_time(costs, contest, learners)

    title = "The leaderboard" + say("notes.generated", frame, contest.datasets)
    extent = say("notes.extent", ranking.n_datasets, len(contest.datasets))
    developed = [f"¶ {note.text}" for label in labels.values() for note in label.notes if note.mark == "¶"]
    text = " ".join([say("leaderboard.caption", contest, learners != times), *developed])
    caption = _panels.caption(text, contest.fits, table="the table by dataset")
    return layout.finished(figure, caption, title=f"{title}: {extent}")


def _quality_against_time(axes: Axes, contest: Contest, times: dict[str, float]) -> None:
    quality = {method: 100 * mean for method, mean in contest.mean("quality").items()}
    front: list[tuple[float, float]] = []
    for method in sorted(times, key=lambda method: (times[method], -quality[method])):
        axes.plot(times[method], quality[method], markersize=5.5, **style.look(contest.frame, method))
        if not front or quality[method] > front[-1][1]:
            front.append((times[method], quality[method]))
    axes.step(*zip(*front, strict=True), where="post", color=style.GREY, linewidth=0.7, zorder=1)
    axes.set_ylabel("Quality (%)")
    _panels.time_axis(axes, list(times.values()))
