"""200 rows from each of URL Reputation's first six days."""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data.catalogue import Entry
from benchmarks.data.readers import read_binary
from benchmarks.data.recipes._folds import in_folds
from benchmarks.data.rows import Rows


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    # These copies count columns from 0, and the original files from 1.
    Xs, ys = zip(*read_binary(files.values(), index_base=0), strict=True)
    return in_folds(sparse.vstack(Xs, format="csr"), np.concatenate(ys).astype(float) > 0, entry)
