"""What a misread file tends to look like, whatever its format."""

import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, Matrix, Numbered
from benchmarks.data.readers.matrices import dense
from benchmarks.data.source import listed, shown

_FEWEST_ROWS = 5  # below this, anything is a coincidence
_OWN_LABEL_SHARE = 0.8
_DATE = re.compile(r"(?i)date|day|time|created")
# An apostrophe within a word, or a pair of parentheses after one, is at home in a name.
_FRAGMENT = re.compile(r"""[\[\]{}"]|^['(]|[^s]'$|^[^(]*\)|\([^)]*$""")


def warnings(datasets: list[Dataset]) -> list[str]:
    """Sentences about the files of one dataset."""
    Y = sparse.vstack([data.Y for data in datasets], format="csr")
    names = datasets[0].label_names
    largest = max(datasets, key=lambda data: data.Y.shape[0])
    found = []
    if fragments := list(filter(_FRAGMENT.search, names)):
        found.append(f"Label names hold brackets or quotes, as if a list was cut up: {listed(fragments)}.")
    if Y.shape[0] >= _FEWEST_ROWS:
        found += _of_labels(Y, names)
    if largest.Y.shape[0] >= _FEWEST_ROWS:
        found += _of_features(largest)
    return found


def _of_labels(Y: sparse.csr_matrix, names: list[str]) -> Iterator[str]:
    rows, counts = Y.shape[0], Y.getnnz(axis=0)
    if (alone := np.count_nonzero(Y @ (counts == 1))) >= _OWN_LABEL_SHARE * rows:
        yield (
            f"{alone:,} of {rows:,} rows have a label of their own, which no method can learn. "
            "Check --labels and --tag-separator."
        )
    if (everywhere := np.flatnonzero(counts == rows)).size:
        yield f"A label is on every row, which flatters every score: {listed(names[i] for i in everywhere)}."


def _of_features(data: Dataset) -> Iterator[str]:
    X = data.X
    if isinstance(X, np.ndarray) or X.shape[1] <= X.nnz:
        columns = np.arange(X.shape[1])
    else:  # Millions of columns may be empty.
        columns, indices = np.unique(X.indices, return_inverse=True)
        X = sparse.csr_matrix((X.data, indices, X.indptr), shape=(X.shape[0], len(columns)))
    if numbering := [data.feature_names[columns[column]] for column in _row_numbers(X)]:
        yield f"A feature is a row number, which may tell a method the file's order: {listed(numbering)}."
    named = [] if isinstance(data.feature_names, Numbered) else enumerate(data.feature_names)
    if dates := [name for column, name in named if _DATE.search(name) and _holds_days(data.X, column)]:
        yield f"A feature seems to be a date, as a spreadsheet counts days: {listed(dates)}."
    if copies := list(_copies(X, data.Y)):
        column, label = copies[0]
        feature, label_name = shown(data.feature_names[columns[column]]), shown(data.label_names[label])
        more = f" So are {len(copies) - 1:,} more." if len(copies) > 1 else ""
        yield f"The feature {feature} is a copy of the label {label_name}, which flatters every score.{more}"


def _row_numbers(X: Matrix) -> Iterator[int]:
    """Columns that count up, though they restart or skip now and then, or that were shuffled since."""
    head = X[:16] if isinstance(X, np.ndarray) else X[:16].tocsc()
    filled = np.flatnonzero(np.asarray((head != 0).sum(axis=0)).ravel() > head.shape[0] / 2)
    head = dense(head[:, filled])
    for column in filled[(head == head.round()).all(axis=0) & (head.max(axis=0) > 2)][:1000]:
        values = dense(X[:, [column]]).ravel().astype(np.float64)
        counts_up = np.mean(np.diff(values) == 1) >= 0.75
        if counts_up or (len(values) >= 10 and (np.diff(np.sort(values)) == 1).all()):
            yield column


def _holds_days(X: Matrix, column: int) -> bool:
    values = dense(X[:100][:, [column]])
    return bool(((values > 25_000) & (values < 55_000)).all())  # from 1968 to 2050


def _copies(X: Matrix, Y: sparse.csr_matrix) -> Iterator[tuple[int, int]]:
    """Features that equal a label, its opposite, or the label as ±1. Equal weighted sums give them away."""
    rows = X.shape[0]
    weights = np.random.default_rng(0).integers(1, 2**52 // rows, rows).astype(np.float64)
    sums = np.einsum("i,ij->j", weights, X, dtype=np.float64) if isinstance(X, np.ndarray) else X.T @ weights
    counts, on, total = Y.getnnz(axis=0), Y.T @ weights, weights.sum()
    # A rare word and a rare label agree by chance.
    telling = np.flatnonzero(np.minimum(counts, rows - counts) >= min(5, max(rows // 5, 2)))
    labels = {
        form: label for label in telling for form in (on[label], total - on[label], 2 * on[label] - total)
    }
    for column in np.flatnonzero(np.isin(sums, list(labels))):
        yield int(column), int(labels[sums[column]])
