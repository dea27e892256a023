"""adios-bench fit"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands import _reading as reading
from benchmarks.commands._models import check_out, show_progress
from benchmarks.commands._options import Configfile, Workdir
from benchmarks.commands._request import Aim, Trials, Tune


def fit(
    context: typer.Context,
    method: Annotated[str, typer.Argument(help="Built in, or your own in baselines/.")],
    data: Annotated[str, typer.Argument(help="A file, or a dataset of the catalogue.")],
    out: Annotated[Path, typer.Option(help="The file to write.", metavar="MODEL")],
    tune: Tune = None,
    trials: Trials = None,
    aim: Aim = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The method's.", metavar="N")] = 0,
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
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Tune and train one method, and save it with its preprocessing, thresholds and label names."""
    from benchmarks import config
    from benchmarks.config.methods import discover
    from benchmarks.data.catalogue import own_files, reading_keys
    from benchmarks.models import methods, rows
    from benchmarks.models.fitting import Fitting
    from benchmarks.planning.options import tuning
    from benchmarks.records.written import replacing_file

    show_progress()
    changes = config.read_changes(configfile) if configfile else {}
    changes = config.merged(changes, tuning({"tune": tune, "trials": trials, "aim": aim}))
    settings = config.load(changes)
    known = discover(settings["methods"], workdir)
    chosen = methods.choose(method, known)
    entry = rows.choose(data, reading_keys(context.params), settings["datasets"], encoder)
    check_out(out, filter(None, [*own_files(entry), chosen.file, configfile]))
    found = rows.read(data, entry, workdir)
    fitting = Fitting(dataset=data, rows=found, config=settings, changes=changes, methods=known, seed=seed)
    model = fitting.model(chosen)
    with replacing_file(out) as scratch:
        model.save(scratch, chosen)
    print(f"Saved {out}.")
