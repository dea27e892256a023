"""Telling the user which results a command had to leave out."""

from collections import defaultdict

from benchmarks.records.results import Results

_SHOWN = 3


def print_gaps(results: Results) -> None:
    """One line for each reason. A part that its own fit had cause to skip is no gap."""
    gaps: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for entry in results.entries:
        is_skipped = entry.state == "not run" and entry.record
        if entry.state != "done" and not is_skipped:
            gaps[entry.state, entry.reason][f"{entry.method} on {entry.dataset}"] = None
    for (state, reason), fits in sorted(gaps.items()):
        names = ", ".join(list(fits)[:_SHOWN])
        if len(fits) > _SHOWN:
            names += f" and {len(fits) - _SHOWN} more"
        print(f"Left out, {state}: {names}. {reason}")
