"""Saying why a record no longer stands."""

from pathlib import Path

from benchmarks.records import formats
from benchmarks.records.tasks import Order

_CAUSES = {
    "data": "the data",
    "features": "the learned features",
    "split": "the split",
    "protocol": "the protocol",
    "settings": "its settings or their tuning (by an edit, or another --configfile)",
    "partition": "its partition",
}


def explain(record_path: Path, order: Order) -> str | None:
    """What changed between a record and the order that would replace it; None if it holds no result."""
    try:
        record = formats.read_record(record_path)
    except (formats.Damaged, FileNotFoundError):
        return None
    if "failure" in record:
        return None
    before, now = record["fingerprints"], order.fingerprints
    changed = _differing(record["code"], order.code)
    changed += [
        f"{name} ({record['versions'].get(name, 'absent')} to {order.versions.get(name, 'absent')})"
        for name in _differing(record["versions"], order.versions)
    ]
    changed += [cause for key, cause in _CAUSES.items() if before.get(key) != now.get(key)]
    return f"Changed since it ran: {', '.join(changed)}."


def disagreement(theirs: dict[str, str], ours: dict[str, str]) -> str | None:
    """Why a record of the reference run cannot stand beside ours, if it cannot."""
    differing = [key for key in ("data", "split", "protocol") if theirs.get(key) != ours.get(key)]
    return f"The reference run differs in its {' and '.join(differing)}." if differing else None


def _differing(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return sorted(name for name in before | now if before.get(name) != now.get(name))
