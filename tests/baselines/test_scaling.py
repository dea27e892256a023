import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import MaxAbsScaler, StandardScaler, normalize

from baselines._solvers.scaling import Scaling
from tests.baselines.methods import small_estimator


def test_dense_features_are_standardised():
    X = np.random.default_rng(0).normal(50, [0.1, 1, 1000, 0], (5000, 4)).astype(np.float32)
    expected = normalize(StandardScaler().fit_transform(X.astype(float)))
    assert_allclose(Scaling(X, unit_rows=True)(X), expected, atol=1e-6)
    X = sparse.csr_array(X)
    assert_allclose(Scaling(X, unit_rows=True)(X), expected, atol=1e-6)


def test_sparse_features_stay_sparse():
    random = np.random.default_rng(0)
    X = (random.normal(0, [1e-20, 1, 1e20, 0], (200, 4)) * (random.random((200, 4)) < 0.3)).astype(np.float32)
    expected = normalize(MaxAbsScaler().fit_transform(X / np.array([1e-20, 1, 1e20, 1])))
    assert_allclose(Scaling(X, unit_rows=True)(X).toarray(), expected, atol=1e-6)


def test_rows_can_keep_their_relative_lengths(kind):
    random = np.random.default_rng(0)
    X = (random.random((200, 9)) < (0.8 if kind == "dense" else 0.2)).astype(np.float32)
    squares = (Scaling(X, unit_rows=False)(X) ** 2).sum(axis=1)
    assert_allclose(squares.mean(), 1, rtol=1e-5)
    assert squares.std() > 0.1


@pytest.mark.parametrize(("n_columns", "unit_rows"), [(49, False), (50, True)])
def test_only_wide_rows_get_unit_length_by_default(n_columns, unit_rows):
    X = np.random.default_rng(0).standard_normal((20, n_columns), dtype=np.float32)
    assert_allclose(Scaling(X)(X), Scaling(X, unit_rows=unit_rows)(X))


@pytest.mark.parametrize("n_texts", [1, 2])
def test_tf_idf_keeps_its_weights_and_a_column_beside_it_is_scaled(n_texts):
    random = np.random.default_rng(0)
    counts = random.poisson(np.linspace(0.01, 0.3, 60), (n_texts, 200, 60))
    texts = np.hstack([TfidfTransformer().fit_transform(each).toarray() for each in counts])
    ages = random.integers(1, 90, (200, 1))
    X = np.hstack([texts, ages], dtype=np.float32)
    assert_allclose(Scaling(X)(X).toarray(), normalize(np.hstack([texts, ages / ages.max()])), atol=1e-6)


def test_a_faint_column_beside_categories_is_not_taken_for_weighted():
    X = np.column_stack([np.eye(5)[np.arange(100) % 5], np.linspace(0, 1e-3, 100)]).astype(np.float32)
    assert_allclose(*Scaling(X)(X).toarray().max(axis=0)[-2:], rtol=1e-5)


@pytest.mark.parametrize(
    "name", ["br", "plst", "mlcs", "classifier_chains", "fastxml", "ml_knn", "label_tree"]
)
def test_a_small_reading_is_not_taken_for_a_large_one(name):
    """All the readings are a little high. At unit length they would look like faults."""
    X = np.random.default_rng(0).standard_normal((600, 3))
    model = small_estimator(name).set_params(**{"n_trees": 50} if name == "fastxml" else {}).fit(X, X > 1.2)
    assert not model.predict(0.4 * np.eye(3)).any()
    assert model.predict(2.5 * np.eye(3)).tolist() == np.eye(3).tolist()
