"""The values of a table of mean ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from benchmarks.analysis import gaps
from benchmarks.analysis.columns import Column
from benchmarks.analysis.ranks import Contest, Ranking
from benchmarks.tables import values
from benchmarks.tables.model import Note, Row, Value
from benchmarks.tables.sentences import say


def rank(ranking: Ranking, method: str) -> Value:
    if method not in ranking.mean_ranks:
        return values.UNKNOWN
    mean = ranking.mean_ranks[method]
    return replace(values.number(mean, 2), merit=-mean)


def titles(shown: Sequence[Column]) -> list[str]:
    return [f"{column.title} rank" for column in shown]


def statistic_rows(
    ranked: Mapping[str, Ranking], metrics: Sequence[str], contest: Contest | None
) -> list[Row]:
    """The ranks are ours, of the `contest`, or else the paper's."""
    rows = [[Value("Datasets")], [Value("Friedman p")], [Value("Critical difference")]]
    for metric in metrics:
        if ranking := ranked.get(metric):
            n_datasets, p = values.number(ranking.n_datasets), values.p_value(ranking.friedman_p)
            shown = [n_datasets, p, values.number(ranking.critical_difference, 2)]
        else:
            shown = [unranked(contest) if contest else values.NOT_APPLICABLE] * len(rows)
        if contest and (lacking := gaps.lacking(contest.ranked, metric)):
            shown[0] = replace(shown[0], notes=(Note(say("notes.ranked_on_fewer", lacking)),))
        for row, value in zip(rows, shown, strict=True):
            row.append(value)
    return rows


def unranked(contest: Contest) -> Value:
    """The gap in a metric that gives no ranks."""
    return Value("none", gap=True) if contest.datasets and len(contest.methods) > 1 else values.gap()


def developed_label(contest: Contest, method: str, datasets: Sequence[str]) -> Value:
    """What heads a method's row over these datasets, marked if it was developed on any."""
    value = values.label(method, contest.fits.where(method=method).on(datasets))
    seen = contest.frame.developed_on.get(method, [])
    if set(seen).isdisjoint(datasets):
        return value
    note = Note(say("leaderboard.developed", value.text, contest.fits.on(seen).by("dataset")), "¶")
    return replace(value, notes=(*value.notes, note))
