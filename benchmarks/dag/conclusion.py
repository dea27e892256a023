"""The last word of a run: the main table, what is missing and why, and whether the run succeeded."""

import sys
from collections import Counter
from collections.abc import Iterator

from benchmarks.planning.plan import Plan
from benchmarks.planning.preparations import refusals
from benchmarks.planning.request import Request
from benchmarks.records.results import PROBLEMS, Results, State

_MAIN_TABLES = ("table4", "ssfl-baselines")


def conclude(request: Request) -> int:
    """Print it, and return the exit status."""
    if reasons := refusals(request):
        return complain(reasons)
    results = Results.load(request.folder)
    tasks = {request.task_of(name) for name in request.datasets}
    shown = [name for name in _MAIN_TABLES["multilabel" not in tasks :] if name in request.experiments]
    for name in shown[:1] or request.experiments:
        print("\n" + (request.folder / "tables" / f"{name}.md").read_text(encoding="utf-8"))

    plan = Plan(request)
    summaries = [plan.datasets.prepared[name] for name in request.datasets]
    ordered = {request.folder / record for record in plan.orders}
    asked = [entry for entry in results.entries if entry.path in ordered]
    for remark in _remarks(request, plan, Counter(e.state for e in results.entries if e.path not in ordered)):
        print(remark, end="\n\n")
    print(f"Report: {request.folder / 'report.html'}")

    idle = set(request.named("methods")) - {order.run.method for order in plan.orders.values()}
    return complain(
        [summary["unavailable"] for summary in summaries if summary.get("faulty")]
        + [f"{e.method} failed on {e.dataset}. {e.reason}" for e in asked if e.state == "failed"]
        + [f"None of these experiments runs {name} on these datasets." for name in sorted(idle)]
    )


def _remarks(request: Request, plan: Plan, earlier_states: Counter[State]) -> Iterator[str]:
    for name in request.datasets:
        summary = plan.datasets.prepared[name]
        if "unavailable" in summary and not summary.get("faulty"):
            yield f"Not run: {summary['unavailable']}"
        elif summary.get("incomplete"):
            yield f"{name}: {summary['incomplete']}"
    for name in plan.datasets.filling_in:
        yield f"The built-in {name} ran instead. Its results say nothing of the papers' datasets."
    if request.with_reference and not any(cell.get("from_reference") for cell in plan.index["cells"]):
        yield "No row was taken from the reference run: it has none here that this folder lacks."
    for state in PROBLEMS:
        if earlier_states[state]:
            yield f"Earlier cells that are {state}: {earlier_states[state]}. See `adios-bench status`."


def complain(problems: list[str]) -> int:
    sys.stdout.flush()
    for problem in dict.fromkeys(problems):
        print(f"Error: {problem}", file=sys.stderr)
    return 1 if problems else 0
