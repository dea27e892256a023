"""The AUC that stage C costs against the effective rank of Φ: a panel for each kernel, a point a dataset."""

from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from benchmarks.analysis.estimates import estimate, lead
from benchmarks.analysis.frame import Frame
from benchmarks.analysis.pipelines import projection_rows
from benchmarks.experiments.ssfl_projection import NAME, posters_loss, ranks
from benchmarks.report import layout, style
from benchmarks.report.figures import _panels
from benchmarks.tables import say, values


def draw(frame: Frame) -> Figure | None:
    fits = frame.fits(NAME)
    if not fits.done:
        return None
    rows = projection_rows(frame.settings(NAME))
    figure, drawn = style.figure(2.2), []
    panels = figure.subplots(1, len(rows), sharex=True, sharey=True)
    for axes, (direct, projected) in zip(panels, rows, strict=True):
        axes.axhline(0, color=style.GREY, linewidth=0.7)
        for place, (dataset, own) in enumerate(fits.by("dataset").items()):
            before, after = direct.among(own), projected.among(own)
            if before.done:
                loss = _panels.point_of(estimate(lead(before, after, "auc")), after)
                rank, look = fmean(ranks(before)), style.nth_look(place) | {"linestyle": "none"}
                axes.vlines(rank, loss.low, loss.high, color=look["color"], linewidth=0.9)
                axes.plot(rank, loss.mean, label=values.dataset_label(frame, dataset).text, **look)
                drawn.append(loss)
        if (theirs := posters_loss(direct, projected)) is not None:
            axes.axhline(theirs, color=style.INK, linestyle=":", label=_panels.POSTER)
        style.log_axis(axes)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.set(title=f"{direct.kernel}, {direct.rounds:,} rounds", xlabel="Effective rank of Φ")
    panels[0].set_ylabel("AUC lost in stage C")
    _panels.legend(figure, 3)
    caption = _panels.caption(say("poster.projection_caption", frame), fits, drawn)
    return layout.finished(figure, caption, title="The loss in stage C against the effective rank of Φ")
