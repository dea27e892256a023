"""Building a method's estimator from its file or its dotted name."""

import importlib
import inspect
from pathlib import Path
from types import ModuleType
from typing import Any

from sklearn.base import BaseEstimator

import baselines
from benchmarks.errors import UserError, unknown
from benchmarks.records import locations


def look_in(workdir: Path) -> None:
    """Let `baselines.NAME` find the user's files, as it does in a Python that is started in their folder."""
    baselines.__path__[1:] = [str(workdir.resolve() / "baselines")]


def load_class(source: str) -> type:
    if source.endswith(".py"):
        return _only_estimator(_import_file(Path(source)), source)
    module_name, _, name = source.rpartition(".")
    module = __import__(module_name, fromlist=[name])  # Unlike `import_module`, this is observed.
    if not hasattr(module, name):
        raise unknown(f"class in {module_name}", name, (n for n in dir(module) if n[0].isupper()))
    return getattr(module, name)


def search_space(source: str) -> dict[str, Any]:
    return getattr(load_class(source), "search_space", {})


def build(source: str, settings: dict[str, Any], *, if_accepted: dict[str, Any]) -> Any:
    """An estimator with `settings`, and those of `if_accepted` that it has a parameter for.

    A setting of the form `{"estimator": "dotted.Name", "params": {...}}` becomes that estimator, and
    `outer__inner` reaches into it, as in scikit-learn.
    """
    estimator_class = load_class(source)
    signature = inspect.signature(estimator_class).parameters
    values = {name: _value(value, if_accepted) for name, value in settings.items()}
    estimator = estimator_class(**{name: value for name, value in values.items() if name in signature})
    accepted = estimator.get_params()
    for name in values.keys() - accepted.keys():
        raise unknown(f"parameter of {estimator_class.__name__}", name, accepted)
    offered = {name: value for name, value in if_accepted.items() if name in accepted}
    return estimator.set_params(**offered | values)


def check(workdir: Path, source: str, variants: list[dict[str, Any]]) -> None:
    """Raise what a fit would, before it had any data: a fault on import, or an unknown setting."""
    look_in(workdir)
    for settings in variants:
        build(source, settings, if_accepted={})


def _value(setting: Any, if_accepted: dict[str, Any]) -> Any:
    if isinstance(setting, dict) and "estimator" in setting:
        return build(setting["estimator"], setting.get("params", {}), if_accepted=if_accepted)
    return setting


def _import_file(file: Path) -> ModuleType:
    root = next(folder for folder in file.parents if folder.name == "baselines")
    parts = [part for part in file.relative_to(root).with_suffix("").parts if part != "__init__"]
    if root.parent != locations.CODE:
        look_in(root.parent)
    return importlib.import_module(".".join(["baselines", *parts]))


def _only_estimator(module: ModuleType, file: str) -> type:
    classes = {
        member
        for name, member in inspect.getmembers(module, inspect.isclass)
        if issubclass(member, BaseEstimator)
        and member.__module__.startswith(module.__name__)
        and name[0] != "_"
    }
    if len(classes) != 1:
        raise UserError(f"{Path(file).name} must define one public estimator class, not {len(classes)}.")
    return classes.pop()
