"""The options that say what to run, which `run` and `plan` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Splitting(StrEnum):
    random = "random"
    standard = "standard"
    stratified = "stratified"


Suite = Annotated[str | None, typer.Argument(help="demo, quick (the default) or paper.")]
Datasets = Annotated[str | None, typer.Option(help="Names or files, separated by commas.", metavar="NAMES")]
Seeds = Annotated[int | None, typer.Option(min=1, help="How many seeds, in each fold.", metavar="N")]
Folds = Annotated[int | None, typer.Option(min=1, help="Rotate, to test each row once.", metavar="N")]
Split = Annotated[
    Splitting | None, typer.Option(help="standard: as published. stratified: labels spread evenly.")
]
Test = Annotated[Path | None, typer.Option(help="Test rows for the file in --datasets.", metavar="FILE")]
Tune = Annotated[bool | None, typer.Option(help="Choose settings on the validation rows.")]
Trials = Annotated[int | None, typer.Option(min=1, help="Settings to try. It implies --tune.", metavar="N")]
Aim = Annotated[
    str | None, typer.Option(help="What tuning and thresholds aim at. By default, quality.", metavar="METRIC")
]
WithReference = Annotated[
    bool, typer.Option("--with-reference", help="Tune and train only these methods; take the other rows.")
]
Cores = Annotated[int | None, typer.Option(min=1, help="By default, all.", metavar="N")]
