"""Table 5: mean ranks over the datasets, from our Table 4 and again from the paper's."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import views
from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import ADIOS, Frame
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.ranks import Contest, Ranking, papers_rankings
from benchmarks.experiments import is_reproduction, refuse_seeds
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables import Block, Note, Row, Table, Value, ranks, say, told, values

TASK = "multilabel"
NEEDS = ("table4",)

_MISPRINTED = Note("The printed rank is not the one that the paper's own Table 4 gives.", "≠")


def cells(scope: Scope) -> Iterator[Cell]:
    """None: it reads Table 4's."""
    refuse_seeds(scope, "table5")
    return iter(())


def tables(frame: Frame) -> dict[str, Table]:
    papers, everyone = Contest.of_table5(frame), Contest.of_table5(frame, with_plus=True)
    shown = everyone.fits.columns()
    header, made = ["Method", *ranks.titles(shown)], {}
    if not is_reproduction(frame):
        ours = Contest(everyone.fits, any_pair=True)  # No method is the control.
        rows = _our_rows(ours, shown) if len(ours.fits.by("method")) > 1 else []
        return {"table5": told(header, [Block(rows)], "ranks.table5", ours)}
    if len(papers.fits.by("method")) > 1:
        generated = say("notes.generated", frame, papers.datasets)
        blocks = [Block(_our_rows(papers, shown), Value(f"Ours{generated}"))]
        if papers.fits.only(views.differs_from_paper):
            rows = _our_rows(Contest(papers.fits.under(views.AS_IN_PAPER)), shown)
            blocks.append(Block(rows, Value(f"Ours, with the paper's thresholds{generated}")))
        rows = list(_paper_rows(frame, [column.name for column in shown]))
        blocks.append(Block(rows, Value("The paper's Table 4 ranked again, beside its printed Table 5")))
        made["table5"] = told(header, blocks, "paper.table5", papers)
    if len(everyone.fits) > len(papers.fits) > 0:
        made["table5-plus"] = told(header, [Block(_our_rows(everyone, shown))], "paper.table5_plus", everyone)
    return made


def _our_rows(contest: Contest, shown: list[Column]) -> list[Row]:
    ranked, metrics = contest.rankings(shown), [column.name for column in shown]
    rows = []
    for method, fits in contest.fits.by("method").items():
        own = fits.on(contest.datasets)
        row = [values.label(contest.frame.name_of(method), own)]
        for metric in metrics:
            if method not in contest.methods:
                row.append(values.gap())
            elif metric not in ranked:
                row.append(ranks.unranked(contest))
            else:
                rank = ranks.rank if contest.any_pair else _rank
                row.append(replace(rank(ranked[metric], method), entries=tuple(own)))
        rows.append(row)
    return values.best_in_bold(rows) + ranks.statistic_rows(ranked, metrics, contest)


def _paper_rows(frame: Frame, metrics: list[str]) -> Iterator[Row]:
    ranked = papers_rankings(frame.level)
    for paper in printed_table("table5"):
        method = paper["method"]
        if method not in frame.config.get("rows", [method]):
            continue
        again, as_printed = [Value(f"{method} (recomputed)")], [values.paper_label(method)]
        for metric in metrics:
            again.append(_rank(ranked[metric], method) if metric in ranked else values.NOT_APPLICABLE)
            as_printed.append(values.printed(paper.get(metric)))
            if metric in ranked and float(paper[metric]) != float(again[-1].text):
                as_printed[-1] = replace(as_printed[-1], notes=(_MISPRINTED,))
        yield from (again, as_printed)
    yield from ranks.statistic_rows(ranked, metrics, None)


def _rank(ranking: Ranking, method: str) -> Value:
    value = ranks.rank(ranking, method)
    if ranking.differs(method, control=ADIOS):
        return replace(value, notes=(Note(say("paper.differs", ranking.alpha), "¶"),))
    return value
