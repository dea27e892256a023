"""Carrying out one order, and writing its record."""

import importlib
import os
import platform
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.errors import UserError
from benchmarks.records import formats
from benchmarks.records.formats import Record
from benchmarks.records.machine import peak_mb, processor
from benchmarks.records.runs import Settings
from benchmarks.records.tasks import Order, code_of

if TYPE_CHECKING:
    from benchmarks.jobs import Job, Outcome


def carry_out(order: Order, folder: Path) -> None:
    if code_of(order.sources).files != order.code:
        raise UserError("Its code was edited after the run began.")
    job, settings = _job(order, folder)
    outcome = importlib.import_module(order.sources[0]).run(job)
    formats.write(folder / order.record, _heading(order) | settings | _measurements(outcome), outcome.arrays)


def record_failure(order: Order, folder: Path, message: str, log: Path) -> None:
    """Stand in for a record, so that the rest of the run goes on. The next run tries again."""
    formats.write(
        folder / order.record, _heading(order) | {"failure": {"message": message, "log": log.as_posix()}}
    )


def _job(order: Order, folder: Path) -> tuple["Job", Settings]:
    """The job's arguments, and what the record says of its estimator."""
    # Imported here, so that recording a failure needs no numerical library.
    import numpy as np

    from benchmarks.jobs import Job

    needed = {record: _finished(folder / record) for record in order.needs}
    label_order = np.array(needed[order.partition]["facts"]["order"]) if order.partition else None
    settings: Settings = {}
    offered: Settings = {"random_state": order.run.seed}
    for layer in order.layers:
        offered |= layer.get("if_accepted", {})
        chosen = needed[layer["record"]]["facts"]["chosen"] if "record" in layer else layer.get("values", {})
        settings |= {key: value for key, value in chosen.items() if key in (layer.get("only") or chosen)}

    def estimator(**changes: Any) -> Any:
        from benchmarks.jobs import estimators

        extra = {} if label_order is None else {"order": label_order}
        return estimators.build(
            estimators.load_class(order.sources[1]), settings | changes, if_accepted=offered | extra
        )

    job = Job(Path(order.data), order.run.seed, order.run.options, order.protocol, estimator, label_order)
    if len(order.sources) == 1:
        return job, {"hyperparameters": order.run.options, "random": "train_fraction" in order.run.options}
    return job, _described(estimator(), order)


def _described(estimator: Any, order: Order) -> Settings:
    parameters = estimator.get_params()
    tunable = getattr(estimator, "search_space", {}) if order.search_space is None else order.search_space
    shown = {
        name: _plain(value) for name, value in parameters.items() if name != "order" or not order.partition
    }
    return {
        "hyperparameters": shown,
        "chosen_by": order.chosen_by if tunable else "fixed",
        "random": any(name.endswith("random_state") for name in parameters)
        or "train_fraction" in order.run.options,
        "citation": getattr(estimator, "citation", ""),
    }


def _finished(path: Path) -> Record:
    record = formats.read_record(path)
    if failure := record.get("failure"):
        run = record["run"]
        step = "partition" if run["job"] == "partition" else f"tuning of {run['method']}"
        raise UserError(f"The {step} failed ({failure['log']}): {failure['message']}")
    return record


def _heading(order: Order) -> Record:
    return {
        "run": asdict(order.run),
        "fingerprints": order.fingerprints,
        "code": order.code,
        "versions": order.versions,
    }


def _measurements(outcome: "Outcome") -> Record:
    return {
        "python": platform.python_version(),
        "hardware": ", ".join(filter(None, [processor(), outcome.facts.get("device")])),
        "threads": int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
        "precision": outcome.facts.get("precision", "full"),
        "fit_seconds": round(outcome.fit_seconds, 3),
        "peak_rss_mb": round(peak_mb()),
        "has_arrays": bool(outcome.arrays),
        "parts": outcome.parts,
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
