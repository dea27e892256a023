"""Saying why a record no longer stands."""

from pathlib import Path

from benchmarks.jobs.task import Task
from benchmarks.records import usage
from benchmarks.records.formats import THIS_RELEASE, Record

_ROWS = {"data": "the data", "features": "the learned features", "split": "the split"}


def explain(record: Record, task: Task, workdir: Path) -> str:
    """What changed between a record and the task that would replace it."""
    before, now = record["fingerprints"], task.fingerprints
    changed = _of_rows(before, now)
    if record["made_by"] != THIS_RELEASE:
        return _sentence([f"adios-bench itself ({record['made_by']} made it)", *changed])
    if before.get("refit") != now.get("refit"):
        return "It is to be fitted again, as --refit asked."
    edited = usage.changes(record["used"], workdir)
    # Other rows or code have their own tuning, so that needs no mention.
    if not (changed or edited):
        if before["settings"] != now["settings"] or record["networks"] not in (None, task.networks):
            changed.append("its settings or their tuning (by an edit, or another --configfile)")
        elif before.get("search") != now.get("search"):
            changed.append("the aim, or the number of trials")
    return _sentence(edited + changed or ["the tuning or the partition that it rests on"])


def of_kept(record: Record, rows: dict[str, str], workdir: Path) -> str | None:
    """Why a record that cannot be made again here is stale, if it is. `rows` are its fold's fingerprints.

    An earlier release's results stand under its name, however our own code has changed since.
    """
    edited = usage.changes(record["used"], workdir) if "used" in record else []
    if record["made_by"] != THIS_RELEASE:
        edited = [name for name in edited if name not in filter(usage.is_ours, record["used"]["files"])]
    shared = {key: value for key, value in rows.items() if key in record["fingerprints"]}
    changed = edited + _of_rows(record["fingerprints"], shared)
    return _sentence(changed) if changed else None


def disagreement(theirs: dict[str, str], ours: dict[str, str]) -> str | None:
    """Why a record of the reference run cannot stand beside ours, if it cannot."""
    # A partition is not scored, so it has no protocol.
    keys = ("data", "split", "protocol") if "protocol" in theirs else ("data", "split")
    differing = " and ".join(key for key in keys if theirs.get(key) != ours.get(key))
    if not differing:
        return None
    return f"The reference run differs in its {differing.replace('protocol', 'protocol or aim')}."


def _of_rows(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return [cause for key, cause in _ROWS.items() if key in now and before.get(key) != now[key]]


def _sentence(changed: list[str]) -> str:
    return f"Changed since it ran: {', '.join(changed)}."
