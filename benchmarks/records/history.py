"""The commands that were run on a results folder, in their order. Each is a step, which holds:

words    what was typed after `adios-bench`, with paths given from the project's folder
config   its configuration file's `name` and `yaml`, if it had one
files    those of the user's methods that it names
made     a mark for each record that it was to make, and for each cell that it added

A merge has `parts` and no more: the name of each folder under `rerun/`, with its suite.
"""

from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import formats, storage
from benchmarks.records.formats import Record

FILE = "commands.json"

typed: tuple[Path, list[str]] | None = None  # Where this process was started, and with which arguments.


def read(folder: Path) -> list[Record]:
    try:
        return storage.unsealed(storage.read_json(folder / FILE))["steps"]
    except FileNotFoundError:
        return []
    except ValueError as error:
        raise UserError(f"{folder / FILE} is damaged: {error}. Delete it and run again.") from error


def add(folder: Path, step: Record) -> None:
    """A step that repeats the last adds only what it made."""
    steps = read(folder)
    if steps and "made" in step and steps[-1] | {"made": step["made"]} == step:
        step = step | {"made": sorted({*steps.pop()["made"], *step["made"]})}
    content = {"format_version": formats.FORMAT_VERSION, "steps": [*steps, step]}
    storage.write_json(folder / FILE, storage.sealed(content))


def mark(made: object) -> str:
    return storage.digest(made)[:10]


def needed(folder: Path, marks: set[str]) -> list[Record]:
    """The steps that last made any of these, the merges, and the last step, which set the tables' form."""
    steps, wanted = read(folder), set(marks)
    found: list[Record] = []
    for step in reversed(steps):
        if step is steps[-1] or "parts" in step or wanted.intersection(step["made"]):
            found.insert(0, step)
        wanted.difference_update(step.get("made", ()))
    return found
