import json
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.metrics import mutual_info_score

from benchmarks.data.audit import audit, label_dependence
from benchmarks.data.inspection import describe, inspect
from benchmarks.data.split import shuffled_split


@pytest.mark.parametrize("as_test", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("as_train", [np.asfortranarray, sparse.csr_matrix])
@pytest.mark.parametrize("seed", range(4))
def test_audit_agrees_with_brute_force(seed, as_train, as_test, monkeypatch):
    monkeypatch.setattr("benchmarks.data.audit._BATCH_VALUES", 20)
    rng = np.random.default_rng(seed)
    X = rng.choice([0.0, -0.0, 1.5], size=(40, 9))
    X[:, 0], X[:, 1], X[:, 2], X[:, 3] = 0, 7, np.arange(40) < 39, np.arange(40) == 39
    Y = rng.random((40, 12)) < 0.08
    found = audit({"train": (as_train(X[:30]), Y[:30]), "test": (as_test(X[30:]), sparse.csr_matrix(Y[30:]))})
    rows = list(map(tuple, X))
    assert json.loads(json.dumps(found)) == {
        "unlabelled_rows": sum(not any(row) for row in Y),
        "constant_columns": sum(len(set(column)) == 1 for column in X.T),
        "labels_absent": {"train": (~Y[:30].any(axis=0)).sum(), "test": (~Y[30:].any(axis=0)).sum()},
        "duplicate_rows": 40 - len(set(rows)),
        "test_rows_in_train": sum(row in rows[:30] for row in rows[30:]),
    }


def test_audit_without_features_or_a_split():
    assert audit({"all": (None, sparse.csr_matrix([[1, 0], [0, 0]]))}) == {
        "unlabelled_rows": 1,
        "constant_columns": None,
        "labels_absent": {"all": 1},
        "duplicate_rows": None,
        "test_rows_in_train": None,
    }


def test_audit_of_a_binary_task():
    X = np.eye(2)
    found = audit({"train": (X, np.array([0, 1])), "test": (X, np.array([0, 0])), "unlabelled": (X, None)})
    assert (found["unlabelled_rows"], found["labels_absent"]) == (0, {"train": 0, "test": 1})


def test_inspect_splits_as_a_run_does(write):
    train, _, test = shuffled_split(5)
    values = np.arange(5)
    values[test[0]] = values[train[0]]
    rows = "".join(f"{value},1,1,0\n" for value in values)
    facts = inspect(write("a.csv", f"x,c,L1,L2\n?,1,0,0\n{rows}"), "L*", drop_unlabelled=True)
    expected = {"rows": 6, "features": 2, "labels": 2, "cardinality": 5 / 6, "feature_sum": values.sum() + 6}
    assert {key: facts[key] for key in expected} == expected
    assert facts["audit"] == {
        "unlabelled_rows": 1,
        "constant_columns": 1,
        "labels_absent": {"train": 1, "validation": 1, "test": 1},
        "duplicate_rows": 1,
        "test_rows_in_train": 1,
    }
    assert "Note: Missing feature values: 1" in describe(facts)


def test_inspect_takes_a_binary_svmlight_file(write):
    facts = inspect(write("a.svm", "-1 1:2\n+1 2:3\n"))
    assert (facts["format"], facts["features"], facts["feature_sum"]) == ("binary svmlight", 2, 5)


def test_dependence_is_that_of_the_best_of_all_trees():
    random = np.random.default_rng(0)
    Y = random.random((50_000, 4)) + random.random((50_000, 1)) * [0.3, 0.6, 1, 2] > 1
    pairs = {pair: mutual_info_score(*Y[:, pair].T) for pair in combinations(range(4), 2)}
    # Three edges that touch all four labels are a tree.
    trees = [edges for edges in combinations(pairs, 3) if len(np.unique(edges)) == 4]
    best = max(sum(map(pairs.get, edges)) for edges in trees)
    entropy = stats.bernoulli(Y.mean(axis=0)).entropy().sum()
    assert label_dependence(sparse.csr_array(Y)) == pytest.approx(best / entropy, abs=1e-4)


def test_dependence_of_copies_of_rare_independent_labels_and_of_constant_ones():
    rare = np.random.default_rng(1).random((600, 1200)) < 0.005
    assert label_dependence(np.tile([[0] * 5, [1] * 5], (300, 1))) == pytest.approx(4 / 5, abs=0.01)
    assert label_dependence(rare) == pytest.approx(0, abs=0.02)
    assert label_dependence(rare[:, :1]) == label_dependence(np.tile([0, 1], (9, 1))) == 0
