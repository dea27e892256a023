"""What tuning gave: each method at its defaults beside its chosen trial, and the settings chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.searches import PARTS, Search
from benchmarks.experiments import refuse_seeds
from benchmarks.records.runs import Cell, Scope
from benchmarks.tables import Block, Note, Row, Table, Value, say, told, values

TASK = "multilabel"
NEEDS = ("table4",)
FIGURES = ("tuning",)


def cells(scope: Scope) -> Iterator[Cell]:
    """None: a search is part of the fit that it tunes."""
    refuse_seeds(scope, "tuning")
    return iter(())


def searched(frame: Frame) -> Fits:
    return frame.main.on(frame.datasets_for("tuning")).where(seed=0)


def has_figures(frame: Frame) -> bool:
    """One trial makes no curve."""
    return any(len(search.trials) > 1 for search in searched(frame).searches)


def tables(frame: Frame) -> dict[str, Table]:
    fits = searched(frame)
    found = fits.searches
    parts = [part for part in PARTS if any(part in search.trials[0] for search in found)]
    aims = {search.aim for search in found}
    header = ["Method", "Metric", "Trials"]
    for part in parts:
        header += [f"Default, {part}", f"Tuned, {part}"]
    blocks = values.by_dataset(fits, lambda own: _score_rows(own, parts))
    chosen = [
        Block(list(_setting_rows(own)), Value(frame.name_of(method)))
        for method, cell in fits.by("method").items()
        if (own := cell.searches)
    ]
    return {
        "tuning": told(header, blocks, "tuning.scores", found, fits.columns(sorted(aims))),
        "tuning-settings": told(
            ["Setting", "Grid", "Chosen", "At an edge"], chosen, "tuning.settings", found
        ),
    }


def _score_rows(fits: Fits, parts: list[str]) -> Iterator[Row]:
    for method, cell in fits.by("method").items():
        if not (found := cell.searches):
            continue
        for column in map(cell.column, fits.frame.config.get("metrics") or [found[0].aim]):
            n_trials = max(search.n_counted for search in found)
            row = [values.label(method, cell), Value(column.title), values.number(n_trials)]
            for part in parts:
                defaults = [search.scores(0, part).get(column.name) for search in found]
                tuned = [search.scores(search.chosen, part).get(column.name) for search in found]
                for scores in defaults, tuned:
                    known = [score for score in scores if score is not None]
                    if len(known) == len(found):
                        row.append(values.summarised(cell, known, column))
                    else:
                        row.append(Value("–", notes=(Note(say("tuning.missing", column.title)),)))
            yield row


def _setting_rows(found: list[Search]) -> Iterator[Row]:
    by_name = defaultdict(list)
    for search in found:
        for name in search.settings:
            by_name[name].append(search)
    for name, own in by_name.items():
        grid = dict.fromkeys(str(value) for search in own for value in search.space.get(name, []))
        chosen = Counter(str(search.settings[name]) for search in own)
        edges = Counter(filter(None, (search.edge(name) for search in own)))
        yield [
            Value(name, entries=tuple(search.entry for search in own)),
            Value(", ".join(grid)) if grid else values.NOT_APPLICABLE,
            Value(_counts(chosen)),
            Value(_counts(edges)) if grid else values.NOT_APPLICABLE,
        ]


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{value} (×{count})" for value, count in counts.most_common())
