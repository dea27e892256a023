"""Tuning and fitting one method, as a run does."""

import logging
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone

from adios.base import MultiLabelEstimator
from adios.common import saving
from adios.common.thresholds import Thresholds
from benchmarks.config import settings
from benchmarks.config.methods import Method
from benchmarks.data.store import Part
from benchmarks.errors import UserError, unknown
from benchmarks.jobs.fits._foreign import under_protocol
from benchmarks.jobs.fits._grid import Grid
from benchmarks.jobs.fits._predicting import Recorder
from benchmarks.metrics import scoring, thresholds
from benchmarks.models.methods import build, own_code
from benchmarks.models.model import Model
from benchmarks.models.rows import Rows
from benchmarks.planning import sizes
from benchmarks.records.predictions import Predictions
from benchmarks.records.runs import QUALITY, Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Fitting:
    dataset: str
    rows: Rows
    config: Settings
    changes: Settings  # The user's, among `config`.
    methods: dict[str, Method]
    seed: int
    _winners: dict[str, MultiLabelEstimator] = field(default_factory=dict)  # Of tunings, by method.

    def __post_init__(self) -> None:
        if self._aim not in scoring.AIMS:
            raise unknown("aim", self._aim, scoring.AIMS)
        if not self._tunes and self._aim not in (QUALITY, *thresholds.FORMS):
            raise UserError(f"{self._aim} has no thresholds, so only tuning can aim at it. Drop --no-tune.")

    def model(self, method: Method) -> Model:
        rows = self.rows
        logger.info(
            "Training on %s rows of %s features and %s labels. %s validation rows choose the %s.",
            *(f"{count:,}" for count in (*rows.train[0].shape, len(rows.label_names))),
            f"{rows.validation[0].shape[0]:,}",
            "settings and thresholds" if self._tunes else "thresholds",
        )
        try:
            layers = settings.resolve(method, self.dataset, self.methods, self._tuned)
            estimator = self._winners.get(method.name)
            if estimator is None:
                estimator = self._fitted(method, _merged(layers))
        except (ImportError, ValueError) as error:
            if own_code(method) and not isinstance(error, saving.SavingError | UserError):
                raise  # Its author needs the traceback.
            raise UserError(f"{method.name}: {error}") from error
        found = self._predictions(estimator)
        if self._aim in thresholds.FORMS:
            estimator.thresholds_ = _at_aim(found, self._aim)
        logger.info(
            "The validation rows score %.4f in %s. `adios-bench run` measures a method on rows that chose "
            "nothing.",
            self._score(found),
            self._aim,
        )
        return Model(estimator=estimator, features=rows.features, label_names=rows.label_names)

    @property
    def _aim(self) -> str:
        return self.config["tuning"]["aim"]

    @property
    def _tunes(self) -> bool:
        return self.config.get("tune", True)

    def _tuned(self, method: Method, layers: settings.Layers) -> Settings | None:
        if not self._tunes:
            return None
        given = _merged(layers)
        untuned = self._estimator(method, given)
        grid = Grid(untuned, method.search_space, settings.pinned(method, self.dataset))
        if grid.size == 1:
            return None
        while_tuning = getattr(untuned, "while_tuning", {})
        sign = 1 if scoring.AIMS[self._aim] == "higher" else -1
        points, best, chosen = grid.points(self._n_trials()), -np.inf, {}
        for number, point in enumerate(points, start=1):
            tried = grid.settings(point)
            estimator = self._fitted(method, given | while_tuning | tried)
            score = self._score(self._predictions(estimator))
            logger.info("trial %d of %d scores %.4f: %s", number, len(points), score, grid.defaults | tried)
            if sign * score > best:
                best, chosen = sign * score, tried
                if not while_tuning:
                    self._winners[method.name] = estimator
        shown = ", ".join(f"{name}={value}" for name, value in (grid.defaults | chosen).items())
        logger.info("Tuning chose for %s: %s.", method.name, shown)
        return {"values": chosen}

    def _n_trials(self) -> int:
        parts = self.rows.train, self.rows.validation
        size = sum(X.size + Y.shape[0] * Y.shape[1] for X, Y in parts)  # A sparse X counts what it stores.
        most = sizes.allowance(size, self.config, self.changes).candidates
        return sizes.capped(self.config["tuning"]["candidates"], most)

    def _estimator(self, method: Method, values: Settings) -> Any:
        copies = {name: clone(value, safe=False) for name, value in values.items()}
        return build(method, copies, {"random_state": self.seed} | self.config["networks"])

    def _fitted(self, method: Method, values: Settings) -> MultiLabelEstimator:
        X_val, Y_val = self.rows.validation
        estimator = under_protocol(self._estimator(method, values))
        estimator.fit(*self.rows.train, X_val=X_val, Y_val=Y_val)
        saving.check(estimator)  # Better after the first trial than after the last.
        return estimator

    def _predictions(self, estimator: MultiLabelEstimator) -> Predictions:
        """For the validation rows."""
        train, validation = (
            Part(X, Y, None, np.arange(Y.shape[0])) for X, Y in (self.rows.train, self.rows.validation)
        )
        recorder = Recorder(train, self.rows.label_names, self.config["limits"]["matrix_mb"])
        return recorder.of(validation, estimator.predict_batches(validation.X))

    def _score(self, found: Predictions) -> float:
        scores = scoring.trial_at(scoring.trial_values(found, found), self._aim)["validation"]
        if self._aim not in scores:
            raise UserError(f"It cannot aim at {self._aim}: {scoring.left_out({'': found})[self._aim]}.")
        return scores[self._aim]


def _merged(layers: settings.Layers) -> Settings:
    (layer,) = settings.joined(layers)
    return layer["values"]


def _at_aim(validation: Predictions, aim: str) -> Thresholds:
    form, cut = thresholds.choose(validation, [aim])[aim]
    assert validation.training_counts is not None
    cuts = np.minimum(cut * np.maximum(validation.training_counts, 1.0) ** form.exponent, np.finfo("f").max)
    return Thresholds(cuts.astype(np.float32), keeps_best=form.keeps_best)
