"""Texts and pictures as features. Each kind of encoder is a module with three functions:

embed(inputs, *, train, entry, work)  every row's features, as `Embedded`; only the rows `train` teach it
embed_new(inputs, state)              the features that `embed` would have given other inputs
checked_width(state)                  their number, if a state from a model's file is sound
"""

import importlib
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data.needs import FITTED_ENCODERS

KINDS = (*FITTED_ENCODERS, "pretrained")

State = dict[str, np.ndarray]  # All that a saved model needs to encode new rows.


class Embedded(NamedTuple):
    X: Any
    made_from: str  # A hash of the inputs and settings, since X's last bits differ between machines.
    state: State


def kind_of(encoder: str) -> str:
    return encoder if encoder in FITTED_ENCODERS else "pretrained"


def load(kind: str) -> Any:
    """By name, since most kinds need a library that is optional or slow to import."""
    return importlib.import_module(f"{__name__}.{kind}")
