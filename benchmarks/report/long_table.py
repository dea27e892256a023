"""metrics.csv: every measured value, one a row."""

import csv
from pathlib import Path

from benchmarks.records import storage
from benchmarks.records.results import COLUMNS, Results


def write_metrics(results: Results, out: Path) -> None:
    # No field can start a formula: the names of datasets, methods and metrics begin with a letter or a digit.
    with storage.atomic(out / "metrics.csv") as path, path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *results.long_rows()])
