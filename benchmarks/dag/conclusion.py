"""The first and the last word of a run: what to know before training, and what came of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import formats, indexes, locations
from benchmarks.records.reference import Reference
from benchmarks.records.results import PROBLEMS, Entry, Results
from benchmarks.records.runs import STUDY

_MAIN_TABLES = ("table4", "ssfl-baselines")


def announce(plan: Plan) -> None:
    request = plan.request
    for name in request.datasets:
        if name not in plan.datasets.in_use:
            print(f"{name} is left out. The run's last lines say why.")
    for name, summary in plan.datasets.in_use.items():
        for note in summary["notes"]:
            print(f"{name}: {note}")
        for warning in summary.get("warnings", []):
            print(f"Warning: {name}: {warning}")
    reference = Reference(locations.reference())
    lacking = [
        name
        for name, summary in plan.datasets.in_use.items()
        if request.with_reference
        and (reference.n_folds(name) < summary["splitting"]["folds"] or "stratified" in summary["splitting"])
    ]
    if lacking:
        options = [f"--{key} {request.config[key]}" for key in ("folds", "split") if key in request.config]
        print(
            f"The reference run has no rows for {', '.join(lacking)} as split here. To run the built-in "
            f"methods too:\n  adios-bench run {request.suite} --datasets {','.join(lacking)} --tune",
            *options,
        )
    print(end="", flush=True)


def conclude(plan: Plan) -> list[str]:
    """Print the main table, and what is missing and why. Returns what makes the run a failure."""
    request = plan.request
    summaries = [plan.datasets.prepared[name] for name in [*request.datasets, *request.fallbacks]]
    problems = [s["unavailable"] for s in summaries if "unavailable" in s and _is_an_error(request, s)]
    if not plan.datasets.in_use:
        return problems or [summary["unavailable"] for summary in summaries]
    results = Results.load(request.folder)
    tasks = {request.task_of(name) for name in request.datasets}
    shown = [name for name in _MAIN_TABLES["multilabel" not in tasks :] if name in request.experiments]
    if "leaderboard" in request.named("experiments"):
        shown = ["leaderboard"]
    studies = [name for name in request.experiments if name.startswith(STUDY)]
    for name in studies or shown[:1] or request.experiments:
        if (table := request.folder / "tables" / f"{name}.md").exists():
            print("\n" + table.read_text(encoding="utf-8"))

    asked = {request.folder / record for record in plan.tasks}
    failed = [entry for entry in results.entries if entry.path in asked and entry.state == "failed"]
    edited = [cell for cell in indexes.read(request.folder)["cells"] if cell.get("previous") in plan.to_do]
    others = [entry for entry in results.entries if entry.path not in asked or entry.state != "failed"]
    for remark in dict.fromkeys([*_remarks(request, plan, others), *_metrics_left_out(results)]):
        print(remark, end="\n\n")
    if len({(entry.fold, entry.seed) for entry in results.entries if entry.state == "done"}) == 1:
        print("One fold decides nothing: a lead here may be luck. For verdicts, run with --folds 5.\n")
    print(f"Report: {request.folder / 'report.html'}", flush=True)

    idle = set(request.named("methods")) - {task.run.method for task in plan.tasks.values()}
    idle -= {entry.method for entry in results.entries if entry.is_left_out}
    return [
        *problems,
        *_failures(failed),
        *(f"{cell['run']['method']} went stale while it ran. {cell['stale']}" for cell in edited),
        *(f"None of these experiments runs {name} on these datasets." for name in sorted(idle)),
    ]


def complaint(problems: Iterable[str]) -> str:
    return "\n".join(f"Error: {problem}" for problem in dict.fromkeys(problems))


def _failures(failed: list[Entry]) -> Iterator[str]:
    """One fault is told of once, however many fits it ended."""
    alike = defaultdict(list)
    for entry in failed:
        note = formats.read_failure(entry.path) or {}
        alike[entry.method, note.get("message"), note.get("trace", "")].append(entry)
    for (method, _, trace), entries in alike.items():
        datasets = ", ".join(dict.fromkeys(entry.dataset for entry in entries))
        yield f"{method} failed on {datasets}. {entries[0].reason}\n{trace}".rstrip()


def _is_an_error(request: Request, summary: dict) -> bool:
    """That a dataset is absent is an error only if it was asked for by name."""
    return summary.get("faulty") or summary["name"] in request.named("datasets")


def _remarks(request: Request, plan: Plan, earlier: list[Entry]) -> Iterator[str]:
    for name in request.datasets:
        summary = plan.datasets.prepared[name]
        if "unavailable" in summary and not _is_an_error(request, summary):
            yield f"Not run: {summary['unavailable']}"
        elif summary.get("incomplete"):
            yield f"{name}: {summary['incomplete']}"
    for name, before in plan.datasets.split_before.items():
        option = "--split standard" if before["standard"] else f"--folds {before['folds']}"
        option += " --split stratified" if before.get("stratified") else ""
        yield f"{name} is now split as this run asked. Its earlier results come back with `{option}`."
    yield from (f"Not run: {obstacle}" for obstacle in plan.obstacles)
    for name in plan.datasets.filling_in:
        yield f"The built-in {name} ran instead. Its results say nothing of the papers' datasets."
    if request.with_reference and not any(cell.get("from_reference") for cell in plan.index["cells"]):
        yield "No row was taken from the reference run: it has none here that this folder lacks."
    for task in plan.tasks.values():
        if task.search and task.search["budget"] < task.search["trials"]:
            yield (
                f"The reference run's methods had {task.search['budget']} trials on {task.run.dataset}, so "
                f"{task.run.method} is shown at the best of its first {task.search['budget']} too. The table "
                f"`tuning` has all {task.search['trials']}."
            )
    states = Counter(entry.state for entry in earlier)
    for state in PROBLEMS:
        if states[state]:
            yield f"Earlier cells that are {state}: {states[state]}. See `adios-bench status`."


def _metrics_left_out(results: Results) -> Iterator[str]:
    """Of those that the user asked for, or wrote."""
    for entry in results.entries:
        wanted = {*results.config.get("metrics", ()), *entry.record.get("scored_by", ())}
        for name, described in entry.record.get("metrics", {}).items():
            if "left_out" in described and name in wanted:
                yield f"Some values of {name} on {entry.dataset} are left out: {described['left_out']}."
