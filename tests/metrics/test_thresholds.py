"""The thresholds that suit a metric, and a trial's values at any aim."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics as sk

from baselines.br import BinaryRelevance
from benchmarks.data import read
from benchmarks.data.split import rotated
from benchmarks.errors import UserError
from benchmarks.jobs.fits._predicting import collected
from benchmarks.metrics import scoring, thresholds
from benchmarks.records.predictions import Predictions
from tests.metrics.test_built_in import predicted

GAINS = {
    "hamming_loss": lambda Y, P: -np.mean(Y != P),
    "subset_accuracy": lambda Y, P: np.mean((Y == P).all(axis=1)),
    "example_f1": lambda Y, P: np.mean(2 * (Y & P).sum(axis=1) / (Y.sum(axis=1) + P.sum(axis=1)).clip(1)),
    "macro_f1": lambda Y, P: np.mean(2 * (Y & P).sum(axis=0) / (Y.sum(axis=0) + P.sum(axis=0)).clip(1)),
    "micro_f1": lambda Y, P: 2 * (Y & P).sum() / (Y.sum() + P.sum()),
}
G2 = [5, 1, 4]


def drawn(seed, n_rows=60, n_labels=8):
    """Labels, and the probabilities that they were drawn with."""
    random = np.random.default_rng(seed)
    chances = random.random((n_rows, n_labels)) ** np.geomspace(1, 2 * n_labels, n_labels)
    return random.random(chances.shape) < chances, chances.astype(np.float32)


def fit(n_labels=8, **options):
    counts = np.geomspace(90, 2, n_labels).astype(int)
    Y, scores = drawn(1, n_labels=n_labels)
    test = predicted(Y, scores, counts=counts, **options)
    return {
        "": test,
        "threshold=fixed": replace(test, scores=None),
        "g2": predicted(Y[:, G2], scores[:, G2], counts=counts[G2]),
        "validation": predicted(*drawn(0, n_labels=n_labels), counts=counts, **options),
    }


def values(parts, aim="quality"):
    found = {}
    for part, name, value in scoring.built_in_values(parts, 0, aim):
        found.setdefault(part, {})[name] = value[0]
    return found


def decided(metric, validation, found):
    return thresholds.decisions_for(metric, validation, found).toarray() > 0


@pytest.mark.parametrize("metric", GAINS)
def test_the_rule_is_as_good_as_the_best_that_brute_force_finds(metric, monkeypatch):
    validation, (Y, scores) = fit()["validation"], drawn(0)
    monkeypatch.setattr(thresholds, "_MULTIPLES", (np.arange(Y.size) + 0.5) / Y.sum())  # Every cut.
    gains = []
    for exponent, keeps_best in thresholds.FORMS[metric]:
        scaled = scores / validation.training_counts**exponent
        kept = keeps_best & (scores == scores.max(axis=1, keepdims=True))
        gains += [GAINS[metric](Y, kept | (scaled > cut)) for cut in [-1, *scaled.ravel()]]
    assert GAINS[metric](Y, decided(metric, validation, validation)) == pytest.approx(max(gains))


@pytest.mark.parametrize("metric", GAINS)
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (50, -200)])
def test_classes_that_separate_are_separated_at_any_scale(metric, scale, shift):
    Y, noise = drawn(0)
    found = predicted(Y, (2 * Y + noise).astype(np.float32) * scale + shift)
    assert GAINS[metric](Y, decided(metric, found, found)) == GAINS[metric](Y, Y)


def test_many_calibrated_rows_put_the_cut_for_hamming_loss_near_a_half():
    Y, scores = drawn(0, n_rows=8000)
    assert Y.sum() > thresholds._TRUE_LABELS_TO_PLACE_CUTS
    (rule,) = thresholds.choose(predicted(Y, scores), ["hamming_loss"]).values()
    assert rule.cut == pytest.approx(0.5, abs=0.05)


def test_useless_scores_predict_nothing_for_hamming_loss():
    Y, noise = drawn(0)
    validation = predicted(Y, np.where(Y, 0, noise))
    assert not decided("hamming_loss", validation, predicted(Y, 100 + noise)).any()


@pytest.mark.parametrize("metric", GAINS)
def test_validation_rows_without_labels_or_with_equal_scores_give_a_rule(metric):
    Y, scores = drawn(0)
    assert not decided(metric, predicted(Y & False, scores), predicted(Y, scores)).any()
    everything = predicted(Y | True, 0 * scores)
    assert decided(metric, everything, everything).all()


def test_a_rows_best_label_is_kept_where_no_cut_finds_it():
    Y = np.eye(4, dtype=bool)
    found = predicted(Y, (0.1 * Y + [[0], [0.2], [0.4], [0.6]]).astype(np.float32))
    np.testing.assert_equal(decided("subset_accuracy", found, found), Y)


def test_three_metrics_are_at_their_own_thresholds_and_the_rest_at_the_methods():
    parts, (Y, scores) = fit(), drawn(1)
    found = values(parts)
    for metric in ("hamming_loss", "subset_accuracy", "example_f1"):
        P = decided(metric, parts["validation"], parts[""])
        assert found[""][metric] == pytest.approx(abs(GAINS[metric](Y, P)))
        assert found["g2"][metric] == pytest.approx(abs(GAINS[metric](Y[:, G2], P[:, G2])))
        at_the_methods = pytest.approx(abs(GAINS[metric](Y, scores > 0.6)))
        assert found[""][metric] != at_the_methods
        assert found["threshold=fixed"][metric] == at_the_methods
        assert values({"": parts[""]})[""][metric] == at_the_methods
    assert found[""]["micro_f1"] == pytest.approx(sk.f1_score(Y, scores > 0.6, average="micro"))


@pytest.mark.parametrize("aim", GAINS)
def test_an_aim_replaces_the_methods_own_decisions(aim):
    parts, (Y, _) = fit(), drawn(1)
    P, aimed, found = (
        decided(aim, parts["validation"], parts[""]),
        thresholds.at_aim(parts, aim),
        values(parts, aim),
    )
    np.testing.assert_equal(aimed[""].decisions.toarray(), P)
    np.testing.assert_equal(aimed["g2"].decisions.toarray(), P[:, G2])
    assert aimed["threshold=fixed"] is parts["threshold=fixed"]
    assert found[""]["macro_f1"] == pytest.approx(GAINS["macro_f1"](Y, P))
    assert found["labels=rare"]["macro_f1"] == pytest.approx(GAINS["macro_f1"](Y[:, 6:], P[:, 6:]))


@pytest.mark.parametrize("aim", GAINS)
def test_the_test_labels_change_no_decision(aim):
    parts = fit()
    shuffled = parts | {"": replace(parts[""], truth=parts[""].truth[::-1])}
    first, second = (thresholds.at_aim(each, aim)[""].decisions.toarray() for each in (parts, shuffled))
    np.testing.assert_equal(first, second)


@pytest.mark.parametrize("metric", GAINS)
def test_the_best_scores_alone_give_the_same_decisions(metric):
    Y, scores = drawn(0, n_labels=250)
    Y[:, 1::3] = Y[:, 2::3] = scores[:, 1::3] = scores[:, 2::3] = 0  # So that the best 100 hold the others.
    whole, best = predicted(Y, scores), predicted(Y, scores, matrix_mb=0)
    np.testing.assert_equal(decided(metric, best, best), decided(metric, whole, whole))


@pytest.mark.parametrize("dataset", ["foodtruck", "yeast"])
def test_the_hamming_loss_of_br_beats_predicting_nothing(dataset, mirror):
    data = read(mirror / dataset / f"{dataset}.arff", labels=mirror / dataset / f"{dataset}.xml")
    X, Y, losses = data.X, sparse.csr_array(data.Y, dtype=np.float32), []
    for fold in range(5):
        train, validation, test = rotated(np.arange(Y.shape[0]), None, fold, 5)
        model = BinaryRelevance().fit(X[train], Y[train], X_val=X[validation], Y_val=Y[validation])
        held_out, tested = (
            collected(Y[rows], model.predict_batches(X[rows]), 100) for rows in (validation, test)
        )
        losses.append(sk.hamming_loss(Y[test], decided("hamming_loss", held_out, tested)))
    assert np.mean(losses) < Y.mean()


def test_a_metric_without_thresholds_is_refused():
    with pytest.raises(UserError, match="not for 'lrap'"):
        thresholds.decisions_for("lrap", fit()["validation"], fit()[""])


@pytest.mark.parametrize("options", [{}, {"n_labels": 250, "matrix_mb": 0}])
def test_a_trial_has_the_values_of_its_fit_at_any_aim(options):
    parts = fit(**options)
    stored = json.loads(json.dumps(scoring.trial_values(parts["validation"], parts[""]), allow_nan=False))
    for aim in ("quality", "p@1", *GAINS):
        trial, expected = scoring.trial_at(stored, aim), values(parts, aim)
        for name, part in ("validation", expected["validation"]), ("test", expected[""]):
            quality = (part["macro_f1"] + part["micro_f1"] + part["p@5"]) / 3
            assert trial[name] == pytest.approx(part | {"quality": quality})


def test_a_trial_of_the_posters_task_has_its_auc():
    rows = {"validation": drawn(0, n_labels=1), "test": drawn(1, n_labels=1)}
    stored = scoring.trial_values(*(Predictions(sparse.csr_array(y), scores) for y, scores in rows.values()))
    expected = {part: {"auc": pytest.approx(sk.roc_auc_score(*pair))} for part, pair in rows.items()}
    assert scoring.trial_at(stored, "quality") == expected
