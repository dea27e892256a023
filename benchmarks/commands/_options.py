"""The options that several commands share."""

from collections.abc import Callable
from enum import StrEnum
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer


class Splitting(StrEnum):
    random = "random"
    standard = "standard"
    stratified = "stratified"


def taking(*groups: dict[str, Any]) -> Callable[[Any], Any]:
    """Give a command these options too. They reach its `**options`, as None where they were not given."""

    def decorate(command: Any) -> Any:
        *own, _ = signature(command).parameters.values()
        shared = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for group in groups
            for name, option in group.items()
        ]
        command.__signature__ = Signature([*own, *shared])
        return command

    return decorate


def _option(kind: Any, help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return Annotated[kind | None, typer.Option(*names, help=help, metavar=metavar, **more)]


def _reading(kind: Any, help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return _option(kind, help, metavar, *names, rich_help_panel="Reading a file", **more)


Suite = Annotated[str | None, typer.Argument(help="demo, quick (the default) or paper.")]
Names = Annotated[str | None, typer.Option(help="Only these, separated by commas.", metavar="NAMES")]
Metrics = Annotated[
    str | None, typer.Option(help="The tables' columns, separated by commas.", metavar="NAMES")
]
Folder = Annotated[Path | None, typer.Argument(help="By default the latest run, or else the reference.")]
Workdir = Annotated[Path, typer.Option(help="Holds data/, results/ and your own baselines/.", metavar="DIR")]
Configfile = Annotated[Path | None, typer.Option(help="YAML to merge over the defaults.", metavar="FILE")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# Each of the next three groups holds keys of a dataset's entry.
INPUTS = {
    "text": _reading(list[str], "A column of text, to encode. It may be repeated.", "COLUMN"),
    "images": _reading(str, "A column of paths to pictures, from the file's folder.", "COLUMN"),
    "encoding": _reading(str, "Unless it is UTF-8: cp1252, utf-16 and so on.", "NAME"),
}
READING = {
    "labels": _reading(str, "Its labels: a count, a file, column names, or a glob.", "SPEC"),
    **INPUTS,
    "features": _reading(str, "The columns that are features, named as labels are.", "COLUMNS"),
    "drop_unlabelled": _reading(bool, "Leave out rows without labels.", None, "--drop-unlabelled"),
    "min_label_count": _reading(int, "Leave out labels on fewer training rows.", "N", min=1),
    "ignore_repeats": _reading(bool, "Treat rows with one input as unrelated.", None, "--ignore-repeats"),
    "group": _reading(str, "Rows that agree in it stay on one side of every split.", "COLUMN"),
    "tag_separator": _reading(str, "What stands between the tags in one cell.", "S"),
}
ENCODER = {
    "encoder": _reading(str, "tfidf (for text, the default), doc2vec, or a Hugging Face model.", "NAME")
}

DATA = {
    "datasets": _option(str, "Names or files, separated by commas.", "NAMES"),
    "folds": _option(int, "Rotate, to test each row once.", "N", min=1),
    "split": _option(Splitting, "standard: as published. stratified: labels spread evenly."),
    "test": _option(Path, "Test rows for the file in --datasets.", "FILE"),
    **READING,
    **ENCODER,
    "workdir": _option(Path, "Holds data/, results/ and your own baselines/.", "DIR"),
    "configfile": Configfile,
}
TUNING = {
    "tune": _option(bool, "Choose settings on the validation rows."),
    "trials": _option(int, "Settings to try. It implies --tune.", "N", min=1),
    "aim": _option(str, "What tuning and thresholds aim at. By default, quality.", "METRIC"),
}
FITS = {
    "methods": Names,
    "scores": _option(list[str], "A method whose scores were made elsewhere. See `splits`.", "NAME=DIR"),
    "vary": _option(list[str], "Study one setting of the method. It may be repeated.", "NAME=A,B"),
    "experiments": Names,
    "metrics": Metrics,
    "seeds": _option(int, "How many seeds, in each fold.", "N", min=1),
    **TUNING,
    "with_reference": _option(
        bool, "Tune and train only these methods; take the other rows.", None, "--with-reference"
    ),
}
Cores = Annotated[int | None, typer.Option(min=1, help="By default, all.", metavar="N")]
