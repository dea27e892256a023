"""From a sparse ARFF file and its XML to sparse features and labels."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from scipy import sparse

from ..inputs import Input
from ..timing import Side


def ours(data: Input) -> Side:
    from benchmarks.data.readers import read  # Here, to keep its libraries out of the peer's memory.

    path, labels = data.file(".arff"), data.file(".xml")
    return Side(lambda: read(path, labels), lambda found: _totals(found.X, found.Y))


def liac(data: Input) -> Side:
    path, labels = data.file(".arff"), data.file(".xml")
    return Side(lambda: read_with_liac(path, labels), lambda found: _totals(*found))


def read_with_liac(path: Path, labels: Path) -> tuple[Any, Any]:
    import arff

    with path.open(encoding="utf-8") as file:
        content = arff.load(file, encode_nominal=True, return_type=arff.COO)
    values, rows, columns = content["data"]
    names = {element.get("name") for element in ElementTree.parse(labels).iter()}
    is_label = np.array([name in names for name, _ in content["attributes"]])
    matrix = sparse.csr_array(
        (values, (rows, columns)), shape=(rows[-1] + 1, len(is_label)), dtype=np.float32
    )
    return matrix[:, ~is_label], matrix[:, is_label]


def _totals(X: Any, Y: Any) -> dict[str, float]:
    return {"feature sum": float(X.astype(np.float64).sum()), "positive labels": float(Y.count_nonzero())}
