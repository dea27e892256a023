"""LIBSVM multi-label, the Extreme Classification Repository's text, and svmlight with one label a row."""

import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, LabelSpec, Numbered, Options, label_matrix
from benchmarks.data.readers.limits import LIMITS
from benchmarks.data.readers.pair_rows import Rows, align, content, read_rows
from benchmarks.data.readers.roles import label_count
from benchmarks.data.readers.source import Source
from benchmarks.data.readers.values import number, sparse_rows

_HEADER = re.compile(r"\s*+[0-9]{1,30}(\s++[0-9]{1,30}){1,2}\s*+")
_LABELS = re.compile(r"([0-9]{1,18}(\s*+,\s*+[0-9]{1,18})*+)?")


def read(sources: list[Source], options: Options) -> list[Dataset]:
    if options.like:
        return [_new_rows(source, options.like) for source in sources]
    files = [_multi_label_rows(source, _label_list) for source in sources]
    if len(files[0].shape) == 1:
        _take_labels_from_their_files(files, options.labels)
        options = replace(options, labels=None)
    width, n_labels = _stated_shape(files, options)
    base = align(files, [file.X for file in files], "feature", options.index_base, width)
    labels = [_label_rows(file) for file in files]
    if not (used := np.concatenate([Y.indices for Y in labels])).size and n_labels is None:
        raise sources[0].error("expected labels at the start of its rows, found none.")
    first_label = int(used.size > 0 and used.min() > 0 and n_labels in (None, used.max()))
    align(files, labels, "label", first_label, n_labels)
    if not labels[0].shape[1]:
        raise sources[0].error("expected labels, but its header says that there are none.")
    for source in sources if first_label else ():
        hint = f" If they start at 0, give their number: --labels {used.max() + 1}" * (n_labels is None)
        source.note(f"The labels are taken to start at 1, since no row has the label 0.{hint}")
    return [
        Dataset(
            X=file.X,
            Y=label_matrix(Y),
            feature_names=Numbered(file.X.shape[1], first=base),
            label_names=list(Numbered(Y.shape[1], first=first_label)),
            format="Extreme Classification Repository" if file.shape else "LIBSVM multi-label",
        )
        for file, Y in zip(files, labels, strict=True)
    ]


def read_binary(sources: Iterable[Source], options: Options) -> list[tuple[sparse.csr_matrix, np.ndarray]]:
    files = [read_rows(source, content(source), _one_label) for source in sources]
    align(files, [file.X for file in files], "feature", options.index_base, None)
    return [(file.X, _classes(file.targets)) for file in files]


def _new_rows(source: Source, like: dict[str, Any]) -> Dataset:
    if not like["numbered"]:
        raise source.error("has no named columns, but the model was fitted on a file that has.")
    base, width = like["numbered"]
    file = _multi_label_rows(source, str.split)
    if file.shape and file.shape[0] != width:
        raise source.error(
            f"expected the {width:,} features of the model; its header says {file.shape[0]:,}."
        )
    align([file], [file.X], "feature", base, None)
    if file.X.shape[1] > width:
        source.warn(f"Features past the index {base + width - 1}, which training lacked, are left out.")
    file.X.resize(file.X.shape[0], width)
    Y = sparse.csr_matrix((file.X.shape[0], 0))
    return Dataset(X=file.X, Y=Y, feature_names=Numbered(width, first=base), label_names=[], format="LIBSVM")


def _take_labels_from_their_files(files: list[Rows], spec: LabelSpec) -> None:
    """The repository's other form: trn_X_Xf.txt and trn_X_Y.txt, each a sparse matrix under its shape."""
    paths = list(spec) if isinstance(spec, list | tuple) else [spec]
    if spec is None or label_count(spec) is not None or len(paths) != len(files):
        raise files[0].source.error(
            "holds features alone. Name a file of labels for each, as in --labels trn_X_Y.txt"
        )
    for file, path in zip(files, paths, strict=True):
        labels = _multi_label_rows(Source(str(path), file.source.encoding), _label_list)
        if any(file.targets) or len(file.shape) != 1 or len(labels.shape) != 1:
            raise file.source.error(
                f"expected it and {path} each to start with its rows and columns, then pairs."
            )
        if len(labels.lines) != len(file.lines):
            raise labels.source.error(
                f"has {len(labels.lines):,} rows, but {file.source.name} has {len(file.lines):,}."
            )
        labels.X.eliminate_zeros()
        if (wrong := labels.X.data != 1).any():
            raise labels.error("expected the value 1 for each label", labels.X, wrong)
        if (wrong := labels.X.indices > labels.shape[0]).any():
            raise labels.error(f"expected the {labels.shape[0]:,} labels of its header", labels.X, wrong)
        pairs = np.split(labels.X.indices, labels.X.indptr[1:-1])
        file.targets = [listed + row.tolist() for listed, row in zip(labels.targets, pairs, strict=True)]
        file.shape += labels.shape


def _stated_shape(files: list[Rows], options: Options) -> tuple[int | None, int | None]:
    """The numbers of features and labels, where a header or --labels gives them."""
    source, count = files[0].source, abs(label_count(options.labels) or 0) or None
    shapes = [(file.source, file.shape) for file in files if file.shape]
    width, n_labels = shapes[0][1] if shapes else (None, count)
    for other, shape in shapes:
        if shape != (width, n_labels):
            expected = f"{width:,} features and {n_labels:,} labels, as in {shapes[0][0].name}"
            raise other.error(f"expected {expected}; its header says {' and '.join(map(str, shape))}.")
    if options.labels is not None and (count is None or count != n_labels):
        raise source.error("its rows list their labels. Leave --labels out, or give their number.")
    source.check_size("labels", n_labels or 0)
    return width, n_labels


def _multi_label_rows(source: Source, target: Callable[[str], list[Any]]) -> Rows:
    lines = itertools.dropwhile(lambda line: not line[1].strip(), content(source))
    first = list(itertools.islice(lines, 1))
    if not first or not _HEADER.fullmatch(first[0][1]):
        return read_rows(source, itertools.chain(first, lines), target)
    promised, *shape = map(int, first[0][1].split())
    for what, count in zip(("rows", "features", "labels"), (promised, *shape), strict=False):
        source.check_size(what, count, first[0][0])
    file = read_rows(source, lines, target, keep_blank=True)
    filled = (np.diff(file.X.indptr) > 0) | [bool(labels) for labels in file.targets]
    keep = np.flatnonzero(filled)
    if len(keep) < promised == len(filled):
        source.note(
            f"Blank lines read as empty rows, since the header counts them: {promised - filled.sum():,}."
        )
    elif not 0 < len(keep) == promised:
        raise source.error(f"the header promises {promised:,} rows, found {len(keep):,}.", first[0][0])
    if promised < len(filled):
        file.X, file.lines, file.targets = file.X[keep], file.lines[keep], [file.targets[row] for row in keep]
    file.shape = tuple(shape)
    return file


def _label_list(text: str) -> list[int]:
    if not _LABELS.fullmatch(text):
        raise ValueError("label numbers with commas between them, then index:value pairs")
    return [int(label) for label in text.split(",")] if text else []


def _one_label(text: str) -> str:
    if len(text.split()) != 1 or "," in text:
        raise ValueError("one label, then index:value pairs")
    return text


def _classes(targets: list[str]) -> np.ndarray:
    """Integers where every label is one, else numbers, else the words."""
    words, codes = np.unique(targets, return_inverse=True)
    try:
        values = np.array([number(word) for word in words])
    except ValueError:
        return words[codes]
    whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
    return (values.astype(np.int64) if whole else values)[codes]


def _label_rows(file: Rows) -> sparse.csr_matrix:
    rows = [sorted(set(labels)) for labels in file.targets]
    indices = np.array([label for row in rows for label in row], dtype=np.int64)
    limit = LIMITS["labels"]
    return sparse_rows(
        file.source,
        indices,
        np.ones(len(indices)),
        counts=list(map(len, rows)),
        lines=file.lines.tolist(),
        width=limit + 1,
        what=f"at most {limit:,} labels, the limit",
    )
