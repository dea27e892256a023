"""Keeping a results folder's index safe: it alone knows what earlier runs asked for."""

import json
from contextlib import suppress
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import formats, locations
from benchmarks.records.formats import INDEX, Damaged, Record

LOST = (
    f"{INDEX} is damaged and has no spare copy, so the tables will hold only what is asked for from now on. "
    "Earlier results remain in records/: to show them again, restore it from a backup."
)


def read(folder: Path) -> Record:
    """Raises `UserError`, with the remedy, if it is missing or damaged."""
    if not (folder / INDEX).is_file():
        raise UserError(f"{folder} is not a results folder: it has no {INDEX}.")
    try:
        return formats.read_index(folder)
    except Damaged as error:
        remedy = LOST if is_lost(folder) else "`adios-bench run` mends it, and keeps what is fitted."
        raise Damaged(f"{error} {remedy}") from error


def store(folder: Path, index: Record) -> None:
    """With a spare copy. A damaged index is set aside, since a person may still read it."""
    if _read(folder) == _read(folder / locations.WORK) == json.loads(json.dumps(index)):
        return
    if (folder / INDEX).exists() and not _read(folder):
        (folder / INDEX).replace((folder / INDEX).with_suffix(".damaged"))
    for place in (folder / locations.WORK, folder):
        formats.write_index(place, index)


def recovered(folder: Path) -> Record:
    """The index, or else its spare copy, or else an empty one."""
    return _read(folder) or _read(folder / locations.WORK)


def is_lost(folder: Path) -> bool:
    return (folder / INDEX).exists() and not recovered(folder)


def _read(folder: Path) -> Record:
    with suppress(FileNotFoundError, Damaged):
        return formats.read_index(folder)
    return {}
