"""A fitted estimator with its preprocessing and label names, in one file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import jsonschema

from adios.base import MultiLabelEstimator
from adios.common import saving
from adios.common.soundness import Unsound, require
from benchmarks.config.methods import Method
from benchmarks.data.readers.dataset import Numbered, plain_columns
from benchmarks.errors import UserError
from benchmarks.jobs import estimators
from benchmarks.models.features import Features
from benchmarks.models.methods import own_code

logger = logging.getLogger(__name__)


def _record(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


_NAME_OR_NONE, _FLAG = {"type": ["string", "null"]}, {"type": "boolean"}
_NAMES = {"type": "array", "items": {"type": "string"}}
_COLUMNS = _record(
    features={"type": "object", "additionalProperties": {"anyOf": [{"enum": ["number", "switch"]}, _NAMES]}},
    text={"anyOf": [_NAME_OR_NONE, _NAMES | {"minItems": 2}]},
    columns=_NAMES,
    labels=_NAMES,
    named=_FLAG,
    numbered={"type": ["array", "null"], "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
)
_EXTRAS = _record(
    method={"type": "string"},
    own_code=_NAME_OR_NONE,
    features=_record(columns=_COLUMNS, is_sparse=_FLAG),
    label_names=_NAMES,
)


@dataclass(frozen=True, kw_only=True)
class Model:
    estimator: MultiLabelEstimator
    features: Features
    label_names: list[str]

    def save(self, path: Path, method: Method) -> None:
        extras = {
            "method": method.name,
            "own_code": own_code(method),
            "features": vars(self.features),
            "label_names": self.label_names,
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        saving.save(self.estimator, path, extras=extras)

    @classmethod
    def load(cls, path: Path, methods: dict[str, Method]) -> Self:
        """Of a user's code, this imports only what is among `methods`."""
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        try:
            with saving.opened(path) as file:
                if (extras := file.extras()) is None:
                    return cls._of_bare(file.model(MultiLabelEstimator))
                with _reporting_damage(path):
                    jsonschema.validate(extras, _EXTRAS)
                _import_method(path, extras, methods.get(extras["method"]))
                estimator = file.model(MultiLabelEstimator)
        except saving.SavingError as error:
            raise UserError(str(error)) from error
        with _reporting_damage(path):
            features, names = Features(**extras["features"]), extras["label_names"]
            features.check(estimator.n_features_in_)
            require(len(names) == len(estimator.classes_), "it names more or fewer labels than it scores")
        return cls(estimator=estimator, features=features, label_names=names)

    @classmethod
    def _of_bare(cls, estimator: MultiLabelEstimator) -> Self:
        """One that was saved from Python knows no means, and only its labels' numbers."""
        names = estimator.__dict__.pop("feature_names_in_", [])  # The reader matches them in its place.
        features = Features(columns=plain_columns(list(names) or Numbered(estimator.n_features_in_)))
        return cls(estimator=estimator, features=features, label_names=list(map(str, estimator.classes_)))


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except (jsonschema.ValidationError, ValueError, LookupError, TypeError, AttributeError) as error:
        fault = error if isinstance(error, Unsound) else "its preprocessing is not as `fit` writes it"
        raise UserError(f"{path} is damaged: {fault}.") from error


def _import_method(path: Path, extras: dict[str, Any], method: Method | None) -> None:
    if extras["own_code"] is not None:
        if method is None:
            raise UserError(
                f"{path} needs the baseline {extras['method']!r}. Put its file in baselines/, or give "
                "--workdir the folder in which the model was fitted."
            )
        if own_code(method) != extras["own_code"]:
            logger.warning("Warning: %s has changed since the model was fitted.", method.file or method.name)
    if method is not None:
        estimators.build(method.source, method.defaults | method.params, if_accepted={})
