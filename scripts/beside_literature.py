"""The table of docs/literature.md: python -m scripts.beside_literature FOLDER, after the run that it names.

The settings that the run chose are fitted again on as many rows as the published figures had.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from adios.common.metrics import row_precisions
from benchmarks.analysis.frame import Frame
from benchmarks.config import methods
from benchmarks.data import store
from benchmarks.jobs import estimators
from benchmarks.records.results import Entry

KS, DRAWS = (1, 3, 5), 5


def refitted(entry: Entry, data_folder: Path) -> dict[str, np.ndarray]:
    data = store.load(data_folder)
    parts = data.train, data.validation, data.test
    X, Y = (sparse.vstack([getattr(part, name) for part in parts], format="csr") for name in "XY")
    method = estimators.load_class(str(methods.discover({}, Path.cwd())[entry.method].file))

    def precisions(order: np.ndarray) -> np.ndarray:
        train, test = np.split(order, [-data.test.Y.shape[0]])
        model = method(**entry.record["hyperparameters"])
        model.threshold = "fixed"  # Only the scores count here, and other rules hold rows out.
        model.fit(X[train], Y[train])
        return row_precisions(Y[test], model.decision_function(X[test]), KS).mean(axis=0)

    shuffled = [precisions(np.random.default_rng(draw).permutation(X.shape[0])) for draw in range(DRAWS)]
    return {
        "Standard split": np.array([entry.metrics[f"p@{k}"] for k in KS]),
        "Whole training file": precisions(np.arange(X.shape[0])),
        "Random splits": np.mean(shuffled, axis=0),
        "Their deviation": np.std(shuffled, axis=0, ddof=1),
    }


if __name__ == "__main__":
    results = Frame.load(Path(sys.argv[1]))
    table = {
        (entry.dataset, entry.method): {
            column: " / ".join(f"{100 * value:.1f}" for value in values)
            for column, values in refitted(entry, Path(results.datasets[entry.dataset]["folder"])).items()
        }
        for entry in results.fits("table4")
    }
    print(pd.DataFrame(table).T.to_markdown())
