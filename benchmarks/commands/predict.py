"""adios-bench predict"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.commands._models import check_out, show_progress
from benchmarks.commands._options import INPUTS, Configfile, Workdir, taking


@taking(INPUTS)
def predict(
    model: Annotated[Path, typer.Argument(help="A file that `fit` wrote.")],
    file: Annotated[Path, typer.Argument(help="The rows to label.")],
    out: Annotated[Path | None, typer.Option(help="By default, the rows are printed.", metavar="CSV")] = None,
    scores: Annotated[bool, typer.Option("--scores", help="Give scores in place of 0 and 1.")] = False,
    tags: Annotated[bool, typer.Option("--tags", help="Give one column of names, joined by ;.")] = False,
    keep: Annotated[str | None, typer.Option(help="Copy these, such as an id.", metavar="COLUMNS")] = None,
    labels: Annotated[
        int | None, typer.Option(help="Without a header: check that the labels are as in `fit`.", metavar="N")
    ] = None,
    workdir: Workdir = Path(),
    configfile: Configfile = None,
    **options: Any,
) -> None:
    """Label a file: one row for each of its rows, and one column for each label."""
    from benchmarks import config
    from benchmarks.config.methods import discover
    from benchmarks.data.readers import read_cells
    from benchmarks.errors import UserError
    from benchmarks.jobs import estimators
    from benchmarks.models import labelling
    from benchmarks.models.model import Model
    from benchmarks.records.written import replacing_file

    show_progress()
    if scores and tags:
        raise UserError("--tags gives names and --scores gives numbers, so choose one.")
    if out is not None:
        check_out(out, filter(None, [model, file, configfile]))
    settings = config.load(config.read_changes(configfile) if configfile else {})
    estimators.look_in(workdir)
    loaded = Model.load(model, discover(settings["methods"], workdir))
    if labels is not None:
        loaded.features.check_labels(labels)
    features = loaded.features.renamed(text=options["text"] or [], images=options["images"])
    encoding, kept = options["encoding"], {}
    if keep is not None:
        kept = read_cells(
            file, features.columns, [name.strip() for name in keep.split(",")], encoding=encoding
        )
    labelling.header(loaded, list(kept), tags=tags)  # It may refuse, and encoding may take long.
    X = features.read(file, encoding=encoding)
    if out is None:
        labelling.write(loaded, X, sys.stdout.buffer, kept=kept, scores=scores, tags=tags)
        return
    with replacing_file(out) as scratch, scratch.open("wb") as written:
        labelling.write(loaded, X, written, kept=kept, scores=scores, tags=tags)
    print(f"Wrote {X.shape[0]:,} rows of {len(loaded.label_names):,} labels to {out}.")
