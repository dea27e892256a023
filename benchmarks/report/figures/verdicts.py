"""The paper's claims about ADIOS's lead: each measured effect, beside the printed one."""

from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say
from benchmarks.verdicts.claims import Assessment, Summary
from benchmarks.verdicts.judgement import Judgement

# The other claims have other units, or effects that would dwarf these.
_SHOWN = ("mlp", "mlp-paper", "matched", "partition", "mlp-g2", "matched-g2", "little-data", "best")
_DIAMOND = 2  # That look is left to the published effects.
_LINE = 0.13  # Inches.


def draw(judgement: Judgement) -> Figure:
    figure = style.figure(1)
    axes, margin = figure.subplots(), 100 * judgement.rules.negligible["score"]
    axes.axvspan(-margin, margin, color=style.GREY, alpha=0.12, linewidth=0)
    axes.axvline(0, color=style.GREY, linewidth=0.7)
    top, statements = 0.0, {}
    series: dict[str, str] = {}  # Their labels. The first claims are Table 4's, which has every dataset.
    for assessment in (judgement.claims[key] for key in _SHOWN):
        if shown := _summaries(assessment):
            lines = [top + n for n in range(len(shown))]
            for y, summary in zip(lines, shown, strict=True):
                basis = say("verdicts.basis", summary)
                key = basis if summary.kind == "stand-in" else summary.kind
                label = series.setdefault(key, f"Ours, on {basis}")
                _effect(axes, y, assessment, summary, label, list(series).index(key))
            statements[fmean(lines)], top = assessment.claim.statement, lines[-1] + 1.8
    figure.set_figheight(_LINE * top)
    axes.set_yticks(list(statements), statements.values())
    axes.set(ylim=(top - 0.9, -0.9), xlabel="Effect, in points")
    axes.grid(False, axis="y")
    _panels.legend(figure, 2)
    caption = say("verdicts.caption", judgement.rules, judgement.is_partial)
    return layout.finished(figure, caption, title="The paper's claims about ADIOS's lead")


def _summaries(assessment: Assessment) -> list[Summary]:
    """The headline first. The least of hundreds of leads elsewhere would set the scale."""
    if not assessment.headline:
        return []
    others = [] if assessment.claim.universal else assessment.elsewhere
    return [assessment.headline, *(each for each in others if each.kind != "generated")]


def _effect(axes: Axes, y: float, assessment: Assessment, summary: Summary, label: str, place: int) -> None:
    found, look = summary.finding, style.nth_look(place + (place >= _DIAMOND))
    look.update(linestyle="", markersize=4)
    if ends := assessment.interval(found):
        axes.hlines(y, 100 * ends.low, 100 * ends.high, color=look["color"])
    axes.plot(100 * (found.effect or 0), y, label=label, **look)
    if found.published is not None:
        axes.plot(100 * found.published, y, "D", color=style.INK, fillstyle="none", label="Published")
    word, weight = assessment.verdict(found), "normal"
    if summary is assessment.headline:
        word, weight = assessment.overall, "bold"
    axes.text(1.02, y, word, fontweight=weight, transform=axes.get_yaxis_transform(), va="center")
