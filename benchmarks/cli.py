"""The `adios-bench` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import json
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.errors import plain_errors

app = typer.Typer(
    help="Reproduce ADIOS and the SSFL poster, add a baseline, or redraw the results.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

Names = Annotated[str | None, typer.Option(help="Only these, separated by commas.", metavar="NAMES")]
Labels = Annotated[
    str | None,
    typer.Option(help="A file's labels: a count, an XML file, column names, or a glob.", metavar="SPEC"),
]
Workdir = Annotated[Path, typer.Option(help="Holds data/, results/ and your own baselines/.", metavar="DIR")]
Configfile = Annotated[Path | None, typer.Option(help="YAML to merge over the defaults.", metavar="FILE")]


@app.command(epilog="Anything after -- goes to Snakemake.")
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
    from benchmarks import options
    from benchmarks.launch import launch
    from benchmarks.request import Request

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


@app.command()
def plots(
    results: Annotated[
        Path | None, typer.Argument(help="By default the latest run, or else the reference.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to draw.", metavar="DIR")] = Path("results/plots"),
) -> None:
    """Redraw the tables, figures and report from a results folder."""
    from benchmarks.conclusion import complain
    from benchmarks.redraw import latest, redraw
    from benchmarks.results import Results

    if results and not results.exists() and ("results" / results).exists():
        results = "results" / results  # A suite's name.
    loaded = Results.load(results or latest(Path()))
    redraw(loaded, out)
    print(f"Drew {loaded.folder}, as its last run left it. Report: {out / 'report.html'}")
    raise typer.Exit(complain([entry.reason for entry in loaded.entries if entry.state == "damaged"]))


@app.command()
def inspect(
    file: Path,
    labels: Labels = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Say what a data file holds."""
    from benchmarks.data import inspection

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    facts = inspection.inspect(file, labels)
    print(json.dumps(facts, indent=1) if as_json else inspection.describe(facts))


@app.command()
def new_baseline(
    name: str,
    task: Annotated[str, typer.Option(help="multilabel, or binary for the poster's.")] = "multilabel",
    workdir: Workdir = Path(),
) -> None:
    """Write baselines/NAME.py, a working method to edit."""
    from benchmarks import scaffold

    name, path = scaffold.new_baseline(name, task, workdir)
    print(f"Wrote {path}. Compare it with the others: adios-bench run --methods {name} --with-reference")


@app.command(name="list")
def list_(workdir: Workdir = Path(), configfile: Configfile = None) -> None:
    """List the suites, datasets, methods and experiments."""
    from benchmarks import config, listing

    print(
        "\n".join(listing.describe(config.read_changes(configfile) if configfile else {}, workdir.resolve()))
    )


@app.command()
def status(
    suite: Annotated[str | None, typer.Argument(help="By default, every suite that has been run.")] = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Say what is done, stale, failed or unavailable, and why."""
    from benchmarks import config
    from benchmarks.request import Request, to_review
    from benchmarks.status import describe

    suites = [suite] if suite else sorted(path.parent.name for path in workdir.glob("results/*/request.json"))
    for name in suites:
        changes = config.read_changes(configfile) if configfile else to_review(name, workdir.resolve())
        changes = {key: value for key, value in changes.items() if key != "only"} | {"suite": name}
        print("\n".join(describe(Request.build(changes, workdir.resolve()))))
    if not suites:
        print(f"Nothing has been run in {workdir.resolve()}. Start with: adios-bench run")


@app.command()
def speed(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Time and memory at the papers' sizes instead.")
    ] = False,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, all cores.", metavar="N")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Timings for each median.", metavar="N")] = 3,
    workdir: Workdir = Path(),
) -> None:
    """Time our code beside its peers."""
    from benchmarks.speed import command

    raise typer.Exit(
        command.run(names or None, scale=scale, threads=threads, repeats=repeats, workdir=workdir.resolve())
    )


@app.command()
def publish_reference(
    results: Annotated[Path, typer.Argument(help="A finished run.")],
    out: Annotated[Path, typer.Option(help="The reference run.", metavar="DIR")] = Path("results/reference"),
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Lose the cells of these datasets that the run lacks.")
    ] = False,
) -> None:
    """Put a finished run's datasets into the reference run, which keeps its others."""
    from benchmarks.publishing import publish
    from benchmarks.redraw import redraw
    from benchmarks.results import Results

    publish(results, out, drop_missing=drop_missing)
    redraw(Results.load(out), out)
    print(f"Wrote {out}.")


def main() -> None:
    arguments = sys.argv[1:]
    cut = arguments.index("--") if arguments[:1] == ["run"] and "--" in arguments else len(arguments)
    with plain_errors():
        app(arguments[:cut], obj=arguments[cut + 1 :], prog_name="adios-bench")


if __name__ == "__main__":
    main()
