"""The cells that a request asks for, given the datasets that could be had."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks import experiments
from benchmarks.planning import sizes
from benchmarks.planning.request import Request
from benchmarks.records.formats import folds_of
from benchmarks.records.runs import Cell, Scope, Settings


def cells(request: Request, datasets: dict[str, Settings]) -> Iterator[tuple[str, Cell]]:
    """Each experiment's name with each of its cells, for the methods asked for."""
    named = request.named("methods")
    for name in request.experiments:
        experiment = experiments.load(name)
        methods = [
            method.name
            for method in request.methods.values()
            if method.task == request.task_for(name) and (method.name in named or not method.on_request)
        ]
        covered = {dataset: datasets[dataset] for dataset in datasets if covers(request, name, dataset)}
        n_seeds = {dataset: _n_seeds(request, name, summary) for dataset, summary in covered.items()}
        seeds = range(max(n_seeds.values(), default=0))
        for cell in experiment.cells(Scope(covered, methods, seeds, request.settings(name))):
            if request.wants(cell.run.method) and cell.run.seed < n_seeds[cell.run.dataset]:
                yield from ((name, each) for each in in_every_fold(name, cell, datasets[cell.run.dataset]))


def _n_seeds(request: Request, experiment: str, summary: Settings) -> int:
    asked = request.seeds(experiment, _n_folds(experiment, summary))
    return sizes.capped(len(asked), request.allowance(sizes.of_summary(summary)).seeds)


def in_every_fold(experiment: str, cell: Cell, summary: Settings) -> list[Cell]:
    return [replace(cell, run=replace(cell.run, fold=fold)) for fold in range(_n_folds(experiment, summary))]


def _n_folds(experiment: str, summary: Settings) -> int:
    return 1 if getattr(experiments.load(experiment), "ONE_FOLD", False) else len(folds_of(summary))


def covers(request: Request, experiment: str, dataset: str) -> bool:
    if request.task_of(dataset) != request.task_for(experiment):
        return False
    allowed = request.settings(experiment).get("datasets")
    both_named = request.named("datasets") and experiment in request.named("experiments")
    return allowed is None or dataset in allowed or bool(both_named) or dataset in request.fallbacks
