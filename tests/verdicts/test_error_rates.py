"""How often the rules give each word, in simulated runs of five folds whose true effects are known."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.analysis import intervals
from benchmarks.analysis.estimates import Estimate
from benchmarks.analysis.means import least, unpaired
from benchmarks.analysis.rules import Rules
from benchmarks.verdicts.claims import Assessment
from benchmarks.verdicts.judgement import WORKS
from tests.verdicts.folders import RULES

TRIALS, FOLDS, NOISE = 1000, [(fold, 0) for fold in range(5)], 0.003
CLAIMS = {claim.key: claim for claims in WORKS.values() for claim in claims}
ONE_SIDE = RULES["level"] / 2


def lead(random, truth):
    """Each fold errs by `NOISE`. Folds correlate by 1/5, as much as the interval allows for."""
    values = truth + NOISE * (np.sqrt(0.2) * random.normal() + np.sqrt(0.8) * random.normal(size=5))
    return Estimate("", truth, values.mean(), intervals.of_mean(values.tolist(), repeats=FOLDS))


def rates(key, headline):
    """The share of runs with each verdict, and of those that rule out the true effect."""
    random, judge = (
        np.random.default_rng(0),
        Assessment(replace(CLAIMS[key], own_protocol=True), Rules(**RULES), {}, [], None),
    )
    counts = Counter()
    for _ in range(TRIALS):
        found = headline(random)
        counts.update([judge.verdict(found), "ruled out" if judge.rules_out(found) else "covered"])
    print(f"\n{key}, true effect {found.published:g}: {dict(sorted(counts.items()))} of {TRIALS}")
    return Counter({word: count / TRIALS for word, count in counts.items()})


def at_most(level):
    """With two standard errors of the simulation."""
    return level + 2 * np.sqrt(level * (1 - level) / TRIALS)


@pytest.mark.parametrize("datasets", [1, 3])
@pytest.mark.parametrize(
    ("truth", "right", "wrong"),
    [
        (0, "negligible", ["supported", "contradicted"]),
        (0.01, "supported", ["negligible", "at most negligible", "contradicted"]),
        (-0.01, "contradicted", ["negligible", "supported"]),
    ],
)
def test_a_gain_is_seldom_misjudged(datasets, truth, right, wrong):
    def headline(random):
        leads = [lead(random, truth) for _ in range(datasets)]
        return unpaired(leads, independent=True)

    found = rates("mlp", headline)
    assert max(found[word] for word in wrong) <= at_most(ONE_SIDE)
    if truth > 0:
        assert found["negligible"] + found["at most negligible"] <= at_most(ONE_SIDE)
    assert found["ruled out"] <= at_most(2 * ONE_SIDE)
    assert found[right] > 0.75


@pytest.mark.parametrize(("datasets", "spread"), [(15, 0.01), (3, 0.01), (15, 0)])
def test_a_mean_over_datasets_covers_the_mean_of_all_such_datasets(datasets, spread):
    """Each dataset has a true effect of its own, which deviates from the general one by `spread`."""

    def coverage(in_general):
        def headline(random):
            leads = [lead(random, truth) for truth in random.normal(0.005, spread, datasets)]
            return replace(unpaired(leads, independent=True, in_general=in_general), published=0.005)

        return rates("mlp", headline)["covered"]

    assert 1 - coverage(in_general=True) <= at_most(2 * ONE_SIDE)
    assert not spread or coverage(in_general=False) < 0.7


@pytest.mark.parametrize(
    ("truths", "wrong"),
    [([0] + [0.05] * 29, "supported"), ([0] * 30, "contradicted")],
    ids=["one tie", "thirty ties"],
)
def test_best_is_seldom_misjudged_in_either_worst_case(truths, wrong):
    found = rates("best", lambda random: least("", [lead(random, truth) for truth in truths]))
    assert 0 < found[wrong] <= at_most(ONE_SIDE)


@pytest.mark.parametrize("shared", [0, 0.9])
def test_equal_spreads_are_seldom_told_apart(shared):
    """Four ratios, of deviations over draws that correlate by `shared`."""

    def headline(random):
        draws = np.sqrt(shared) * random.normal(size=(2, 10)) + np.sqrt(1 - shared) * random.normal(
            size=(4, 2, 10)
        )
        ratios = [first / second for first, second in draws.std(axis=2)]
        parts = [Estimate("", 1, ratio, intervals.of_spread_ratio(ratio, (9, 9))) for ratio in ratios]
        return unpaired(parts, independent=False, geometric=True)

    found = rates("variance", headline)
    assert max(found["supported"], found["contradicted"]) <= at_most(ONE_SIDE)
