"""Rows of index:value pairs, each after its labels."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers.limits import LIMITS
from benchmarks.data.readers.source import Line, Source, blocks, shown
from benchmarks.data.readers.values import A_NUMBER, parse_pairs, row_of, sparse_rows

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


def content(source: Source) -> Iterator[Line]:
    """The lines without comments. A row with neither labels nor features is blank, so blank lines stay."""
    for line_number, line in source.lines():
        row, comment, _ = line.partition("#")
        if not comment or row.strip():
            yield line_number, row


def read_rows(
    source: Source, lines: Iterable[Line], target: Callable[[str], Any], *, keep_blank: bool = False
) -> Rows:
    # Growing in place keeps one copy of the entries in memory, where stacking blocks would need two.
    indices, values, counts, numbers, targets = bytearray(), bytearray(), [0], [], []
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
    targets, cells, counts, lines = [], [], [], [line for line, _ in block]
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
    return targets, sparse_rows(
        source, indices, values, counts=counts, lines=lines, width=limit + 1, what=what
    )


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


def align(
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
