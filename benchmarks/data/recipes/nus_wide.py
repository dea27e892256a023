"""NUS-WIDE's bag of visual words: from Mulan's RAR, from the original release, or its labels alone."""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data.archives import UNPACKED, extract
from benchmarks.data.catalogue import Entry
from benchmarks.data.recipes import files as plain_files
from benchmarks.data.rows import Rows
from benchmarks.errors import UserError

HALVES = ("Train", "Test")


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    if "nuswide-bow.rar" in files:
        return _from_mulan(files["nuswide-bow.rar"], entry, work)

    names = files["Concepts81.txt"].read_text(encoding="utf-8").split()
    Y = _labels(files["Groundtruth.zip"], names, work)
    features = files.get("NUS_WID_Low_Level_Features.rar")
    X = None if features is None else _bag_of_words(features, work)
    if X is not None and len(X) != Y.shape[0]:
        raise UserError(f"{features} has {len(X):,} rows, but the labels have {Y.shape[0]:,}.")
    return Rows(X=X, Y=Y, label_names=names)


def _from_mulan(archive: Path, entry: Entry, work: Path) -> Rows:
    unpacked = extract(archive, ["*-train.arff", "*-test.arff", "*.xml"], work / UNPACKED)
    rows = plain_files.build(entry, {path.name: path for path in unpacked}, work)
    # One input is an identifier, which the reader keeps if it is declared numeric.
    # The rows have unit length, so it is the only column with values above 1.
    if rows.X.shape[1] == entry["shape"]["features"] + 1:
        rows.X = rows.X[:, np.flatnonzero((rows.X > 1).sum(axis=0) == 0)]
        rows.notes.append("Left out the identifier column.")
    return rows


def _labels(groundtruth: Path, names: list[str], work: Path) -> sparse.csr_array:
    """The labels in the order of the feature files, which is not that of AllLabels/.

    Line 78373 of Labels_lake_Train.txt reads -1130179. It is off: without it, the lakes
    already number as many as in AllLabels/.
    """
    members = [f"Labels_{name}_{half}.txt" for name in names for half in HALVES]
    is_on = [
        np.array(path.read_bytes().split()) == b"1" for path in extract(groundtruth, members, work / UNPACKED)
    ]
    return sparse.csr_array(np.concatenate(is_on).reshape(len(names), -1).T, dtype=np.float32)


def _bag_of_words(archive: Path, work: Path) -> np.ndarray:
    """The word counts, with rows scaled to unit length like those of Mulan's `BoW_l2` files."""
    halves = extract(archive, [f"BoW_{half}_int.dat" for half in HALVES], work / UNPACKED)
    try:
        X = np.concatenate([np.loadtxt(half, dtype=np.float32, ndmin=2) for half in halves])
    except ValueError as error:
        raise UserError(f"{archive} holds a malformed BoW file: {error}") from error
    lengths = np.sqrt(np.einsum("ij,ij->i", X, X, dtype=np.float64))
    X /= np.maximum(lengths, 1).astype(np.float32)[:, None]
    return X
