"""Every built-in metric, against scikit-learn, brute force or a hand-worked case."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics as sk

from adios.common import arrays
from benchmarks.jobs.fits._predicting import collected
from benchmarks.metrics.bootstrap import bootstrap_weights
from benchmarks.metrics.built_in import BUILT_IN
from benchmarks.metrics.scoring import built_in_values, left_out
from benchmarks.records.formats import by_decisions
from benchmarks.records.predictions import BestScores, Predictions

SCIKIT_LEARN = {
    "macro_f1": lambda Y, s: sk.f1_score(Y, s > 0.6, average="macro", zero_division=0),
    "micro_f1": lambda Y, s: sk.f1_score(Y, s > 0.6, average="micro", zero_division=0),
    "example_f1": lambda Y, s: sk.f1_score(Y, s > 0.6, average="samples", zero_division=0),
    "hamming_loss": lambda Y, s: sk.hamming_loss(Y, s > 0.6),
    "subset_accuracy": lambda Y, s: sk.accuracy_score(Y, s > 0.6),
    "ranking_loss": sk.label_ranking_loss,
    "coverage": sk.coverage_error,
    "log_loss": lambda Y, s: sk.log_loss(Y.ravel(), s.ravel()),
    "lrap": sk.label_ranking_average_precision_score,
    **{f"ndcg@{k}": lambda Y, s, k=k: sk.ndcg_score(Y, s, k=k) for k in (1, 3, 5)},
}


def predicted(Y, scores, *, matrix_mb=np.inf, counts=None, n_train=100):
    batches = [(rows, scores[rows], scores[rows] > 0.6) for rows in arrays.batches(*Y.shape)]
    found = collected(sparse.csr_array(Y, dtype=np.float32), batches, matrix_mb)
    counts = np.arange(Y.shape[1]) if counts is None else np.array(counts)
    return replace(found, training_counts=counts, training_rows=np.array(n_train))


def values(found, replicates=0):
    return {name: value for part, name, value in built_in_values([("", found)], replicates) if not part}


def made_up(n_rows, n_labels, *, tied, seed=0):
    random = np.random.default_rng(seed)
    Y = random.random((n_rows, n_labels)) < 0.3
    Y[0], Y[1], Y[2:, 0] = False, True, False
    scores = (0.3 * Y + 0.7 * random.random(Y.shape)).astype(np.float32)
    return Y, scores.round(1) if tied else scores


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("n_labels", [2, 4, 13])
def test_values_and_replicates_equal_scikit_learns_on_resampled_rows(n_labels, tied, monkeypatch):
    monkeypatch.setattr(arrays, "BATCH_ROWS", 16)
    Y, scores = made_up(40, n_labels, tied=tied)
    ours = values(predicted(Y, scores), replicates=2)
    for column, counts in enumerate(bootstrap_weights(40, None, 2).T):
        drawn = [np.repeat(matrix, counts, axis=0) for matrix in (Y, scores)]
        for name, theirs in SCIKIT_LEARN.items():
            assert ours[name][column] == pytest.approx(theirs(*drawn)), name


@pytest.mark.parametrize("k", [1, 3, 5, 10])
def test_precision_is_the_mean_over_every_order_of_tied_labels(k):
    Y, scores = made_up(12, 5, tied=True)
    hits = [
        np.take_along_axis(Y, np.lexsort((np.tile(order, (12, 1)), -scores)), axis=1)[:, :k].sum(axis=1)
        for order in itertools.permutations(range(5))
    ]
    assert values(predicted(Y, scores))[f"p@{k}"][0] == pytest.approx(np.mean(hits) / k)


@pytest.mark.parametrize("cut", ["", "threshold=adaptive"])
def test_ranking_by_decisions_is_ranking_scores_of_0_and_1(cut):
    Y, scores = made_up(30, 13, tied=False)
    scores[2], scores[3] = 0, 1  # Nothing predicted, and everything.
    parts = built_in_values([(cut, predicted(Y, scores))], 0)
    ours = {name: value for part, name, value in parts if part == by_decisions(cut)}
    expected = values(predicted(Y, (scores > 0.6).astype(np.float32)))
    assert ours == {name: pytest.approx(expected[name]) for name in ("p@1", "p@3", "p@5", "p@10")}


def test_psp_and_empty_labels_by_hand():
    Y = np.array([[1, 1, 0, 0], [0, 1, 1, 0]])
    scores = np.array([[0.9, 0.1, 0.5, 0.2], [0.8, 0.7, 0.1, 0.2]], np.float32)
    a, b, c, _ = (1 + (np.log(100) - 1) * 2.5**0.55 * (n + 1.5) ** -0.55 for n in (50, 10, 2, 0))
    found = values(predicted(Y, scores, counts=[50, 10, 2, 0]))
    assert found["psp@1"][0] == pytest.approx(a / (b + c))
    assert found["psp@3"][0] == pytest.approx((a + b) / (a + 2 * b + c))
    assert found["psp@5"][0] == pytest.approx(1)
    assert found["empty_labels"][0] == 1


@pytest.mark.parametrize("tied", [False, True])
def test_auc_and_map_are_means_over_the_labels_that_have_both_classes(tied, monkeypatch):
    monkeypatch.setattr(arrays, "BATCH_ROWS", 4)
    Y, scores = made_up(40, 13, tied=tied)
    Y[:, 0], Y[:, 5], scores[:, 7] = False, True, 0.5
    both = [label for label in range(13) if label not in (0, 5)]
    ours = values(predicted(Y, scores), replicates=2)
    assert ours["auc"] == pytest.approx([sk.roc_auc_score(Y[:, both], scores[:, both])])
    assert ours["map"] == pytest.approx([sk.average_precision_score(Y[:, both], scores[:, both])])
    assert {name: len(ours[name]) > 1 for name in ours} == {n: m.is_resampled for n, m in BUILT_IN.items()}


def test_one_error_coverage_and_log_loss_by_hand():
    Y = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1]])
    scores = np.array([[1, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0], [1, 0, 0]], np.float32)
    found = values(predicted(Y, scores))
    assert found["one_error"][0] == pytest.approx((0 + 0.5 + 1 + 1) / 4)
    assert found["coverage"][0] == pytest.approx((1 + 2 + 0 + 3) / 4)
    # Three scores of a half, and two that are sure and wrong, which count as 2 ** -23.
    assert found["log_loss"][0] == pytest.approx((3 + 2 * 23) * np.log(2) / 12)


@pytest.mark.parametrize(
    ("n_rows", "shift", "names", "reason"),
    [
        (9, 1, {"log_loss"}, "no probabilities"),
        (9, -1, {"log_loss"}, "no prob"),
        (1, 0, {"auc", "map"}, "no label"),
    ],
)
def test_a_metric_that_has_no_meaning_is_left_out_with_the_reason(n_rows, shift, names, reason):
    Y, scores = made_up(9, 5, tied=False)
    found = predicted(Y[:n_rows], scores[:n_rows] + shift)
    reasons = left_out({"": found, "threshold=fixed": replace(found, scores=None)})
    assert BUILT_IN.keys() - values(found).keys() == reasons.keys() == names
    assert all(reason in given for given in reasons.values())


def test_auc_draws_whole_groups_and_counts_ties_as_half():
    random = np.random.default_rng(0)
    y, scores, groups = random.integers(2, size=80), random.integers(6, size=80), random.integers(20, size=80)
    weights = bootstrap_weights(80, groups, 6)
    found = values(Predictions(sparse.csr_array(y[:, None]), scores[:, None], groups=groups), 6)
    assert list(found) == ["auc"]
    assert found["auc"] == pytest.approx([sk.roc_auc_score(y, scores, sample_weight=w) for w in weights.T])
    assert all(len(set(weights[groups == group, 1])) == 1 for group in set(groups))


@pytest.mark.parametrize("tied", [False, True])
def test_a_large_matrix_keeps_every_ranking_metric_exact(tied, monkeypatch):
    monkeypatch.setattr(arrays, "BATCH_ROWS", 16)
    Y, scores = made_up(30, 400, tied=False)
    if tied:
        scores = scores.clip(max=0.5)  # The tie for first place reaches past the 100th.
    best = predicted(Y, scores, matrix_mb=0)
    assert isinstance(best.scores, BestScores)
    whole, cut = values(predicted(Y, scores), 3), values(best, 3)
    assert whole.keys() == BUILT_IN.keys()
    assert whole.keys() - cut.keys() == left_out({"": best}).keys() == {"auc", "map", "log_loss"}
    for name in cut:
        np.testing.assert_allclose(cut[name], whole[name], err_msg=name)


@pytest.mark.parametrize("mostly_zero", [False, True])
def test_the_best_scores_of_format_2_give_the_metrics_of_the_first_places(mostly_zero):
    Y, scores = made_up(30, 400, tied=False)
    if mostly_zero:
        scores[scores < np.sort(scores, axis=1)[:, [-3]]] = 0
    best = replace(predicted(Y, scores, matrix_mb=0), places=None)
    whole, cut = values(predicted(Y, scores), 3), values(best, 3)
    lacking = {"auc", "map", "log_loss", "ranking_loss", "lrap", "coverage"}
    assert whole.keys() - cut.keys() == left_out({"": best}).keys() == lacking
    for name in cut:
        np.testing.assert_allclose(cut[name], whole[name], err_msg=name)
