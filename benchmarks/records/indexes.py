"""Keeping a results folder's index safe: it alone knows what earlier runs asked for."""

import json
from contextlib import suppress
from pathlib import Path

from benchmarks.records import formats, locations
from benchmarks.records.formats import INDEX, Damaged, Record

LOST = (
    f"{INDEX} is damaged and has no spare copy, so the tables will hold only what is asked for from now on. "
    "Earlier results remain in records/: to show them again, restore it from a backup."
)


def store(folder: Path, index: Record) -> None:
    """With a spare copy. A damaged index is set aside, since a person may still read it."""
    if holds(folder, index):
        return
    if (folder / INDEX).exists() and not _read(folder):
        (folder / INDEX).replace((folder / INDEX).with_suffix(".damaged"))
    for place in (folder / locations.WORK, folder):
        formats.write_index(place, index)


def holds(folder: Path, index: Record) -> bool:
    return _read(folder) == _read(folder / locations.WORK) == json.loads(json.dumps(index))


def recovered(folder: Path) -> Record:
    """The index, or else its spare copy, or else an empty one."""
    return _read(folder) or _read(folder / locations.WORK)


def is_lost(folder: Path) -> bool:
    return (folder / INDEX).exists() and not recovered(folder)


def _read(folder: Path) -> Record:
    with suppress(FileNotFoundError, Damaged):
        return formats.read_index(folder)
    return {}
