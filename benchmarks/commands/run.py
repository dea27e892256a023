"""adios-bench run"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._options import Configfile, Names, Workdir
from benchmarks.commands._reading import Labels


def run(
    context: typer.Context,
    suite: Annotated[str | None, typer.Argument(help="demo, quick (the default) or paper.")] = None,
    datasets: Annotated[str | None, typer.Option(help="Names or files, separated by commas.")] = None,
    methods: Names = None,
    experiments: Names = None,
    labels: Labels = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="How many seeds.", metavar="N")] = None,
    tune: Annotated[bool | None, typer.Option(help="Choose settings on the validation rows.")] = None,
    with_reference: Annotated[
        bool, typer.Option("--with-reference", help="Tune and train only these methods; take the other rows.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the jobs, and run none.")] = False,
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.", metavar="N")] = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Fetch, train, and write the tables, figures and report."""
    from benchmarks.dag.launch import launch
    from benchmarks.planning import options
    from benchmarks.planning.request import Request

    changes = options.to_changes(
        configfile,
        {"suite": suite, "seeds": seeds, "tune": tune, "with_reference": with_reference or None},
        {"datasets": datasets, "methods": methods, "experiments": experiments},
        labels,
        workdir,
    )
    request = Request.build(changes, workdir.resolve())
    passed_on = [*(context.obj or []), *(["--dry-run"] if dry_run else [])]
    raise typer.Exit(launch(request, cores=cores, passed_on=passed_on))
