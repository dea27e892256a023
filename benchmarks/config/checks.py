"""Refusing a faulty configuration, with a message that names the key."""

from collections.abc import Iterable
from typing import Any

import jsonschema

from benchmarks.errors import UserError, unknown
from benchmarks.records.runs import STUDY, Settings

_OF_A_STUDY = {"method": "NAME", "task": "multilabel", "vary": {}, "variants": [{}], "beside": ["NAME"]}


def check_experiments(config: Settings, defaults: Settings) -> None:
    """An experiment's settings have no schema: they must be shaped like its defaults."""
    sections = {"experiments": config["experiments"]}
    sections |= {
        f"suites.{name}.experiments": suite["experiments"] for name, suite in config["suites"].items()
    }
    for where, section in sections.items():
        for name, settings in section.items():
            if name not in defaults and not name.startswith(STUDY):
                raise unknown("experiment", name, defaults)
            known = {"datasets": None, "seeds": None} | (defaults.get(name, _OF_A_STUDY) or {})
            _check_keys(settings or {}, known, f"{where}.{name}")
            for key, value in (settings or {}).items():
                if key not in ("datasets", "seeds") and _shape(value) != _shape(known[key]):
                    raise UserError(f"In the configuration, {where}.{name}.{key} must be like {known[key]}.")


def check_schema(content: Any, schema: Settings, *prefix: str) -> None:
    """`prefix` is where `content` lies in the configuration."""
    errors = list(jsonschema.Draft202012Validator(schema).iter_errors(content))
    # A misspelt key causes other errors, so it is the one to report.
    for error in errors:
        if error.validator == "additionalProperties":
            _check_keys(error.instance, error.schema["properties"], _dotted([*prefix, *error.absolute_path]))
    if error := jsonschema.exceptions.best_match(errors):
        raise UserError(f"In the configuration, {_dotted([*prefix, *error.absolute_path])}: {error.message}.")


def _check_keys(section: Settings, known: Settings, where: str) -> None:
    for key in section:
        if key not in known:
            raise UserError(f"{where or 'Configuration'}: {unknown('key', str(key), known)}")


def _shape(value: Any) -> Any:
    if isinstance(value, list):
        return [set(map(str, map(_shape, value)))]
    return next((kind for kind in (int | float, str, dict) if isinstance(value, kind)), None)


def _dotted(keys: Iterable[Any]) -> str:
    return ".".join(map(str, keys))
