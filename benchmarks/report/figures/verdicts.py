"""The paper's claims about ADIOS's lead: each measured effect, beside the printed one."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.report import style
from benchmarks.verdicts import wording
from benchmarks.verdicts.claims import Assessment, Summary
from benchmarks.verdicts.judgement import Judgement

# The other claims have other units, or effects that would dwarf these.
_SHOWN = ("mlp", "mlp-paper", "matched", "partition", "mlp-g2", "matched-g2", "little-data", "best")


def draw(judgement: Judgement) -> Figure:
    shown = [(each, each.headline) for key in _SHOWN if (each := judgement.claims[key]).headline]
    figure = style.figure(1.5 + 0.3 * len(shown))
    axes, margin = figure.subplots(), 100 * judgement.rules.negligible["score"]
    axes.axvspan(-margin, margin, color=style.GREY, alpha=0.12, linewidth=0)
    axes.axvline(0, color=style.GREY, linewidth=0.7)
    for row, (assessment, headline) in enumerate(shown):
        _effect(axes, row, assessment, headline, style.nth_look(1))
        if (printed := headline.finding.published) is not None:
            axes.plot(100 * printed, row, "D", color=style.INK, fillstyle="none", label="Published")
        for summary in assessment.summaries:
            # The least of hundreds of leads would set the scale.
            if summary.kind == "other" and summary is not headline and not assessment.claim.universal:
                _effect(axes, row + 0.28, assessment, summary, style.nth_look(2) | {"marker": "o"})
    rows = range(len(shown))
    axes.set_yticks(rows, [assessment.claim.statement for assessment, _ in shown])
    axes.set(ylim=(len(shown) - 0.4, -0.6), xlabel="Effect, in points")
    axes.grid(False, axis="y")
    words = axes.secondary_yaxis("right")
    words.set_yticks(rows, [assessment.overall for assessment, _ in shown], fontweight="bold")
    for side in axes, words:
        side.tick_params(axis="y", length=0)
    words.spines["right"].set_visible(False)
    keys = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=3)
    style.caption(
        figure,
        f"Bars are {1 - judgement.rules.level:.0%} intervals, and the verdict is on each row's upper one. An "
        "effect whose interval lies within the grey band is negligible. G2 is the group of labels that ADIOS "
        "predicts last.",
    )
    return figure


def _effect(axes: Axes, y: float, assessment: Assessment, summary: Summary, look: dict[str, str]) -> None:
    if ends := assessment.interval(summary.finding):
        axes.hlines(y, 100 * ends.low, 100 * ends.high, color=look["color"])
    label = f"Ours, {wording.basis(summary)}"
    axes.plot(100 * (summary.finding.effect or 0), y, look["marker"], color=look["color"], label=label)
