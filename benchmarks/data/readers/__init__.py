"""Reading data files. docs/formats.md describes each format."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers import arff, bioasq, matlab, npz, sense, svmlight
from benchmarks.data.readers.dataset import Dataset, LabelSpec, Options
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
    datasets = read_sources(sources, Options(labels=labels, **reading))
    doubts = sense.warnings(datasets)
    for data in datasets:
        data.warnings += doubts
    return datasets


def read_sources(sources: list[Source], options: Options) -> list[Dataset]:
    kinds = [detect(source, options) for source in sources]
    for source, kind in zip(sources, kinds, strict=True):
        if _READERS.get(kind) != _READERS.get(kinds[0]):
            raise source.error(f"expected {kinds[0]}, as {sources[0].name} is; found {kind}.")
    if kinds[0] in ("LIBSVM", "MATLAB") and (options.group or options.text):
        raise sources[0].error("has no named columns, so none can be the group or the text.")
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
