"""The public names: the paper's metrics, and the mark of a user's own."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from adios.common.metrics import macro_f1, micro_f1, precision_at_k
from benchmarks.errors import UserError

__all__ = ["macro_f1", "metric", "micro_f1", "precision_at_k"]

Function = TypeVar("Function", bound=Callable[..., Any])


def metric(
    *, takes: Literal["scores", "decisions"], better: Literal["higher", "lower"]
) -> Callable[[Function], Function]:
    """Mark a function of the true labels and either scores or decisions, each rows × labels, as a metric."""
    if takes not in ("scores", "decisions"):
        raise UserError(f'`takes` must be "scores" or "decisions", not {takes!r}.')
    if better not in ("higher", "lower"):
        raise UserError(f'`better` must be "higher" or "lower", not {better!r}.')

    def marked(function: Any) -> Any:
        function.metric = {"takes": takes, "better": better}
        return function

    return marked
