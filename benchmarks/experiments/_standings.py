"""What the leaderboard's tables and figures are drawn from."""

from dataclasses import replace
from statistics import fmean, geometric_mean

from benchmarks.analysis.columns import Column
from benchmarks.analysis.ranks import Ranking
from benchmarks.experiments._adios import QUALITY, SHORTEST
from benchmarks.experiments._rankings import family_scores, ranked_datasets, ranked_methods, rankings
from benchmarks.experiments._values import listed, method_label
from benchmarks.records.results import Entry, Results
from benchmarks.tables.model import Note, Value

OVERALL = Column("Quality")
QUALITY_NOTE = "Quality is the mean of macro-F1, micro-F1 and P@5, which is what tuning aims at."


def board(results: Results) -> Results:
    """The results as if Table 4 had the leaderboard's methods too, and quality among its metrics."""
    wanted = results.config["experiments"]["leaderboard"].get("datasets") or results.datasets
    covered = {*wanted, *results.datasets_in("leaderboard")}
    entries = [e for e in results.main_entries if e.experiment == "table4" and e.dataset in covered]
    return replace(results, entries=list(map(_with_quality, entries)), narrowed_from=results.whole)


def _with_quality(entry: Entry) -> Entry:
    if not all(metric in entry.metrics for metric in QUALITY):
        return entry
    parts = entry.record["parts"]
    scores = parts[""] | {OVERALL.name: fmean(entry.metrics[metric] for metric in QUALITY)}
    return replace(entry, record=entry.record | {"parts": parts | {"": scores}})


def overall(board: Results) -> Ranking | None:
    """By quality, with the best method first."""
    ranking = rankings(board, [OVERALL], any_pair=True).get(OVERALL.name)
    if ranking is None:
        return None
    return replace(ranking, mean_ranks=dict(sorted(ranking.mean_ranks.items(), key=lambda item: item[1])))


def qualities(board: Results) -> dict[str, float]:
    """In percent, over the families."""
    return {method: 100 * fmean(own) for method, own in family_scores(board, OVERALL.name).items()}


def times(board: Results) -> dict[str, float]:
    """A geometric mean, so that the largest dataset does not decide."""
    return {
        method: geometric_mean(max(seconds, SHORTEST) for seconds in own)
        for method, own in family_scores(board, "fit_seconds").items()
    }


def time_note(board: Results) -> str:
    note = "Time is one fit's seconds, without tuning or Algorithm 1: a geometric mean over the datasets."
    return note + " The reference run's times are its machine's." * any(
        e.from_reference for e in board.entries
    )


def seen_in_development(board: Results) -> list[str]:
    """The ranked datasets on which a ranked method was developed."""
    seen = {name for method in ranked_methods(board) for name in board.developed_on.get(method, ())}
    return [name for name in ranked_datasets(board) if name in seen]


def label(board: Results, method: str, datasets: list[str]) -> Value:
    """What heads a method's row over these datasets, marked if it was developed on any."""
    entries = [entry for entry in board.select("table4", method=method) if entry.dataset in datasets]
    value, seen = method_label(board.name_of(method), entries), board.developed_on.get(method, [])
    if set(seen).isdisjoint(datasets):
        return value
    names = listed([name for name in board.datasets_in("table4") if name in seen])
    note = Note(
        f"{value.text} was developed on these or their relatives, which may flatter it: {names}.", "¶"
    )
    return replace(value, notes=(*value.notes, note))
