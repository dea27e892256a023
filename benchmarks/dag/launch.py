"""Starting Snakemake for a request, from any folder, in this process."""

from collections.abc import Sequence
from contextlib import ExitStack, redirect_stderr
from importlib.util import find_spec
from io import StringIO
from itertools import pairwise
from typing import Any

from benchmarks.dag.session import stop_on_signals
from benchmarks.errors import UserError
from benchmarks.planning.host import usable_cores
from benchmarks.planning.request import Request
from benchmarks.records import locations, paths, storage

# Passed on, these would replace what the request says.
_SET_HERE = {
    "configfile": "Give --configfile before the --.",
    "config": "Name the suite before the --, and put other settings in a --configfile.",
    "directory": "Give --workdir before the --.",
    "snakefile": "Call snakemake itself to run another workflow.",
}
_SNAKEMAKES_OWN_RATE = {"max_jobs": 100, "timespan": 1}


def launch(request: Request, *, cores: int | None, passed_on: list[str], targets: Sequence[str] = ()) -> None:
    """Run the workflow, or only as far as the `targets`. Unless all goes well, it raises an error."""
    options = _checked(passed_on)
    stop_on_signals()
    from snakemake.cli import args_to_api, parse_args  # It takes a second.

    # In the working folder, because a cluster's jobs read it too.
    changes = request.workdir / ".snakemake" / "requests" / f"{storage.digest(request.given)}.json"
    storage.write_json(changes, request.given)
    # A profile or an executor has its own limits, which this machine's cores must not lower.
    has_limits = "profile" in options or "executor" in options
    arguments = [
        *targets,
        *("--snakefile", str(locations.snakefile()), "--configfile", str(changes)),
        *(["--cores", str(cores or usable_cores())] if cores or not has_limits else []),
        *("--workflow-profile", str(locations.workflow() / "profiles" / "default")),
        *("--directory", str(request.workdir)),
        *_with_shipped_profiles(passed_on),
    ]
    with ExitStack() as stack:
        if not passed_on:  # Someone who gives Snakemake arguments wants to hear from it.
            account = stack.enter_context(redirect_stderr(StringIO()))
            log = request.folder / "logs" / "snakemake.log"
        parser, parsed = parse_args(arguments)
        # Under a rate limit, each finished job starts a timer that wakes the scheduler every second for
        # good, so its CPU use grows with the run. Only a limit that the user set is worth that.
        if vars(parsed.max_jobs_per_timespan) == _SNAKEMAKES_OWN_RATE:
            parsed.max_jobs_per_timespan = None
        if args_to_api(parsed, parser):
            return
    if passed_on:
        raise UserError("The run stopped early. Snakemake says why above.")
    storage.write_text(log, paths.without_folders(account.getvalue(), request.workdir))
    raise UserError(f"The run stopped early. The same command carries on from there. See {log}.")


def prepare(request: Request, datasets: list[str], *, cores: int | None) -> None:
    """Fetch and prepare these, and fit nothing."""
    folds = [fold for name in datasets for fold in request.preparations(name) if not fold.is_ready()]
    if folds:
        launch(request, cores=cores, passed_on=[], targets=[str(fold.summary_file) for fold in folds])


def _checked(arguments: list[str]) -> dict[str, Any]:
    """The options that have a value. Snakemake's own parser reads them, since each has many spellings."""
    if not arguments:
        return {}
    from snakemake.cli import get_argument_parser

    parser = get_argument_parser()
    parser.exit_on_error = False
    try:
        parsed, unknown = parser.parse_known_args(arguments)
    except Exception as error:  # Its options' parsers raise errors of many kinds.
        raise UserError(f"Snakemake refuses its arguments: {error}") from None
    if unknown:
        raise UserError(f"Snakemake does not know these arguments: {' '.join(unknown)}")
    options = {name: value for name, value in vars(parsed).items() if value}
    for name in _SET_HERE.keys() & options.keys():
        raise UserError(f"--{name} cannot be passed on to Snakemake. {_SET_HERE[name]}")
    if "slurm" in options.get("profile", []) and not find_spec("snakemake_executor_plugin_slurm"):
        raise UserError(
            "The Slurm profile needs: pip install snakemake-executor-plugin-slurm (the `slurm` extra)."
        )
    return options


def _with_shipped_profiles(arguments: list[str]) -> list[str]:
    """Let `--profile slurm` mean the profile that ships with the workflow."""
    shipped = {path.name: str(path) for path in (locations.workflow() / "profiles").iterdir()}
    words = [word for a in arguments for word in (a.split("=", 1) if a.startswith("--profile=") else [a])]
    return [shipped.get(now, now) if last == "--profile" else now for last, now in pairwise(["", *words])]
