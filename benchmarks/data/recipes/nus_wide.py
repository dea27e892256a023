"""NUS-WIDE's bag of visual words: from Mulan's RAR, from the original release, or its labels alone."""

import zipfile
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data.archives import extract, reporting_damage, scratch_folder
from benchmarks.data.catalogue import Entry
from benchmarks.data.recipes import files as plain_files
from benchmarks.data.rows import MultiLabelRows, labelled
from benchmarks.data.split import split_rows
from benchmarks.errors import UserError

HALVES = ("Train", "Test")


def build(entry: Entry, files: dict[str, Path], work: Path) -> MultiLabelRows:
    if "nuswide-bow.rar" in files:
        return _from_mulan(files["nuswide-bow.rar"], entry, work)

    names = files["Concepts81.txt"].read_text(encoding="utf-8").split()
    Y = _labels(files["Groundtruth.zip"], names)
    features = files.get("NUS_WID_Low_Level_Features.rar")
    X = None if features is None else _bag_of_words(features, work)
    if X is not None and len(X) != Y.shape[0]:
        raise UserError(f"{features} has {len(X):,} rows, but the labels have {Y.shape[0]:,}.")
    return MultiLabelRows(X=X, Y=Y, label_names=names, split=split_rows(labelled(Y), None, entry))


def _from_mulan(archive: Path, entry: Entry, work: Path) -> MultiLabelRows:
    with scratch_folder(work) as folder:
        unpacked = extract(archive, ["*-train.arff", "*-test.arff", "*.xml"], folder)
        rows = plain_files.build(entry, {path.name: path for path in unpacked}, work)
    # One input is an identifier, which the reader keeps if it is declared numeric.
    # The rows have unit length, so it is the only column with values above 1.
    if rows.X.shape[1] == entry["shape"]["features"] + 1:
        rows.X = rows.X[:, np.flatnonzero((rows.X > 1).sum(axis=0) == 0)]
        rows.notes.append("Left out the identifier column.")
    return rows


def _labels(groundtruth: Path, names: list[str]) -> sparse.csr_array:
    """The labels in the order of the feature files, which is not that of AllLabels/.

    Line 78373 of Labels_lake_Train.txt reads -1130179. It is off: without it, the lakes
    already number as many as in AllLabels/.
    """
    with reporting_damage(groundtruth), zipfile.ZipFile(groundtruth) as archive:
        columns = [
            np.concatenate(
                [
                    np.array(archive.read(f"TrainTestLabels/Labels_{name}_{half}.txt").split()) == b"1"
                    for half in HALVES
                ]
            )
            for name in names
        ]
    return sparse.csr_array(np.column_stack(columns), dtype=np.float32)


def _bag_of_words(archive: Path, work: Path) -> np.ndarray:
    """The word counts, with rows scaled to unit length like those of Mulan's `BoW_l2` files."""
    with scratch_folder(work) as folder:
        halves = extract(archive, [f"BoW_{half}_int.dat" for half in HALVES], folder)
        try:
            X = np.concatenate([np.loadtxt(half, dtype=np.float32, ndmin=2) for half in halves])
        except ValueError as error:
            raise UserError(f"{archive} holds a malformed BoW file: {error}") from error
    lengths = np.sqrt(np.einsum("ij,ij->i", X, X, dtype=np.float64))
    X /= np.maximum(lengths, 1).astype(np.float32)[:, None]
    return X
