"""A task's time and memory on one core of the standard machine, from its dataset's shape.

Each is a sum of products, such as `rows*labels`. Their coefficients are data, in workflow/config/costs.yaml.
"""

import math
from dataclasses import dataclass

from benchmarks.errors import unknown
from benchmarks.jobs.task import Task
from benchmarks.planning import sizes
from benchmarks.planning.request import Request
from benchmarks.records.runs import Run, Settings

Quantities = dict[str, float]


@dataclass(frozen=True)
class Cost:
    seconds: float
    seconds_with_gpu: float
    seconds_to_score: float
    mb: float
    is_guess: bool  # The method has no coefficients of its own.


def of_task(task: Task, summary: Settings, request: Request) -> Cost:
    costs, own = request.config["costs"], _own_coefficients(task.run.method, request)
    kind = "network" if task.is_network else summary["task"]
    coefficients = costs[f"other {kind}"] | own
    known = quantities(task.run, summary, task.settings, coefficients)
    repeats = fits_in(task.run, coefficients)
    seconds = total(coefficients["seconds"], known)
    with_gpu = min(seconds, total(coefficients.get("gpu_seconds", coefficients["seconds"]), known))
    return Cost(
        seconds=repeats * seconds,
        seconds_with_gpu=repeats * with_gpu,
        seconds_to_score=total(costs[f"scoring {summary['task']}"]["seconds"], known) * (task.rule == "fit"),
        mb=data_mb(summary) + total(coefficients["mb"], known),
        is_guess="seconds" not in own,
    )


def quantities(run: Run, summary: Settings, settings: Settings, coefficients: Settings) -> Quantities:
    """All that a product may name: the dataset's shape, and the settings that the coefficients list."""
    split, pipelines = summary["split"], run.options.get("parts", {}).values()
    chosen = {
        name: settings[name] if isinstance(settings.get(name), int | float) else default
        for name, default in coefficients.get("settings", {}).items()
    }
    return chosen | {
        "once": 1,
        "rows": split.get("train", 0) * run.options.get("train_fraction", 1),
        "test_rows": split.get("test", 0),
        "unlabelled_rows": split.get("unlabelled", 0),
        "features": summary.get("features") or 0,
        "values": sizes.values_a_row(summary),
        "labels": summary.get("labels", 0),
        "tags": summary.get("cardinality", 0),
        "pipelines": len(pipelines) or 1,
        "landmarks": sum(pipeline.get("landmarks") or 0 for pipeline in pipelines),
    }


def product(term: str, known: Quantities) -> float:
    names = [name.strip() for name in term.split("*")]
    for name in set(names) - known.keys():
        raise unknown("quantity under `costs`", name, known)
    return math.prod(known[name] for name in names)


def total(terms: Quantities, known: Quantities) -> float:
    return sum(coefficient * product(term, known) for term, coefficient in terms.items())


def fits_in(run: Run, coefficients: Settings) -> float:
    """How many fits a task is worth. A tuning with one setting to try makes no trial."""
    if "candidates" not in run.options:
        return 1
    space = run.options["search_space"]
    in_grid = 1 + math.prod(map(len, space.values())) if space else coefficients.get("grid", math.inf)
    trials = min(run.options["candidates"], in_grid)
    return trials * coefficients.get("trial", 1) if trials > 1 else 0.01


def data_mb(summary: Settings) -> float:
    """A sparse value is stored with its column."""
    values = sizes.values_a_row(summary)
    return summary.get("rows", 0) * values * (4 if values == summary.get("features") else 8) / 1e6


def _own_coefficients(name: str, request: Request) -> Settings:
    """The method's, or else those of another with the same estimator."""
    estimator = name in request.methods and request.methods[name].estimator
    alike = [
        other
        for other, method in request.methods.items()
        if estimator
        and (method.estimator == estimator or other.replace("-", "_") in estimator.split(".")[1:-1])
    ]
    costs = request.config["costs"]
    return next((costs[other] for other in (name, *alike) if other in costs), {})
