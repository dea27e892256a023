"""Reading one matrix of scores, as NumPy, pandas, R or a spreadsheet writes it."""

import re
from pathlib import Path

import numpy as np

from benchmarks.errors import UserError

_NUMBERED = re.compile(r"(?:V|X|x|Column|Var)?(\d+)")  # What R, Julia, MATLAB and pandas call a column.
_SCORE = re.compile(r"\s*([-+\d.,]+(e[-+]?\d+)?|nan?|-?inf)\s*", re.IGNORECASE)


def read_scores(stem: Path, rows: np.ndarray, labels: list[str]) -> np.ndarray:
    """From `stem.npy` or `stem.csv`: one score for each of the `rows` and `labels`, in their order."""
    files = [file for suffix in (".npy", ".csv") if (file := stem.with_suffix(suffix)).is_file()]
    if len(files) != 1:
        raise UserError(f"{stem}.npy and .csv are both {'there. Delete one' if files else 'missing'}.")
    (file,) = files
    try:
        found = np.load(file) if file.suffix == ".npy" else _from_csv(file, rows, labels)
        scores = np.asarray(found, np.float32)
    except (ValueError, TypeError, EOFError) as error:
        raise UserError(f"{file} is no matrix of scores: {error}") from error
    if scores.shape != (len(rows), len(labels)):
        shape = " × ".join(map(str, scores.shape))
        raise UserError(f"{file} is {shape}, but this part has {len(rows)} rows × {len(labels)} labels.")
    if not np.isfinite(scores).all():
        row = np.flatnonzero(~np.isfinite(scores).all(axis=1))[0]
        raise UserError(f"{file} has a score that is missing or infinite, in row {row + 1}.")
    if not 0 <= scores.mean() <= 1:  # A regression may stray beyond them, but not on average.
        raise UserError(
            f"The scores in {file} average {scores.mean():.3g}, and thresholds are sought between 0 and 1. "
            "Give probabilities, or pass margins through the logistic function."
        )
    return scores


def _from_csv(file: Path, rows: np.ndarray, labels: list[str]) -> np.ndarray:
    """The shape that is due tells whether there is a header, and a column that numbers the rows."""
    import pandas as pd

    *_, last_line = file.read_text(encoding="utf-8-sig").strip(" \t\r\n,;").splitlines() or [""]
    separator = next((mark for mark in ";\t," if mark in last_line), r"\s+")
    cells = pd.read_csv(file, sep=separator, header=None, dtype=str, keep_default_na=False).to_numpy()
    cells = cells[(cells != "").any(axis=1)]
    first = list(cells[0])
    is_counting = len(first) > 2 and first == list(map(str, range(len(first))))
    has_header = len(cells) == len(rows) + 1 or is_counting or not all(map(_SCORE.fullmatch, first))
    has_numbers = cells.shape[1] == len(labels) + 1 or (has_header and not first[0])
    header, body = cells[0, has_numbers:], cells[has_header:, has_numbers:]
    if body.shape != (len(rows), len(labels)):
        return np.zeros(body.shape)  # The caller refuses it by its shape.
    if has_numbers:
        numberings = np.arange(len(rows)), np.arange(len(rows)) + 1, rows
        if not any(np.array_equal(cells[has_header:, 0], each.astype(str)) for each in numberings):
            raise ValueError("it has one column too many, and the first does not number the rows in order.")
    if has_header:
        body = body[:, _columns([name.strip() for name in header], labels)]
    return np.array(
        [[float("nan" if cell in ("", "NA") else cell.replace(",", ".")) for cell in row] for row in body],
        np.float32,
    )


def _columns(header: list[str], labels: list[str]) -> list[int]:
    """For each label, the place of its column."""
    in_order = list(range(len(labels)))
    numbers = [int(match[1]) for name in header if (match := _NUMBERED.fullmatch(name))]
    is_numbered = numbers in (in_order, [place + 1 for place in in_order])
    if sorted(header) == sorted(labels):
        if is_numbered and header != labels:
            raise ValueError("its header could name the labels or only number the columns. Leave it out.")
        return [header.index(name) for name in labels]
    if not is_numbered:
        stranger = next((name for name in header if name not in labels), header[0])
        raise ValueError(
            f"it has one row too many, or a header that does not name the labels ({stranger!r})."
        )
    return in_order
