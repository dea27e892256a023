"""Run a dataset's recipe, take the steps that all datasets share, and store the parts for training."""

import importlib
import logging
import shutil
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import hashes, manifest, store
from benchmarks.data.archives import UNPACKED
from benchmarks.data.audit import audit, label_dependence
from benchmarks.data.catalogue import Entry, own_files, recipe_module, with_defaults
from benchmarks.data.impute import impute
from benchmarks.data.rows import Rows, check_counts, labelled, side_by_side
from benchmarks.data.split import BINARY_PARTS, PARTS, split_rows, validation_fifth
from benchmarks.data.writing import save_part
from benchmarks.errors import UserError
from benchmarks.records.storage import write_text

logger = logging.getLogger(__name__)

# Coarse features collide now and then. Below this share of the test rows, that is only counted.
LEAKED_SHARE = 0.02


def build(name: str, entry: Entry, fetched: dict[str, Any], work: Path) -> Rows:
    """The entry's rows, split, embedded and held to its `shape`. `fetched` comes from `fetch`."""
    entry = with_defaults(entry) | fetched.get("settings", {})
    if "cost" in entry and not fetched.get("incomplete"):
        logger.warning("Preparing %s. %s", name, entry["cost"])
    files = {file: Path(path) for file, path in fetched.get("files", {}).items()}
    try:
        rows = importlib.import_module(recipe_module(entry)).build(entry, files, work)
    finally:
        shutil.rmtree(work / UNPACKED, ignore_errors=True)
    if entry["task"] == "multilabel":
        _finish_multilabel(rows, entry, work)

    counts = {"rows": rows.Y.shape[0]}
    if rows.X is not None:
        counts["features"] = rows.X.shape[1]
    if rows.label_names:
        counts["labels"] = len(rows.label_names)
    if counts.get("features") == 0:
        raise UserError(f"{name} has no feature columns. Name a column of text with --text (`text`).")
    read_from = own_files(entry) or list(files.values())
    differences = check_counts(name, counts, expected=entry.get("shape", {}), files=read_from)
    rows.warnings += differences
    # Only now, so that a wrong file is never the one held to.
    if not differences:
        for record, sha256 in fetched.get("first_use", {}).items():
            write_text(Path(record), sha256 + "\n")
    return rows


def _finish_multilabel(rows: Rows, entry: Entry, work: Path) -> None:
    train, _, test = rows.split = rows.split or split_rows(labelled(rows.Y), rows.groups, entry)
    if rows.groups is not None and (shared := len(np.intersect1d(rows.groups[train], rows.groups[test]))):
        rows.warnings.append(f"{shared:,} groups are in both train and test, which may flatter every score.")
    if rows.texts is not None:
        from benchmarks.data import doc2vec  # Here, since gensim is optional.

        vectors, made_from = doc2vec.embed(rows.texts, train=train, entry=entry, work=work)
        rows.made_from = (
            made_from if rows.X is None else hashes.of_values(made_from, hashes.of_matrix(rows.X))
        )
        rows.X = side_by_side(rows.X, vectors)
    if rows.only_shared_labels or entry.get("shared_labels"):
        _keep_shared_labels(rows)


def _keep_shared_labels(rows: Rows) -> None:
    """Keep the labels that occur in all three parts, and the rows that still have one."""
    shared = np.all([rows.Y[part].sum(axis=0) > 0 for part in rows.split], axis=0)
    rows.Y = rows.Y[:, np.flatnonzero(shared)]
    rows.label_names = list(compress(rows.label_names, shared))
    kept = labelled(rows.Y)
    rows.split = tuple(part[kept[part]] for part in rows.split)
    rows.notes.append(f"Kept the {shared.sum():,} of {len(shared):,} labels that occur in all three parts.")


def prepare(name: str, entry: Entry, fetched: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Write the dataset's arrays into `folder` and return its summary. `fetched` comes from `fetch`."""
    entry = with_defaults(entry)
    rows = build(name, entry, fetched, folder / "work")
    if rows.X is not None:
        rows.X, missing = impute(rows.X, rows.split[0])
        if missing:
            rows.notes.append(f"Imputed {missing:,} missing values with their column's mean over train.")
    if rows.groups is not None:
        rows.groups = np.unique(rows.groups, return_inverse=True)[1].astype(np.int64)
    numbers = np.arange(rows.Y.shape[0])
    if "test_rows" in entry and isinstance(entry.get("path"), list):  # A test file counts its own rows.
        numbers[slice(*entry["test_rows"])] -= entry["test_rows"][0]

    (folder / manifest.MANIFEST).unlink(missing_ok=True)
    stored = _store_binary if entry["task"] == "binary" else _store_multilabel
    measured = stored(name, rows, {"X": rows.X, "groups": rows.groups, "rows": numbers}, folder)
    shutil.rmtree(folder / "work", ignore_errors=True)
    leaked, n_test = measured["audit"]["test_rows_in_train"] or 0, measured["split"]["test"]
    if leaked > LEAKED_SHARE * n_test:
        rows.warnings.append(
            f"{leaked:,} of {n_test:,} test rows ({leaked / n_test:.0%}) have the same features as a "
            "training row, which may flatter every score."
        )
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
        "warnings": rows.warnings,
        "notes": rows.notes,
        "rows": len(numbers),
        "features": None if rows.X is None else int(rows.X.shape[1]),
        "values_a_row": None if rows.X is None else rows.X.size / len(numbers),
        **measured,
    }


def _store_multilabel(name: str, rows: Rows, arrays: dict[str, Any], folder: Path) -> dict[str, Any]:
    Y, files = rows.Y, []
    for part, chosen in zip(PARTS, rows.split, strict=True):
        if not len(chosen):
            raise UserError(f"{name} has too few labelled rows: its {part} part would be empty.")
        files += save_part(folder, part, arrays | {"Y": Y}, chosen)
    manifest.save(folder, "multilabel", files, rows.label_names)
    n_labelled = sum(map(len, rows.split))
    if dropped := Y.shape[0] - n_labelled:
        rows.notes.append(f"Dropped {dropped:,} rows without labels.")

    stored = store.load(folder)
    findings = audit({part: (getattr(stored, part).X, getattr(stored, part).Y) for part in PARTS})
    content = None if rows.X is None else hashes.of_matrix(rows.X)
    return {
        "labelled_rows": n_labelled,
        "labels": int(Y.shape[1]),
        "cardinality": int(Y.count_nonzero()) / n_labelled,
        "label_dependence": label_dependence(stored.train.Y),
        "split": dict(zip(PARTS, map(len, rows.split), strict=True)),
        "audit": findings | {"unlabelled_rows": dropped},
        "fingerprints": {
            "data": hashes.of_values(rows.made_from or content, hashes.of_matrix(Y), rows.label_names),
            "split": hashes.of_integers(rows.split),
            # Learned features differ in their last bits between machines, so `data` names their inputs.
            # Results here must still follow the values themselves.
            **({"features": content} if rows.made_from else {}),
        },
    }


def _store_binary(name: str, rows: Rows, arrays: dict[str, Any], folder: Path) -> dict[str, Any]:
    train, test, unlabelled = rows.split
    y = rows.Y.astype(np.int64)
    _require_both_classes(name, {"training": y[train], "test": y[test]})
    held_out = validation_fifth(y[train], None if rows.groups is None else rows.groups[train])
    _require_both_classes(name, {"validation": y[train][held_out], "other training": y[train][~held_out]})
    files = [
        *save_part(folder, "train", arrays | {"y": y}, train),
        *save_part(folder, "test", arrays | {"y": y}, test),
        *save_part(folder, "unlabelled", {"X": rows.X}, unlabelled),
        *save_part(folder, "validation", {"rows": held_out}, np.arange(len(train))),
    ]
    manifest.save(folder, "binary", files)

    stored = store.load_binary(folder)
    return {
        "labelled_rows": len(train) + len(test),
        "labels": 2,
        "cardinality": 1.0,
        "positive_share": float(y[train].mean()),
        "split": dict(zip(BINARY_PARTS, map(len, rows.split), strict=True)),
        "audit": audit({"train": (stored.train.X, y[train]), "test": (stored.test.X, y[test])}),
        "fingerprints": {
            "data": hashes.of_values(hashes.of_matrix(rows.X), hashes.of_integers([y[train], y[test]])),
            "split": hashes.of_integers([*rows.split, held_out]),
        },
    }


def _require_both_classes(name: str, parts: dict[str, np.ndarray]) -> None:
    for part, y in parts.items():
        if len(np.unique(y)) < 2:
            raise UserError(f"{name} has only one class among its {len(y):,} {part} rows; it needs two.")
