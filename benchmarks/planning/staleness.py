"""Saying why a record no longer stands."""

from benchmarks.jobs.task import Task
from benchmarks.records.formats import FIRST_RELEASE, Record

_CAUSES = {
    "data": "the data",
    "features": "the learned features",
    "split": "the split",
    "settings": "its settings or their tuning (by an edit, or another --configfile)",
    "partition": "its partition",
}


def explain(record: Record, task: Task) -> str:
    """What changed between a record and the task that would replace it."""
    before, now = record["fingerprints"], task.fingerprints
    changed = [cause for key, cause in _CAUSES.items() if before.get(key) != now.get(key)]
    if _CAUSES["split"] in changed:  # Another split has its own tuning and partition.
        changed = changed[: changed.index(_CAUSES["split"]) + 1]
    if record["made_by"] == FIRST_RELEASE:
        changed = [f"adios-bench itself ({FIRST_RELEASE} made it)", *changed[: changed.count("the data")]]
    elif before["code"] != now["code"]:
        libraries = [
            f"{name} ({record['versions'].get(name, 'absent')} to {task.versions.get(name, 'absent')})"
            for name in _differing(record["versions"], task.versions)
        ]
        changed = (_differing(record["code"], task.code) or libraries) + changed
    return f"Changed since it ran: {', '.join(changed)}."


def disagreement(theirs: dict[str, str], ours: dict[str, str]) -> str | None:
    """Why a record of the reference run cannot stand beside ours, if it cannot."""
    # A partition is not scored, so it has no protocol.
    keys = ("data", "split", "protocol") if "protocol" in theirs else ("data", "split")
    differing = [key for key in keys if theirs.get(key) != ours.get(key)]
    return f"The reference run differs in its {' and '.join(differing)}." if differing else None


def _differing(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return sorted(name for name in before | now if before.get(name) != now.get(name))
