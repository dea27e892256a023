"""The one place that says which settings a method gets."""

from collections.abc import Callable

from benchmarks.config.methods import Method
from benchmarks.records.runs import Settings

Layers = list[Settings]
"""The last wins. Each holds `values`, or names a `tuning` whose choice is taken, or `only` a part of it."""

Tuner = Callable[[Method, Layers], Settings | None]
"""Given a method and its settings but for tuning: the layer that tuning adds, if it adds one."""


def resolve(method: Method, dataset: str, methods: dict[str, Method], tuner: Tuner) -> Layers:
    """Its defaults, then what it borrows, then what tuning chooses, then what the configuration fixes."""
    layers: Layers = [{"values": method.defaults}]
    if method.borrow:
        for layer in resolve(methods[method.borrow["method"]], dataset, methods, tuner):
            layers.append(_narrowed(layer, method.borrow.get("settings")))
    fixed = {"values": method.fixed(dataset)}
    if method.is_tunable and (tuned := tuner(method, [*layers, fixed])):
        layers.append(tuned)
    return [*layers, fixed]


def pinned(method: Method, dataset: str) -> list[str]:
    """The parameters that tuning leaves alone."""
    return sorted({*method.fixed(dataset), *(method.borrow or {}).get("settings", ())})


def joined(layers: Layers) -> Layers:
    """Neighbouring layers of values as one, so that equal settings look alike."""
    found: Layers = []
    for layer in layers:
        if found and "values" in layer and "values" in found[-1]:
            found[-1] = {"values": found[-1]["values"] | layer["values"]}
        else:
            found.append(layer)
    return found


def _narrowed(layer: Settings, only: list[str] | None) -> Settings:
    if only is None:
        return layer
    if "tuning" in layer:
        return layer | {"only": only}
    return {"values": {name: value for name, value in layer["values"].items() if name in only}}
