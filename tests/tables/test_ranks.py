from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from benchmarks.analysis.rank_tests import range_quantile, spearman
from benchmarks.analysis.ranks import Ranking


@pytest.mark.parametrize("seed", range(10))
def test_ranks_and_friedman_agree_with_scipy_under_ties(seed):
    scores = np.random.default_rng(seed).integers(4, size=(3 + seed % 4, 6))
    ranking = Ranking.of(dict(enumerate(scores)), 0.05)
    assert list(ranking.mean_ranks.values()) == pytest.approx(stats.rankdata(-scores, axis=0).mean(axis=1))
    assert ranking.friedman_p == pytest.approx(stats.friedmanchisquare(*scores).pvalue)


@pytest.mark.parametrize(("k", "q"), [(2, 1.960), (4, 2.394), (7, 2.638), (10, 2.773)])
def test_critical_difference_follows_the_tabulated_bonferroni_dunn_values(k, q):
    ranking = Ranking.of({method: [method] * 14 for method in range(k)}, 0.05)
    assert ranking.critical_difference == pytest.approx(q * (k * (k + 1) / (6 * 14)) ** 0.5, rel=3e-4)


def test_methods_that_always_tie_are_alike():
    ranking = Ranking.of({"a": [1, 2], "b": [1, 2]}, 0.05)
    assert (ranking.mean_ranks, ranking.friedman_p) == ({"a": 1.5, "b": 1.5}, 1)


@pytest.mark.parametrize(("n_datasets", "told_apart"), [(4, []), (5, ["c"]), (11, ["b", "c"])])
def test_a_steady_order_is_found_once_there_are_datasets_enough(n_datasets, told_apart):
    ranking = Ranking.of({"a": [3] * n_datasets, "b": [2] * n_datasets, "c": [1] * n_datasets}, 0.05)
    assert [method for method in "abc" if ranking.differs(method, control="a")] == told_apart


@pytest.mark.parametrize("seed", range(30))
def test_the_cliques_are_the_largest_sets_without_a_pair_that_nemenyis_test_tells_apart(seed):
    random, k, n = np.random.default_rng(seed), 3 + seed % 6, 5 + 2 * seed
    scores = random.integers(6, size=(k, n)) + random.integers(5, size=(k, 1))
    means = stats.rankdata(-scores, axis=0).mean(axis=1)
    q = abs(means[:, None] - means) / np.sqrt(k * (k + 1) / (12 * n))
    differs = q > stats.studentized_range.ppf(0.95, k, np.inf)
    differs &= stats.friedmanchisquare(*scores).pvalue < 0.05
    subsets = (list(each) for size in range(2, k + 1) for each in combinations(range(k), size))
    alike = [frozenset(each) for each in subsets if not differs[np.ix_(each, each)].any()]
    largest = [each for each in alike if not any(each < other for other in alike)]
    cliques = Ranking.of(dict(enumerate(scores)), 0.05, any_pair=True).cliques
    assert Counter(map(frozenset, cliques)) == Counter(largest)


def test_equal_methods_are_seldom_told_apart():
    random = np.random.default_rng(0)
    rankings = (Ranking.of(dict(enumerate(random.random((7, 5)))), 0.05) for _ in range(1000))
    assert np.mean([any(r.differs(method, control=0) for method in range(7)) for r in rankings]) < 0.05


@pytest.mark.parametrize(("k", "q"), [(2, 1.960), (4, 2.569), (7, 2.949), (10, 3.164)])
def test_for_any_pair_it_follows_the_tabulated_nemenyi_values(k, q):
    ranking = Ranking.of({method: [method] * 14 for method in range(k)}, 0.05, any_pair=True)
    assert ranking.critical_difference == pytest.approx(q * (k * (k + 1) / (6 * 14)) ** 0.5, rel=3e-4)


@pytest.mark.parametrize("k", [2, 3, 14, 60])
@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.3])
def test_the_quantile_of_the_range_is_scipys(k, alpha):
    assert range_quantile(k, alpha) == pytest.approx(
        stats.studentized_range.ppf(1 - alpha, k, np.inf), rel=1e-9
    )


@pytest.mark.parametrize("n", [6, 7, 8, 18])
def test_spearmans_correlation_and_its_p_are_scipys_with_ties_too(n):
    x, y = np.random.default_rng(n).integers(6, size=(2, n))
    by_chance = stats.PermutationMethod(random_state=0)
    theirs = stats.pearsonr(stats.rankdata(x), stats.rankdata(x + y), method=by_chance)
    assert spearman(x, x + y) == pytest.approx(tuple(theirs))
