"""Tuning and fitting one method, as a run does."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adios.base import MultiLabelEstimator
from adios.common import saving
from benchmarks.config.methods import Method
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job
from benchmarks.jobs.fits._foreign import under_protocol
from benchmarks.jobs.fits._search import search
from benchmarks.models.methods import build, own_code
from benchmarks.models.model import Model
from benchmarks.models.rows import Rows
from benchmarks.planning import sizes
from benchmarks.records.runs import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Fitting:
    dataset: str
    rows: Rows
    config: Settings
    changes: Settings  # The user's, among `config`.
    methods: dict[str, Method]
    tune: bool
    seed: int

    def model(self, method: Method) -> Model:
        rows = self.rows
        logger.info(
            "Training on %s rows of %s features and %s labels. %s validation rows choose the %s.",
            *(f"{count:,}" for count in (*rows.train[0].shape, len(rows.label_names))),
            f"{rows.validation[0].shape[0]:,}",
            "settings and thresholds" if self.tune else "thresholds",
        )
        try:
            estimator = self._fitted(self._estimator(method, self._settings(method)))
        except (ImportError, ValueError) as error:
            if own_code(method) and not isinstance(error, saving.SavingError):
                raise  # Its author needs the traceback.
            raise UserError(f"{method.name}: {error}") from error
        logger.info(
            "With the %s threshold rule, the validation rows score %.4f (the mean of macro-F1, micro-F1 and "
            "P@5). `adios-bench run` measures a method on rows that chose nothing.",
            estimator.threshold,
            estimator.score(*rows.validation),
        )
        return Model(estimator=estimator, features=rows.features, label_names=rows.label_names)

    def _settings(self, method: Method) -> Settings:
        """Its defaults, then what it borrows, then what tuning chooses, then what the configuration fixes."""
        settings, fixed = method.defaults, method.fixed(self.dataset)
        borrowed = (method.borrow or {}).get("settings", ())
        if method.borrow:
            lent = self._settings(self.methods[method.borrow["method"]])
            settings = settings | {name: lent[name] for name in lent if name in (borrowed or lent)}
        settings = settings | fixed
        if not self.tune or method.search_space == {} or (method.borrow and not borrowed):
            return settings

        def estimator(**changes: Any) -> Any:
            return self._estimator(method, settings | changes)

        options = {
            "candidates": self._candidates(),
            "pinned": [*fixed, *borrowed],
            "search_space": method.search_space,
        }
        job = Job(data=Path(), seed=self.seed, options=options, estimator=estimator)
        chosen = search(job, lambda trial: self._fitted(trial).score(*self.rows.validation)).facts["chosen"]
        if chosen:
            logger.info(
                "Tuning chose for %s: %s.", method.name, ", ".join(f"{k}={chosen[k]}" for k in chosen)
            )
        return settings | chosen

    def _candidates(self) -> int:
        parts = self.rows.train, self.rows.validation
        size = sum(X.size + Y.shape[0] * Y.shape[1] for X, Y in parts)  # A sparse X counts what it stores.
        most = sizes.allowance(size, self.config, self.changes).candidates
        return sizes.capped(self.config["tuning"]["candidates"], most)

    def _estimator(self, method: Method, settings: Settings) -> Any:
        return build(method, settings, {"random_state": self.seed} | self.config["networks"])

    def _fitted(self, estimator: Any) -> MultiLabelEstimator:
        X_val, Y_val = self.rows.validation
        fitted = under_protocol(estimator).fit(*self.rows.train, X_val=X_val, Y_val=Y_val)
        saving.check(fitted)  # Better after the first trial than after the last.
        return fitted
