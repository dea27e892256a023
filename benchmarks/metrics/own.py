"""A user's metrics: one file each in their `metrics/` folder. Finding them imports nothing."""

import importlib
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from benchmarks.errors import UserError

_PACKAGE = "user_metrics"
_NAME = re.compile(r"[^\W\d_][\w@-]*")  # No name can start a spreadsheet's formula.


def discover(workdir: Path) -> dict[str, Path]:
    """By name. A file whose name starts with `_` or `.` is a helper, or an editor's."""
    files = [path for path in sorted((workdir / "metrics").glob("*.py")) if path.name[0] not in "_."]
    for path in files:
        if not _NAME.fullmatch(path.stem):
            raise UserError(f"Rename {path}: a metric's name is a letter, then letters, digits, _, - or @.")
    return {path.stem: path for path in files}


def load(file: Path) -> Any:
    """The file's one function that `@metric` marks."""
    package = sys.modules.setdefault(_PACKAGE, ModuleType(_PACKAGE))
    package.__path__ = [str(file.parent)]
    module = importlib.import_module(f"{_PACKAGE}.{file.stem}")
    marked = {
        member
        for member in vars(module).values()
        if callable(member) and isinstance(getattr(member, "metric", None), dict)
    }
    marked = {member for member in marked if member.__module__ == module.__name__} or marked
    if len(marked) != 1:
        raise UserError(f"It must mark one function with @metric(takes=..., better=...), not {len(marked)}.")
    return marked.pop()
