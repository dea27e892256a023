from collections import Counter
from fractions import Fraction
from math import log

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score

from adios.partition import information_without, joint_counts, mbc_order


def entropy(columns):
    return -sum(n / len(columns) * log(n / len(columns)) for n in Counter(map(bytes, columns)).values())


def brute_force_order(Y, k, gain, neighbours="correlated"):
    """Algorithm 1 with nothing cached."""
    n, together = len(Y), (Y.T.astype(int) @ Y).tolist()

    def squared_correlation(a, b):
        n_a, n_b = together[a][a], together[b][b]
        return Fraction((n * together[a][b] - n_a * n_b) ** 2, n_a * (n - n_a) * n_b * (n - n_b) or 1)

    def nearness(a, b):
        if neighbours == "implying":
            return Fraction(together[a][b], together[b][b] or 1)
        return squared_correlation(a, b)

    def information(label, g1):
        given = sorted(g1, key=lambda other: -nearness(label, other))[:k]
        return entropy(Y[:, [label]]) + entropy(Y[:, given]) - entropy(Y[:, [label, *given]])

    def worth(candidate):
        rest = [label for label in g1 if label != candidate]
        counted = [candidate, *g2] if gain == "exact" else [candidate]
        return round(sum(information(label, rest) for label in counted), 10)

    g1, g2 = list(range(Y.shape[1])), []
    while g1:
        g2.append(max(g1, key=worth))
        g1.remove(g2[-1])
    return g2[::-1]


@pytest.mark.parametrize("gain", ["marginal", "exact"])
@pytest.mark.parametrize(("seed", "k"), [(0, 1), (1, 2), (2, 3), (3, 5), (4, 12)])
def test_order_matches_a_brute_force_greedy(seed, k, gain):
    random = np.random.default_rng(seed)
    Y = random.normal(size=(120, 3)) @ random.normal(size=(3, 10)) + random.normal(size=(120, 10)) > 0.7
    if seed % 2:
        Y[:, 2], Y[:, 5], Y[:, 7] = False, True, Y[:, 0]
    assert mbc_order(sparse.csc_matrix(Y), k=k, gain=gain).tolist() == brute_force_order(Y, k, gain)


@pytest.mark.parametrize("gain", ["marginal", "exact"])
def test_a_planted_blanket_is_found(gain):
    random = np.random.default_rng(0)
    causes = random.random((4000, 12)) < 0.15
    effects = causes.reshape(4000, 4, 3).any(axis=2)
    shuffle = random.permutation(16)
    order = mbc_order(np.hstack([causes, effects])[:, shuffle], k=3, gain=gain)
    assert sorted(shuffle[order[:12]]) == list(range(12))


def test_kernels_agree_with_plain_counting():
    Y = np.random.default_rng(0).random((200, 4)) < 0.4
    columns, scratch = sparse.csc_array(Y), np.zeros(200, dtype=np.uint32)
    table = joint_counts(2, np.array([0, 3, -1]), columns.indptr.astype(np.int64), columns.indices, scratch)
    assert table.tolist() == np.bincount(Y[:, [2, 0, 3]] @ [1, 2, 4], minlength=16).tolist()
    assert not scratch.any()
    terms = np.array([-n / 200 * log(n / 200) if n else 0 for n in range(201)])
    assert information_without(0, table, terms) == pytest.approx(mutual_info_score(Y[:, 2], Y[:, 3]))


def test_one_label():
    assert mbc_order([[1], [0]]).tolist() == [0]


@pytest.mark.parametrize("settings", [{"k": 0}, {"k": 40}, {"k": 1.5}, {"gain": "best"}])
def test_bad_settings(settings):
    with pytest.raises(ValueError, match=f"{next(iter(settings))} must be"):
        mbc_order(np.eye(3), **settings)


def test_implying_neighbours_match_a_brute_force_greedy():
    random = np.random.default_rng(0)
    Y = random.normal(size=(120, 3)) @ random.normal(size=(3, 10)) > np.linspace(-1, 2, 10)
    found = mbc_order(Y, k=2, neighbours="implying").tolist()
    assert found == brute_force_order(Y, 2, "marginal", "implying") != mbc_order(Y, k=2).tolist()
    with pytest.raises(ValueError, match="neighbours must be"):
        mbc_order(Y, neighbours="near")
