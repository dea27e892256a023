import numpy as np
import pytest
from scipy import stats

from benchmarks.analysis import intervals
from benchmarks.metrics.bootstrap import bootstrap_weights

ROWS, TRIALS, LEVEL, FAMILY = 300, 1500, 0.05, 5
WEIGHTS = bootstrap_weights(ROWS, None, 400).T[1:] / ROWS


def families_with_a_verdict(*, seeds, seed_noise, quirks=0.0, gap=0.0):
    """The share of simulated families in which some interval excludes zero, and in which all lie above it.

    Two methods score the same new test rows. A row's difference is the `gap`, the seed's luck, noise,
    and the methods' `quirks`, which all seeds share but which cancel over the population of rows.
    """
    random = np.random.default_rng(0)
    shape = (TRIALS * FAMILY, ROWS)
    # A seed's score and a row's are all that count: the two margins of a table of seeds by rows.
    by_row = gap + random.normal(0, 0.1 / np.sqrt(seeds), shape) + random.normal(0, quirks, shape)
    noise = random.normal(0, 0.1 / np.sqrt(ROWS), (len(by_row), seeds))
    luck = random.normal(0, seed_noise, noise.shape)
    by_seed = by_row.mean(axis=1, keepdims=True) + noise - noise.mean(axis=1, keepdims=True) + luck
    resampled = by_row @ WEIGHTS.T + luck.mean(axis=1, keepdims=True)
    pairs = zip(by_seed.tolist(), resampled.tolist(), strict=True)
    found = [intervals.of_mean(values, replicates)(LEVEL / FAMILY) for values, replicates in pairs]
    lows, highs = np.transpose(found).reshape(2, TRIALS, FAMILY)
    return ((lows > 0) | (highs < 0)).any(axis=1).mean(), (lows > 0).all(axis=1).mean()


# The level, and two standard errors of the simulation.
ALLOWED = LEVEL + 2 * np.sqrt(LEVEL * (1 - LEVEL) / TRIALS)


@pytest.mark.parametrize(("seeds", "seed_noise"), [(3, 0), (3, 0.02), (3, 0.5), (5, 0.02)])
def test_two_runs_of_one_method_are_seldom_told_apart(seeds, seed_noise):
    assert families_with_a_verdict(seeds=seeds, seed_noise=seed_noise)[0] <= ALLOWED


def test_equally_good_methods_that_err_on_different_rows_are_told_apart_at_the_level():
    assert LEVEL / 2 < families_with_a_verdict(seeds=5, seed_noise=0, quirks=1)[0] <= ALLOWED


def test_a_planted_gap_is_found():
    assert families_with_a_verdict(seeds=5, seed_noise=0.005, quirks=0.1, gap=0.05)[1] > 0.9


def test_without_resamples_it_is_students_interval():
    values = np.array([0.81, 0.84, 0.79, 0.83])
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    found = intervals.of_mean(values)(0.1)
    assert (found.low, found.high) == pytest.approx(expected)


def test_a_deterministic_method_has_only_the_test_rows_to_doubt():
    replicates = np.random.default_rng(0).normal(0.5, 0.01, 100_000)
    found = intervals.of_mean(np.array([0.5]), replicates)(0.05)
    assert (found.low, found.high) == pytest.approx((0.4804, 0.5196), abs=2e-4)


def test_the_interval_of_a_ratio_of_spreads_covers_the_truth():
    random = np.random.default_rng(0)
    first, second = random.normal(0, 3, (4000, 4)), random.normal(0, 1, (4000, 8))
    ratios = first.std(axis=1, ddof=1) / second.std(axis=1, ddof=1)
    found = [intervals.of_spread_ratio(ratio, (3, 7))(0.1) for ratio in ratios]
    assert np.mean([interval.low > 3 for interval in found]) == pytest.approx(0.05, abs=0.012)
    assert np.mean([interval.high < 3 for interval in found]) == pytest.approx(0.05, abs=0.012)


def fold_differences(random, *, signal, folds, n_rows=200):
    """Each fold's lead in accuracy, row by row, of ridge regression over the nearest neighbour."""
    X = random.normal(size=(n_rows, 20))
    y = np.sign(signal * X[:, :4].sum(axis=1) / 2 + random.normal(size=n_rows))
    for fold in range(folds):
        test = np.arange(n_rows) % folds == fold
        A, b, T = X[~test], y[~test], X[test]
        ridge = np.sign(T @ np.linalg.solve(A.T @ A + np.eye(20), A.T @ b))
        nearest = b[((A * A).sum(axis=1) - 2 * T @ A.T).argmin(axis=1)]
        yield 1.0 * (ridge == y[test]) - (nearest == y[test])


@pytest.mark.parametrize("signal", [0, 1])
@pytest.mark.parametrize("folds", [2, 5, 10])
def test_folds_that_share_training_rows_are_covered(signal, folds):
    """The truth is the mean lead over all the simulated datasets."""
    random, weights = (
        np.random.default_rng(0),
        bootstrap_weights(200 // folds, None, 400)[:, 1:] * folds / 200,
    )
    rows = np.array([list(fold_differences(random, signal=signal, folds=folds)) for _ in range(600)])
    truth, repeats = rows.mean(), [(fold, 0) for fold in range(folds)]

    def coverage(**how):
        found = (
            intervals.of_mean(
                each.mean(axis=1) if how else each.mean(keepdims=True)[0],
                (each.mean(axis=0) @ weights).tolist(),
                **how,
            )(LEVEL)
            for each in rows
        )
        return np.mean([interval.low <= truth <= interval.high for interval in found])

    ours, rows_alone = coverage(repeats=repeats), coverage()
    print(f"{folds} folds, signal {signal}: {ours:.1%}; resampled rows alone: {rows_alone:.1%}")
    assert rows_alone < 1 - LEVEL <= ours


def test_over_folds_the_rows_are_not_counted_twice():
    values, repeats = np.array([0.1, 0.3, 0.2, 0.5, 0.4]), [(fold, 0) for fold in range(5)]
    replicates = np.random.default_rng(0).normal(0.3, 0.05, 400)
    found = intervals.of_mean(values, replicates, repeats=repeats)(0.05)
    assert found.high - 0.3 == pytest.approx(stats.t.ppf(0.975, 4) * np.sqrt(0.025 * (1 / 5 + 1 / 4)))
    agreeing = intervals.of_mean(np.full(5, 0.3), replicates, repeats=repeats)(0.05)
    assert agreeing.high - 0.3 == pytest.approx(1.96 * 0.05, rel=0.1)


def test_a_seed_that_is_lucky_in_every_fold_widens_the_interval():
    luck, repeats = [0.1, 0.2, 0.6], [(fold, seed) for fold in range(5) for seed in range(3)]
    found = intervals.of_mean(np.tile(luck, 5), repeats=repeats)(0.05)
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(luck, 0).confidence_interval())
