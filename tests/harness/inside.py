"""Runs carried out in this process, which spares the seconds that Snakemake and its jobs take to start."""

import sys
from contextlib import chdir
from pathlib import Path

from benchmarks.data import manifest
from benchmarks.jobs import evaluate, fit, prepare
from benchmarks.planning import rerun, review
from benchmarks.planning.host import Host
from benchmarks.planning.options import to_request
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import locations


def forget_own_baselines():
    """Each job has a process of its own, but these share one."""
    for name in [name for name in sys.modules if name.startswith("baselines.")]:
        if not locations.is_ours(Path(sys.modules[name].__file__)):
            del sys.modules[name]


def run(workdir, *, only=None, **options):
    """Table 4 on the built-in data, with `run`'s options. `only` picks the tasks that are carried out."""
    usual = {"suite": "demo", "datasets": "digits", "experiments": "table4", "workdir": workdir}
    with chdir(workdir):
        request = to_request(usual | options)
        for name in request.datasets:
            for fold in request.preparations(name):
                if not fold.is_ready():
                    summary = prepare.prepare(name, fold.entry, prepare.fetch(name, fold.entry), fold.folder)
                    manifest.write_sealed(fold.summary_file, fold.described(summary))
        plan = Plan(request, Host(1))
        plan.write()
        request.remember()
        rerun.note(plan)

        def carry_out(task):
            for need in task.needs:
                carry_out(plan.tasks[need])
            if not (request.folder / task.record).exists():
                fit.carry_out(task, request.folder, request.scoring)

        for task in filter(only, plan.to_do.values()):
            carry_out(task)
        for record in plan.to_evaluate:
            evaluate.evaluate(request.folder / record, request.scoring)
        Plan(Request.to_review(request.folder, workdir), Host(1), asks=False).write()
        rerun.update(request.folder, request.workdir)
    return plan


def entries(workdir, method=None):
    found = review.current(workdir / "results/demo").entries
    return [entry for entry in found if method in (None, entry.method)]


def states(workdir):
    return {entry.method: entry.state for entry in entries(workdir)}
