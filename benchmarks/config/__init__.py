"""The configuration: the shipped defaults, and a user's changes over them."""

import json
import re
from functools import cache, reduce
from pathlib import Path
from typing import Any

import yaml

from benchmarks.config import checks
from benchmarks.data import catalogue
from benchmarks.errors import UserError
from benchmarks.records import locations
from benchmarks.records.runs import Settings

_FOLDER = locations.workflow() / "config"


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Reads 1e-3 as a number, which YAML 1.1 does not."""


class _Dumper(yaml.SafeDumper):
    """Quotes a text that `_Loader` would take for a number."""


yaml.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), "-+0123456789", _Loader, _Dumper
)


def load(changes: Settings) -> Settings:
    """The defaults with `changes` merged over them, checked."""
    defaults = _defaults()
    config = merged(defaults, changes)
    checks.check_schema(config, _read_yaml(_FOLDER / "schema.yaml"))
    dataset_schema = _read_yaml(_FOLDER / "dataset.schema.yaml")
    for name in changes.get("datasets", {}):
        checks.check_schema(config["datasets"][name], dataset_schema, "datasets", name)
    for name, entry in changes.get("methods", {}).items():
        # A user's `params` hold on every dataset, unless the user too says otherwise for one.
        for dataset, params in config["methods"][name].get("datasets", {}).items():
            for key in entry.get("params", {}).keys() - entry.get("datasets", {}).get(dataset, {}).keys():
                params.pop(key, None)
    checks.check_experiments(config, defaults["experiments"])
    return config


def read_file(path: Path) -> Settings:
    """A user's configuration file, checked. It is kept as YAML, since JSON would turn `{0: 1}` into text."""
    try:
        changes = parsed(path.read_bytes()) or {}
    except OSError as error:
        raise UserError(f"Cannot read the configuration {path}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(changes, dict):
        raise UserError(f"{path} must hold `key: value` lines.")
    changes = {key: value for key, value in changes.items() if value is not None}  # A section left empty.
    try:
        json.dumps(changes.get("methods"))  # An estimator may take infinity.
        json.dumps(changes | {"methods": None}, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise UserError(
            f"{path} may hold only text, finite numbers, true, false and null: {error}."
        ) from error
    load(changes)
    return {"path": str(path.resolve()), "yaml": dumped(changes)}


def read_changes(path: Path) -> Settings:
    return flattened({"configfile": read_file(path)})


def flattened(given: Settings) -> Settings:
    """The changes of `given["configfile"]`, with their paths made absolute, under all else that is given."""
    options = {key: value for key, value in given.items() if key != "configfile"}
    if "configfile" not in given:
        return options
    changes, folder = parsed(given["configfile"]["yaml"]), Path(given["configfile"]["path"]).parent
    for entry in changes.get("methods", {}).values():
        if "scores" in entry:
            entry["scores"] = str(folder / Path(entry["scores"]).expanduser())
    if "style" in changes:
        changes["style"] = str(folder / Path(changes["style"]).expanduser())
    return merged(with_absolute_paths(changes, folder), options)


def parsed(text: str | bytes) -> Any:
    return yaml.load(text, _Loader)


def dumped(content: Any) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False)


def read_style(path: Path) -> str:
    """A Matplotlib style file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read the style {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"The style {path} is not text in UTF-8.") from error


def shipped_methods() -> list[str]:
    """Those that the defaults name."""
    return list(_defaults()["methods"])


def with_absolute_paths(changes: Settings, base: Path) -> Settings:
    datasets = {
        # Only the keys given, since the entry may be a change to one in the catalogue.
        name: {key: value for key, value in catalogue.resolve_paths(entry, base).items() if key in entry}
        for name, entry in changes.get("datasets", {}).items()
    }
    if "configfile" in changes:
        changes = changes | {
            "configfile": changes["configfile"] | {"path": str(base / changes["configfile"]["path"])}
        }
    return changes | {"datasets": datasets}


def merged(base: Settings, changes: Settings) -> Settings:
    """A new tree of sections, in which none is shared as YAML's anchors share them."""
    result = {key: merged(value, {}) if isinstance(value, dict) else value for key, value in base.items()}
    for key, value in changes.items():
        section = result.get(key)
        is_section = isinstance(value, dict)
        result[key] = merged(section if isinstance(section, dict) else {}, value) if is_section else value
    return result


@cache
def _read_yaml(path: Path) -> Any:
    return parsed(path.read_bytes())


@cache
def _defaults() -> Settings:
    files = [path for path in sorted(_FOLDER.glob("*.yaml")) if not path.name.endswith("schema.yaml")]
    return reduce(merged, map(_read_yaml, files), {})
