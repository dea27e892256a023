import numpy as np
import pytest

from adios.common.arrays import as_labels, batches
from adios.common.metrics import macro_f1, micro_f1
from adios.common.thresholds import PENALTIES, ScoreHistogram, best_row_cuts, fit_rule


def quality(Y, predicted):
    return macro_f1(Y, predicted) + micro_f1(Y, predicted)


def fit(rule, X, Y, scores, layers=None):
    """Fit on the first half of the rows and validate on the second."""
    half = len(X) // 2
    train, validation = (X[:half], as_labels(Y[:half])), (X[half:], as_labels(Y[half:]))

    def score(part):
        own = scores[:half] if part is train[0] else scores[half:]
        return ((rows, own[rows]) for rows in batches(half, 2**16))

    layers = np.zeros(Y.shape[1], dtype=int) if layers is None else layers
    return fit_rule(rule, score, train, validation, layers)


@pytest.mark.parametrize("levels", [2, 5, 1000])
@pytest.mark.parametrize("n_labels", [1, 2, 8, 13])
def test_row_cuts_match_exhaustive_search(levels, n_labels):
    random = np.random.default_rng(levels)
    Y = random.random((80, n_labels)) < random.random((80, 1))
    scores = (random.integers(-1, levels, Y.shape) / levels).astype(np.float32)
    for truth, row, cut in zip(Y, scores, best_row_cuts(as_labels(Y), scores), strict=True):
        if not truth.any():
            assert not (row > cut).any()
            continue
        options = [row >= value for value in np.unique(row)[::-1]]
        best = max(options, key=lambda chosen: (chosen & truth).sum() / (chosen.sum() + truth.sum()))
        assert ((row > cut) == best).all()
        if not best.all():
            assert cut == pytest.approx((row[best].min() + row[~best].max()) / 2, abs=1e-6)


def test_row_cuts_of_one_layer_see_no_other_label():
    random = np.random.default_rng(0)
    Y, scores = random.random((50, 70)) < 0.05, random.normal(size=(50, 70)).astype(np.float32)
    member = random.random(70) < 0.5
    alone = best_row_cuts(as_labels(Y[:, member]), scores[:, member])
    np.testing.assert_array_equal(best_row_cuts(as_labels(Y), scores, member), alone)
    with pytest.raises(ValueError, match="shape"):
        best_row_cuts(as_labels(Y), scores[:, member])


def test_adaptive_rule_keeps_the_penalty_that_is_best_on_validation(monkeypatch):
    random = np.random.default_rng(1)
    X, layers = random.normal(size=(300, 40)).astype(np.float32), np.arange(30) % 3
    Y = random.random((300, 30)) < 0.2
    scores = (0.1 * X[:, layers] + 0.3 * Y + 0.2 * random.normal(size=Y.shape)).astype(np.float32)
    chosen, found = fit("adaptive", X, Y, scores, layers).chosen["penalty"], {}
    for penalty in PENALTIES:
        monkeypatch.setattr("adios.common.thresholds.PENALTIES", [penalty])
        found[penalty] = quality(
            Y[150:], fit("adaptive", X, Y, scores, layers).predict(X[150:], scores[150:])
        )
    assert PENALTIES[0] < chosen == max(found, key=found.get) < PENALTIES[-1]


def test_adaptive_rule_follows_a_cut_that_moves_with_the_features_in_each_layer():
    random = np.random.default_rng(0)
    X, layers = random.random((400, 2), dtype=np.float32), np.arange(40) % 2
    Y = random.random((400, 40)) < 0.4
    scores = (0.7 * X[:, layers] + 0.1 * Y).astype(np.float32)
    each, shared = fit("adaptive", X, Y, scores, layers), fit("adaptive", X, Y, scores)
    assert micro_f1(Y, each.predict(X, scores)) == 1
    assert micro_f1(Y, shared.predict(X, scores)) < 0.9


def test_adaptive_rule_ignores_features_that_are_noise():
    random = np.random.default_rng(0)
    X, scores = random.normal(size=(200, 90)).astype(np.float32), random.random((200, 20), dtype=np.float32)
    assert fit("adaptive", X, random.random(scores.shape) < scores, scores).chosen["penalty"] > PENALTIES[2]


def test_histogram_gives_the_f1_of_every_cut_exactly():
    random = np.random.default_rng(0)
    scores = random.normal(0.3, 0.5, (50, 4)).astype(np.float32)
    scores[:3] = [[0.5, 0.25, 0, -0.0], [1, 2, 7, 1e-30], [1e30, -1e30, 2**-20, 0.5]]
    Y, histogram = random.random(scores.shape) < scores, ScoreHistogram(4)
    for rows in slice(20), slice(20, None):
        histogram.add(as_labels(Y[rows]), scores[rows])
    expected = [(macro_f1(Y, scores > cut), micro_f1(Y, scores > cut)) for cut in histogram.EDGES[1:]]
    np.testing.assert_allclose(np.transpose(histogram.f1_by_single_cut()), expected)


def test_the_coarse_grid_of_early_stopping_is_that_of_scaled_cuts():
    random = np.random.default_rng(0)
    frequencies = np.geomspace(1, 0.02, 6)
    Y = random.random((300, 6)) < frequencies / 2
    scores = (frequencies**0.3 * (Y + 1.5 * random.random(Y.shape)) / 2.5).astype(np.float32)
    histogram = ScoreHistogram(6)
    histogram.add(as_labels(Y), scores)
    found = np.add(*histogram.f1_by_scaled_cuts(frequencies)).max()
    cuts = [cut * frequencies**power for cut in histogram.EDGES[1::4] for power in (0, 0.15, 0.3, 0.5)]
    assert found == pytest.approx(max(quality(Y, scores > cut) for cut in cuts), abs=0.02)
    assert found > np.add(*histogram.f1_by_single_cut()).max() + 0.05


def test_tuned_cut_is_the_best_and_scaling_by_frequency_finds_rare_labels():
    random = np.random.default_rng(0)
    frequencies = np.geomspace(0.5, 0.02, 8)
    X, Y = np.zeros((1000, 1), dtype=np.float32), random.random((1000, 8)) < frequencies
    scores = (frequencies * (Y + random.random(Y.shape))).astype(np.float32)
    found = {
        rule: quality(Y[500:], fit(rule, X, Y, scores).predict(X[500:], scores[500:]))
        for rule in ("fixed", "tuned", "frequency")
    }
    exhaustive = max(quality(Y[500:], scores[500:] > cut) for cut in np.linspace(0.01, 1, 100))
    assert found["fixed"] == quality(Y[500:], scores[500:] > 0.5)
    assert found["tuned"] == pytest.approx(exhaustive, abs=0.01)
    assert found["frequency"] > found["tuned"] + 0.5
