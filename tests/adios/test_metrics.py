from itertools import permutations

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import f1_score

from adios.common.metrics import f1_from_counts, macro_f1, micro_f1, precision_at_k, row_precisions


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array, lambda a: a.astype(int)])
def test_f1_agrees_with_scikit_learn(form):
    Y, predicted = np.random.default_rng(0).random((2, 60, 9)) < 0.3
    Y[:, 0] = predicted[:, 0] = Y[:, 1] = predicted[:, 2] = False
    for metric, average in (macro_f1, "macro"), (micro_f1, "micro"):
        expected = f1_score(Y, predicted, average=average, zero_division=0)
        assert metric(form(Y), form(predicted)) == pytest.approx(expected)


def test_f1_from_counts_is_elementwise_and_zero_when_empty():
    assert f1_from_counts([[0, 1], [2, 0]], [[0, 1], [2, 3]], [[0, 3], [2, 0]]).tolist() == [[0, 0.5], [1, 0]]


def test_hand_worked_tie():
    # One sure hit, then one place for three tied labels of which one is true.
    assert precision_at_k([[1, 0, 1, 0, 1]], [[0.9, 0.5, 0.5, 0.5, 0.1]], k=2) == pytest.approx(
        (1 + 1 / 3) / 2
    )


def test_places_beyond_the_labels_are_misses():
    assert precision_at_k([[1, 1, 0]], [[0.1, 0.2, 0.3]], k=10) == pytest.approx(0.2)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_precision_is_the_mean_over_all_orders_of_ties(form, monkeypatch):
    monkeypatch.setattr("adios.common.arrays.BATCH_ROWS", 7)
    random = np.random.default_rng(1)
    Y, scores, ks = random.random((30, 5)) < 0.4, random.integers(-1, 2, (30, 5)) / 2, [1, 3, 5]
    expected = []
    for order in map(list, permutations(range(5))):
        ranked = np.take_along_axis(Y[:, order], np.argsort(-scores[:, order], kind="stable"), axis=1)
        expected.append([ranked[:, :k].mean(axis=1) for k in ks])
    np.testing.assert_allclose(row_precisions(form(Y), form(scores), ks), np.mean(expected, axis=0).T)


def test_stored_zeros_are_not_labels_and_the_input_is_unchanged():
    Y = sparse.csr_array(([0, 1], [1, 0], [0, 2]), shape=(1, 2))
    assert micro_f1(Y, [[1, 0]]) == 1
    assert Y.indices.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: macro_f1([[1, 0]], [[0.7, 0]]), "predicted must hold only 0 and 1"),
        (lambda: micro_f1([[1, 0]], [[1, 0, 0]]), "shape"),
        (lambda: micro_f1([["a", "b"]], [[1, 0]]), "only 0 and 1"),
        (lambda: precision_at_k([[1, 0]], [[np.nan, 1]]), "NaN"),
        (lambda: precision_at_k([[1, 0]], [[0, 1]], k=0), "at least 1"),
        (lambda: precision_at_k(np.zeros((0, 2)), np.zeros((0, 2))), "no rows"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
