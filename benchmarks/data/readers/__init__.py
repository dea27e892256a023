"""Reading data files. docs/formats.md describes each format."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers import arff, bioasq, matlab, npz, sense, svmlight
from benchmarks.data.readers.dataset import Dataset, LabelSpec, Options, option_name
from benchmarks.data.readers.detection import detect
from benchmarks.data.readers.source import File, Source
from benchmarks.errors import UserError

__all__ = ["Dataset", "read", "read_binary", "read_together"]

_READERS = {
    "ARFF": arff.read,
    "LIBSVM": svmlight.read,
    "BioASQ": bioasq.read,
    "npz": npz.read,
    "MATLAB": matlab.read,
}
_OF_COLUMNS = {"labels", "group", "text", "tag_separator"}
# The options that each format acts on. Any other is refused, so that none is silently ignored.
TAKES = {
    "ARFF": {*_OF_COLUMNS, "encoding"},
    "CSV": {*_OF_COLUMNS, "encoding"},
    "JSON": {*_OF_COLUMNS, "encoding"},
    "Excel": _OF_COLUMNS,
    "Parquet": _OF_COLUMNS,
    "DataFrame": _OF_COLUMNS,
    "LIBSVM": {"labels", "index_base", "encoding"},
    "BioASQ": {"labels", "text", "encoding"},
    "npz": {"labels", "group", "text"},
    "MATLAB": {"labels"},
}


def read(
    path: Any,
    labels: LabelSpec = None,
    *,
    group: str | None = None,
    text: str | None = None,
    index_base: int | None = None,
    encoding: str | None = None,
    tag_separator: str | None = None,
) -> Dataset:
    """Read a multi-label file in any format of docs/formats.md, or a pandas DataFrame.

    `labels` is a count of columns (negative from the right), a Mulan XML file, column names or patterns, or
    the name of one column of tags, with `tag_separator` between them. `group` and `text` name columns to
    return as `.groups` and `.texts`. `index_base` is the first feature index of a LIBSVM file, 0 or 1.
    `encoding` is that of a text file that is not UTF-8. Look at `.warnings` before you trust the result.
    """
    reading = {"group": group, "text": text, "index_base": index_base, "tag_separator": tag_separator}
    return read_together([path], labels, encoding=encoding, **reading)[0]


def read_together(
    paths: Iterable[Any], labels: LabelSpec = None, *, encoding: str | None = None, **reading: Any
) -> list[Dataset]:
    """Read the files of one dataset, so that a column, a label or a group means the same in each."""
    if not (sources := [Source(path, encoding) for path in paths]):
        raise UserError("A dataset needs at least one file.")
    datasets = read_sources(sources, Options(labels=labels, encoding=encoding, **reading))
    doubts = sense.warnings(datasets)
    for data in datasets:
        data.warnings += doubts
    return datasets


def read_sources(sources: list[Source], options: Options) -> list[Dataset]:
    kinds = [detect(source, options) for source in sources]
    for source, kind in zip(sources, kinds, strict=True):
        if _READERS.get(kind) != _READERS.get(kinds[0]):
            raise source.error(f"expected {kinds[0]}, as {sources[0].name} is; found {kind}.")
    taken = {"like"}.union(*(TAKES[kind] for kind in kinds))
    for option, value in vars(options).items():
        if value is not None and option not in taken:
            raise sources[0].error(f"{option_name(option)} would have no effect on {kinds[0]} data.")
    if kinds[0] in _READERS:
        datasets = _READERS[kinds[0]](sources, options)
    else:
        if kinds[0] == "CSV":
            next(sources[0].lines(), None)  # A file that starts past a limit is refused before the import.
        from benchmarks.data.readers import tabular  # pandas takes longer to import than most ARFFs to read

        datasets = tabular.read(sources, kinds, options)
    for source, data in zip(sources, datasets, strict=True):
        data.notes, data.warnings = source.notes, source.warnings
    return datasets


def read_binary(
    paths: Iterable[File], *, index_base: int | None = None, encoding: str | None = None
) -> list[tuple[sparse.csr_matrix, np.ndarray]]:
    """Read svmlight files with one label a row as (X, y), all with the same width and index base.

    Each is a path or an open binary file, which is read to its end before the next is asked for.
    """
    return svmlight.read_binary((Source(path, encoding) for path in paths), Options(index_base=index_base))
