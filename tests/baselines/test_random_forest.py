import numpy as np
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeRegressor

from adios.common.metrics import precision_at_k
from baselines.random_forest import RandomForest
from tests.baselines.methods import as_matrix, learnable


def test_scores_are_the_mean_of_scikit_learns_trees(kind):
    (X, Y), unseen = learnable(kind=kind), learnable(50, kind=kind, seed=1)[0]
    model = RandomForest(n_trees=3, random_state=0).fit(as_matrix(X, kind), Y)
    expected = np.zeros((50, Y.shape[1]))
    for seed in np.random.RandomState(0).randint(2**31 - 1, size=3):
        random = np.random.RandomState(seed)
        copies = np.bincount(random.randint(400, size=400), minlength=400)
        tree = DecisionTreeRegressor(max_features="sqrt", min_samples_leaf=3, random_state=random)
        expected += tree.fit(X, Y, sample_weight=copies).predict(unseen) / 3
    assert_allclose(model.decision_function(unseen), expected, atol=1e-6)


def test_projected_labels_rank_nearly_as_well_and_leaves_hold_only_labels_that_occur():
    X, Y = learnable(700, kind="sparse", n_labels=30)
    whole, projected = (
        RandomForest(n_trees=20, n_outputs=size, random_state=0).fit(X[:500], Y[:500]) for size in (30, 10)
    )
    scores = [precision_at_k(Y[500:], model.decision_function(X[500:])) for model in (whole, projected)]
    assert scores[1] > scores[0] - 0.05 > Y.mean(axis=0).max()
    assert all(leaves.nnz <= Y[:500].sum() for _, leaves in projected.trees_)
