"""Scores that another program made from the files of `splits`. They get their thresholds as any do."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores
from adios.common.arrays import positives
from benchmarks.data.store import Dataset, Part
from benchmarks.errors import UserError
from benchmarks.jobs.fits._score_files import read_scores
from benchmarks.records.storage import digest

STAMP = "split.json"
_SHIFTS = 50


class GivenScores(MultiLabelEstimator):
    """A row's features are its scores."""

    def _fit(self, X: Matrix, Y: Labels) -> None:
        pass

    def _scores(self, X: Matrix) -> Scores:
        return np.asarray(X)


def stamp(data: Dataset) -> dict[str, str]:
    """What tells one fold from any other."""
    parts = data.train, data.validation, data.test
    return {"rows": digest([part.rows for part in parts]), "labels": digest(data.label_names)}


def with_scores(data: Dataset, folder: Path) -> Dataset:
    """The dataset with the folder's scores in place of its features. The training rows have none."""
    is_stamped = (folder / STAMP).is_file()
    if is_stamped and json.loads((folder / STAMP).read_bytes()) != stamp(data):
        raise UserError(
            f"{folder} was made for another split, or other labels. Give `run` the options that `splits` had."
        )
    validation, test = (
        replace(part, X=read_scores(folder / f"{name}-scores", part.rows, data.label_names))
        for name, part in (("validation", data.validation), ("test", data.test))
    )
    if not is_stamped and any(map(_suit_other_rows_as_well, [validation, test])):
        raise UserError(
            f"The scores in {folder} seem to be for another split or order of rows: they suit other rows "
            f"as well. If they are right, copy there the {STAMP} that `splits` wrote for this fold."
        )
    train = replace(data.train, X=sparse.csr_array(data.train.Y.shape, dtype=np.float32))
    return replace(data, train=train, validation=validation, test=test)


def _suit_other_rows_as_well(part: Part) -> bool:
    """Whether the true labels score as high once the scores are moved some rows up or down.

    Shuffling would miss files that are sorted by label. Scores that are alike in every row suit any order.
    """
    (rows, labels), n_rows = positives(part.Y), len(part.X)
    shifts = [0, *({shift % n_rows for shift in range(-_SHIFTS, _SHIFTS + 1)} - {0})]
    in_place, *moved = (part.X[(rows + shift) % n_rows, labels].sum(dtype=float) for shift in shifts)
    return any(total >= in_place for total in moved) and any(total != in_place for total in moved)
