"""adios-bench run"""

from typing import Annotated, Any

import typer

from benchmarks.commands._options import DATA, FITS, Cores, Suite, taking
from benchmarks.errors import UserError


@taking(DATA, FITS)
def run(
    context: typer.Context,
    suite: Suite = None,
    refit: Annotated[bool, typer.Option("--refit", help="Fit these again, current or not.")] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Make one fit here, with its prints and pdb. Store nothing.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the plan, and run nothing.")] = False,
    cores: Cores = None,
    **options: Any,
) -> None:
    """Fetch, train, and write the tables, figures and report."""
    from benchmarks.commands import _forecast
    from benchmarks.dag import debugging
    from benchmarks.dag.launch import launch
    from benchmarks.planning import host
    from benchmarks.planning.forecast import Forecast
    from benchmarks.planning.options import to_request
    from benchmarks.planning.presentation import choices

    request, passed_on = to_request(options | {"suite": suite, "refit": refit}), context.obj or []
    if style := choices(request).get("style"):
        from benchmarks.report.style import check  # Here, because it loads Matplotlib.

        check(style)
    if debug:
        if dry_run or passed_on:
            raise UserError(
                "--debug makes one fit here, so it takes neither --dry-run nor Snakemake's options."
            )
        debugging.debug(request, cores)
        return
    if not passed_on:  # Snakemake's arguments may send the jobs elsewhere, or want the output to themselves.
        forecast = Forecast(request, host.here(cores))
        print(_forecast.whole(forecast) if dry_run else _forecast.short(forecast), flush=True)
        if not dry_run:
            forecast.check_disk()
    if passed_on or not dry_run:
        launch(request, cores=cores, passed_on=[*passed_on, *["--dry-run"] * dry_run])
