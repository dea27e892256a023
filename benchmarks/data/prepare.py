"""Run a dataset's recipe, take the steps that all datasets share, and store the parts for training."""

import importlib
import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import encoders, hashes, keys, manifest, needs, parts, repeats, store
from benchmarks.data.archives import UNPACKED
from benchmarks.data.audit import audit, label_dependence
from benchmarks.data.catalogue import Entry, own_files, recipe_module, recipe_of, with_defaults
from benchmarks.data.impute import impute
from benchmarks.data.rows import Rows, check_counts, labelled, side_by_side
from benchmarks.data.split import BINARY_PARTS, PARTS, validation_fifth
from benchmarks.data.writing import save_part
from benchmarks.errors import UserError
from benchmarks.records.storage import write_text

logger = logging.getLogger(__name__)

# Coarse features collide now and then. Below this share of the test rows, that is only counted.
LEAKED_SHARE = 0.02
AS_THE_PAPER = {"drop_unlabelled": True, "ignore_repeats": True}  # The defaults of the catalogue's datasets.


def build(name: str, entry: Entry, fetched: dict[str, Any], work: Path, *, for_model: bool = False) -> Rows:
    """The entry's rows, split, embedded and held to its `shape`. `fetched` comes from `fetch`.

    A model is not tested, so `for_model` moves the test rows to train.
    """
    entry = (
        (AS_THE_PAPER if keys.is_shipped(name) else {}) | with_defaults(entry) | fetched.get("settings", {})
    )
    if "cost" in entry and not fetched.get("incomplete"):
        logger.warning("Preparing %s. %s", name, entry["cost"])
    files = {file: Path(path) for file, path in fetched.get("files", {}).items()}
    try:
        rows = importlib.import_module(recipe_module(entry)).build(entry, files, work)
    finally:
        shutil.rmtree(work / UNPACKED, ignore_errors=True)
    n_labels = len(rows.label_names)  # `shape` is that of the files, whichever labels stay.
    if entry["task"] == "multilabel":
        _finish_multilabel(rows, entry, work, for_model=for_model)

    counts = {"rows": rows.Y.shape[0]}
    if rows.X is not None:
        counts["features"] = rows.X.shape[1]
    if n_labels:
        counts["labels"] = n_labels if "min_label_count" in entry else len(rows.label_names)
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


def _finish_multilabel(rows: Rows, entry: Entry, work: Path, *, for_model: bool) -> None:
    parts.divide(rows, entry)
    train = np.concatenate(rows.split[::2]) if for_model else rows.split[0]
    if not rows.Y[train].nnz:
        raise UserError("There are too few labelled rows: no training row has a label.")
    if (inputs := rows.pictures or rows.texts) is not None:
        encoder = needs.encoder_of(entry)
        vectors, made_from, rows.embedder = encoders.load(encoders.kind_of(encoder)).embed(
            inputs, train=train, entry=entry, work=work
        )
        rows.made_from = (
            made_from if rows.X is None else hashes.of_values(made_from, hashes.of_matrix(rows.X))
        )
        rows.X = side_by_side(rows.X, vectors)
        how = "pretrained" if needs.network_of(entry) else "fitted on train"
        rows.notes.append(f"The encoder {Path(encoder).name}, {how}, gave {vectors.shape[1]:,} features.")
    # The recipes of abstracts count a label's rows themselves, over all parts, as the paper does.
    if "min_label_count" in entry and recipe_of(entry) not in ("bioasq", "pubmed"):
        parts.keep_common_labels(rows, train, entry)
    if rows.only_shared_labels or entry.get("shared_labels"):
        parts.keep_shared_labels(rows, entry)
    if for_model:
        rows.split = np.concatenate(rows.split[::2]), rows.split[1]


def prepare(name: str, entry: Entry, fetched: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Write the dataset's arrays into `folder` and return its summary. `fetched` comes from `fetch`."""
    entry = with_defaults(entry)
    rows = build(name, entry | {"shared": str(folder.parent / "shared")}, fetched, folder / "work")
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
            raise UserError(f"{name} has too few rows: its {part} part would be empty.")
        files += save_part(folder, part, arrays | {"Y": Y}, chosen)
    manifest.save(folder, "multilabel", files, rows.label_names)
    n_labelled = int(labelled(Y).sum())

    stored = store.load(folder)
    findings = audit({part: (getattr(stored, part).X, getattr(stored, part).Y) for part in PARTS})
    if (codes := parts.input_codes(rows)) is not None:  # Different texts may get the same features.
        findings |= repeats.counted(codes, *rows.split[::2])
    content = None if rows.X is None else hashes.of_matrix(rows.X)
    return {
        "labelled_rows": n_labelled,
        "used_rows": sum(map(len, rows.split)),
        "labels": int(Y.shape[1]),
        "cardinality": int(Y.count_nonzero()) / max(n_labelled, 1),
        "label_dependence": label_dependence(stored.train.Y),
        "split": dict(zip(PARTS, map(len, rows.split), strict=True)),
        "audit": findings | {"unlabelled_rows": Y.shape[0] - n_labelled},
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
