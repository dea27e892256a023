"""Run a dataset's recipe, check what it gives, and store the parts for training."""

import importlib
import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data import hashes, manifest
from benchmarks.data.audit import audit, label_dependence
from benchmarks.data.catalogue import Entry, own_files, recipe_module, with_defaults
from benchmarks.data.impute import impute
from benchmarks.data.rows import BinaryRows, MultiLabelRows, check_counts
from benchmarks.data.split import PARTS, validation_fifth
from benchmarks.data.store import load, load_binary
from benchmarks.data.writing import save_part
from benchmarks.errors import UserError
from benchmarks.records.storage import write_text

logger = logging.getLogger(__name__)

# Coarse features collide now and then. Below this share of the test rows, that is only counted.
LEAKED_SHARE = 0.02


def build(name: str, entry: Entry, fetched: dict[str, Any], work: Path) -> Any:
    """The rows that the entry's recipe gives, held to the entry's `shape`. `fetched` comes from `fetch`."""
    entry = with_defaults(entry) | fetched.get("settings", {})
    if "cost" in entry and not fetched.get("incomplete"):
        logger.warning("Preparing %s. %s", name, entry["cost"])
    files = {file: Path(path) for file, path in fetched.get("files", {}).items()}
    rows = importlib.import_module(recipe_module(entry)).build(entry, files, work)
    read_from = own_files(entry) or list(files.values())
    differences = check_counts(name, _counts(rows), expected=entry.get("shape", {}), files=read_from)
    rows.warnings += differences
    # Only now, so that a wrong file is never the one held to.
    if not differences:
        for record, sha256 in fetched.get("first_use", {}).items():
            write_text(Path(record), sha256 + "\n")
    return rows


def prepare(name: str, entry: Entry, fetched: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Write the dataset's arrays into `folder` and return its summary. `fetched` comes from `fetch`."""
    entry = with_defaults(entry)
    rows = build(name, entry, fetched, folder / "work")
    (folder / manifest.MANIFEST).unlink(missing_ok=True)
    store = _store_binary if isinstance(rows, BinaryRows) else _store_multilabel
    numbers = np.arange(rows.y.shape[0] if isinstance(rows, BinaryRows) else rows.Y.shape[0])
    if "test_rows" in entry and isinstance(entry.get("path"), list):  # A test file counts its own rows.
        numbers[slice(*entry["test_rows"])] -= entry["test_rows"][0]
    measured = store(name, rows, numbers, folder)
    shutil.rmtree(folder / "work", ignore_errors=True)
    return {
        "name": name,
        "task": entry["task"],
        "role": entry["role"],
        "stands_in_for": entry.get("stands_in_for"),
        "family": entry.get("family"),
        "comparable": entry.get("comparable", entry["role"] == "paper"),
        "credit": entry.get("credit", ""),
        "has_features": rows.X is not None,
        "incomplete": fetched.get("incomplete"),
        "generated": entry.get("generated", False),
        "has_given_test": "test_rows" in entry,
        "warnings": [*rows.warnings, *_leakage(measured)],
        **measured,
    }


def _leakage(measured: dict[str, Any]) -> list[str]:
    leaked, n_test = measured["audit"]["test_rows_in_train"] or 0, measured["split"]["test"]
    if leaked <= LEAKED_SHARE * n_test:
        return []
    return [
        f"{leaked:,} of {n_test:,} test rows ({leaked / n_test:.0%}) have the same features as a training "
        "row, which may flatter every score."
    ]


def _store_multilabel(name: str, rows: MultiLabelRows, numbers: np.ndarray, folder: Path) -> dict[str, Any]:
    parts = dict(zip(PARTS, rows.split, strict=True))
    for part, chosen in parts.items():
        if not len(chosen):
            raise UserError(f"{name} has too few labelled rows: its {part} part would be empty.")
    X = _imputed(name, rows)
    Y = sparse.csr_array(rows.Y, dtype=np.float32)
    Y.eliminate_zeros()
    n_labelled = sum(map(len, rows.split))
    if dropped := Y.shape[0] - n_labelled:
        rows.notes.append(f"Dropped {dropped:,} rows without labels.")

    arrays = {"X": X, "Y": Y, "groups": _group_numbers(rows.groups), "rows": numbers}
    files = [file for part, chosen in parts.items() for file in save_part(folder, part, arrays, chosen)]
    manifest.save(folder, "multilabel", files, rows.label_names)

    stored = load(folder)
    findings = audit({part: (getattr(stored, part).X, getattr(stored, part).Y) for part in PARTS})
    content = None if X is None else hashes.of_matrix(X)
    features = rows.made_from or content
    return {
        "rows": int(Y.shape[0]),
        "labelled_rows": n_labelled,
        "features": None if X is None else int(X.shape[1]),
        "values_a_row": None if X is None else X.size / X.shape[0],
        "labels": int(Y.shape[1]),
        "cardinality": Y.nnz / n_labelled,
        "label_dependence": label_dependence(stored.train.Y),
        "split": {part: len(chosen) for part, chosen in parts.items()},
        "notes": rows.notes,
        "audit": findings | {"unlabelled_rows": dropped},
        "fingerprints": {
            "data": hashes.of_values(features, hashes.of_matrix(Y), rows.label_names),
            "split": hashes.of_integers(rows.split),
            # Learned features differ in their last bits between machines, so `data` names their inputs.
            # Results here must still follow the values themselves.
            **({"features": content} if rows.made_from else {}),
        },
    }


def _store_binary(name: str, rows: BinaryRows, numbers: np.ndarray, folder: Path) -> dict[str, Any]:
    train, test, unlabelled = rows.split
    y, groups = rows.y.astype(np.int64), _group_numbers(rows.groups)
    _require_both_classes(name, {"training": y[train], "test": y[test]})
    held_out = validation_fifth(y[train], None if groups is None else groups[train])
    _require_both_classes(name, {"validation": y[train][held_out], "other training": y[train][~held_out]})
    X = _imputed(name, rows)

    arrays = {"X": X, "y": y, "groups": groups, "rows": numbers}
    files = [
        *save_part(folder, "train", arrays, train),
        *save_part(folder, "test", arrays, test),
        *save_part(folder, "unlabelled", {"X": X}, unlabelled),
        *save_part(folder, "validation", {"rows": held_out}, np.arange(len(train))),
    ]
    manifest.save(folder, "binary", files)

    stored = load_binary(folder)
    return {
        "rows": int(X.shape[0]),
        "labelled_rows": len(train) + len(test),
        "features": int(X.shape[1]),
        "values_a_row": X.size / X.shape[0],
        "labels": 2,
        "cardinality": 1.0,
        "positive_share": float(y[train].mean()),
        "split": {"train": len(train), "test": len(test), "unlabelled": len(unlabelled)},
        "notes": rows.notes,
        "audit": audit({"train": (stored.train.X, y[train]), "test": (stored.test.X, y[test])}),
        "fingerprints": {
            "data": hashes.of_values(hashes.of_matrix(X), hashes.of_integers([y[train], y[test]])),
            "split": hashes.of_integers([*rows.split, held_out]),
        },
    }


def _counts(rows: MultiLabelRows | BinaryRows) -> dict[str, int]:
    found = {} if rows.X is None else {"rows": rows.X.shape[0], "features": rows.X.shape[1]}
    if isinstance(rows, MultiLabelRows):
        found |= {"rows": rows.Y.shape[0], "labels": rows.Y.shape[1]}
    return found


def _require_both_classes(name: str, parts: dict[str, np.ndarray]) -> None:
    for part, y in parts.items():
        if len(np.unique(y)) < 2:
            raise UserError(f"{name} has only one class among its {len(y):,} {part} rows; it needs two.")


def _imputed(name: str, rows: MultiLabelRows | BinaryRows) -> Any:
    if rows.X is None:
        return None
    if not rows.X.shape[1]:
        raise UserError(f"{name} has no feature columns. To embed a column of text, name it under `text`.")
    X, missing = impute(rows.X, rows.split[0])
    if missing:
        rows.notes.append(f"Imputed {missing:,} missing values with their column's mean over train.")
    return X


def _group_numbers(groups: np.ndarray | None) -> np.ndarray | None:
    return None if groups is None else np.unique(groups, return_inverse=True)[1].astype(np.int64)
