"""The methods that a working folder offers, for fitting and for loading."""

import hashlib
from pathlib import Path

from benchmarks.config.methods import BUILT_IN, Method
from benchmarks.errors import UserError, unknown


def choose(wanted: str, methods: dict[str, Method]) -> Method:
    """By its name, or by the path of its file."""
    by_file = (
        method
        for method in methods.values()
        if method.file and method.file.resolve() == Path(wanted).resolve()
    )
    method = methods.get(wanted) or next(by_file, None)
    if method is None:
        raise unknown("method", wanted, (name for name in methods if methods[name].task == "multilabel"))
    if method.task != "multilabel":
        raise UserError(f"{method.name} is for the binary task. Only a multi-label method makes a model.")
    return method


def own_code(method: Method) -> str | None:
    """A hash of a user's baseline, and None for any other method."""
    if method.file is None or method.file.is_relative_to(BUILT_IN):
        return None
    return hashlib.sha256(method.file.read_text(encoding="utf-8", errors="replace").encode()).hexdigest()
