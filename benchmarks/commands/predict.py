"""adios-bench predict"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._models import check_out, show_progress
from benchmarks.commands._options import Configfile, Workdir
from benchmarks.commands._reading import Encoding, Text


def predict(
    model: Annotated[Path, typer.Argument(help="A file that `fit` wrote.")],
    file: Annotated[Path, typer.Argument(help="The rows to label.")],
    out: Annotated[Path | None, typer.Option(help="By default, the rows are printed.", metavar="CSV")] = None,
    scores: Annotated[bool, typer.Option("--scores", help="Give scores in place of 0 and 1.")] = False,
    labels: Annotated[
        int | None, typer.Option(help="Without a header: check that the labels are as in `fit`.", metavar="N")
    ] = None,
    text: Text = None,
    encoding: Encoding = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
) -> None:
    """Label a file: one row for each of its rows, and one column for each label."""
    from benchmarks import config
    from benchmarks.config.methods import discover
    from benchmarks.models import labelling
    from benchmarks.models.model import Model
    from benchmarks.records.written import replacing_file
    from benchmarks.tables.spreadsheet import as_text

    show_progress()
    if out is not None:
        check_out(out, filter(None, [model, file, configfile]))
    settings = config.load(config.read_changes(configfile) if configfile else {})
    loaded = Model.load(model, discover(settings["methods"], workdir))
    if labels is not None:
        loaded.features.check_labels(labels)
    X = loaded.features.read(file, text=text, encoding=encoding)
    names = [as_text(name) for name in loaded.label_names]
    if out is None:
        labelling.write(loaded.estimator, X, sys.stdout.buffer, names=names, scores=scores)
        return
    with replacing_file(out) as scratch, scratch.open("wb") as written:
        labelling.write(loaded.estimator, X, written, names=names, scores=scores)
    print(f"Wrote {X.shape[0]:,} rows of {len(names):,} labels to {out}.")
