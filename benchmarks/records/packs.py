"""A dataset's records in two files, as the reference run keeps them.

`records/DATASET.json.gz` holds each record under its path from `records/DATASET/`. In `records/DATASET.npz`,
row i belongs to `names[i]`, which is that path, `|`, and the array's own name. Its replicates are
`lows[i] + steps[i] * levels[i]`. One byte for each makes an interval well under 1% wider.

Format 1 has a plain `DATASET.json`, and the `replicates` themselves.
"""

import gzip
import json
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.records import storage

if TYPE_CHECKING:
    import numpy as np

Arrays = dict[str, "np.ndarray"]


def of_dataset(records: Path, dataset: str) -> Path:
    return _existing((*records.parts, dataset))


def place(record: Path) -> tuple[Path, str]:
    """The pack that may hold a record, and the record's name in it."""
    return _existing(record.parts[:-2]), "/".join(record.parts[-2:])


@lru_cache(32)
def arrays_file(pack: Path) -> Path:
    return pack.with_name(pack.name.removesuffix(".gz")).with_suffix(".npz")


def write(pack: Path, heading: dict[str, Any], records: dict[str, Any], arrays: dict[str, Arrays]) -> None:
    import numpy as np  # Here, because the Snakefile imports this module.

    rows = {f"{record}|{name}": row for record, own in arrays.items() for name, row in own.items()}
    values = np.array(list(rows.values()), np.float32) if rows else np.empty((0, 1), np.float32)
    lows, steps = values.min(axis=1), np.ptp(values, axis=1) / 255
    levels = np.rint((values.T - lows) / np.where(steps > 0, steps, 1)).T.astype(np.uint8)
    with storage.atomic(arrays_file(pack)) as scratch:
        np.savez_compressed(scratch, names=list(rows), lows=lows, steps=steps, levels=levels)
    text = json.dumps(heading | {"records": records}, separators=(",", ":"))
    with storage.atomic(pack) as scratch:
        scratch.write_bytes(gzip.compress(text.encode(), mtime=0))


def content(pack: Path) -> Any:
    return _content(pack, _version(pack))


def arrays(pack: Path) -> dict[str, Arrays]:
    """By record."""
    path = arrays_file(pack)
    return _arrays(path, _version(path))


def _existing(folder: tuple[str, ...]) -> Path:
    plain, compressed = _packs_for(folder)
    return plain if plain.exists() else compressed


@lru_cache(32)  # Making a path for each record takes longer than reading the record.
def _packs_for(folder: tuple[str, ...]) -> tuple[Path, Path]:
    return Path(f"{Path(*folder)}.json"), Path(f"{Path(*folder)}.json.gz")


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(32)
def _content(pack: Path, version: tuple[int, int]) -> Any:
    return json.loads(gzip.decompress(pack.read_bytes())) if pack.suffix == ".gz" else storage.read_json(pack)


@lru_cache(32)
def _arrays(path: Path, version: tuple[int, int]) -> dict[str, Arrays]:
    import numpy as np

    found: dict[str, Arrays] = {}
    with np.load(path) as stored:
        rows = (
            stored["replicates"]
            if "replicates" in stored
            else stored["lows"][:, None] + stored["steps"][:, None] * stored["levels"]
        )
        for key, row in zip(stored["names"].tolist(), rows, strict=True):
            record, _, name = key.partition("|")
            found.setdefault(record, {})[name] = row
    return found
