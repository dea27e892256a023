"""Run records and the index of a results folder, as they are stored.

Each format only adds to the one before, whose files are read as if they held the additions' defaults.
Format 3 keeps a tuning in its winner's record, under `search`, and what the fit read under `used`.
The reference run's files differ more: see `packs`.
"""

import gzip
import json
import os
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.errors import UserError
from benchmarks.records import packs, paths, storage
from benchmarks.records.packs import Arrays

FORMAT_VERSION = 3
THIS_RELEASE = "0.3.0"  # Here, since an editable install's metadata can be out of date.
FIRST_RELEASE = "0.1.0"  # It wrote format 1, which names no version.
INDEX = "index.json"
NO_RESULT = "-none.json"  # Ends the name that a merged cell gives for a record, if it came without one.
# Parts of a multi-label record.
LABEL_BANDS = ("labels=frequent", "labels=middling", "labels=rare")
AT_THEIR_OWN = ("hamming_loss", "subset_accuracy", "example_f1")  # Thresholds, whatever the aim is.
_OF_THE_ROWS = 4  # How many digits of the fingerprint in a record's name stand for its data and split.
_UNREADABLE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)

Record = dict[str, Any]


def by_decisions(part: str) -> str:
    """The part in which that one's 0/1 decisions rank the labels."""
    return f"ranking=decisions {part}".strip()


class Damaged(UserError):
    """A stored file cannot be read as what it should be."""


def write(path: Path, content: Record, arrays: Arrays | None = None) -> None:
    # The arrays first, since the record is what says that both are there.
    if arrays:
        import numpy as np  # Here, because the Snakefile imports this module.

        with storage.atomic(path.with_suffix(".npz")) as scratch:
            np.savez_compressed(scratch, allow_pickle=False, **arrays)
    content = paths.in_texts(content, paths.without_folders)  # A setting or a message may hold a path.
    storage.write_json(path, storage.sealed({"format_version": FORMAT_VERSION, **content}))


def read_record(path: Path) -> Record:
    """From its own file, or else from its dataset's pack. Raises `FileNotFoundError` if neither has it."""
    keys: dict[str, type] = {"run": dict, "fingerprints": dict}
    if _is_packed(path):
        pack, name = packs.place(path)
        record = _read(pack, {"records": dict}, packs.content)["records"].get(name)
        if record is None:
            raise FileNotFoundError(path)
        _require(pack, record, keys)
    else:
        record = _read(path, keys, _read_own_file)
        if record.get("has_arrays") and not is_whole(path.with_suffix(".npz")):
            raise Damaged(f"{path} is damaged: the .npz file beside it is missing or has changed.")
    if "failure" not in record:
        _require(path, record, {"parts": dict, "skipped": dict, "facts": dict, "hyperparameters": dict})
        for metrics in record["parts"].values():
            if not isinstance(metrics, dict) or not all(isinstance(v, int | float) for v in metrics.values()):
                raise Damaged(f"{path} is damaged: it holds a metric that is no number.")
    return {"made_by": FIRST_RELEASE} | record


def scores_file(path: Path, record: Record | None = None) -> Path:
    """Where a record's predictions are. A record that repeats an earlier fit shares that one's."""
    name = (record or {}).get("scores", path.stem)
    return Path(*path.parts[:-4], "scores", *path.parts[-3:-1], f"{name}.npz")


def lacks_own_thresholds(record: Record) -> bool:
    """Whether it was last scored before format 3, when `AT_THEIR_OWN` were at the thresholds that suit F1."""
    is_earlier = record.get("made_by") in (FIRST_RELEASE, "0.2.0")
    return is_earlier and not isinstance(record.get("scored_by", {}).get(""), dict)


def has_predictions(path: Path, record: Record) -> bool:
    return zipfile.is_zipfile(scores_file(path, record))


def record_name(rule: str, seed: int, fingerprints: dict[str, str]) -> str:
    """Its file's stem. A record that replaces a stale one adds `-2`, `-3` and so on, and both stay."""
    rows = storage.digest([fingerprints["data"], fingerprints["split"]])
    return f"{rule}-{seed}-{rows[:_OF_THE_ROWS]}{storage.digest(fingerprints)[_OF_THE_ROWS:]}"


def same_rows_and_seed(path: Path) -> str:
    """A pattern for the records beside this one that may hold the same fit."""
    rule, seed, fingerprint, *_ = path.stem.split("-")
    return f"{rule}-{seed}-{fingerprint[:_OF_THE_ROWS]}*.json"


def unfinished_file(path: Path) -> Path:
    """Where a tuning keeps its trials until it has its winner, as a record without a result."""
    return path.with_name(f"{path.stem}-unfinished.json")


def failure_file(path: Path) -> Path:
    """Where the note is that says why the last try at a record failed."""
    return path.with_suffix(".failed")


def read_failure(path: Path) -> Record | None:
    try:
        return _read(failure_file(path), {"message": str, "log": str})
    except (FileNotFoundError, Damaged):
        return None


def arrays_file(path: Path) -> Path:
    """Where a record's bootstrap replicates are."""
    return packs.arrays_file(packs.place(path)[0]) if _is_packed(path) else path.with_suffix(".npz")


def read_arrays(path: Path, *names: str) -> Arrays:
    """A record's bootstrap replicates, each named `part|metric`: those asked for, or else all."""
    import numpy as np

    try:
        if _is_packed(path):
            pack, record = packs.place(path)
            packed = packs.arrays(pack)[record]
            return {name: packed[name] for name in names or packed}
        with np.load(arrays_file(path)) as stored:
            return {name: stored[name] for name in names or stored}
    except _UNREADABLE as error:
        raise Damaged(f"{arrays_file(path)} is damaged: {error}.") from error


def without_folder(error: Damaged, path: Path) -> str:
    """The message about a record, with its files named from the results folder, for pages that are shared."""
    return str(error).replace(f"{Path(*path.parts[:-4])}{os.sep}", "")


def result(path: Path) -> Record | None:
    """The record, unless it is missing or damaged, or only tells of a failure."""
    try:
        record = read_record(path)
    except (FileNotFoundError, Damaged):
        return None
    return None if "failure" in record else record


def cell_key(cell: Record) -> tuple[str, str, str, str, int, int]:
    run = cell["run"]
    return cell["experiment"], run["dataset"], run["method"], cell["setting"], run["fold"], run["seed"]


def folds_of(summary: Record) -> list[Record]:
    """For each fold of a dataset in the index: its `fingerprints`, among other things."""
    return [summary, *summary.get("other_folds", [])]


def tuning_key(method: str, fold: int) -> str:
    """Under which the index names a tuning."""
    return f"{method}/{fold}" if fold else method


def write_index(folder: Path, index: Record) -> None:
    """Many cells share a run, whose options can be long, so a cell holds its run's place in `runs`."""
    places: dict[str, int] = {}
    cells = [
        cell | {"run": places.setdefault(json.dumps(cell["run"]), len(places))} for cell in index["cells"]
    ]
    runs = list(map(json.loads, places))
    stored = {"format_version": FORMAT_VERSION, **index, "cells": cells, "runs": runs}
    storage.write_text(folder / INDEX, json.dumps(stored, separators=(",", ":")) + "\n")


def read_index(folder: Path) -> Record:
    keys: dict[str, type] = {
        "suite": str,
        "config": dict,
        "datasets": dict,
        "experiments": list,
        "cells": list,
        "runs": list,
    }
    index = _read(folder / INDEX, keys)
    del index["format_version"]
    try:
        runs = [run | {"fold": run.get("fold", 0)} for run in index.pop("runs")]
        return index | {"cells": [cell | {"run": runs[cell["run"]]} for cell in index["cells"]]}
    except (LookupError, TypeError, AttributeError) as error:
        raise Damaged(f"{folder / INDEX} is damaged: a cell names no run.") from error


def _read_own_file(path: Path) -> Any:
    stored = storage.read_json(path)
    check_version(path, stored)  # First, since a later format may be sealed in another way.
    return storage.unsealed(stored) if "checksum" in stored else stored  # Format 1 has no seal.


def is_whole(archive: Path) -> bool:
    with suppress(*_UNREADABLE), zipfile.ZipFile(archive) as opened:
        return opened.testzip() is None
    return False


def _is_packed(path: Path) -> bool:
    return not path.exists() and packs.place(path)[0].is_file()


def _read(path: Path, keys: dict[str, type], load: Callable[[Path], Any] = storage.read_json) -> Record:
    try:
        content = load(path)
    except UserError:
        raise
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Damaged(f"{path} is damaged: {error}.") from error
    check_version(path, content)
    _require(path, content, keys)
    return content


def check_version(path: Path, content: Any) -> None:
    _require(path, content, {"format_version": int})
    if content["format_version"] > FORMAT_VERSION:
        raise UserError(
            f"{path} has format_version {content['format_version']}, and this adios-bench reads up to "
            f"{FORMAT_VERSION}. Upgrade adios-bench to open it."
        )


def _require(path: Path, content: Any, keys: dict[str, type]) -> None:
    for key, kind in keys.items():
        if not isinstance(content, dict) or not isinstance(content.get(key), kind):
            raise Damaged(f"{path} is damaged: it has no valid {key!r}.")
