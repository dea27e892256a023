"""The leaderboard: Table 4's methods and further ones, by mean rank, by pair and by cost."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.analysis.ranks import ALPHA
from benchmarks.experiments import _rankings, _standings, _thresholds, table4
from benchmarks.experiments import _values as values
from benchmarks.experiments._adios import QUALITY, by_method, unavailable
from benchmarks.experiments._standings import OVERALL, QUALITY_NOTE
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables.model import Block, Row, Table, Value

TASK = "multilabel"
NEEDS = ("table4",)
FIGURES = ("leaderboard", "dependence")


def cells(scope: Scope) -> Iterator[Cell]:
    """Those of the methods that it adds to Table 4's."""
    return table4.cells(replace(scope, methods=list(dict.fromkeys(scope.settings["methods"]))))


def tables(results: Results) -> dict[str, Table]:
    from benchmarks.experiments import _dependence  # Here, because it loads NumPy.

    board = _standings.board(results)
    return {
        "leaderboard": _ranks(board),
        "leaderboard-pairs": _pairs(board),
        "leaderboard-datasets": _by_dataset(board),
        "leaderboard-dependence": _dependence.table(board),
    }


def _ranks(board: Results) -> Table:
    shown = columns.chosen(board, "table4")
    blocks = [Block(_rank_rows(board, shown), Value(f"All datasets{_rankings.on_generated(board)}"))]
    if seen := _standings.seen_in_development(board):
        methods, datasets = _rankings.ranked_methods(board), set(_rankings.ranked_datasets(board)) - set(seen)
        unseen = replace(
            board, entries=[e for e in board.entries if e.dataset in datasets and e.method in methods]
        )
        if rows := _rank_rows(unseen, shown):
            blocks.append(Block(rows, Value("Without the datasets on which a method was developed")))
    return Table(
        "The leaderboard. Mean rank over the datasets",
        ["Method", "Rank", "Quality", "Time", *(column.title for column in shown)],
        blocks,
        [
            "Rank is by quality, and the columns after the time are ranks by each metric. 1 is best.",
            f"{QUALITY_NOTE} It is in percent, on the test rows. {_thresholds.note(board.entries)}",
            _standings.time_note(board),
            f"Two methods differ, at {ALPHA:.0%}, if Friedman's p is below {ALPHA} and their ranks are at "
            "least Nemenyi's critical difference apart.",
            *_rankings.coverage(board, scores_in="the table by dataset"),
        ],
    )


def _rank_rows(board: Results, shown: list[columns.Column]) -> list[Row]:
    if (overall := _standings.overall(board)) is None:
        return []
    ranked = {OVERALL.name: overall} | _rankings.rankings(board, shown, any_pair=True)
    metrics = [OVERALL.name, *(column.name for column in shown)]
    datasets, quality, time = (
        _rankings.ranked_datasets(board),
        _standings.qualities(board),
        _standings.times(board),
    )
    rows = []
    for method in overall.mean_ranks:
        first, *others = (
            _number(ranked[m].mean_ranks[method]) if m in ranked else values.gap() for m in metrics
        )
        name = _standings.label(board, method, datasets)
        rows.append([name, first, _number(quality[method]), _number(time[method]), *others])
    rows = values.best_in_bold(rows, columns=[1, *range(4, 4 + len(shown))], lowest=True)
    tests = _rankings.statistic_rows(ranked, metrics, values.gap())
    return [*rows, *([*row[:2], Value(), Value(), *row[2:]] for row in tests)]


def _number(number: float) -> Value:
    return Value(f"{number:,.2f}", number)


def _pairs(board: Results) -> Table:
    overall, scores = _standings.overall(board), _rankings.family_scores(board, OVERALL.name)
    methods, datasets = list(overall.mean_ranks if overall else ()), _rankings.ranked_datasets(board)

    def tally(first: str, second: str) -> Value:
        leads = [ours - theirs for ours, theirs in zip(scores[first], scores[second], strict=True)]
        wins, ties = sum(lead > 0 for lead in leads), leads.count(0)
        return Value() if first == second else Value(f"{wins}–{ties}–{len(leads) - wins - ties}")

    rows = [
        [values.count(place), _standings.label(board, method, datasets), *(tally(method, m) for m in methods)]
        for place, method in enumerate(methods, 1)
    ]
    return Table(
        f"The leaderboard. Wins, ties and losses by pair{_rankings.on_generated(board)}",
        ["No.", "Method", *(str(place) for place in range(1, len(methods) + 1))],
        [Block(rows)],
        [
            "The datasets on which the row's method has a higher, the same and a lower quality than the "
            "method of the column's number. Any lead counts: the compare command says which are clear.",
            *(f"In each tally, {note}" for note in values.family_notes(board, datasets)),
        ],
    )


def _by_dataset(board: Results) -> Table:
    time = columns.described(board, "table4", "fit_seconds")
    shown, blocks = list(dict.fromkeys([OVERALL, *columns.chosen(board, "table4", QUALITY), time])), []
    for dataset in board.datasets_in("table4"):
        methods = by_method(board, "table4", dataset=dataset)
        scored = zip(methods, values.scored_rows(board, methods, shown), strict=True)
        rows = [[_standings.label(board, method, [dataset]), *row[1:]] for method, row in scored]
        blocks.append(Block(rows, values.dataset_label(board, dataset)))
    return Table(
        "The leaderboard. Each method on each dataset",
        ["Method", *(column.title for column in shown)],
        blocks + unavailable(board, "leaderboard", shown=board.datasets_in("table4")),
        [f"{values.scores_note(board.entries, shown)} Bold: the best mean.", QUALITY_NOTE],
    )
