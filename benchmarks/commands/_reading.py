"""The options that say how to read a data file. Each is a key of a dataset's entry too."""

from typing import Annotated, Any

import typer

_PANEL = "Reading a file"


def _option(help: str, metavar: str | None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=_PANEL, **more)


Labels = Annotated[str | None, _option("Its labels: a count, a file, column names, or a glob.", "SPEC")]
Text = Annotated[list[str] | None, _option("A column of text, to encode. It may be repeated.", "COLUMN")]
Images = Annotated[str | None, _option("A column of paths to pictures, from the file's folder.", "COLUMN")]
Features = Annotated[str | None, _option("The columns that are features, named as labels are.", "COLUMNS")]
DropUnlabelled = Annotated[bool, _option("Leave out rows without labels.", None, "--drop-unlabelled")]
MinLabelCount = Annotated[int | None, _option("Leave out labels on fewer training rows.", "N", min=1)]
IgnoreRepeats = Annotated[
    bool, _option("Treat rows with the same input as unrelated.", None, "--ignore-repeats")
]
Encoder = Annotated[
    str | None, _option("tfidf (the default for text), doc2vec, or a Hugging Face model or folder.", "NAME")
]
Group = Annotated[str | None, _option("Rows that agree in it stay on one side of every split.", "COLUMN")]
Encoding = Annotated[str | None, _option("Unless it is UTF-8: cp1252, utf-16 and so on.", "NAME")]
TagSeparator = Annotated[str | None, _option("What stands between the tags in one cell.", "S")]
