"""One module for each table or figure, named as the experiment with `_` for `-`.

Each has:

- `TASK`: "multilabel" or "binary".
- `cells(scope: Scope) -> Iterator[Cell]`: the runs that it needs.
- `tables(frame: Frame) -> dict[str, Table]`: by file stem, the experiment's own name first.
- `NEEDS` (optional): the experiments whose fits it reads.
- `FIGURES` (optional): the names of its figures, each a module of `benchmarks.report.figures`.
  One module may draw several, whose names depend on the results: see that package.
- `has_figures(frame: Frame) -> bool` (optional): false spares a run the import of Matplotlib.
- `ONE_FOLD` (optional): true if it shows one model or has one split, so that further folds would add nothing.

Their titles, notes and captions are in `templates/`. The planner imports these modules, so they load nothing
numerical.
"""

import importlib
import pkgutil
from functools import cache
from typing import Any

from benchmarks.analysis.frame import Frame, without_stand_ins
from benchmarks.errors import UserError
from benchmarks.experiments.study import Study
from benchmarks.records.results import Results
from benchmarks.records.runs import Scope
from benchmarks.tables import Table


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
    module = load(name)
    return module.has_figures(frame) if hasattr(module, "has_figures") else True


def shown(results: Results) -> list[str]:
    """The run's experiments. `tuning` takes no fits, so it is always among them."""
    return list(dict.fromkeys([*results.experiments, "tuning"]))


def tables(frame: Frame) -> dict[str, Table]:
    """Every table for which the run holds anything, by file stem."""
    made = (load(name).tables(frame) for name in shown(frame))
    return {stem: table for own in made for stem, table in own.items() if table.rows}


def repeats(scope: Scope) -> list[tuple[str, int]]:
    """Each dataset and seed of an experiment that is too dear to run on a stand-in beside its original."""
    datasets = without_stand_ins(scope.with_features, scope.datasets)
    return [(dataset, seed) for dataset in datasets for seed in scope.seeds]


def refuse_seeds(scope: Scope, experiment: str) -> None:
    if scope.settings.get("seeds"):
        raise UserError(f"{experiment} repeats no fit of its own, so it takes no `seeds`.")
