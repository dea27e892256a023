"""What a results folder remembers of its latest request, with paths that hold when the project moves."""

import uuid
from pathlib import Path
from typing import Any

from benchmarks import config
from benchmarks.errors import UserError
from benchmarks.records import storage, usage
from benchmarks.records.runs import Settings

REQUEST = "request.json"


def store(folder: Path, given: Settings, workdir: Path) -> None:
    if not usage.project(workdir):
        storage.write_text(workdir / usage.PROJECT, uuid.uuid4().hex)
    with_paths = {key: given[key] for key in ("configfile", "datasets", "style") if key in given}
    storage.write_json(folder / REQUEST, given | portable(with_paths, workdir))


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
    if isinstance(content, dict):
        return {key: portable(value, workdir) for key, value in content.items()}
    if isinstance(content, list):
        return [portable(item, workdir) for item in content]
    if isinstance(content, str) and content.startswith(f"{workdir}/"):
        return "." + content.removeprefix(str(workdir))
    return content


def _stored(folder: Path, workdir: Path) -> Settings:
    try:
        return config.with_absolute_paths(storage.read_json(folder / REQUEST), workdir)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UserError(f"{folder / REQUEST} is damaged: {error}. Delete it and run again.") from error
