"""LIBSVM multi-label, the Extreme Classification Repository's text, and svmlight with one label a row."""

import itertools
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, LabelSpec, Numbered, Options
from benchmarks.data.readers.matrices import label_matrix, row_of, sparse_rows, stack_blocks
from benchmarks.data.readers.roles import label_count
from benchmarks.data.readers.values import A_NUMBER, parse_pairs
from benchmarks.data.source import LIMITS, Line, Source, shown

_HEADER = re.compile(r"\s*+[0-9]{1,30}(\s++[0-9]{1,30}){1,2}\s*+")
_LABELS = re.compile(r"([0-9]{1,18}(\s*+,\s*+[0-9]{1,18})*+)?")
_ONE_LABEL = re.compile(r"[^\s,]+")
_QUERY = re.compile(r"\bqid:[0-9]+")


@dataclass
class Rows:
    """The features or the labels of one file, with their indices as written."""

    source: Source
    matrix: sparse.csr_matrix
    lines: np.ndarray
    heads: list[str]  # what stands before each row's pairs
    shape: tuple[int, ...]  # the header's features and, unless they lie apart, labels

    def refuse(self, wrong: np.ndarray, expected: str) -> None:
        for entry in np.flatnonzero(wrong)[:1]:
            message = f"expected {expected}, found the index {self.matrix.indices[entry]}."
            raise self.source.error(message, self.lines[row_of(self.matrix.indptr, entry)])

    def check_heads(self, form: re.Pattern[str], expected: str) -> None:
        for line, head in zip(self.lines, self.heads, strict=True):
            if not form.fullmatch(head):
                raise self.source.error(f"expected {expected}, then index:value; found {shown(head)}.", line)


def read(sources: list[Source], options: Options) -> list[Dataset]:
    files = list(map(_read_rows, sources))
    if options.like:
        return [_new_rows(file, options.like) for file in files]
    if len(files[0].shape) == 1:
        labels, count = _labels_apart(files, options.labels), None
    else:
        labels, count = list(map(_labels, files)), options.labels
    width, n_labels = _stated_shape(files, count)
    base = _align(files, "feature", options.index_base, width)
    used = np.concatenate([file.matrix.indices for file in labels])
    if not (n_labels or (n_labels is None and used.size)):
        raise sources[0].error("expected labels at the start of its rows, found none.")
    first_label = int(used.size > 0 and used.min() > 0 and n_labels in (None, used.max()))
    _align(labels, "label", first_label, n_labels)
    for source in sources if first_label else ():
        hint = "" if n_labels else f" If they start at 0, give their number: --labels {used.max() + 1}"
        source.note(f"The labels are taken to start at 1, since no row has the label 0.{hint}")
    return [
        Dataset(
            X=file.matrix,
            Y=label_matrix(Y.matrix),
            feature_names=Numbered(file.matrix.shape[1], first=base),
            label_names=list(Numbered(Y.matrix.shape[1], first=first_label)),
            format="Extreme Classification Repository" if file.shape else "LIBSVM multi-label",
        )
        for file, Y in zip(files, labels, strict=True)
    ]


def read_binary(sources: list[Source], index_base: int | None) -> list[tuple[sparse.csr_matrix, np.ndarray]]:
    files = list(map(_read_rows, sources))
    for file in files:
        file.check_heads(_ONE_LABEL, "one label")
    _align(files, "feature", index_base, None)
    return [(file.matrix, np.array(file.heads)) for file in files]


def _new_rows(file: Rows, like: dict[str, Any]) -> Dataset:
    if not like["numbered"]:
        raise file.source.error("has no named columns, but the model was fitted on a file that has.")
    (base, width), X = like["numbered"], file.matrix
    if file.shape and file.shape[0] != width:
        message = f"expected the {width:,} features of the model; its header says {file.shape[0]:,}."
        raise file.source.error(message)
    _align([file], "feature", base, None)
    if X.shape[1] > width:
        file.source.warn(f"Features past the index {base + width - 1}, which training lacked, are left out.")
    X.resize(X.shape[0], width)
    Y = sparse.csr_matrix((X.shape[0], 0))
    return Dataset(X=X, Y=Y, feature_names=Numbered(width, first=base), label_names=[], format="LIBSVM")


def _read_rows(source: Source) -> Rows:
    lines = ((number, line.partition("#")[0]) for number, line in source.lines() if line.lstrip()[:1] != "#")
    first = next((line for line in lines if line[1].strip()), (1, ""))
    stated = list(map(int, first[1].split())) if _HEADER.fullmatch(first[1]) else []
    for what, count in zip(("rows", "features", "labels"), stated, strict=False):
        source.check_size(what, count, first[0])
    if not stated:
        lines = (line for line in itertools.chain([first], lines) if line[1].strip())
    heads: list[str] = []
    X, numbers = stack_blocks(source, lines, lambda block: _parse(source, block, heads))
    # A row with neither labels nor features is a blank line, so only a header can tell it from one.
    filled = np.flatnonzero(np.diff(X.indptr) + list(map(len, heads)))
    if stated and len(filled) < stated[0] == len(heads):
        source.note(
            f"Blank lines read as empty rows, since the header counts them: {len(heads) - len(filled):,}."
        )
    elif stated and stated[0] != len(heads):
        if not 0 < len(filled) == stated[0]:
            raise source.error(f"the header promises {stated[0]:,} rows, found {len(filled):,}.", first[0])
        X, numbers, heads = X[filled], numbers[filled], [heads[row] for row in filled]
    return Rows(source, X, numbers, heads, tuple(stated[1:]))


def _parse(source: Source, block: list[Line], heads: list[str]) -> sparse.csr_matrix:
    """The pairs of a block of lines. `heads` gains what stands before them."""
    rows, lines = [], [line for line, _ in block]
    for _, row in block:
        words = (_QUERY.sub("", row) if "qid:" in row else row).split()
        start = next((place for place, word in enumerate(words) if ":" in word), len(words))
        heads.append(" ".join(words[:start]))
        rows.append(words[start:])
    if (pairs := parse_pairs(list(itertools.chain(*rows)), ":")) is None:
        line, cells = next(row for row in zip(lines, rows, strict=True) if not parse_pairs(row[1], ":"))
        found = shown(next(cell for cell in cells if not parse_pairs([cell], ":")))
        raise source.error(f"expected index:value, with a whole index and {A_NUMBER}; found {found}.", line)
    return _within_limit(source, "features", *pairs, list(map(len, rows)), lines)


def _within_limit(
    source: Source, what: str, indices: np.ndarray, values: np.ndarray, counts: list[int], lines: Any
) -> sparse.csr_matrix:
    if indices.size:
        source.check_size(what, indices.max(), lines[row_of(np.cumsum([0, *counts]), int(indices.argmax()))])
    return sparse_rows(source, indices, values, counts, lines, LIMITS[what] + 1)


def _labels(file: Rows) -> Rows:
    file.check_heads(_LABELS, "label numbers with commas between them")
    rows = [sorted(set(map(int, head.split(",")))) if head else [] for head in file.heads]
    indices, counts = np.fromiter(itertools.chain(*rows), np.int64), list(map(len, rows))
    Y = _within_limit(file.source, "labels", indices, np.ones(len(indices)), counts, file.lines)
    return replace(file, matrix=Y)


def _labels_apart(files: list[Rows], spec: LabelSpec) -> list[Rows]:
    """The repository's other form: trn_X_Xf.txt and trn_X_Y.txt, each a sparse matrix under its shape."""
    paths = list(spec) if isinstance(spec, list | tuple) else [spec]
    if spec is None or label_count(spec) is not None or len(paths) != len(files):
        message = "holds features alone. Name a file of labels for each, as in --labels trn_X_Y.txt"
        raise files[0].source.error(message)
    found = []
    for file, path in zip(files, paths, strict=True):
        labels = _read_rows(Source(str(path), file.source.encoding))
        if any(file.heads) or not len(file.shape) == len(labels.shape) == 1:
            raise file.source.error(f"expected it and {path} each to start with its rows and columns.")
        if len(labels.lines) != len(file.lines):
            message = f"has {len(labels.lines):,} rows, but {file.source.name} has {len(file.lines):,}."
            raise labels.source.error(message)
        labels.matrix.eliminate_zeros()
        labels.refuse(labels.matrix.data != 1, "the value 1 for each label")
        listed = _labels(labels).matrix
        listed.resize(labels.matrix.shape)
        found.append(replace(labels, matrix=labels.matrix + listed))
        file.shape += labels.shape
    return found


def _stated_shape(files: list[Rows], spec: LabelSpec) -> tuple[int | None, int | None]:
    """The numbers of features and labels, where a header or --labels gives them."""
    count = abs(label_count(spec) or 0) or None
    headed = [file for file in files if file.shape]
    width, n_labels = (*headed[0].shape, None)[:2] if headed else (None, count)
    for file in headed:
        if file.shape != (width, n_labels):
            expected = f"{width} features and {n_labels} labels, as in {headed[0].source.name}"
            raise file.source.error(
                f"expected {expected}; its header says {' and '.join(map(str, file.shape))}."
            )
    if spec is not None and (count is None or count != n_labels):
        raise files[0].source.error("its rows list their labels. Leave --labels out, or give their number.")
    files[0].source.check_size("labels", n_labels or 0)
    return width, n_labels


def _align(files: list[Rows], what: str, base: int | None, width: int | None) -> int:
    """Give the matrices one width and indices from 0, in place. Returns the base that they had."""
    used = [file.matrix.indices for file in files if file.matrix.nnz]
    if base is None:
        # A stated width holds indices from 0, as the repository's do, so that one past it is an error.
        base = int(width is None and min(map(np.min, used), default=0) > 0)
        for file in files if width is None else ():
            evidence = "none is 0" if base else "one is 0"
            file.source.note(f"The {what} indices are taken to start at {base}, since {evidence}.")
    if width is None:
        width = max(int(max(map(np.max, used), default=-1)) + 1 - base, 0)
    for file in files:
        matrix = file.matrix
        outside = (matrix.indices < base) | (matrix.indices >= base + width)
        file.refuse(outside, f"{what} indices from {base} to {base + width - 1}")
        matrix.indices -= base
        matrix.eliminate_zeros()
        matrix.resize(matrix.shape[0], width)
    return base
