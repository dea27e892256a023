from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.metrics import roc_auc_score

from kernel_features import RankBoost
from kernel_features.thresholds import Candidates, fire
from kernel_features.weak import Weights, _best_stump, _grid_gains, boost_grids, boost_stumps
from tests.kernel_features.tasks import mixed, xor

both_rankers = pytest.mark.parametrize("weak", ["stump", "grid"])


def every_split(X):
    """(tests, rows): each way in which one threshold divides the rows."""
    return np.array([column > value for column in X.T for value in np.unique(column)[:-1]], dtype=float)


def pair_losses(scores, y):
    """(negatives, positives)"""
    return np.exp(scores[y == 0][:, None] - scores[y == 1])


def test_stumps_match_boosting_over_explicit_pairs():
    X, y = mixed(60, 6)
    model = RankBoost(n_rounds=40, n_thresholds=60, smoothing=1e-3).fit(X, y)
    splits = every_split(X.toarray())
    votes = splits[:, None, y == 1] - splits[:, y == 0, None]
    pairs = np.full(votes.shape[1:], 1 / votes[0].size)
    for phi, normaliser in zip(model.transform(X).toarray().T, model.normalisers_, strict=True):
        h = 1.0 * (phi != 0)
        vote = h[y == 1] - h[y == 0, None]
        assert abs((pairs * vote).sum()) == pytest.approx(abs((pairs * votes).sum(axis=(1, 2))).max())
        alpha = np.log((pairs[vote > 0].sum() + 1e-3) / (pairs[vote < 0].sum() + 1e-3)) / 2
        np.testing.assert_allclose(phi, alpha * h, rtol=1e-6)
        pairs *= np.exp(-alpha * vote)
        assert normaliser == pytest.approx(pairs.sum())
        pairs /= pairs.sum()


@pytest.mark.parametrize("boost", [boost_stumps, boost_grids])
def test_row_weights_and_running_sums_match_explicit_pairs(boost):
    X, y = mixed(80)
    candidates = Candidates(X, y, n_thresholds=5)
    fired = fire(X, candidates.features, candidates.thresholds).toarray().astype(int)
    weights, scores = Weights(candidates, y), np.zeros(len(y))
    for tests, outputs in islice(boost(weights, 1e-3), 400):
        scores += outputs[fired[:, tests] @ [1, 2][: len(tests)]]
    losses = pair_losses(scores, y)
    assert losses.mean() < 1e-6, "the weights should have been renormalised on the way"
    of_pair = np.outer(weights.of_row[y == 0], weights.of_row[y == 1]) / weights.totals.prod()
    np.testing.assert_allclose(of_pair, losses / losses.sum(), rtol=1e-8)
    assert weights.log_totals().sum() == pytest.approx(np.log(losses.sum()))
    plain = [weights.of_row[y == label] @ fired[y == label] for label in (0, 1)]
    np.testing.assert_allclose(weights.of_test(), plain, atol=1e-10)


@both_rankers
@pytest.mark.parametrize("rounds", [1, 5, 60])
def test_ranking_loss_is_under_the_product_of_the_normalisers(weak, rounds):
    X, y = mixed()
    model = RankBoost(n_rounds=rounds, weak=weak).fit(X, y)
    losses = pair_losses(model.decision_function(X), y)
    assert (losses >= 1).mean() <= model.normalisers_.prod() < 1
    assert losses.mean() == pytest.approx(model.normalisers_.prod(), rel=1e-5)


@both_rankers
def test_score_and_kernel_follow_from_phi(weak):
    X, y = mixed()
    model = RankBoost(n_rounds=30, weak=weak).fit(X, y)
    values, theta = X.toarray()[:, model.features_], model.thresholds_
    cells = np.where(theta >= 0, values > theta, values < theta) @ [1, 2][: theta.shape[1]]
    phi = model.outputs_[np.arange(30), cells]
    np.testing.assert_allclose(model.transform(X).toarray(), phi, rtol=1e-6)
    np.testing.assert_allclose(model.decision_function(X), phi.sum(axis=1), atol=1e-5)
    np.testing.assert_allclose(model.kernel(X, X[:7]), phi @ phi[:7].T, atol=1e-5)
    np.testing.assert_allclose(model.kernel(X), phi @ phi.T, atol=1e-5)


@both_rankers
def test_a_prefix_is_the_shorter_model(weak):
    X, y = mixed()
    long, short = (RankBoost(n_rounds=rounds, weak=weak).fit(X, y) for rounds in (40, 15))
    np.testing.assert_array_equal(long.prefix(15).transform(X).toarray(), short.transform(X).toarray())
    np.testing.assert_array_equal(long.prefix(15).predict(X), short.predict(X))
    assert long.transform(X).shape[1] == long.n_rounds == 40
    with pytest.raises(ValueError, match="Only 40 rounds"):
        long.prefix(41)


@pytest.mark.parametrize("real", [False, True])
def test_a_grid_learns_xor_and_stumps_cannot(real):
    train, (X, y) = xor(real=real), xor(real=real, seed=1)
    grids, stumps = (RankBoost(n_rounds=100, weak=weak).fit(*train) for weak in ("grid", "stump"))
    assert roc_auc_score(y, grids.decision_function(X)) > 0.99
    assert roc_auc_score(y, stumps.decision_function(X)) < 0.6


def test_a_grid_learns_xor_when_no_stump_has_any_edge():
    X = (np.arange(256)[:, None] >> np.arange(8)) & 1
    y = X[:, 3] ^ X[:, 6]
    np.testing.assert_array_equal(RankBoost(n_rounds=60, weak="grid").fit(X, y).predict(X), y)


@both_rankers
def test_separable_data_stays_finite(weak):
    X = np.array([[0.0], [0.0], [1.0], [2.0]])
    model = RankBoost(n_rounds=1000, weak=weak).fit(X, list("aabb"))
    assert np.isfinite(model.decision_function(X)).all()
    assert model.predict(X).tolist() == list("aabb")


ONE_UP = float(np.nextafter(np.float32(1), 2))
VALUES = st.sampled_from([0, 0, 1, ONE_UP, 2 * ONE_UP - 1, -1, -ONE_UP, 2.5, -7, 3e38, -1e-30])


@given(arrays(np.float64, (9, 3), elements=VALUES, fill=st.nothing()), st.sampled_from([1, 2, 9]))
def test_candidates_are_the_splits_that_their_thresholds_make(values, n_thresholds):
    X = sparse.csr_array(np.column_stack([values, np.arange(9) == 0]).astype(np.float32))
    candidates = Candidates(X, np.arange(9) % 2, n_thresholds=n_thresholds)
    fired = fire(X, candidates.features, candidates.thresholds).toarray().T
    for test, rows in enumerate(fired):
        assert sorted(candidates.rows(test)) == np.flatnonzero(rows).tolist()
    assert np.bincount(candidates.features).max() <= 2 * n_thresholds
    if n_thresholds == 9:
        found, wanted = (
            {tuple(split != split[0]) for split in splits} for splits in (fired, every_split(X.toarray()))
        )
        assert found == wanted


def test_best_stump_matches_argmax():
    for seed in range(5):
        sums = np.random.default_rng(seed).random((2, 1700))
        assert _best_stump(sums, np.array([2.0, 3.0])) == abs(sums[1] / 3 - sums[0] / 2).argmax()


def test_grid_gains_match_sums_over_cells():
    rng = np.random.default_rng(0)
    weights = rng.random(40) * (np.arange(40) % 2 == [[0], [1]])
    first, seconds = rng.random(40) < 0.4, rng.random((40, 9)) < 0.4
    totals = weights.sum(axis=1)
    gains = _grid_gains(weights @ seconds, weights * first @ seconds, weights @ first, totals, 0.01)
    for gain, second in zip(gains, seconds.T, strict=True):
        n, p = (np.bincount(first + 2 * second, row / row.sum(), minlength=4) for row in weights)
        assert gain == pytest.approx(((p - n) ** 2 / (p + n + 0.02)).sum())
