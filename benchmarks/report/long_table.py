"""metrics.csv: every measured value, one a row."""

import csv
import io
from pathlib import Path

from benchmarks.records import storage
from benchmarks.records.results import Results

COLUMNS = ("experiment", "dataset", "method", "setting", "seed", "metric", "value")


def write_metrics(results: Results, out: Path) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    # No field can start a formula: the names of datasets and methods begin with a letter or a digit.
    for entry in results.entries:
        key = [entry.experiment, entry.dataset, entry.method, entry.setting, entry.seed]
        writer.writerows([*key, metric, value] for metric, value in entry.metrics.items())
    storage.write_text(out / "metrics.csv", text.getvalue())
