"""Tuning. Each trial is a fit that is scored like any other, and only its validation scores choose."""

import logging
import time
from itertools import product
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.jobs.evaluate import OwnMetrics
from benchmarks.jobs.fits import Trial
from benchmarks.jobs.fits._grid import Grid
from benchmarks.jobs.fitter import Fitter, identity, picks
from benchmarks.jobs.task import Scoring
from benchmarks.metrics.scoring import AIMS, trial_at, trial_values
from benchmarks.records import formats, predictions, usage
from benchmarks.records.formats import Record
from benchmarks.records.runs import Settings
from benchmarks.records.storage import digest, plain

logger = logging.getLogger(__name__)


def search(fitter: Fitter, scoring: Scoring) -> Record:
    """The winner's record, with every trial under `search`. The earliest of the best wins.

    An estimator's `while_tuning` settings hold in the trials alone, so that an ensemble can try one member.
    Its winner is then fitted in full, as is that of the poster's task, whose trials hold rows out.
    """
    asked = fitter.task.search
    assert asked is not None
    with fitter.observer:
        estimator = fitter.estimator({})
        grid = Grid(estimator, fitter.task.search_space, asked["pinned"])
    if grid.size == 1:
        return fitter.record({}) | {"outcome": digest({}), "tuned_with": asked}
    while_tuning = getattr(estimator, "while_tuning", {})
    judge = _Judge(fitter, scoring, asked["aim"])
    points = grid.points(asked["trials"])

    trials: list[Record] = []
    chosen, finish = 0, None
    for number, point in enumerate(points):
        scored, trial = judge.scored(while_tuning | picks(grid.space, point))
        trials.append(scored | {"point": point, "settings": plain(grid.defaults | grid.settings(point))})
        score = scored["validation"][judge.aim]
        logger.info("trial %d of %d scores %.4f: %s", number + 1, len(points), score, trials[-1]["settings"])
        if trial:
            judge.keep(trials)
        if number == 0 or (number < asked["budget"] and judge.prefers(scored, trials[chosen])):
            chosen, finish = number, trial.finish if trial and not while_tuning else None
        del trial  # Only the best model stays in memory.

    changes = picks(grid.space, points[chosen])
    record = fitter.record(changes, finish)
    if judge.aim in trials[chosen]["own"]:  # An edit to it could change the choice.
        record["used"]["files"] |= trials[chosen]["own"][judge.aim]["used"]["files"]
    winner = {"chosen": chosen, "point": points[chosen], "settings": plain(grid.settings(points[chosen]))}
    summary = {"space": plain(grid.space), "size": grid.size, "aim": judge.aim, "budget": asked["budget"]}
    return record | {
        "outcome": digest(identity(changes)),
        "tuned_with": asked,
        "budget": asked["budget"],
        "search": summary | winner | {"trials": trials},
    }


class _Judge:
    """Scores trials. Each keeps enough to be judged by any aim later, without its predictions."""

    def __init__(self, fitter: Fitter, scoring: Scoring, aim: str) -> None:
        self.aim, self._fitter, self._scoring = aim, fitter, scoring
        self._own = OwnMetrics(scoring.own_for(fitter.task.run.job), aim)

    def scored(self, changes: Settings) -> tuple[Record, Trial | None]:
        """A trial as it is stored, and the fit itself if one had to be made."""
        key, trial = self._fitter.key(changes), None
        stored = self._fitter.earlier(lambda path, record: self._in_record(key, path, record))
        if not stored:
            started = time.process_time()
            trial = self._fitter.trial(changes)
            stored = self._measured(key, trial) | {"cpu_seconds": round(time.process_time() - started, 3)}
        parts = trial_at(stored["values"], self.aim)
        for name, metrics in product(stored.get("dropped", ()), parts.values()):
            metrics.pop(name, None)
        for name, own in stored["own"].items():
            for part in parts.keys() & own.keys():
                parts[part][name] = own[part]
        if self.aim not in parts["validation"]:
            raise UserError(f"Tuning aims at {self.aim}, which has no value on the validation rows.")
        return stored | parts, trial

    def keep(self, trials: list[Record]) -> None:
        """So that a failure or a kill later in the search does not lose them."""
        nothing: Record = {"key": None, "parts": {}, "skipped": {}, "facts": {}, "hyperparameters": {}}
        so_far = {"search": {"trials": trials}, "scored_by": {Scoring.BUILT_IN: self._scoring.built_in_usage}}
        formats.write(formats.unfinished_file(self._fitter.path), self._fitter.heading() | nothing | so_far)

    def prefers(self, trial: Record, best: Record) -> bool:
        better = trial["own"][self.aim]["better"] if self.aim in trial["own"] else AIMS[self.aim]
        lead = trial["validation"][self.aim] - best["validation"][self.aim]
        return lead > 0 if better == "higher" else lead < 0

    def _in_record(self, key: str, path: Path, record: Record) -> Record | None:
        """The same trial from an earlier search, or from a fit that was not tuned."""
        for stored in record.get("search", {}).get("trials", []):
            # A published trial has no values, so it cannot be judged again.
            if stored["key"] == key and stored["values"] and self._is_scored_as_today(stored, record):
                own = {
                    n: v
                    for n, v in stored["own"].items()
                    if not usage.changes(v["used"], self._scoring.workdir)
                }
                if self.aim in own or self.aim not in self._own.files:
                    return stored | {"own": own}
        if record["key"] == key and "validation" in record["parts"] and formats.has_predictions(path, record):
            parts = dict(predictions.read(formats.scores_file(path, record), "validation", ""))
            trial = Trial(parts["validation"], parts[""], record["fit_seconds"])
            return self._measured(key, trial) | {"cpu_seconds": record["cpu_seconds"]}
        return None

    def _is_scored_as_today(self, stored: Record, record: Record) -> bool:
        edited = usage.changes(record["scored_by"][Scoring.BUILT_IN], self._scoring.workdir)
        return not edited and self.aim not in stored.get("dropped", ())

    def _measured(self, key: str, trial: Trial) -> Record:
        own: Record = {}
        for name in self._own.files:
            try:
                values = self._own.values(name, {"validation": trial.validation, "": trial.test})
            except (Exception, SystemExit):
                if name == self.aim:
                    raise
                continue  # The rule `evaluate` meets the same fault in the winner, and reports it.
            if values.keys() == {"validation", ""}:
                own[name] = {"validation": values["validation"], "test": values[""]}
                own[name] |= {"better": self._own.better(name), "used": self._own.usage(name)}
        values = trial_values(trial.validation, trial.test)
        return {"key": key, "fit_seconds": round(trial.fit_seconds, 3), "values": values, "own": own}
