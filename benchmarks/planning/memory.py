"""What a results folder remembers of its latest request, with paths that hold when the project moves."""

import re
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import config
from benchmarks.errors import UserError
from benchmarks.records import paths, storage, usage
from benchmarks.records.runs import Settings

REQUEST = "request.json"


def store(folder: Path, given: Settings, workdir: Path) -> None:
    if not usage.project(workdir):
        storage.write_text(workdir / usage.PROJECT, uuid.uuid4().hex)
    with_paths = {key: given[key] for key in ("configfile", "datasets", "style") if key in given}
    given = given | portable(with_paths, workdir)
    storage.write_json(folder / REQUEST, _in_settings(given, partial(paths.hidden, workdir=workdir)))


def last_request(folder: Path, workdir: Path) -> Settings:
    """What the latest run was given, with its configuration file as it is now, or else with its copy."""
    given = _stored(folder, workdir)
    if "configfile" in given and (path := Path(given["configfile"]["path"])).is_file():
        given["configfile"] = config.read_file(path)
    return given


def datasets(folder: Path, workdir: Path) -> Settings:
    """The entries that the latest run knew, beyond the catalogue's."""
    return config.flattened(_stored(folder, workdir)).get("datasets", {})


def portable(content: Any, workdir: Path) -> Any:
    """With the project's paths given from its folder."""
    return paths.in_texts(content, lambda text: re.sub(f"^{re.escape(str(workdir))}/", "./", text))


def _in_settings(given: Settings, change: Callable[[str], str]) -> Settings:
    given = paths.in_texts(given, change)
    if "configfile" in given:
        file = given["configfile"]
        file["yaml"] = config.dumped(paths.in_texts(config.parsed(file["yaml"]), change))
    return given


def _stored(folder: Path, workdir: Path) -> Settings:
    try:
        given = _in_settings(storage.read_json(folder / REQUEST), partial(paths.revealed, workdir=workdir))
        return config.with_absolute_paths(given, workdir)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UserError(f"{folder / REQUEST} is damaged: {error}. Delete it and run again.") from error
