"""Checks on hyperparameters, which compiled code would otherwise take on trust."""

from math import inf, isnan
from numbers import Integral, Real
from typing import Any

from sklearn.utils import check_scalar


def require_count(least: int = 1, /, **settings: object) -> None:
    _require(settings, Integral, min_val=least)


def require_positive(**settings: object) -> None:
    _require(settings, Real, min_val=0, max_val=inf, include_boundaries="neither")


def require_not_negative(**settings: object) -> None:
    _require(settings, Real, min_val=0, max_val=inf, include_boundaries="left")


def require_share(**settings: object) -> None:
    _require(settings, Real, min_val=0, max_val=1, include_boundaries="left")


def _require(settings: dict[str, Any], kind: type, **bounds: Any) -> None:
    for name, value in settings.items():
        number: Any = value
        # `check_scalar` lets NaN and True pass, and does not show a value of the wrong type.
        if isinstance(value, bool) or not isinstance(value, kind) or isnan(number):
            raise ValueError(f"{name} must be a {'whole ' if kind is Integral else ''}number, not {value!r}.")
        check_scalar(value, name, kind, **bounds)
