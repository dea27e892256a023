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
- `ONE_FOLD` (optional): true if it shows one model or has one split, so that further folds would add nothing.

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
from benchmarks.records.runs import STUDY, Scope
from benchmarks.tables import Table

# The experiments that are about any method, and the drawings that are about the papers' methods alone.
_OF_ANY_METHOD = ("table2", "table4", "table5", "leaderboard", "ssfl-baselines")
_ON_THE_PAPERS = (
    *("table4-thresholds", "table4-ranking", "leaderboard-dependence", "dependence", "ssfl-rounds"),
    *("ablation", "ablation-effects", "ablation-plus", "ablation-plus-effects"),
)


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


def figures_in(frame: Frame, name: str) -> list[str]:
    """Those of an experiment that may have something to show."""
    module = load("leaderboard" if name == "table4" else name)  # The figures of both take two methods.
    has_figures = module.has_figures(frame) if hasattr(module, "has_figures") else frame.fits(name)
    return [figure for figure in figures(name) if has_figures and _is_wanted(frame, figure)]


def is_reproduction(results: Results) -> bool:
    """Whether a run is about the two papers, and not about a user's own method or data.

    Beside a user's method, ADIOS is one rival among others, unless the papers' own experiments ran here too.
    """
    whole = results.whole
    trained = {(entry.experiment, entry.method) for entry in whole.entries if not entry.from_reference}
    if any(method in whole.own_methods for _, method in trained):
        return any(
            method == ADIOS or name.startswith("ssfl-")
            for name, method in trained
            if name not in _OF_ANY_METHOD and not name.startswith(STUDY)
        )
    is_own_data = {whole.role(name) for name in whole.datasets} == {"own"}
    return not is_own_data or any(method == ADIOS for _, method in trained)


def shown(results: Results) -> list[str]:
    """The run's experiments, and two that take no fits. A user's run hides those that it only copied."""
    names = results.experiments
    if not is_reproduction(results):
        trained = {entry.experiment for entry in results.entries if not entry.from_reference}
        names = [name for name in names if name in _OF_ANY_METHOD or name in trained]
    return list(dict.fromkeys([*names, "summary", "tuning"]))


def tables(frame: Frame) -> dict[str, Table]:
    """Every table for which the run holds anything, by file stem."""
    made = (load(name).tables(frame) for name in shown(frame))
    return {
        stem: table for own in made for stem, table in own.items() if table.rows and _is_wanted(frame, stem)
    }


def _is_wanted(frame: Frame, drawing: str) -> bool:
    return drawing not in _ON_THE_PAPERS or is_reproduction(frame)


def repeats(scope: Scope) -> list[tuple[str, int]]:
    """Each dataset and seed of an experiment that is too dear to run on a stand-in beside its original."""
    datasets = without_stand_ins(scope.with_features, scope.datasets)
    return [(dataset, seed) for dataset in datasets for seed in scope.seeds]


def refuse_seeds(scope: Scope, experiment: str) -> None:
    if scope.settings.get("seeds"):
        raise UserError(f"{experiment} repeats no fit of its own, so it takes no `seeds`.")
