"""One method's gain over another on each dataset, against the dependence among the dataset's labels."""

from dataclasses import dataclass, replace

from benchmarks.analysis import columns
from benchmarks.analysis.columns import Column
from benchmarks.analysis.comparison import ENOUGH_DATASETS, LEVEL, Difference, difference
from benchmarks.analysis.ranks import by_family
from benchmarks.experiments import _values as values
from benchmarks.experiments._adios import QUALITY, without_stand_ins_for
from benchmarks.experiments._comparison import lead_and_interval
from benchmarks.records.results import Results
from benchmarks.tables.model import Block, Note, Row, Table, Value

MEASURE = (
    "Dependence is the share of the training labels' entropy that their best tree explains, beyond chance."
)
_UNKNOWN = Value("none", gap=True, notes=(Note("The dependence was not recorded. Run the dataset again."),))


@dataclass(frozen=True)
class Gains:
    title: str
    datasets: list[str]  # Those with a gain, from the least dependent to the most.
    dependence: dict[str, float]  # In percent. Older results have none.
    found: dict[Column, dict[str, Difference]]


def gains(board: Results) -> Gains:
    settings = board.config["experiments"]["leaderboard"]
    pair = settings["gain_of"], settings["gain_over"]
    found = {
        column: {
            name: each
            for name in board.datasets_in("table4")
            if columns.applies(board, name, column.name)
            and (each := difference(column, *(board.select("table4", dataset=name, method=m) for m in pair)))
        }
        for column in columns.chosen(board, "table4", QUALITY)
    }
    datasets = [name for name in board.datasets if any(name in own for own in found.values())]
    datasets = without_stand_ins_for(datasets, board.datasets)
    known = [name for name in datasets if "label_dependence" in board.datasets[name]]
    dependence = {name: 100 * board.datasets[name]["label_dependence"] for name in known}
    return Gains(
        "The gain of {} over {}".format(*map(board.name_of, pair)),
        sorted(datasets, key=lambda name: dependence.get(name, float("inf"))),
        dependence,
        found,
    )


def trend(board: Results, gains: Gains, column: Column) -> tuple[float, float] | None:
    """Spearman's correlation over the families, and its p. None where they are too few, or all alike."""
    own = {name: each.value for name, each in gains.found[column].items() if name in gains.dependence}
    x = by_family({name: gains.dependence[name] for name in own}, board.datasets)
    y = by_family(own, board.datasets)
    if len(x) < ENOUGH_DATASETS or len(set(x)) == 1 or len(set(y)) == 1:
        return None
    from scipy import stats  # Here, because it takes a second.

    # By permutation, since the usual p is too small for a few points. The seed keeps a table's bytes.
    by_chance = stats.PermutationMethod(random_state=0)
    rho, p = stats.pearsonr(stats.rankdata(x), stats.rankdata(y), method=by_chance)
    return float(rho), float(p)


def table(board: Results) -> Table:
    found = gains(board)
    return Table(
        f"{found.title}, against the dependence among the labels",
        ["Dataset", "Dependence", "Difference", f"{1 - LEVEL:.0%} interval"],
        [
            Block(_rows(board, found, column), Value(column.title))
            for column, own in found.found.items()
            if own
        ],
        [
            f"{MEASURE} It is in percent.",
            "Percentages differ in points. Bold: the paired interval excludes zero. Nothing corrects for "
            "reading many metrics or datasets. "
            f"{values.lower_note(list(found.found))}".strip(),
            f"The correlation needs {ENOUGH_DATASETS} or more unrelated datasets. They differ in size and "
            "kind too, so it shows no cause.",
            *(f"For the correlation, {note}" for note in values.family_notes(board, found.datasets)),
        ],
    )


def _rows(board: Results, gains: Gains, column: Column) -> list[Row]:
    rows = []
    for dataset in filter(gains.found[column].__contains__, gains.datasets):
        each, share = gains.found[column][dataset], gains.dependence.get(dataset)
        lead, interval = lead_and_interval(each)
        rows.append(
            [
                values.dataset_label(board, dataset),
                _UNKNOWN if share is None else Value(f"{share:.1f}", share),
                replace(lead, notes=values.method_label("", each.entries).notes, entries=each.entries),
                interval,
            ]
        )
    rho = p = values.NOT_APPLICABLE
    if found := trend(board, gains, column):
        rho, p = Value(f"{found[0]:+.2f}".replace("-", "−"), found[0]), values.p_value(found[1])
    return [
        *rows,
        [Value("Spearman's correlation"), Value(), rho, Value()],
        [Value("Its p"), Value(), p, Value()],
    ]
