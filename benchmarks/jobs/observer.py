"""Noting the modules that a job loads and the files that it reads, so that an edit to any is seen."""

import builtins
import importlib.metadata
import os
import site
import sys
import sysconfig
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Self

from benchmarks.records import locations, usage
from benchmarks.records.usage import Usage

# What our own methods stand on. The canary watches their upgrades, so that one does not undo days of fits.
FOUNDATIONS = {"joblib", "llvmlite", "numba", "numpy", "scipy", "sklearn", "threadpoolctl", "torch"}

_PLUMBING = {
    "filelock",
    "lazy_loader",
    "psutil",
    "pyarrow",
    "requests",
    "tqdm",
    "urllib3",
}  # No result's cause.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "PyYAML"}
_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share", "/System", "/Library")
_NO_SOURCES = (".pyc", ".nbi", ".nbc", ".pyi")  # Python's and Numba's caches, and lists of lazy exports.


class Observer:
    """Watches while it is entered, which it may be many times."""

    def __init__(self, counts: Callable[[str], bool]) -> None:
        """`counts` says, of a file's name in a usage, whether the file can change the job's result."""
        self.imports: set[str] = set()  # The libraries' modules that were imported.
        self._workdir, self._counts = Path.cwd(), counts
        self._hashes: dict[Path, str] = {}
        self._seen: set[str] = set()
        self._written: set[Path] = set()
        self._started, self._is_watching = time.time_ns(), False
        sys.addaudithook(self._audit)

    def __enter__(self) -> Self:
        self._import, builtins.__import__ = builtins.__import__, self._importing
        self._is_watching = True
        return self

    def __exit__(self, *_: Any) -> None:
        self._is_watching = False
        builtins.__import__ = self._import
        # Those that were loaded before the watch began, and compiled ones, which Python does not open.
        for module in list(sys.modules.values()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and not _is_installed(file):
                self._note(file)

    def usage(self, *, with_foundations: bool) -> Usage:
        files = {
            usage.name_of(file, self._workdir): hashed
            for file, hashed in sorted(self._hashes.items())
            # The others were the job's own scratch files.
            if file not in self._written and file.exists() == (hashed != usage.ABSENT)
        }
        return {"files": files, "libraries": self.versions(with_foundations=with_foundations)}

    def versions(self, *, with_foundations: bool = True) -> dict[str, str]:
        packages = {name.partition(".")[0] for name in self.imports} - _PLUMBING
        if not with_foundations:
            packages -= FOUNDATIONS
        distributions = filter(None, map(_distribution, sorted(packages)))
        return {name: str(usage.version(name)) for name in distributions}

    def _importing(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Every `import` comes here. `sys.modules` would not do, since jobs start with libraries loaded."""
        module = self._import(name, globals, locals, fromlist, level)
        package = name.partition(".")[0]
        if level == 0 and package not in sys.stdlib_module_names and _is_library(package):
            if not _is_installed((globals or {}).get("__file__") or ""):
                self.imports.add(name)
            elif package in FOUNDATIONS:
                self.imports.add(package)
        return module

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_watching:
            return
        if event == "exec":
            self._note(getattr(arguments[0], "co_filename", ""))
        elif event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.fsdecode(arguments[0])
            if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
                self._written.add(Path(path).absolute())
            else:
                # Python tries each missing entry of its path as an archive.
                self._note(path, may_be_absent=path not in sys.path)
        elif event == "os.rename":
            self._written.add(Path(os.fsdecode(arguments[1])).absolute())

    def _note(self, path: str, *, may_be_absent: bool = False) -> None:
        """A file is hashed when it is first used, so that an edit while the job runs makes it stale."""
        # A link is not resolved, since it may later point elsewhere.
        path = os.path.abspath(path)  # noqa: PTH100
        if path in self._seen:
            return
        self._seen.add(path)
        file = Path(path)
        is_systems = _is_under(path, _SYSTEM) and not file.is_relative_to(self._workdir)
        if is_systems or _is_installed(path) or file.suffix in _NO_SOURCES:
            return
        if not self._counts(usage.name_of(file, self._workdir)):
            return
        if os.access(file, os.R_OK) and file.is_file():
            # Compiled code writes unobserved, as `torch.save` does.
            if file.suffix == ".py" or file.stat().st_mtime_ns < self._started:
                self._hashes[file] = usage.file_hash(file)
        elif may_be_absent and not os.path.lexists(file):
            self._hashes[file] = usage.ABSENT


def is_a_methods(path: str) -> bool:
    """Whether a file of code may be the user's: it is in no library, and not in our own machinery."""
    file = Path(path)
    is_machinery = locations.is_ours(file) and not file.is_relative_to(locations.CODE / "baselines")
    return file.is_file() and not is_machinery and not _is_under(path, _INSTALLED)


@cache
def _is_installed(path: str) -> bool:
    """Whether a file is Python's or a library's, for which a version stands."""
    return _is_under(path, _INSTALLED) and not locations.is_ours(Path(path))


def _is_under(path: str, folders: tuple[str, ...]) -> bool:
    return path.startswith(tuple(folder + os.sep for folder in folders))


def _is_library(package: str) -> bool:
    return _is_installed(getattr(sys.modules.get(package), "__file__", None) or "")


@cache
def _distribution(package: str) -> str | None:
    name = _DISTRIBUTIONS.get(package, package)
    if usage.version(name):
        return name
    # This search takes a second, so it is kept for a package that is installed under another name.
    return next(iter(importlib.metadata.packages_distributions().get(package, [])), None)
