"""A dataset's records in two files, as the reference run keeps them.

`records/DATASET.json` holds each record under its path from `records/DATASET/`. In `records/DATASET.npz`,
row i of `replicates` belongs to `names[i]`, which is that path, `|`, and the array's own name.
"""

import json
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.records import storage

if TYPE_CHECKING:
    import numpy as np

Arrays = dict[str, "np.ndarray"]


def place(record: Path) -> tuple[Path, str]:
    """The pack that may hold a record, and the record's name in it."""
    dataset = record.parent.parent
    return dataset.parent / f"{dataset.name}.json", record.relative_to(dataset).as_posix()


def write(pack: Path, heading: dict[str, Any], records: dict[str, Any], arrays: dict[str, Arrays]) -> None:
    import numpy as np  # Here, because the Snakefile imports this module.

    rows = {f"{record}|{name}": row for record, own in arrays.items() for name, row in own.items()}
    with storage.atomic(pack.with_suffix(".npz")) as scratch:
        np.savez_compressed(scratch, names=list(rows), replicates=list(rows.values()))
    storage.write_text(pack, json.dumps(heading | {"records": records}, separators=(",", ":")) + "\n")


def content(pack: Path) -> Any:
    return _content(pack, _version(pack))


def arrays(pack: Path) -> dict[str, Arrays]:
    """By record."""
    path = pack.with_suffix(".npz")
    return _arrays(path, _version(path))


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(32)
def _content(pack: Path, version: tuple[int, int]) -> Any:
    return storage.read_json(pack)


@lru_cache(32)
def _arrays(path: Path, version: tuple[int, int]) -> dict[str, Arrays]:
    import numpy as np

    found: dict[str, Arrays] = {}
    with np.load(path) as stored:
        for key, row in zip(stored["names"].tolist(), stored["replicates"], strict=True):
            record, _, name = key.partition("|")
            found.setdefault(record, {})[name] = row
    return found
