"""LIBSVM multi-label, the Extreme Classification Repository's text, and svmlight with one label a row."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, LabelSpec, Numbered, Options
from benchmarks.data.readers.matrices import label_matrix, row_of, sparse_rows
from benchmarks.data.readers.roles import label_count
from benchmarks.data.readers.values import A_NUMBER, number, parse_pairs
from benchmarks.data.source import LIMITS, Line, Source, blocks, shown

_HEADER = re.compile(r"\s*+[0-9]{1,30}(\s++[0-9]{1,30}){1,2}\s*+")
_LABELS = re.compile(r"([0-9]{1,18}(\s*+,\s*+[0-9]{1,18})*+)?")
_QUERY = re.compile(r"\bqid:[0-9]+")


@dataclass(kw_only=True)
class Rows:
    """One file with its indices as written."""

    source: Source
    X: sparse.csr_matrix
    targets: list[Any]
    lines: np.ndarray
    shape: tuple[int, ...] = ()  # the header's features and, unless they lie apart, labels

    def error(self, message: str, matrix: sparse.csr_matrix, wrong: np.ndarray) -> Exception:
        entry = int(wrong.argmax())
        line = self.lines[row_of(matrix.indptr, entry)]
        return self.source.error(f"{message}, found the index {matrix.indices[entry]}.", line)


def read(sources: list[Source], options: Options) -> list[Dataset]:
    if options.like:
        return [_new_rows(source, options.like) for source in sources]
    files = [_multi_label_rows(source, _label_list) for source in sources]
    if len(files[0].shape) == 1:
        _take_labels_from_their_files(files, options.labels)
        options = replace(options, labels=None)
    width, n_labels = _stated_shape(files, options)
    base = _align(files, [file.X for file in files], "feature", options.index_base, width)
    labels = [_label_rows(file) for file in files]
    if not (used := np.concatenate([Y.indices for Y in labels])).size and n_labels is None:
        raise sources[0].error("expected labels at the start of its rows, found none.")
    counts_from_one = used.size > 0 and used.min() > 0 and n_labels in (None, used.max())
    first_label = 1 if counts_from_one else 0
    _align(files, labels, "label", first_label, n_labels)
    if not labels[0].shape[1]:
        raise sources[0].error("expected labels, but its header says that there are none.")
    if first_label:
        note = "The labels are taken to start at 1, since no row has the label 0."
        if n_labels is None:
            note += f" If they start at 0, give their number: --labels {used.max() + 1}"
        for source in sources:
            source.note(note)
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


def read_binary(sources: list[Source], index_base: int | None) -> list[tuple[sparse.csr_matrix, np.ndarray]]:
    files = [_read_rows(source, _content(source), _one_label) for source in sources]
    _align(files, [file.X for file in files], "feature", index_base, None)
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
    _align([file], [file.X], "feature", base, None)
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
    source, stated = files[0].source, label_count(options.labels)
    count = abs(stated) if stated else None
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
    lines = itertools.dropwhile(lambda line: not line[1].strip(), _content(source))
    first = list(itertools.islice(lines, 1))
    if not first or not _HEADER.fullmatch(first[0][1]):
        return _read_rows(source, itertools.chain(first, lines), target)
    promised, *shape = map(int, first[0][1].split())
    for what, count in zip(("rows", "features", "labels"), (promised, *shape), strict=False):
        source.check_size(what, count, first[0][0])
    file = _read_rows(source, lines, target, keep_blank=True)
    filled = (np.diff(file.X.indptr) > 0) | [bool(labels) for labels in file.targets]
    keep = np.flatnonzero(filled)
    if len(keep) < promised == len(filled):
        source.note(
            f"Blank lines read as empty rows, since the header counts them: {promised - filled.sum():,}."
        )
    elif not 0 < len(keep) == promised:
        raise source.error(f"the header promises {promised:,} rows, found {len(keep):,}.", first[0][0])
    if promised < len(filled):
        file.X, file.lines = file.X[keep], file.lines[keep]
        file.targets = [file.targets[row] for row in keep]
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


def _content(source: Source) -> Iterator[Line]:
    """The lines without comments. A row with neither labels nor features is blank, so blank lines stay."""
    for line_number, line in source.lines():
        row, comment, _ = line.partition("#")
        if not comment or row.strip():
            yield line_number, row


def _read_rows(
    source: Source, lines: Iterable[Line], target: Callable[[str], Any], *, keep_blank: bool = False
) -> Rows:
    # Growing in place keeps one copy of the entries in memory, where stacking blocks would need two.
    indices, values = bytearray(), bytearray()
    counts, numbers, targets = [0], [], []
    for block in blocks(line for line in lines if keep_blank or not line[1].isspace()):
        block_targets, rows = _parse(source, block, target)
        indices += rows.indices.astype(np.int32, copy=False).data
        values += rows.data.data
        counts += np.diff(rows.indptr).tolist()
        numbers += [line for line, _ in block]
        targets += block_targets
        source.check_size("rows", len(numbers))
        source.check_size("stored values", len(values) // 4)
    if not numbers:
        raise source.error("expected rows of data, found none.")
    entries = (np.frombuffer(values, np.float32), np.frombuffer(indices, np.int32), np.cumsum(counts))
    X = sparse.csr_matrix(entries, shape=(len(numbers), LIMITS["features"] + 1))
    return Rows(source=source, X=X, targets=targets, lines=np.array(numbers))


def _parse(
    source: Source, block: list[Line], target: Callable[[str], Any]
) -> tuple[list[Any], sparse.csr_matrix]:
    targets, cells, counts = [], [], []
    lines = [line for line, _ in block]
    for line, row in block:
        words = (_QUERY.sub("", row) if "qid:" in row else row).split()
        start = next((place for place, word in enumerate(words) if ":" in word), len(words))
        try:
            targets.append(target(" ".join(words[:start])))
        except ValueError as expected:
            raise source.error(f"expected {expected}; found {shown(row.strip())}.", line) from None
        cells += words[start:]
        counts.append(len(words) - start)
    try:
        indices, values = parse_pairs(cells, ":")
    except ValueError:
        entry = _first_bad(cells)
        message = f"expected index:value, with a whole index and {A_NUMBER}; found {shown(cells[entry])}."
        raise source.error(message, lines[row_of(np.cumsum([0, *counts]), entry)]) from None
    limit = LIMITS["features"]
    what = f"at most {limit:,} features, the limit"
    rows = sparse_rows(source, indices, values, counts=counts, lines=lines, width=limit + 1, what=what)
    return targets, rows


def _first_bad(cells: list[str]) -> int:
    low, high = 0, len(cells)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            parse_pairs(cells[low:middle], ":")
            low = middle
        except ValueError:
            high = middle
    return low


def _align(
    files: list[Rows], matrices: list[sparse.csr_matrix], what: str, base: int | None, width: int | None
) -> int:
    """Give the matrices one width and indices from 0, in place. Returns the base that they had."""
    lowest = min((int(matrix.indices.min()) for matrix in matrices if matrix.nnz), default=0)
    highest = max((int(matrix.indices.max()) for matrix in matrices if matrix.nnz), default=-1)
    if base is None:
        # A stated width holds indices from 0, as the repository's do, so that one past it is an error.
        base = int(lowest > 0 and width is None)
        for file in files if width is None else ():
            evidence = "none is 0" if base else "one is 0"
            file.source.note(f"The {what} indices are taken to start at {base}, since {evidence}.")
    for file, matrix in zip(files, matrices, strict=True):
        if lowest < base and (wrong := matrix.indices < base).any():
            raise file.error(f"expected {what} indices from {base}, the stated base", matrix, wrong)
        if width is not None and highest >= width + base and (wrong := matrix.indices >= width + base).any():
            raise file.error(f"expected {what} indices from {base} to {width + base - 1}", matrix, wrong)
        matrix.indices -= base
        matrix.eliminate_zeros()
        matrix.resize(matrix.shape[0], max(highest + 1 - base, 0) if width is None else width)
    return base
