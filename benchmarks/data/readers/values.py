"""Turning text into numbers and rows, strictly."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from benchmarks.data.readers.source import Source

SWITCHES = dict.fromkeys(["1", "true", "yes", "t", "y", "on", "wahr", "vrai"], 1.0)
SWITCHES |= dict.fromkeys(["0", "false", "no", "f", "n", "off", "falsch", "faux"], 0.0)
LARGEST = 3.4028235e38  # Of float32, as it is printed: a little above it, and rounded back to it.
A_NUMBER = "a finite number within float32's range"
ON_OR_OFF = "on or off (1 or 0, true or false, yes or no)"

_PAIR = np.dtype([("index", np.int64), ("value", np.float64)])


def number(text: str) -> float:
    """`float`, without the NaN, infinities and underscores that it allows."""
    value = float(text)
    if "_" in text or math.isnan(value) or abs(value) > LARGEST:
        raise ValueError(text)
    return value


def number_or_switch(text: str) -> float:
    value = SWITCHES.get(text.lower())
    return number(text) if value is None else value


def in_range(values: np.ndarray) -> bool:
    """Whether float32 can hold every value. False for NaN."""
    return bool((np.abs(values) <= LARGEST).all())


def parse_pairs(cells: list[str], delimiter: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The indices and values of cells such as "3:0.5". A ValueError if any cell is anything else."""
    if not cells:
        return np.empty(0, np.int64), np.empty(0)
    # A first pair of our own keeps loadtxt from warning when every cell is blank.
    first = f"0{delimiter or ' '}0"
    with warnings.catch_warnings(action="error"):  # An older NumPy only warns of an index such as 1.5.
        pairs = np.loadtxt([first, *cells], dtype=_PAIR, delimiter=delimiter, comments=None, ndmin=1)[1:]
    if len(pairs) != len(cells) or pairs["index"].min() < 0 or not in_range(pairs["value"]):
        raise ValueError("not pairs")
    return pairs["index"], pairs["value"]


def parse_whole_pairs(text: str) -> tuple[np.ndarray, np.ndarray] | None:
    """The indices and values of "3 1,17 2", as most sparse ARFF rows are written. None for any other text."""
    characters = np.frombuffer(f",{text},".encode(), np.uint8)
    digits = characters - np.uint8(ord("0"))
    breaks = np.flatnonzero(digits > 9)
    marks, lengths = characters.take(breaks), np.diff(breaks) - 1
    if marks.tobytes() != b", " * (len(marks) // 2) + b"," or not 0 < lengths.min() <= lengths.max() < 10:
        return None
    numbers = []
    for ends, sizes in (breaks[1::2], lengths[::2].copy()), (breaks[2::2], lengths[1::2].copy()):
        total = np.zeros(len(ends), np.int32)
        for place in range(sizes.max()):
            total += digits.take(ends - (place + 1), mode="clip") * (sizes > place) * np.int32(10**place)
        numbers.append(total)
    return numbers[0], numbers[1]


def parse_digits(rows: list[str], width: int) -> np.ndarray | None:
    """The values of rows such as "0,1,0", as most dense bags of words are written. None for any others."""
    if any(len(row) != 2 * width - 1 for row in rows):
        return None
    characters = np.frombuffer(",".join([*rows, ""]).encode("ascii", "replace"), np.uint8)
    digits = characters[::2] - np.uint8(ord("0"))
    return digits.reshape(-1, width) if digits.max() < 10 and (characters[1::2] == ord(",")).all() else None


def sparse_rows(
    source: Source,
    indices: np.ndarray,
    values: np.ndarray,
    *,
    counts: Sequence[int],
    lines: Sequence[int],
    width: int,
    what: str,
) -> sparse.csr_matrix:
    """Rows of `counts` entries each. `what` says which indices the width allows."""
    indptr = np.cumsum([0, *counts])
    if (outside := np.flatnonzero(indices >= width)).size:
        line = lines[row_of(indptr, outside[0])]
        raise source.error(f"expected {what}, found the index {indices[outside[0]]}.", line)
    entries = (values.astype(np.float32), indices.astype(np.int32), indptr)
    rows = sparse.csr_matrix(entries, shape=(len(counts), width))
    if not rows.has_canonical_format:
        rows.sort_indices()
        row = np.repeat(np.arange(len(counts)), counts)
        if (repeats := np.flatnonzero((np.diff(rows.indices) == 0) & (np.diff(row) == 0))).size:
            index, line = rows.indices[repeats[0]], lines[row[repeats[0]]]
            raise source.error(f"expected each index once in a row, found {index} twice.", line)
    return rows


def row_of(indptr: np.ndarray, entry: int) -> int:
    return int(np.searchsorted(indptr, entry, side="right")) - 1
