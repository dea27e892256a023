"""One walk over a model's fitted state, to JSON and arrays, and one back.

Numbers, text and lists stand for themselves. Anything else is a JSON object whose first key gives its kind.
A function is never stored, so nothing in a file can be called.
"""

import inspect
import sys
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from adios.common.saving.classes import COMPILED, AllowList, SavingError, is_named_tuple, name_of
from adios.common.saving.scikit_learn import check_compiled, check_estimator
from adios.common.soundness import Unsound, require, require_array, require_indices

DEEPEST = 100  # Only what holds itself is nested further.


def _by_name(*classes: type) -> dict[str, Any]:
    return {cls.__name__: cls for cls in classes}


COLLECTIONS = _by_name(tuple, set, frozenset)
MAPPINGS = _by_name(dict, OrderedDict, Counter, defaultdict)
SPANS = _by_name(range, slice)
TYPES = _by_name(bool, int, float, str, list, dict, set, *np.sctypeDict.values())
SPARSE = {
    name: getattr(sparse, name)
    for layout in ("bsr", "coo", "csc", "csr", "dia", "dok", "lil")
    for name in (f"{layout}_array", f"{layout}_matrix")
}
BIT_GENERATORS = _by_name(np.random.MT19937, np.random.PCG64)


class Writer:
    def __init__(self, allowed: AllowList) -> None:
        self.allowed = allowed
        self.arrays: dict[str, np.ndarray] = {}
        self._keys: dict[int, str] = {}

    def write(self, value: Any, *where: str) -> Any:
        """`where` is the way to the value, for an error to name."""
        cls, name = type(value), type(value).__name__
        if len(where) > DEEPEST:
            raise SavingError(f"Cannot save {''.join(where[:2])}: it holds itself, or is nested too deeply.")
        if value is None or cls in (bool, int, float, str):
            return value
        if cls is list:
            return [self.write(item, *where, f"[{index}]") for index, item in enumerate(value)]
        if cls is COLLECTIONS.get(name):
            return {"collection": name, "items": self.write(list(value), *where)}
        if cls is MAPPINGS.get(name):
            pairs = [[self.write(k, *where), self.write(v, *where, f"[{k!r}]")] for k, v in value.items()]
            factory = {"factory": self.write(value.default_factory, *where)} if cls is defaultdict else {}
            return {"mapping": name, "items": pairs, **factory}
        if cls is SPANS.get(name):
            return {"span": name, "items": self.write([value.start, value.stop, value.step], *where)}
        if cls is type and value in TYPES.values():
            return {"type": value.__name__}
        if cls is bytes:
            return {"bytes": self._stored(np.frombuffer(value, np.uint8))}
        if found := self._numerical(value, where) or self._of_torch(value, where):
            return found
        if self.allowed.allows(cls):
            return {"class": name_of(cls), **self._contents(value, where)}
        raise SavingError(
            f"Cannot save {''.join(where)}, which is a {cls.__module__}.{cls.__qualname__}. A model may hold "
            "numbers, text, lists, dicts, arrays, sparse matrices, scikit-learn estimators and torch layers."
        )

    def _stored(self, array: np.ndarray) -> str:
        key = self._keys.setdefault(id(array), str(len(self.arrays)))  # An array held twice is stored once.
        self.arrays[key] = array
        return key

    def _numerical(self, value: Any, where: tuple[str, ...]) -> dict[str, Any] | None:
        cls = type(value)
        if cls in (np.ndarray, np.memmap):
            if value.dtype == object:
                return {"objects": self.write(list(value.flat), *where), "shape": value.shape}
            return None if value.dtype.hasobject else {"array": self._stored(value)}
        if cls is np.matrix:
            return {"matrix": self.write(np.asarray(value), *where)}
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            return {"scalar": value.item(), "of": value.dtype.str}
        if isinstance(value, np.dtype):
            return {"dtype_of": self.write(np.empty(0, value), *where)}
        if cls is SPARSE.get(cls.__name__):
            held = value if value.format == "csc" else value.tocsr()
            parts = [self._stored(part) for part in (held.data, held.indices, held.indptr)]
            return {"sparse": cls.__name__, "parts": parts, "shape": [int(size) for size in value.shape]}
        if cls is np.random.RandomState:
            return {"random_state": self.write(value.get_state(legacy=False), *where)}
        if cls is np.random.Generator and type(value.bit_generator) in BIT_GENERATORS.values():
            return {"generator": self.write(value.bit_generator.state, *where)}
        return None

    def _of_torch(self, value: Any, where: tuple[str, ...]) -> dict[str, Any] | None:
        if (torch := sys.modules.get("torch")) is None:
            return None
        if type(value) in (torch.Tensor, torch.nn.Parameter) and value.layout == torch.strided:
            held = value.float() if value.dtype == torch.bfloat16 else value  # NumPy has no bfloat16.
            found = {"tensor": self._stored(held.numpy(force=True)), "of": self.write(value.dtype, *where)}
            return found | ({"learns": value.requires_grad} if type(value) is torch.nn.Parameter else {})
        if isinstance(value, torch.dtype):
            return {"torch_dtype": str(value).removeprefix("torch.")}
        return {"torch_device": "cpu"} if isinstance(value, torch.device) else None

    def _contents(self, value: Any, where: tuple[str, ...]) -> dict[str, Any]:
        if is_named_tuple(type(value)):
            return {"fields": self._attributes(value._asdict(), where)}
        if type(value).__module__ in COMPILED:
            maker, arguments, state = value.__reduce__()
            arguments = arguments if maker is type(value) else ()
            return {"arguments": self.write(list(arguments), *where), "state": self.write(state, *where)}
        state = value.__getstate__()
        if isinstance(state, tuple) and not hasattr(value, "__setstate__"):  # It has slots.
            state = (state[0] or {}) | state[1]
        if _is_layer(type(value)):  # What every layer starts with is left to the torch that loads it.
            blank = vars(sys.modules["torch"].nn.Module())
            state = {name: part for name, part in state.items() if name not in blank or part != blank[name]}
        if state is None or (type(state) is dict and all(type(name) is str for name in state)):
            return {"attributes": self._attributes(state or {}, where)}
        return {"arguments": [], "state": self.write(state, *where)}

    def _attributes(self, state: dict[str, Any], where: tuple[str, ...]) -> dict[str, Any]:
        return {name: self.write(value, *where, f".{name}") for name, value in state.items()}


class Reader:
    def __init__(self, arrays: Mapping[str, np.ndarray], allowed: AllowList) -> None:
        self.stored, self.allowed = arrays, allowed
        self._arrays: dict[str, np.ndarray] = {}

    def read(self, node: Any) -> Any:
        match node:
            case list():
                return [self.read(item) for item in node]
            case {"collection": name, "items": items}:
                return COLLECTIONS[name](self.read(items))
            case {"mapping": "defaultdict", "items": items, "factory": None | {"type": _} as factory}:
                return defaultdict(self.read(factory), self.read(items))
            case {"mapping": name, "items": items}:
                return MAPPINGS[name](dict(self.read(items)))
            case {"span": name, "items": items}:
                return SPANS[name](*self.read(items))
            case {"type": name}:
                return TYPES[name]
            case {"bytes": key}:
                return self.stored[key].tobytes()
            case {"class": name}:
                return self._checked(self.allowed.find(name), node)
            case {"tensor": _} | {"torch_dtype": _} | {"torch_device": _}:
                return self._of_torch(node)
            case dict():
                return self._numerical(node)
        return node

    def _array(self, key: str) -> np.ndarray:
        if key not in self._arrays:
            self._arrays[key] = self.stored[key]
        return self._arrays[key]

    def _numerical(self, node: dict[str, Any]) -> Any:
        match node:
            case {"array": key}:
                return self._array(key)
            case {"objects": items, "shape": shape}:
                return np.fromiter(self.read(items), dtype=object).reshape(shape)
            case {"matrix": array}:
                return self.read(array).view(np.matrix)
            case {"scalar": value, "of": dtype}:
                return np.dtype(dtype).type(value)
            case {"dtype_of": array}:
                return self.read(array).dtype
            case {"sparse": name, "parts": keys, "shape": shape}:
                return self._sparse(name, keys, tuple(shape))
            case {"random_state": state}:
                random = np.random.RandomState()
                random.set_state(self.read(state))
                return random
            case {"generator": stored}:
                state = self.read(stored)
                bits = BIT_GENERATORS[state["bit_generator"]]()
                bits.state = state
                return np.random.Generator(bits)
        raise ValueError(f"No value has the keys {list(node)}.")

    def _sparse(self, name: str, keys: list[str], shape: tuple[int, ...]) -> Any:
        # Each matrix has its own arrays, since SciPy may sort them in place.
        values, indices, starts = (self.stored[key] for key in keys)
        by_column = name.startswith("csc")
        # SciPy's own check overlooks the starts of a matrix without values, and rounds fractional indices.
        require_array(starts, (None,), np.signedinteger)
        is_rising = len(starts) > 0 and starts[0] == 0 and (starts[:-1] <= starts[1:]).all()
        require(is_rising, "a sparse matrix's rows overlap")
        require_indices(indices[: starts[-1]], (starts[-1],), shape[0 if by_column else -1])
        layout = sparse.csc_array if by_column else sparse.csr_array
        return SPARSE[name](layout((values, indices, starts), shape=shape))

    def _of_torch(self, node: dict[str, Any]) -> Any:
        import torch

        match node:
            case {"tensor": key, "of": {"torch_dtype": _} as dtype}:
                tensor = torch.from_numpy(self._array(key)).to(self.read(dtype))
                return torch.nn.Parameter(tensor, node["learns"]) if "learns" in node else tensor
            case {"torch_dtype": name} if isinstance(vars(torch)[name], torch.dtype):
                return vars(torch)[name]
        return torch.device(node["torch_device"])

    def _checked(self, cls: Any, node: dict[str, Any]) -> Any:
        """An instance that compiled code can trust. What it holds has been checked before it."""
        try:
            instance = self._instance(cls, node)
            check_estimator(instance)
            if hasattr(cls, "_check_loaded"):
                cls._check_loaded(instance)
        except Unsound as error:
            raise SavingError(f"its {cls.__name__} is damaged or altered: {error}.") from error
        return instance

    def _instance(self, cls: Any, node: dict[str, Any]) -> Any:
        if is_named_tuple(cls):
            return cls(**self._attributes(node["fields"]))
        if "state" in node:
            arguments, state = self.read(node["arguments"]), self.read(node["state"])
            if cls.__module__ in COMPILED:
                check_compiled(cls, arguments, state)
            instance = cls.__new__(cls, *arguments)
            instance.__setstate__(state)
            return instance
        instance, state = object.__new__(cls), self._attributes(node["attributes"])
        if _is_layer(cls):
            sys.modules["torch"].nn.Module.__init__(instance)
        if getattr(state.get("thresholds_"), "weights", None) is not None:
            state.setdefault("threshold", "adaptive")  # It was once the default, and not always a parameter.
        if issubclass(cls, BaseEstimator):  # A parameter added since the file was written has its default.
            parameters = inspect.signature(cls).parameters.values()
            state = {each.name: each.default for each in parameters if each.default is not each.empty} | state
        if hasattr(instance, "__setstate__"):
            instance.__setstate__(state)
        else:
            for name, value in state.items():
                object.__setattr__(instance, name, value)
        return instance

    def _attributes(self, nodes: dict[str, Any]) -> dict[str, Any]:
        return {name: self.read(node) for name, node in nodes.items()}


def _is_layer(cls: type) -> bool:
    return "torch" in sys.modules and issubclass(cls, sys.modules["torch"].nn.Module)
