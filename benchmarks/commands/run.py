"""adios-bench run"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands import _reading as reading
from benchmarks.commands._options import Configfile, Metrics, Names, Workdir
from benchmarks.commands._request import (
    Aim,
    Cores,
    Datasets,
    Folds,
    Seeds,
    Split,
    Suite,
    Test,
    Trials,
    Tune,
    WithReference,
)


def run(
    context: typer.Context,
    suite: Suite = None,
    datasets: Datasets = None,
    methods: Names = None,
    experiments: Names = None,
    metrics: Metrics = None,
    seeds: Seeds = None,
    folds: Folds = None,
    split: Split = None,
    test: Test = None,
    tune: Tune = None,
    trials: Trials = None,
    aim: Aim = None,
    with_reference: WithReference = False,
    labels: reading.Labels = None,
    text: reading.Text = None,
    images: reading.Images = None,
    features: reading.Features = None,
    encoder: reading.Encoder = None,
    drop_unlabelled: reading.DropUnlabelled = False,
    min_label_count: reading.MinLabelCount = None,
    ignore_repeats: reading.IgnoreRepeats = False,
    group: reading.Group = None,
    encoding: reading.Encoding = None,
    tag_separator: reading.TagSeparator = None,
    refit: Annotated[bool, typer.Option("--refit", help="Fit these again, current or not.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the plan, and run nothing.")] = False,
    cores: Cores = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Fetch, train, and write the tables, figures and report."""
    from benchmarks.commands import _forecast
    from benchmarks.dag.launch import launch
    from benchmarks.planning import host
    from benchmarks.planning.forecast import Forecast
    from benchmarks.planning.options import to_request
    from benchmarks.planning.presentation import choices

    request, passed_on = to_request(context.params), context.obj or []
    if style := choices(request).get("style"):
        from benchmarks.report.style import check  # Here, because it loads Matplotlib.

        check(style)
    if not passed_on:  # Snakemake's arguments may send the jobs elsewhere, or want the output to themselves.
        forecast = Forecast(request, host.here(cores))
        print(_forecast.whole(forecast) if dry_run else _forecast.short(forecast), flush=True)
        if not dry_run:
            forecast.check_disk()
    if passed_on or not dry_run:
        launch(request, cores=cores, passed_on=[*passed_on, *["--dry-run"] * dry_run])
