"""Reading new rows as a model's training file was read. Private to the project.

    description = read("train.csv", "tags").columns          # plain JSON; keep it with the model
    new = read_like("new.csv", description)                  # .X, .texts, .notes, .warnings

A description has these keys:

    features  each column that gave features, in order: "number", "switch", or the list of its categories
    text      the column of text, or None
    columns   every column of the training file, and `labels` those that held its labels
    named     whether it had a header. If not, new rows go by position, with or without the labels
    numbered  [first, count] where the features have only numbers (`features` is then empty), else None
"""

from dataclasses import replace
from typing import Any

from benchmarks.data.readers import matrices, read_sources
from benchmarks.data.readers.dataset import Dataset, Numbered, Options, feature_names
from benchmarks.data.readers.source import Source


def read_like(path: Any, description: dict[str, Any], *, encoding: str | None = None) -> Dataset:
    """The features of a file or DataFrame, one row for each of its rows, in the training file's columns.

    Columns are matched by name, and any others, the labels among them, are not read: `.Y` has no columns.
    A missing value is NaN. A UserError names a column that is absent or holds something else.
    """
    source, like = Source(path, encoding), dict(description)
    wanted = Numbered(like["numbered"][1], first=like["numbered"][0]) if like["numbered"] else None
    [data] = read_sources([source], Options(like=like, text=like["text"], encoding=encoding))
    if data.columns["numbered"] or data.format == "NumPy .npz":
        names = wanted or feature_names(like["features"])
        if not like["numbered"] and data.columns["numbered"]:
            source.warn("Its features have no names, and are taken in the order of the training file's.")
        unnamed = (like["numbered"] or data.columns["numbered"]) and len(names) == data.X.shape[1]
        X = (
            data.X
            if unnamed
            else matrices.in_order(source, data.X, data.feature_names, names, "features of the model")
        )
        data = replace(data, X=X, feature_names=names)
    return data
