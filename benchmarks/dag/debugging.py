"""`run --debug`: one fit in this process, where its prints and pdb have the terminal."""

import bdb
import logging
import pdb
import shutil
import signal
import traceback
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.dag.launch import prepare
from benchmarks.errors import UserError
from benchmarks.jobs.observer import is_a_methods
from benchmarks.jobs.task import Task
from benchmarks.planning import host
from benchmarks.planning.assumed import Foresight
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import formats


def debug(request: Request, cores: int | None) -> None:
    dataset = _first_due(Plan(request, host.here(cores), Foresight(request).summary)).run.dataset
    prepare(request, [dataset], cores=cores)
    plan = Plan(replace(request, config=request.config | {"only": _narrowed(request, dataset)}))
    if reason := plan.datasets.prepared[dataset].get("unavailable"):
        raise UserError(reason)
    task = _first_due(plan)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    logging.basicConfig(format="%(message)s", force=True)
    for package in "adios", "baselines", "benchmarks":
        logging.getLogger(package).setLevel(logging.INFO)
    with chdir(request.workdir), TemporaryDirectory() as scratch:
        try:
            _carry_out(task, plan, Path(scratch))
        except bdb.BdbQuit:
            raise SystemExit(1) from None
        except UserError:
            raise
        except Exception as error:
            traceback.print_exc()
            _post_mortem(error)
            raise SystemExit(1) from None
    print("It ran to its end. Nothing was stored.")


def _post_mortem(error: Exception) -> None:
    """At the user's last line, which may lie far above the library's that raised the error."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    steps = next((steps for steps, frame in enumerate(frames) if is_a_methods(frame.filename)), 0)
    debugger = pdb.Pdb()
    debugger.reset()
    debugger.cmdqueue = [f"up {steps}"] if steps else []
    debugger.interaction(None, error.__traceback__)


def _narrowed(request: Request, dataset: str) -> dict[str, list[str]]:
    return request.config.get("only", {}) | {"datasets": [dataset]}


def _first_due(plan: Plan) -> Task:
    """One that has failed comes first, and then the user's own methods."""

    def order(task: Task) -> tuple[bool, bool, int, int, int, bool]:
        has_failed = formats.failure_file(plan.request.folder / task.record).exists()
        place = list(plan.datasets.in_use).index(task.run.dataset)
        return not has_failed, not task.is_own, place, task.run.fold, task.run.seed, bool(task.needs)

    if due := [task for task in plan.to_do.values() if task.is_fit]:
        return min(due, key=order)
    raise UserError("No fit is due. To debug one that is done, add --refit. `plan` says what is left out.")


def _carry_out(task: Task, plan: Plan, scratch: Path) -> None:
    from benchmarks.jobs.fit import carry_out

    for need in task.needs:
        if need in plan.to_do:
            _carry_out(plan.tasks[need], plan, scratch)
        else:
            (scratch / need).parent.mkdir(parents=True, exist_ok=True)
            for file in (plan.request.folder / need).parent.glob(f"{Path(need).stem}.*"):
                shutil.copy(file, (scratch / need).parent)
    if not (scratch / task.record).exists():
        print(f"Debugging: {task.label}", flush=True)
        carry_out(task, scratch, plan.request.scoring, plan.demand(task.record).is_kept_to_cpu)
