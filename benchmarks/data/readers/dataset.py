"""What a reader is asked for, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from benchmarks.data.catalogue import flag
from benchmarks.errors import UserError

Matrix: TypeAlias = np.ndarray | sparse.csr_matrix
Names: TypeAlias = str | Sequence[str] | None
LabelSpec: TypeAlias = str | int | Path | Sequence[str] | None


@dataclass(frozen=True, kw_only=True)
class Options:
    labels: LabelSpec = None
    group: str | None = None
    text: Names = None
    images: str | None = None
    feature_columns: LabelSpec = None
    ignore_repeats: bool = False
    index_base: int | None = None
    encoding: str | None = None
    tag_separator: str | None = None
    like: dict[str, Any] | None = None  # for new rows, the training file's columns; see `Dataset.columns`
    keep: Names = None  # of new rows, the columns to return as written, in place of any features

    def __post_init__(self) -> None:
        if self.index_base not in (None, 0, 1):
            raise UserError(f"The index base is 0 or 1, not {self.index_base!r}.")
        if self.tag_separator == "":
            raise UserError("The tag separator cannot be empty.")
        if self.text and self.images:
            raise UserError("One encoder takes either text or pictures, so give --text or --images.")

    @property
    def texts(self) -> list[str]:
        """The columns that an encoder reads. One of pictures holds their paths."""
        return as_list(self.images or self.text)


def as_list(names: Names) -> list[str]:
    if names is None:
        return []
    return [str(name) for name in names] if isinstance(names, list | tuple) else [str(names)]


def as_given(names: list[str]) -> Names:
    """The reverse of `as_list`."""
    return names[0] if len(names) == 1 else names or None


def option_name(key: str) -> str:
    """For a message, which may reach a user of the command line, of a configuration file or of `read`."""
    if key == "index_base":
        return f"`{key}`"
    return f"{flag(key)} (`{key}`)"


@dataclass(kw_only=True)
class Dataset:
    """The rows of one file."""

    X: Matrix  # rows × features, float32, NaN where a value is missing
    Y: sparse.csr_matrix  # rows × labels, 0 or 1
    feature_names: Sequence[str]
    label_names: list[str]
    format: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what may be a misreading, or spoil a result
    groups: np.ndarray | None = None
    cells: dict[str, list[str]] = field(default_factory=dict)  # the columns of text, as written
    pictures: list[Path | None] | None = None
    description: dict[str, Any] = field(default_factory=dict, repr=False)  # where it differs from a matrix's

    @property
    def texts(self) -> list[str] | None:
        """Each row's text, with a line for each column of text. An empty one is missing."""
        if not self.cells or self.pictures is not None:
            return None
        return ["\n".join(filter(None, row)) for row in zip(*self.cells.values(), strict=True)]

    @property
    def columns(self) -> dict[str, Any]:
        """What `read_like` needs to read another file alike, ready for JSON.

        features  each column that gave features, in order: "number", "switch", or the list of its categories
        text      the column of text, a list of several, or None
        pictures  if present, that column holds the paths of pictures
        lines     if present, the file was fastText's, so new rows may be plain lines of text
        columns   every column of the file, and `labels` those that held its labels
        named     whether it had a header. If not, new rows go by position, with or without the labels
        numbered  [first, count] where the features have only numbers (`features` is then empty), else None
        """
        return plain_columns(self.feature_names) | self.description


def plain_columns(names: Sequence[str]) -> dict[str, Any]:
    """`Dataset.columns` for a matrix of numbers."""
    plain: dict[str, Any] = {"text": None, "columns": [], "labels": [], "named": True}
    if isinstance(names, Numbered):
        return plain | {"features": {}, "numbered": [names.numbers.start, len(names)]}
    return plain | {"features": dict.fromkeys(names, "number"), "numbered": None}


class Numbered(Sequence[str]):
    """Names of columns that have only numbers, made on demand because there may be millions."""

    def __init__(self, count: int, *, first: int = 0) -> None:
        self.numbers = range(first, first + count)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        chosen = self.numbers[index]
        return list(map(str, chosen)) if isinstance(chosen, range) else str(chosen)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Numbered):
            return self.numbers == other.numbers
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Numbered({len(self)}, first={self.numbers.start})"


def feature_names(coding: dict[str, Any]) -> list[str]:
    """One name for each column of numbers, and one for each category of the others."""
    return [
        feature
        for name, kind in coding.items()
        for feature in ([f"{name}={level}" for level in kind] if isinstance(kind, list) else [name])
    ]
