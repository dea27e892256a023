"""The allow-list: which classes a model's file may name, and which modules loading it may import."""

import importlib
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

import sklearn
from sklearn.base import BaseEstimator

# The last is the wrapper that the command line puts round a scikit-learn estimator.
OURS = ("adios", "baselines", "benchmarks.jobs.fits._foreign")
SCIKIT_LEARN = tuple(
    f"sklearn.{name}" for name in sklearn.__all__ if name not in ("datasets", "experimental", "externals")
)
TORCH = "torch.nn.modules"
# Classes without a `__dict__`, which are restored through their own `__setstate__`.
COMPILED = (
    "sklearn.metrics._dist_metrics",
    "sklearn.neighbors._ball_tree",
    "sklearn.neighbors._kd_tree",
    "sklearn.tree._tree",
)
# Where the classes that earlier releases saved are now.
MOVED = {
    "adios.ridge:Ridge": "adios.common.ridge:Ridge",
    "adios.thresholds:ScoreHistogram": "adios.common.thresholds:ScoreHistogram",
    "adios.thresholds:Thresholds": "adios.common.thresholds:Thresholds",
    "baselines._scaling:Scaling": "baselines._solvers.scaling:Scaling",
}
USERS_BEFORE = "user_baselines."  # Under which version 0.2 imported a user's folder.


class SavingError(ValueError):
    """A model cannot be saved, or a file loaded. The message names the cause."""


def name_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


class AllowList:
    """Allows the project's classes, scikit-learn's and torch's layers, and imports nothing else.

    A user's estimator is allowed if the program has imported it, and then so are its package's classes.
    """

    def __init__(self) -> None:
        self.known: dict[str, type] = {}
        self.packages = {*OURS, *SCIKIT_LEARN, TORCH}

    @classmethod
    def for_saving(cls, estimator: type) -> "AllowList":
        allowed = cls()
        allowed._add(name_of(estimator), estimator)
        return allowed

    @classmethod
    def for_loading(cls, asked_for: type, stored: str) -> "AllowList":
        """`asked_for` stands in for a stored parent, or for itself as it was in a script or a notebook."""
        allowed = cls()
        module, _, name = stored.partition(":")
        is_itself = name == asked_for.__qualname__ and not _within(module, OURS)
        if is_itself or stored in map(name_of, asked_for.__mro__):
            allowed._add(stored, asked_for)
        return allowed

    def find(self, stored: str) -> type:
        stored = MOVED.get(stored, stored).replace(USERS_BEFORE, "baselines.")
        if stored not in self.known:
            module, _, name = stored.partition(":")
            found = _look_up(module, name)
            if found is None or name_of(found) != stored:
                raise SavingError(
                    f"it needs the class {name} of {module}. If that code is yours, import it first, or call "
                    "your estimator's own `load`."
                )
            if not (issubclass(found, BaseEstimator) or _within(module, self.packages)) or _acts(found):
                raise SavingError(f"it names {module}.{name}, which a model may not hold.")
            self._add(stored, found)
        return self.known[stored]

    def allows(self, cls: type) -> bool:
        with suppress(SavingError):
            return self.find(name_of(cls)) is cls
        return False

    def _add(self, stored: str, cls: type) -> None:
        self.known[stored] = cls
        package = cls.__module__.partition(".")[0]
        if issubclass(cls, BaseEstimator) and package not in ("sklearn", "benchmarks"):
            self.packages.add(package)


def _look_up(module: str, name: str) -> type | None:
    if _within(module, OURS):
        importlib.import_module(module)
    elif library := _within(module, [*SCIKIT_LEARN, TORCH]):
        importlib.import_module(library)
    # Through `vars`, since `getattr` on a lazy module would import more.
    with suppress(KeyError, TypeError):
        found = reduce(lambda outer, inner: vars(outer)[inner], name.split("."), sys.modules[module])
        return found if isinstance(found, type) else None
    return None


def _acts(cls: type) -> bool:
    """Whether merely making and dropping an instance could do something."""
    is_plain = cls.__new__ is object.__new__ or cls.__module__ in COMPILED or is_named_tuple(cls)
    return not is_plain or hasattr(cls, "__del__")


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def _within(module: str, packages: Iterable[str]) -> str | None:
    return next((package for package in packages if f"{module}.".startswith(f"{package}.")), None)
