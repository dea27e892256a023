"""Carrying out one task, and storing its record and its predictions."""

import importlib
import os
import platform
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.task import Task
from benchmarks.records import formats, predictions
from benchmarks.records.formats import Record
from benchmarks.records.machine import peak_mb, processor
from benchmarks.records.runs import Settings

_SEEDS_A_FOLD = 1000


def carry_out(task: Task, folder: Path, matrix_mb: float) -> None:
    folder = folder.absolute()  # A user's method may change the working directory.
    job = _job(task, folder, matrix_mb)
    described = _described(job, task)
    outcome = importlib.import_module(task.sources[0]).run(job)
    path = folder / task.record
    if outcome.predictions:
        predictions.write(formats.scores_file(path), outcome.predictions)
    formats.write(path, heading(task) | described | _measurements(outcome))


def heading(task: Task) -> Record:
    return {
        "made_by": formats.THIS_RELEASE,
        "run": asdict(task.run),
        "fingerprints": task.fingerprints,
        "code": task.code,
        "versions": task.versions,
    }


def _job(task: Task, folder: Path, matrix_mb: float) -> Job:
    needed = {record: formats.read_record(folder / record)["facts"] for record in task.needs}
    label_order = np.array(needed[task.partition]["order"]) if task.partition else None
    settings: Settings = {}
    # Folds that shared their random draws would agree too well, and their spread would miss the training's.
    seed = task.run.seed + _SEEDS_A_FOLD * task.run.fold
    offered: Settings = {"random_state": seed}
    for layer in task.layers:
        offered |= layer.get("if_accepted", {})
        chosen = needed[layer["record"]]["chosen"] if "record" in layer else layer.get("values", {})
        settings |= {key: value for key, value in chosen.items() if key in (layer.get("only") or chosen)}
    if label_order is not None:
        offered["order"] = label_order

    data = Path(task.data).absolute()

    def estimator(**changes: Any) -> Any:
        from benchmarks.jobs import estimators  # Here, because a partition needs no scikit-learn.

        return estimators.for_a_run(task.sources[1], settings | changes, if_accepted=offered)

    return Job(data, seed, task.run.options, estimator, label_order, matrix_mb)


def _described(job: Job, task: Task) -> Settings:
    """What the record says of its estimator."""
    draws_rows = "train_fraction" in task.run.options
    if task.rule == "partition":
        return {"hyperparameters": task.run.options, "random": draws_rows}
    estimator = job.estimator()
    parameters = estimator.get_params()
    tunable = getattr(estimator, "search_space", {}) if task.search_space is None else task.search_space
    return {
        "hyperparameters": _plain(
            {k: v for k, v in parameters.items() if k != "order" or not task.partition}
        ),
        "chosen_by": task.chosen_by if tunable else "fixed",
        "random": draws_rows or any(name.endswith("random_state") for name in parameters),
        "citation": getattr(estimator, "citation", ""),
        "display_name": getattr(estimator, "display_name", ""),
    }


def _measurements(outcome: Outcome) -> Record:
    return {
        "python": platform.python_version(),
        "hardware": ", ".join(filter(None, [processor(), outcome.facts.get("device")])),
        "threads": int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
        "precision": outcome.facts.get("precision", "full"),
        "fit_seconds": round(outcome.fit_seconds, 3),
        "cpu_seconds": round(time.process_time(), 3),  # Of the whole job, with its predictions.
        "peak_rss_mb": round(peak_mb()),
        "has_scores": bool(outcome.predictions),
        "parts": _plain(outcome.measured),
        "skipped": outcome.skipped,
        "facts": _plain(outcome.facts),
    }


def _plain(value: Any) -> Any:
    """`value` as JSON can hold it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    is_finite = isinstance(value, float) and value - value == 0
    return value if value is None or is_finite or isinstance(value, int | str) else repr(value)
