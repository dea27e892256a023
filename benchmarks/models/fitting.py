"""Tuning and fitting one method, as a run does."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from adios.base import MultiLabelEstimator
from adios.common import saving
from adios.common.metrics import objective
from adios.common.thresholds import Thresholds
from benchmarks.config import settings
from benchmarks.config.methods import Method
from benchmarks.errors import UserError, unknown
from benchmarks.jobs import estimators
from benchmarks.jobs.fits._foreign import under_protocol
from benchmarks.jobs.fits._grid import Grid
from benchmarks.jobs.fits._predicting import Recorder
from benchmarks.metrics import scoring, thresholds
from benchmarks.metrics.built_in import BUILT_IN
from benchmarks.metrics.sample import Sample
from benchmarks.models.methods import own_code
from benchmarks.models.model import Model
from benchmarks.models.rows import Rows
from benchmarks.planning import sizes
from benchmarks.records.predictions import Predictions
from benchmarks.records.runs import QUALITY, Settings

logger = logging.getLogger(__name__)


class _Trial(NamedTuple):
    settings: Settings
    estimator: MultiLabelEstimator
    found: Predictions  # For the validation rows.
    score: float


@dataclass(frozen=True, kw_only=True)
class Fitting:
    dataset: str
    rows: Rows
    config: Settings
    changes: Settings  # The user's, among `config`.
    methods: dict[str, Method]
    seed: int
    _winners: dict[str, _Trial] = field(default_factory=dict)  # Of tunings, by method.

    def __post_init__(self) -> None:
        if self._aim not in scoring.AIMS:
            raise unknown("aim", self._aim, scoring.AIMS)
        if not self._tunes and self._aim not in (QUALITY, *thresholds.FORMS):
            raise UserError(f"{self._aim} has no thresholds, so only tuning can aim at it. Drop --no-tune.")

    def model(self, method: Method) -> Model:
        rows = self.rows
        logger.info(
            "Training on %s rows of %s features and %s labels. %s validation rows choose the %s.",
            *(f"{count:,}" for count in (*rows.train.X.shape, len(rows.label_names))),
            f"{len(rows.validation.rows):,}",
            "settings and thresholds" if self._tunes else "thresholds",
        )
        try:
            layers = settings.resolve(method, self.dataset, self.methods, self._tuned)
            trial = self._winners.get(method.name) or self._trial(method, _merged(layers), {})
        except (ImportError, ValueError) as error:
            if own_code(method) and not isinstance(error, saving.SavingError | UserError):
                raise  # Its author needs the traceback.
            raise UserError(f"{method.name}: {error}") from error
        if self._aim in thresholds.FORMS:
            trial.estimator.thresholds_ = _at_aim(trial.found, self._aim)
        logger.info(
            "The validation rows score %.4f in %s. `adios-bench run` measures a method on rows that chose "
            "nothing.",
            trial.score,
            self._aim,
        )
        return Model(estimator=trial.estimator, features=rows.features, label_names=rows.label_names)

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
        points = grid.points(self._n_trials())

        def trials() -> Iterator[_Trial]:
            for number, point in enumerate(points, start=1):
                trial = self._trial(method, given | while_tuning, grid.settings(point))
                tried = grid.defaults | trial.settings
                logger.info("trial %d of %d scores %.4f: %s", number, len(points), trial.score, tried)
                yield trial

        best = (max if scoring.AIMS[self._aim] == "higher" else min)(trials(), key=lambda trial: trial.score)
        if not while_tuning:
            self._winners[method.name] = best
        shown = ", ".join(f"{name}={value}" for name, value in (grid.defaults | best.settings).items())
        logger.info("Tuning chose for %s: %s.", method.name, shown)
        return {"values": best.settings}

    def _n_trials(self) -> int:
        parts = self.rows.train, self.rows.validation
        size = sum(part.X.size + np.prod(part.Y.shape) for part in parts)  # A sparse X counts what it stores.
        most = sizes.allowance(size, self.config, self.changes).candidates
        return sizes.capped(self.config["tuning"]["candidates"], most)

    def _estimator(self, method: Method, values: Settings) -> Any:
        copies = {name: clone(value, safe=False) for name, value in values.items()}
        offered = {"random_state": self.seed} | self.config["networks"]
        return estimators.build(method.source, copies, if_accepted=offered)

    def _trial(self, method: Method, given: Settings, tried: Settings) -> _Trial:
        train, validation = self.rows.train, self.rows.validation
        estimator = under_protocol(self._estimator(method, given | tried))
        estimator.fit(train.X, train.Y, X_val=validation.X, Y_val=validation.Y)
        saving.check(estimator)  # Better after the first trial than after the last.
        recorder = Recorder(train, self.rows.label_names, self.config["limits"]["matrix_mb"])
        found = recorder.of(validation, estimator.predict_batches(validation.X))
        return _Trial(tried, estimator, found, _score(found, self._aim))


def _score(found: Predictions, aim: str) -> float:
    """What a run's trial scores at this aim, without its other metrics."""
    if reason := scoring.left_out({"": found}).get(aim):
        raise UserError(f"It cannot aim at {aim}: {reason}.")
    suited = thresholds.suited_to({thresholds.VALIDATION: found}, [aim])[thresholds.VALIDATION]
    sample = Sample(suited.get(aim, found))
    if aim == QUALITY:
        return objective(
            *(float(BUILT_IN[name].values(sample)[0]) for name in ("macro_f1", "micro_f1", "p@5"))
        )
    return float(BUILT_IN[aim].values(sample)[0])


def _merged(layers: settings.Layers) -> Settings:
    (layer,) = settings.joined(layers)
    return layer["values"]


def _at_aim(validation: Predictions, aim: str) -> Thresholds:
    form, cut = thresholds.choose(validation, [aim])[aim]
    assert validation.training_counts is not None
    cuts = np.minimum(cut * np.maximum(validation.training_counts, 1.0) ** form.exponent, np.finfo("f").max)
    return Thresholds(cuts.astype(np.float32), keeps_best=form.keeps_best)
