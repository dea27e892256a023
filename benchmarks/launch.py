"""Starting Snakemake for a request, from any folder."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from benchmarks import fingerprints, locations, session, snakemake_arguments, storage
from benchmarks.conclusion import complain, conclude
from benchmarks.machine import usable_cores
from benchmarks.request import Request

_PROGRESS = re.compile(r"\d+ of \d+ steps")
_SECONDS_BETWEEN = 30


def launch(request: Request, *, cores: int | None, passed_on: list[str]) -> int:
    """Run the workflow and sum it up. Returns the exit status."""
    purpose = snakemake_arguments.purpose(passed_on)
    if purpose != "describe":
        session.lock(request.workdir).release()
    # In the working folder, because a cluster's jobs read it too.
    changes = request.workdir / ".snakemake" / "requests" / f"{fingerprints.digest(request.changes)}.json"
    storage.write_json(changes, request.changes)
    names_a_target = bool(passed_on) and not passed_on[0].startswith("-")
    command = [
        *(sys.executable, "-P", "-m", "snakemake"),
        *("--snakefile", str(locations.snakefile()), "--directory", str(request.workdir)),
        *("--configfile", str(changes)),
        *("--workflow-profile", str(locations.workflow() / "profiles" / "default")),
        *(["--cores", str(cores or usable_cores())] if cores or not _has_profile(passed_on) else []),
        *([] if names_a_target else ["results"]),
        *_with_shipped_profiles(passed_on),
    ]
    log = request.folder / "logs" / "snakemake.log"
    # Someone who gives Snakemake arguments wants to hear from it.
    with subprocess.Popen(
        command, stderr=None if passed_on else subprocess.PIPE, text=True, errors="replace"
    ) as child:
        # The terminal's Ctrl-C reaches Snakemake too, which then stops its jobs.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        errors = _follow(child.stderr, log) if child.stderr else []
    if purpose != "run" or names_a_target:
        return child.returncode
    if child.returncode:
        where = "" if passed_on else f" Snakemake's account is in {log}."
        return complain(errors or [f"The run stopped early. The same command carries on from there.{where}"])
    return conclude(request)


def _follow(messages: Iterable[str], log: Path) -> list[str]:
    """Keep Snakemake's messages in a log and show how far it is. Returns the harness's own errors."""
    lines, shown_at = [], time.monotonic()
    for line in messages:
        lines.append(line)
        if _PROGRESS.match(line) and time.monotonic() - shown_at > _SECONDS_BETWEEN:
            print(line, end="", flush=True)
            shown_at = time.monotonic()
    storage.write_text(log, "".join(lines))
    return [line.removeprefix("Error: ").strip() for line in lines if line.startswith("Error: ")]


def _has_profile(arguments: list[str]) -> bool:
    """A profile or an executor has its own limits, which this machine's cores must not lower."""
    return any(argument.startswith(("--profile", "--executor")) for argument in arguments)


def _with_shipped_profiles(arguments: list[str]) -> list[str]:
    """Let `--profile slurm` mean the profile that ships with the workflow."""
    shipped = {path.name: str(path) for path in (locations.workflow() / "profiles").iterdir()}
    before = ["", *arguments]
    return [
        shipped.get(now, now) if last == "--profile" else now
        for last, now in zip(before, arguments, strict=False)
    ]
