"""adios-bench plan"""

import json
from pathlib import Path

import typer

from benchmarks.commands import _reading as reading
from benchmarks.commands._options import Configfile, Json, Metrics, Names, Workdir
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


def plan(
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
    cores: Cores = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
    as_json: Json = False,
) -> None:
    """Say what `run` would do with the same options, and what it would cost. Nothing is changed."""
    from benchmarks.commands import _forecast
    from benchmarks.planning import host
    from benchmarks.planning.forecast import Forecast
    from benchmarks.planning.options import to_request

    forecast = Forecast(to_request(context.params), host.here(cores))
    print(json.dumps(_forecast.as_json(forecast), indent=2) if as_json else _forecast.whole(forecast))
