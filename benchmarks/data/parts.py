"""Which rows of a dataset go to which part, and which labels stay."""

from itertools import compress

import numpy as np

from benchmarks.data import repeats
from benchmarks.data.catalogue import Entry
from benchmarks.data.rows import Rows, labelled
from benchmarks.data.split import Split, split_rows
from benchmarks.errors import UserError


def divide(rows: Rows, entry: Entry) -> None:
    """Set `rows.split`, in place of any that the files give."""
    has_label = labelled(rows.Y)
    used = has_label if entry.get("drop_unlabelled") else np.ones_like(has_label)
    if (n_unlabelled := np.count_nonzero(~has_label)) and entry.get("drop_unlabelled"):
        rows.notes.append(f"Dropped {n_unlabelled:,} rows without labels.")
    elif n_unlabelled:
        rows.notes.append(
            f"{n_unlabelled:,} of {len(used):,} rows have no label, which is taken to mean that none "
            "applies. If they are only not labelled yet, give --drop-unlabelled."
        )
    own_groups, copies = rows.groups, find_copies(rows, entry)
    if copies is not None:
        rows.groups = repeats.joined(copies, own_groups)

    if len(rows.split) == 2:
        entry = entry | {"test_rows": np.cumsum([len(part) for part in rows.split])}
    if len(rows.split) == 3:
        rows.split = tuple(part[used[part]] for part in rows.split)
    else:
        rows.split = split_rows(used, rows.groups, entry, Y=rows.Y if entry.get("stratified") else None)
    if copies is not None:
        rows.split = without_copies(rows, rows.split, copies)
    train, _, test = rows.split
    if own_groups is not None and (shared := len(np.intersect1d(own_groups[train], own_groups[test]))):
        rows.warnings.append(f"{shared:,} groups are in both train and test, which may flatter every score.")


def input_codes(rows: Rows) -> np.ndarray | None:
    """Equal for rows with the same text or picture, if the rows have those and they are in memory."""
    inputs = rows.pictures or rows.texts
    return repeats.input_codes(inputs) if isinstance(inputs, list) else None


def find_copies(rows: Rows, entry: Entry) -> np.ndarray | None:
    """Equal for the rows that must stay together since they have the same input. None if no rows must."""
    if entry.get("ignore_repeats"):
        return None
    codes = input_codes(rows)
    if codes is None and (rows.X is None or not rows.X.shape[1]):
        return None
    are_features = codes is None
    codes = repeats.row_codes(rows.X) if codes is None else codes
    if not (n_repeats := len(codes) - len(np.unique(codes))):
        return None
    is_natural = are_features and repeats.by_nature(rows.X, rows.columns.get("features"))
    copies = None if is_natural else repeats.copies(codes)
    n_copies = 0 if copies is None else len(copies) - len(np.unique(copies))
    if n_copies:
        rows.notes.append(f"Rows that repeat another's input, and stay on its side of a split: {n_copies:,}.")
    if n_repeats > n_copies:
        rows.notes.append(
            f"{n_repeats - n_copies:,} rows repeat another's input by nature, as where there are a few "
            "categories. They are split like any others."
        )
    return copies


def without_copies(rows: Rows, split: Split, copies: np.ndarray) -> Split:
    """Only a given split has copies in two parts. Its last part is tested whole, so the others give way."""
    kept = [split[-1]]
    for part in reversed(split[:-1]):
        kept.insert(0, part[~np.isin(copies[part], copies[np.concatenate(kept)])])
    if dropped := sum(map(len, split)) - sum(map(len, kept)):
        said = f"{dropped:,} training rows have the input of a row that is held out"
        if not all(map(len, kept)):
            raise UserError(f"{said}, and too few others are left. --ignore-repeats keeps them.")
        rows.warnings.append(f"{said}, and are left out. --ignore-repeats keeps them.")
    return tuple(kept)


def keep_common_labels(rows: Rows, train: np.ndarray, entry: Entry) -> None:
    fewest = entry["min_label_count"]
    common = rows.Y[train].sum(axis=0) >= fewest
    if not common.any():
        raise UserError(f"No label is on {fewest:,} training rows, as `min_label_count` asks.")
    _keep(rows, common, entry, f"are on {fewest:,} training rows or more")


def keep_shared_labels(rows: Rows, entry: Entry) -> None:
    shared = np.all([rows.Y[part].sum(axis=0) > 0 for part in rows.split], axis=0)
    _keep(rows, shared, entry, "occur in all three parts")


def _keep(rows: Rows, kept: np.ndarray, entry: Entry, reason: str) -> None:
    rows.Y = rows.Y[:, np.flatnonzero(kept)]
    rows.label_names = list(compress(rows.label_names, kept))
    rows.notes.append(f"Kept the {kept.sum():,} of {len(kept):,} labels that {reason}.")
    if entry.get("drop_unlabelled"):
        has_label, before = labelled(rows.Y), sum(map(len, rows.split))
        rows.split = tuple(part[has_label[part]] for part in rows.split)
        if dropped := before - sum(map(len, rows.split)):
            rows.notes.append(f"Dropped {dropped:,} rows that have none of those labels.")
