"""One method's gain over another against the dependence among the labels, a panel for each metric."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.analysis.columns import Column
from benchmarks.analysis.comparison import LEVEL
from benchmarks.experiments import _dependence, _standings
from benchmarks.experiments._values import dataset_label, lower_note
from benchmarks.records.results import Results
from benchmarks.report import style
from benchmarks.report.figures import _panels


def draw(results: Results) -> Figure:
    board = _standings.board(results)
    gains = _dependence.gains(board)
    # Numbered, since twenty names would cover one another.
    numbers = {name: n for n, name in enumerate(gains.datasets, 1) if name in gains.dependence}
    if not numbers:
        figure = style.figure(3)
        why = "these results do not record the labels' dependence" if gains.datasets else "not measured"
        style.placeholder(figure.subplots(), f"{gains.title}: {why}.")
        return figure
    figure = style.figure(1.4 + 1.7 * len(gains.found))
    panels = figure.subplots(len(gains.found), sharex=True, squeeze=False)[:, 0]
    for axes, column in zip(panels, gains.found, strict=True):
        _panel(axes, board, gains, column, numbers)
    panels[-1].set_xlabel("Dependence among the labels (%)")
    figure.suptitle(gains.title, x=0.01, ha="left", fontweight="bold")
    entries = [entry for own in gains.found.values() for each in own.values() for entry in each.entries]
    lacking = [name for name in gains.datasets if name not in numbers]
    caption = [
        ", ".join(f"{n}\N{NO-BREAK SPACE}{dataset_label(board, name).text}" for name, n in numbers.items())
        + ".",
        _dependence.MEASURE,
        f"Bars: paired {1 - LEVEL:.0%} intervals. ρ is Spearman's correlation, with a family counted once.",
        lower_note(list(gains.found)),
        f"Left out, since their dependence was not recorded: {', '.join(lacking)}." * bool(lacking),
        _panels.caveats(entries, [], table="the table"),
    ]
    style.caption(figure, " ".join(filter(None, caption)))
    return figure


def _panel(
    axes: Axes, board: Results, gains: _dependence.Gains, column: Column, numbers: dict[str, int]
) -> None:
    colour = style.nth_look(1)["color"]
    axes.axhline(0, color=style.GREY, linewidth=0.7)
    for name, each in gains.found[column].items():
        if name in numbers:
            x, y = gains.dependence[name], column.scale * each.value
            ends = (y, y)
            if each.interval:
                ends = column.scale * each.interval.low, column.scale * each.interval.high
                axes.vlines(x, *ends, color=colour, alpha=0.4, linewidth=0.8)
            axes.plot(x, y, "o", color=colour, markersize=3.5)
            # Neighbours take opposite ends of their bars, so that their numbers stay apart.
            end, shift = (ends[1], 3) if numbers[name] % 2 else (ends[0], -7)
            axes.annotate(
                str(numbers[name]), (x, end), (0, shift), textcoords="offset points", ha="center", fontsize=6
            )
    axes.margins(y=0.1)
    trend = _dependence.trend(board, gains, column)
    said = "" if trend is None else f": ρ = {trend[0]:.2f}, {_panels.p_text(trend[1])}"
    axes.set_title(column.title + said)
    axes.set_ylabel("Gain (points)" if column.percent else "Difference")
