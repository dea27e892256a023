"""A study: one method at its settings of Table 4, and again with one thing changed at a time.

An experiment that has no module of its own is a study. Its settings are:

    method      the method that is studied
    task        that method's, unless it is "multilabel"
    vary        for each name, the values that it takes in turn
    variants    further rows, each with all that it changes
    beside      other methods, as controls
    also        further methods with their controls, by the end of their table's name. A macro gives its title
    thresholds  whether to show every method under each rule of thresholds
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.analysis import columns
from benchmarks.analysis.frame import ADIOS, PLUS, Fits, Frame, without_stand_ins
from benchmarks.errors import UserError
from benchmarks.records.runs import STUDY, THINNING, Cell, Run, Scope, Settings
from benchmarks.tables import Block, Table, effects, told, values

_RULES = ("adaptive", "fixed", "tuned", "frequency")
# Results of versions 0.1 and 0.2 do not say these.
_BEFORE: Settings = {"ablation": {"method": ADIOS, "also": {"plus": PLUS}}, "chains": {"method": ADIOS}}


@dataclass(frozen=True)
class Study:
    """One method, with one thing changed at a time."""

    name: str

    TASK = "multilabel"
    FIGURES = ("study",)

    def cells(self, scope: Scope) -> Iterator[Cell]:
        settings, task = scope.settings, scope.settings.get("task", self.TASK)
        others = [method for methods in settings.get("also", {}).values() for method in methods]
        datasets = scope.with_features
        if not self.name.startswith(STUDY):  # Ours are too dear to run on a stand-in beside its original.
            datasets = without_stand_ins(datasets, scope.datasets)
        for dataset in datasets:
            for seed in scope.seeds:
                base = Run(task, dataset, settings["method"], seed)
                for method in base.method, *settings.get("beside", ()), *others:
                    yield Cell(replace(base, method=method))
                for row, changes in variants(settings).items():
                    yield Cell(_changed(base, changes), row)
                for method in scope.methods if settings.get("thresholds") else ():
                    for rule in _RULES:
                        yield Cell(replace(base, method=method), f"threshold={rule}", f"threshold={rule}")

    def has_figures(self, frame: Frame) -> bool:
        return bool(curves(frame.settings(self.name)))

    def tables(self, frame: Frame) -> dict[str, Table]:
        name = self.name
        settings = _BEFORE.get(name, {}) | frame.settings(name)
        fits = frame.fits(name)
        told_of = name, frame.name_of(settings["method"]), fits, _bases(fits, settings), settings
        scores, differences = effects.tables(frame, name, partial(_rows, settings), "study", *told_of)
        made = {name: scores, f"{name}-effects": differences}
        if name.startswith(STUDY):
            made = {name: differences, f"{name}-scores": scores}
        made[f"{name}-thresholds"] = _thresholds(fits.only(lambda entry: entry.part), name)
        for end, methods in settings.get("also", {}).items():
            rows, stem = partial(_of_methods, methods), f"{name}-{end}"
            made[stem], made[f"{stem}-effects"] = effects.tables(frame, name, rows, stem)
        return made


def variants(settings: Settings) -> dict[str, Settings]:
    """What each row changes, by the row's name."""
    one_each = [{name: value} for name, taken in settings.get("vary", {}).items() for value in taken]
    return {row_name(changes): changes for changes in [*one_each, *settings.get("variants", ())]}


def curves(settings: Settings) -> dict[str, list[float]]:
    """The settings that take two or more numbers, with those in rising order."""
    numbers = {
        name: sorted(value for value in taken if type(value) in (int, float))
        for name, taken in settings.get("vary", {}).items()
    }
    return {name: taken for name, taken in numbers.items() if len(taken) > 1}


def row_name(changes: Settings) -> str:
    return ", ".join(f"{name}={value}" for name, value in changes.items())


def _changed(base: Run, changes: Settings) -> Run:
    params = {name: value for name, value in changes.items() if name not in THINNING}
    options = {
        name: changes[name] for name in THINNING if changes.get(name, THINNING[name]) != THINNING[name]
    }
    for name, share in options.items():
        if base.job != "multilabel":
            raise UserError(f"{name} can be varied only for a multi-label method.")
        if type(share) is not float or not 0 < share < 1:
            raise UserError(f"{name} is a share, between 0 and 1, and {share!r} is not.")
    return replace(base, params=params, options=options)


def _rows(settings: Settings, fits: Fits) -> effects.Variants:
    """The method itself, its variants in the configuration's order, then the controls."""
    apart = [method for methods in settings.get("also", {}).values() for method in methods]
    fits = fits.where(part="").only(lambda entry: entry.method not in apart)
    first = [settings["method"]] if fits.where(setting="") else []  # Version 0.2's `chains` has none.
    order = dict.fromkeys([*first, *variants(settings), *(entry.setting or entry.method for entry in fits)])
    return {name: fits.where(setting=name) + fits.where(setting="", method=name) for name in order}


def _of_methods(methods: list[str], fits: Fits) -> effects.Variants:
    return {method: fits.where(method=method, part="") for method in methods}


def _bases(fits: Fits, settings: Settings) -> dict[str, list[str]]:
    """The values that the variants replace, each with its datasets. Tuning may have chosen a variant's."""
    varied = [name for changes in variants(settings).values() for name in changes]
    bases = defaultdict(list)
    for entry in fits.done.where(method=settings["method"], setting="", fold=0, seed=0):
        chosen = entry.record["hyperparameters"]
        if row := row_name({name: chosen[name] for name in varied if name in chosen}):
            bases[row].append(entry.dataset)
    return bases


def _thresholds(fits: Fits, experiment: str) -> Table:
    # Only a metric of decisions was scored under each rule.
    shown = [column for column in fits.columns(columns.F1) if fits.measured(column.name)]
    shown = shown or list(map(fits.column, columns.F1))
    blocks = []
    for dataset, own in fits.by("dataset").items():
        heading = values.dataset_label(fits.frame, dataset)
        for column in shown:
            rows = []
            for method, cell in own.by("method").items():
                by_rule = [cell.where(part=f"threshold={rule}") for rule in _RULES]
                rows.append([values.label(method, cell), *(values.score(each, column) for each in by_rule)])
            text = f"{heading.text}: {column.title}"
            blocks.append(Block(values.best_in_bold(rows), replace(heading, text=text)))
    blocks += values.unavailable(fits.frame, experiment, fits)
    return told(["Method", *_RULES], blocks, "studies.thresholds", fits, shown)
