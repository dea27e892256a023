"""A model's decisions or scores as CSV, a batch of rows at a time."""

import csv
import io
from typing import IO, Any

import numpy as np
import pyarrow
import pyarrow.csv

from adios.base import MultiLabelEstimator


def write(estimator: MultiLabelEstimator, X: Any, file: IO[bytes], *, names: list[str], scores: bool) -> None:
    header = io.StringIO()
    csv.writer(header, lineterminator="\r\n").writerow(names)
    file.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    for _, found, predicted in estimator.predict_batches(X):
        columns = np.ascontiguousarray((found if scores else predicted.astype(np.int8)).T)
        table = pyarrow.table(list(columns), names=names)
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
