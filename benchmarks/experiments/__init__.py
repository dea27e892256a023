"""One module for each table or figure, named as the experiment with `_` for `-`.

Each has:

- `TASK`: "multilabel" or "binary".
- `cells(scope: Scope) -> Iterator[Cell]`: the runs that it needs.
- `tables(frame: Frame) -> dict[str, Table]`: by file stem, the experiment's own name first.
- `NEEDS` (optional): the experiments whose fits it reads.
- `FIGURES` (optional): the names of its figures, each a module of `benchmarks.report.figures`.
  One module may draw several, whose names depend on the results: see that package.
- `has_figures(frame: Frame) -> bool` (optional): false spares a run the import of Matplotlib. Without it,
  an experiment has figures if it has fits.
- `ONE_FOLD` (optional): true if it shows one model, so that further folds would add nothing.

Their titles, notes and captions are in `templates/`. The planner imports these modules, so they load nothing
numerical.
"""

import importlib
import pkgutil
from functools import cache
from typing import Any

from benchmarks.analysis.frame import ADIOS, Frame, without_stand_ins
from benchmarks.errors import UserError
from benchmarks.experiments.study import Study
from benchmarks.records.results import Results
from benchmarks.records.runs import PARTITION, Scope
from benchmarks.tables import Table

# The experiments that say something of a user's method or data too, and those of their drawings that do not.
_OF_ANY_METHOD = ("table2", "table4", "table5", "leaderboard", "study", "ssfl-baselines")
ON_THE_PAPERS = ("table4-thresholds", "table4-ranking", "leaderboard-dependence", "dependence", "ssfl-rounds")


def names() -> list[str]:
    """Those that have a module of their own."""
    return [
        module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.name != "study"
    ]


@cache
def load(name: str) -> Any:
    """Its module, or else a `Study`, which has the same members."""
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}") if name in names() else Study(name)


def figures(name: str) -> tuple[str, ...]:
    return getattr(load(name), "FIGURES", ())


def has_figures(name: str, frame: Frame) -> bool:
    module = load("leaderboard" if name == "table4" else name)  # The figures of both take two methods.
    return module.has_figures(frame) if hasattr(module, "has_figures") else bool(frame.fits(name))


def is_reproduction(results: Results) -> bool:
    """Whether a run is about the two papers, and not about a user's own method or data.

    Beside a user's method, ADIOS is one rival among others, unless the papers' own experiments ran here too.
    """
    whole = results.whole
    trained = [entry for entry in whole.entries if not entry.from_reference and entry.method != PARTITION]
    if any(entry.method in whole.own_methods for entry in trained):
        return any(e.experiment not in _OF_ANY_METHOD and e.method not in whole.own_methods for e in trained)
    return any(e.method == ADIOS for e in trained) or {whole.role(name) for name in whole.datasets} != {"own"}


def shown(results: Results) -> list[str]:
    """The run's experiments, less the papers' in a user's run. Two take no fits, so every run has them."""
    names = results.experiments
    if not is_reproduction(results):
        own = {entry.experiment for entry in results.entries if entry.method in results.own_methods}
        names = [name for name in names if name in _OF_ANY_METHOD or name in own]
    return list(dict.fromkeys([*names, "summary", "tuning"]))


def tables(frame: Frame) -> dict[str, Table]:
    """Every table for which the run holds anything, by file stem."""
    made = (load(name).tables(frame) for name in shown(frame))
    left_out = () if is_reproduction(frame) else ON_THE_PAPERS
    return {stem: table for own in made for stem, table in own.items() if table.rows and stem not in left_out}


def repeats(scope: Scope) -> list[tuple[str, int]]:
    """Each dataset and seed of an experiment that is too dear to run on a stand-in beside its original."""
    datasets = without_stand_ins(scope.with_features, scope.datasets)
    return [(dataset, seed) for dataset in datasets for seed in scope.seeds]


def refuse_seeds(scope: Scope, experiment: str) -> None:
    if scope.settings.get("seeds"):
        raise UserError(f"{experiment} repeats no fit of its own, so it takes no `seeds`.")
