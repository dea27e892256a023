"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Names = Annotated[str | None, typer.Option(help="Only these, separated by commas.", metavar="NAMES")]
Metrics = Annotated[
    str | None, typer.Option(help="The tables' columns, separated by commas.", metavar="NAMES")
]
Folder = Annotated[Path | None, typer.Argument(help="By default the latest run, or else the reference.")]
Workdir = Annotated[Path, typer.Option(help="Holds data/, results/ and your own baselines/.", metavar="DIR")]
Configfile = Annotated[Path | None, typer.Option(help="YAML to merge over the defaults.", metavar="FILE")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
