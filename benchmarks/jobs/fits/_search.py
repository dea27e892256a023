"""Choosing a method's settings on validation rows, with the same budget for every method."""

import logging
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from benchmarks.jobs.fits import Job, Outcome

logger = logging.getLogger(__name__)

_PLAIN = (int, float, str, tuple, list, type(None))  # What a record can hold; an inner estimator is not.


def search(job: Job, validation_score: Callable[[Any], float]) -> Outcome:
    """Try the defaults and a random sample of the grid. The earliest of the best wins.

    An estimator's `while_tuning` settings hold in the trials alone, so that an ensemble can try one member.
    """
    started = time.perf_counter()
    candidates, cheaper = _candidates(job), getattr(job.estimator(), "while_tuning", {})
    in_all, candidates = len(candidates), candidates[: job.options["candidates"]]
    if in_all > len(candidates):
        logger.warning("trying %d of its %d settings; see `tuning.candidates`.", len(candidates), in_all)
    trials: list[dict[str, Any]] = []
    for number, settings in enumerate(candidates if len(candidates) > 1 else [], 1):
        trials.append(
            {"settings": settings, "validation": float(validation_score(job.estimator(**cheaper | settings)))}
        )
        logger.info(
            "setting %d of %d scores %.4f: %s", number, len(candidates), trials[-1]["validation"], settings
        )
    best = int(np.argmax([trial["validation"] for trial in trials])) if trials else 0
    facts = {"chosen": candidates[best], "trials": trials, "settings_in_all": in_all}
    return Outcome(fit_seconds=time.perf_counter() - started, facts=facts)


def _candidates(job: Job) -> list[dict[str, Any]]:
    estimator = job.estimator()
    space = job.options["search_space"] or getattr(estimator, "search_space", {})
    space = {name: values for name, values in space.items() if name not in job.options["pinned"]}
    parameters = estimator.get_params()
    defaults = {name: parameters[name] for name in space if isinstance(parameters.get(name, ...), _PLAIN)}
    grid = ParameterGrid(space)
    others = (grid[index] for index in np.random.RandomState(0).permutation(len(grid)))
    return [defaults, *(settings for settings in others if settings != defaults)]
