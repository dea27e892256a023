"""Numba's compiler, with a cache that knows all that went into the machine code.

Numba's own cache looks only at the file of the function that is called. Yet the machine code also holds
the functions that this one calls and the constants that it reads, which may come from other files.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import is_jitted


def jit(**options: Any) -> Callable[[Callable], Any]:
    """Use in place of `numba.njit(cache=True, **options)`."""

    def decorate(function: Callable) -> Any:
        compiled: Any = numba.njit(**options)(function)
        # Read now, since the file may be edited before the first call.
        compiled.source = Path(inspect.getfile(function)).read_bytes()
        with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
            compiled._cache = _Cache(compiled)
        return compiled

    return decorate


class _Cache(FunctionCache):
    def __init__(self, compiled: Any) -> None:
        super().__init__(inspect.unwrap(compiled))
        self._compiled = compiled

    def _index_key(self, signature: Any, codegen: Any) -> tuple:
        digest = hashlib.sha256(b"\0".join(_ingredients(self._compiled, set()))).hexdigest()
        return *super()._index_key(signature, codegen), digest


def _ingredients(value: Any, seen: set[Any]) -> Iterator[bytes]:
    """A constant's value; or a compiled function's file and options, and the same for all that it names."""
    if isinstance(value, int | float | str | np.generic):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape)).encode() + value.tobytes()
    elif isinstance(value, tuple):
        for item in value:
            yield from _ingredients(item, seen)
    elif is_jitted(value) and value not in seen:
        seen.add(value)
        # A function that Numba's own decorator compiled has no source here.
        yield getattr(value, "source", b"") + repr(value.targetoptions).encode()
        yield from _ingredients(_named_by(value.py_func), seen)


def _named_by(function: Any) -> tuple:
    """The globals that a function reads, and what it may read from those that are modules."""
    names = list(_names_in(function.__code__))
    found = [function.__globals__.get(name) for name in names]
    modules = [value for value in found if isinstance(value, ModuleType)]
    return *found, *(vars(module).get(name) for module in modules for name in names)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
