"""Starting Snakemake for a request, from any folder."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from benchmarks.dag import arguments as snakemake_arguments
from benchmarks.dag import session
from benchmarks.dag.conclusion import complain, conclude
from benchmarks.errors import UserError
from benchmarks.planning import fingerprints
from benchmarks.planning.request import Request
from benchmarks.records import locations, storage
from benchmarks.records.machine import usable_cores

_PROGRESS = re.compile(r"\d+ of \d+ steps")
_SECONDS_BETWEEN = 30
# Passed on, these would replace what the request says.
_SET_HERE = {
    "configfile": "Give --configfile before the --.",
    "config": "Name the suite before the --, and put other settings in a --configfile.",
    "directory": "Give --workdir before the --.",
    "snakefile": "Call snakemake itself to run another workflow.",
}


def launch(request: Request, *, cores: int | None, passed_on: list[str]) -> int:
    """Run the workflow and sum it up. Returns the exit status."""
    options = snakemake_arguments.read(passed_on)
    _check(options)
    purpose = snakemake_arguments.purpose(options)
    if purpose != "describe":
        session.lock(request.workdir).release()
    # In the working folder, because a cluster's jobs read it too.
    changes = request.workdir / ".snakemake" / "requests" / f"{fingerprints.digest(request.changes)}.json"
    storage.write_json(changes, request.changes)
    # A profile or an executor has its own limits, which this machine's cores must not lower.
    has_limits = "profile" in options or "executor" in options
    command = [
        *(sys.executable, "-P", "-m", "snakemake"),
        *("--snakefile", str(locations.snakefile()), "--directory", str(request.workdir)),
        *("--configfile", str(changes)),
        *("--workflow-profile", str(locations.workflow() / "profiles" / "default")),
        *(["--cores", str(cores or usable_cores())] if cores or not has_limits else []),
        *([] if "targets" in options else ["results"]),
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
    if purpose != "run":
        return child.returncode
    if child.returncode:
        resume = f"The same command carries on from there. Snakemake's account is in {log}."
        advice = "Snakemake says why above." if passed_on else resume
        return complain(errors or [f"The run stopped early. {advice}"])
    return conclude(request)


def _check(options: snakemake_arguments.Options) -> None:
    for name, advice in _SET_HERE.items():
        if name in options:
            raise UserError(f"--{name} cannot be passed on to Snakemake. {advice}")
    if "slurm" in options.get("profile", []) and not find_spec("snakemake_executor_plugin_slurm"):
        raise UserError(
            "The Slurm profile needs: pip install snakemake-executor-plugin-slurm (the `slurm` extra)."
        )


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


def _with_shipped_profiles(arguments: list[str]) -> list[str]:
    """Let `--profile slurm` mean the profile that ships with the workflow."""
    shipped = {path.name: str(path) for path in (locations.workflow() / "profiles").iterdir()}
    words = [word for a in arguments for word in (a.split("=", 1) if a.startswith("--profile=") else [a])]
    return [shipped.get(now, now) if last == "--profile" else now for last, now in pairwise(["", *words])]
