"""Tuning: every trial is a scored fit, none is made twice, and only validation rows choose."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score

from adios.base import MultiLabelEstimator
from benchmarks import config, load_results
from benchmarks.analysis import searches
from benchmarks.analysis.columns import COSTS
from benchmarks.errors import UserError
from benchmarks.jobs.fits import multilabel
from benchmarks.jobs.task import Scoring
from benchmarks.metrics.built_in import BUILT_IN
from benchmarks.records import locations
from benchmarks.records.publishing import publish
from benchmarks.records.results import Results
from tests.harness.inside import entries, run, states

FITS = []
ALPHAS = [1e6, 1e5, 3e4, 1e4, 1e3, 100.0, 1.0]


class Counted(MultiLabelEstimator):
    search_space = {"alpha": ALPHAS}

    def __init__(self, *, alpha=1e6, extra=None, random_state=None):
        self.alpha, self.extra, self.random_state = alpha, extra, random_state

    def _fit(self, X, Y):
        FITS.append(self.get_params())
        self.ridge_ = Ridge(self.alpha if self.extra is None else 1).fit(X, Y.toarray())

    def _scores(self, X):
        return self.ridge_.predict(X)


class Ensemble(Counted):
    while_tuning = {"random_state": -1}


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    FITS.clear()
    monkeypatch.setattr(locations, "reference", lambda: tmp_path / "reference")


def tune(workdir, entry=None, others=None, **options):
    workdir.mkdir(exist_ok=True)
    methods = {"mine": {"estimator": f"{__name__}.Counted"} | (entry or {})} | (others or {})
    (workdir / "mine.yaml").write_text(config.dumped({"methods": methods, "protocol": {"replicates": 20}}))
    run(workdir, **{"methods": "mine", "configfile": workdir / "mine.yaml"} | options)
    return entries(workdir, "mine")[0]


def test_each_trial_is_scored_on_both_parts_and_the_winner_is_not_fitted_again(tmp_path):
    entry = tune(tmp_path, trials=4)
    search = entry.record["search"]
    assert [fit["alpha"] for fit in FITS] == [trial["settings"]["alpha"] for trial in search["trials"]]
    assert len(FITS) == 4 and FITS[0]["alpha"] == 1e6
    qualities = [trial["validation"]["quality"] for trial in search["trials"]]
    assert search["chosen"] == np.argmax(qualities) != 0
    winner = search["trials"][search["chosen"]]
    for part, metrics in (
        ("test", entry.record["parts"][""]),
        ("validation", entry.record["parts"]["validation"]),
    ):
        assert winner[part] == pytest.approx(metrics | {"quality": winner[part]["quality"]})
    for trial in search["trials"]:  # Scores outside 0 to 1 have no log loss.
        assert (
            trial["test"].keys() | {"log_loss"} == trial["validation"].keys() | {"log_loss"} > BUILT_IN.keys()
        )
    assert len(list(tmp_path.glob("results/demo/scores/*/*/*"))) == 1


def test_more_trials_add_only_the_new_ones_and_fewer_add_none(tmp_path):
    tune(tmp_path)
    three = tune(tmp_path, trials=3).record["search"]["trials"]
    five = tune(tmp_path, trials=5).record["search"]["trials"]
    assert five[:3] == three
    assert len({fit["alpha"] for fit in FITS}) == len(FITS) == 5
    tune(tmp_path, trials=3)
    assert len(FITS) == 5


@pytest.mark.parametrize("aim", ["macro_f1", "hamming_loss", "p@1"])
def test_another_aim_chooses_among_the_stored_trials(tmp_path, aim):
    tune(tmp_path, trials=5)
    entry = tune(tmp_path, aim=aim)
    search = entry.record["search"]
    values = [trial["validation"][aim] for trial in search["trials"]]
    assert search["chosen"] == (np.argmin if aim == "hamming_loss" else np.argmax)(values)
    assert len(values) == 5 and len(FITS) <= 6
    assert entry.metrics == tune(tmp_path / "anew", trials=5, aim=aim).metrics | {
        cost: entry.metrics[cost] for cost in ("fit_seconds", "peak_rss_mb")
    }
    found = load_results(tmp_path / "results/demo").predictions("digits", "mine")
    assert f1_score(found.truth, found.decisions, average="macro") == pytest.approx(entry.metrics["macro_f1"])


def test_an_aim_that_could_do_nothing_is_refused(tmp_path):
    with pytest.raises(UserError, match="Did you mean 'macro_f1'"):
        tune(tmp_path, aim="macro-f1")
    with pytest.raises(UserError, match="only tuning can aim at it"):
        tune(tmp_path, aim="p@1")
    with pytest.raises(UserError, match="cannot go with --no-tune"):
        tune(tmp_path, trials=3, tune=False)


def test_shuffled_test_labels_change_no_choice(tmp_path, monkeypatch):
    def choices(entry):
        search = entry.record["search"]
        found = load_results(entry.path.parents[3]).predictions("digits", "mine")
        decisions = [
            found.decisions,
            *map(found.decisions_for, ("hamming_loss", "subset_accuracy", "example_f1")),
        ]
        return (
            search["chosen"],
            [trial["validation"] for trial in search["trials"]],
            np.array(decisions).tolist(),
        )

    true = tune(tmp_path / "true", trials=4)
    load = multilabel.load

    def shuffled(folder):
        data = load(folder)
        Y = np.random.default_rng(0).permuted(data.test.Y.toarray(), axis=1)
        return replace(data, test=replace(data.test, Y=sparse.csr_array(Y)))

    monkeypatch.setattr(multilabel, "load", shuffled)
    other = tune(tmp_path / "shuffled", trials=4)
    assert other.metrics["p@1"] < true.metrics["p@1"] - 0.1
    assert choices(other) == choices(true)


@pytest.mark.parametrize(
    "value", [np.inf, {0: 1, 1: 5}, (1, 2), lambda: 0], ids=["inf", "dict", "tuple", "lambda"]
)
def test_a_chosen_value_reaches_every_fit_as_it_was_given(tmp_path, monkeypatch, value):
    monkeypatch.setattr(Counted, "search_space", {"extra": [value]})
    borrower = {"estimator": f"{__name__}.Counted", "borrow": {"method": "mine"}}
    tune(tmp_path, others={"borrower": borrower}, methods="mine,borrower", tune=True, seeds=2)
    assert [fit["extra"] for fit in FITS] == [None, *4 * [value]]


@pytest.mark.parametrize("value", [np.inf, {0: 1, 1: 5}, "1e3"], ids=str)
def test_so_does_one_from_a_configuration_file(tmp_path, value):
    tune(tmp_path, {"search_space": {"extra": [value]}}, tune=True, seeds=2)
    tune(tmp_path, {"params": {"extra": value, "alpha": 2}})
    assert [fit["extra"] for fit in FITS] == [None, *3 * [value]]


def test_what_rests_on_a_tuning_is_fitted_again_only_if_the_choice_changes(tmp_path):
    first = tune(tmp_path, trials=7, seeds=2).record["search"]
    FITS.clear()
    tune(tmp_path, trials=8, seeds=2)
    assert not FITS and [entry.state for entry in entries(tmp_path)] == ["done", "done"]
    tune(tmp_path, trials=first["chosen"], seeds=1)
    assert [entry.state for entry in entries(tmp_path)] == ["done", "stale"]


def test_settings_for_the_trials_alone_are_not_the_winners(tmp_path):
    entry = tune(tmp_path, {"estimator": f"{__name__}.Ensemble"}, trials=2)
    assert [fit["random_state"] for fit in FITS] == [-1, -1, 0]
    assert entry.record["hyperparameters"]["random_state"] == 0


def test_a_run_that_is_not_told_to_tune_starts_no_search(tmp_path):
    tune(tmp_path, trials=3, only=lambda task: False)
    assert tune(tmp_path).record["chosen_by"] == "default" and len(FITS) == 1
    tune(tmp_path, trials=3)
    assert tune(tmp_path).record["chosen_by"] == "tuned" and len(FITS) == 3


def test_a_finished_tuning_is_found_again_after_another_split_or_an_unfinished_one(tmp_path):
    tune(tmp_path, trials=2, folds=2)
    tune(tmp_path)
    tune(tmp_path, trials=5, folds=2, only=lambda task: False)
    FITS.clear()
    tune(tmp_path, folds=2)
    assert [entry.budget for entry in entries(tmp_path)] == [2, 2] and not FITS


def test_a_trial_that_fails_loses_none_of_those_before_it(tmp_path, monkeypatch):
    fit = Counted._fit
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Counted, "_fit", lambda *given: 1 / (len(FITS) - 3) and fit(*given))
        tune(tmp_path, trials=5)
    assert len(tune(tmp_path, trials=5).record["search"]["trials"]) == 5
    assert len(FITS) <= 6 and not list(tmp_path.rglob("*unfinished*"))


def test_deleted_predictions_cost_one_fit_and_no_search(tmp_path):
    tune(tmp_path, trials=3).scores_file.unlink()
    assert tune(tmp_path, trials=3).scores_file.exists() and len(FITS) == 4


@pytest.mark.parametrize(("metric", "n_trials"), [("coverage", 3), ("micro_f1", 0)])
def test_an_edit_to_a_built_in_metric_leaves_no_old_value_among_the_trials(
    tmp_path, monkeypatch, metric, n_trials
):
    before = tune(tmp_path, trials=3).metrics[metric]
    halved = replace(BUILT_IN[metric], values=lambda sample, old=BUILT_IN[metric].values: old(sample) / 2)
    monkeypatch.setitem(BUILT_IN, metric, halved)
    monkeypatch.setattr(
        Scoring, "outdated", lambda self, record: [""] * (record["parts"][""][metric] == before)
    )
    assert tune(tmp_path, trials=3).metrics[metric] == before / 2 and len(FITS) == 3
    trials = load_results(tmp_path / "results/demo").trials
    assert trials.trial.nunique() == n_trials and metric not in set(trials.metric)


def test_beside_the_reference_a_method_is_chosen_from_as_many_trials(tmp_path):
    tune(tmp_path / "theirs", methods="mine,plst", trials=2)
    publish(Results.load(tmp_path / "theirs/results/demo"), tmp_path / "reference")
    usual = tune(tmp_path, with_reference=True).record["search"]
    more = tune(tmp_path, with_reference=True, trials=7).record["search"]
    assert (len(usual["trials"]), len(more["trials"])) == (2, 7)
    assert (
        more["chosen"] == usual["chosen"] != np.argmax([t["validation"]["quality"] for t in more["trials"]])
    )
    assert {entry.method: entry.budget for entry in entries(tmp_path)} == {"mine": 2, "plst": 2}


def test_published_trials_keep_their_scores_and_do_not_stand_in_for_a_later_searchs(tmp_path):
    theirs = tune(tmp_path / "theirs", methods="mine,plst", trials=2)
    publish(Results.load(tmp_path / "theirs/results/demo"), tmp_path / "reference")
    (published,) = (e for e in Results.load(tmp_path / "reference").entries if e.method == "mine")
    for short, whole in zip(*(e.record["search"]["trials"] for e in (published, theirs)), strict=True):
        assert short["test"] == pytest.approx(whole["test"], abs=1e-6) and not short["values"]
    tune(tmp_path, with_reference=True)
    tune(tmp_path, methods="mine,plst", trials=3)
    assert {entry.method: entry.budget for entry in entries(tmp_path)} == {"mine": 3, "plst": 3}


def test_refit_makes_every_trial_again_and_no_older_fit_comes_back(tmp_path):
    old = tune(tmp_path, methods="mine,prior", trials=2)
    new = tune(tmp_path, trials=2, refit=True)
    assert len(FITS) == 4 and new.scores_file != old.scores_file and old.path.exists()
    assert tune(tmp_path, trials=2).path == new.path
    assert states(tmp_path) == {"mine": "done", "prior": "done"}


def test_the_posters_winner_is_fitted_on_all_training_rows(tmp_path):
    run(tmp_path, datasets="digit-parity", experiments="ssfl-baselines", methods="sparse-logistic", trials=3)
    (entry,) = entries(tmp_path)
    search = entry.record["search"]
    assert search["chosen"] == np.argmax([trial["validation"]["auc"] for trial in search["trials"]])
    on_four_fifths = search["trials"][search["chosen"]]["test"]["auc"]
    assert entry.metrics["auc"] != on_four_fifths == pytest.approx(entry.metrics["auc"], abs=0.02)


def test_the_defaults_of_a_search_are_an_untuned_fits_unless_its_trials_are_of_a_part(tmp_path):
    def at_defaults(workdir, entry=None):
        tuned = tune(workdir, entry, trials=3)
        return searches.at_defaults(tuned, searches.of_fit(None, tuned))

    before, untuned = at_defaults(tmp_path / "tuned"), tune(tmp_path / "untuned")
    scores = {name: value for name, value in untuned.metrics.items() if name not in COSTS}
    assert {name: before.metrics[name] for name in scores} == pytest.approx(scores)
    assert "only a part" in at_defaults(tmp_path / "part", {"estimator": f"{__name__}.Ensemble"}).reason
    publish(Results.load(tmp_path / "part/results/demo"), tmp_path / "reference")
    (published,) = Results.load(tmp_path / "reference").entries
    assert "only a part" in searches.at_defaults(published, searches.of_fit(None, published)).reason
