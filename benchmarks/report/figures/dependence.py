"""One method's gain over another against the dependence among the labels, a panel for each metric."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.columns import Column
from benchmarks.analysis.comparison import Comparison, dependence, trend
from benchmarks.analysis.frame import Frame
from benchmarks.analysis.ranks import Contest
from benchmarks.experiments import leaderboard
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say


def draw(frame: Frame) -> Figure | None:
    gains = leaderboard.gains(Contest.of_leaderboard(frame))
    shares = dependence(gains)
    if not (shares and gains.differences):
        return None
    figure = style.figure(1.2 * len(gains.columns), width=style.COLUMN)
    panels = figure.subplots(len(gains.columns), sharex=True, squeeze=False)[:, 0]
    for axes, column in zip(panels, gains.columns, strict=True):
        if gains.counted_in(column):
            _panel(axes, gains, column, shares)
        else:
            style.placeholder(axes, f"No dataset has {column.title} for both.")
    panels[-1].set_xlabel("Dependence among the labels (%)")
    caption = _panels.caption(say("leaderboard.dependence_caption", gains, shares), gains.fits)
    return layout.finished(figure, caption, title=say("leaderboard.gain", gains))


def _panel(axes: Axes, gains: Comparison, column: Column, shares: dict[str, float]) -> None:
    found, colour = gains.counted_in(column), style.nth_look(1)["color"]
    axes.axhline(0, color=style.GREY, linewidth=0.7)
    points = []
    # Numbered, since twenty names would cover one another.
    for number, (name, share) in enumerate(shares.items(), 1):
        if each := found.get(name):
            low, high = (column.scale * end for end in each.interval or (each.value, each.value))
            points.append((share, column.scale * each.value, low, high))
            # Neighbours take opposite ends of their bars, so that their numbers stay apart.
            end, shift = (high, 3) if number % 2 else (low, -7)
            axes.annotate(
                str(number), (share, end), (0, shift), textcoords="offset points", ha="center", size=6
            )
    x, y, lows, highs = zip(*points, strict=True) if points else [()] * 4
    axes.vlines(x, lows, highs, color=colour, alpha=0.4, linewidth=0.8)
    axes.plot(x, y, "o", color=colour, markersize=3.5)
    axes.margins(y=0.1)
    axes.locator_params(axis="y", nbins=6)
    title = column.title
    if correlation := trend(gains, column):
        title += f": ρ = {correlation[0]:.2f}, {say('notes.p', correlation[1])}"
    axes.set(title=title, ylabel="Gain (points)" if column.percent else "Difference")
