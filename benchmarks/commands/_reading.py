"""The options that say how to read a data file. Each is a key of a dataset's entry too."""

from typing import Annotated, Any

import typer

_PANEL = "Reading a file"


def _option(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=_PANEL)


Labels = Annotated[str | None, _option("Its labels: a count, a file, column names, or a glob.", "SPEC")]
Text = Annotated[str | None, _option("A column of text, to turn into features.", "COLUMN")]
Group = Annotated[str | None, _option("Rows that agree in it stay on one side of every split.", "COLUMN")]
Encoding = Annotated[str | None, _option("Unless it is UTF-8: cp1252, utf-16 and so on.", "NAME")]
TagSeparator = Annotated[str | None, _option("What stands between the tags in one cell.", "S")]
