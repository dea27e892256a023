"""Checks on those of scikit-learn's objects whose compiled code trusts their arrays when it predicts.

The others compute with NumPy and SciPy, which check shapes themselves. Classes are known by name, since
several are private, and since a model that holds none should not wait for their import.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from adios.common.soundness import (
    require,
    require_array,
    require_csr,
    require_indices,
    require_order,
    require_tree,
)

LEAF = -1


def check_compiled(cls: type, arguments: list, state: Any) -> None:
    """Check what an object of a compiled class will be made from. Making it is already unsafe."""
    checks = [COMPILED_CHECKS[name] for name in _names(cls) if name in COMPILED_CHECKS]
    require(checks, "its contents cannot be checked")
    checks[0](cls, arguments, state)


def check_estimator(estimator: Any) -> None:
    for name in _names(type(estimator)):
        attribute, check = ESTIMATOR_CHECKS.get(name, (None, None))
        if check and attribute in vars(estimator):  # Otherwise it is not fitted.
            check(estimator)


def _names(cls: type) -> list[str]:
    return [each.__name__ for each in cls.__mro__ if each.__module__.startswith("sklearn.")]


def _tree(cls: type, arguments: list, state: dict[str, Any]) -> None:
    n_features, n_classes, n_outputs = arguments
    nodes = state["nodes"]
    require_array(n_classes, (n_outputs,), np.integer)
    require(n_classes.min() > 0, "an output has no classes")
    require_array(nodes["left_child"], (state["node_count"],), np.signedinteger)
    children = np.column_stack([nodes["left_child"], nodes["right_child"]])
    splits = np.flatnonzero((children != LEAF).any(axis=1))
    require_tree(splits, children[splits], len(nodes))
    require_indices(nodes["feature"][splits], (None,), n_features)

    depth, level = 0, children[:1]
    while len(below := level[level != LEAF]):
        depth, level = depth + 1, children[below]
    require(depth <= state["max_depth"] <= len(nodes), "its depth is not that of its nodes")


def _search_tree(cls: type, arguments: list, state: tuple) -> None:
    """A k-d tree or a ball tree. Node i has a range of the ordered rows, and children 2i + 1 and 2i + 2."""
    rows, order, nodes, bounds, _, _, n_nodes, *_, metric, weights = state
    require(len(state) == 13, "its state has another layout")
    require_array(rows, (None, None))
    require_order(order, len(rows))
    is_kd = any(name.startswith("KDTree") for name in _names(cls))
    require_array(nodes["idx_start"], (n_nodes,), np.signedinteger)
    require(type(bounds) is np.ndarray, "it has no bounds")
    require(bounds.shape == (1 + is_kd, n_nodes, rows.shape[1]), "its bounds do not match its nodes")
    if weights is not None:
        require_array(weights, (len(rows),))
    require(type(metric).__module__ == "sklearn.metrics._dist_metrics", "it has no metric")
    metric._validate_data(rows)

    start, end, level = nodes["idx_start"], nodes["idx_end"], np.array([0])
    require(start[0] == 0 and end[0] == len(rows) > 0, "its root does not hold every row")
    while len(splits := level[nodes["is_leaf"][level] == 0]):
        left, right = 2 * splits + 1, 2 * splits + 2
        require_indices(right, (None,), n_nodes)
        ends_meet = (start[left] == start[splits]) & (end[left] == start[right]) & (end[right] == end[splits])
        level = np.concatenate([left, right])
        require(ends_meet.all() and (start[level] <= end[level]).all(), "its nodes do not share out its rows")


def _metric(cls: type, arguments: list, state: tuple) -> None:
    _, vector, matrix = state
    require_array(vector, (None,))
    require_array(matrix, (len(matrix), len(matrix)))


def _decision_tree(model: Any) -> None:
    found = model.tree_.n_features, model.tree_.n_outputs
    require(found == (model.n_features_in_, model.n_outputs_), "its tree has other features or outputs")


def _neighbours(model: Any) -> None:
    n_rows, tree = model.n_samples_fit_, model._tree
    shape = n_rows, model.n_features_in_ if tree is None else tree.data.shape[1]
    require(model._fit_X.shape == shape, "its rows have another shape")
    require(tree is None or tree.data.shape == shape, "its tree has other rows")
    if getattr(model, "_y", None) is not None:
        require(model._y.shape[0] == n_rows, "its rows and targets differ in number")
    if hasattr(model, "classes_"):
        classes = model.classes_ if model.outputs_2d_ else [model.classes_]
        for column, names in zip(model._y.reshape(n_rows, -1).T, classes, strict=True):
            require_indices(column, (n_rows,), len(names))


def _svm(model: Any) -> None:
    require_indices(model.support_, (None,), model.shape_fit_[0])
    is_classifier = model._impl in ("c_svc", "nu_svc")
    n_vectors, n_classes = len(model.support_), len(model.classes_) if is_classifier else 2
    n_pairs = n_classes * (n_classes - 1) // 2
    require_array(model._n_support, (n_classes,), np.int32)
    if is_classifier:
        require_indices(model._n_support, (n_classes,), n_vectors + 1)
        require(n_classes > 1 and model._n_support.sum() == n_vectors, "it miscounts its vectors")
    require_array(model._intercept_, (n_pairs,))
    has_probabilities = getattr(model, "_effective_probability", model.probability) or model._probA.size
    for parameters in model._probA, model._probB:
        require_array(parameters, (n_pairs if has_probabilities else 0,))

    require_matrix = require_csr if model._sparse else require_array
    if model.kernel != "precomputed":
        require_matrix(model.support_vectors_, (n_vectors, model.n_features_in_), np.float64)
    else:
        require(not model._sparse, "a precomputed kernel cannot be sparse")
    coefficients = model._dual_coef_
    if n_vectors or not sparse.issparse(coefficients):
        require_matrix(coefficients, (n_classes - 1, n_vectors), np.float64)
    require(coefficients.size == (n_classes - 1) * n_vectors, "a support vector has no coefficient")


def _k_means(model: Any) -> None:
    require_array(model.cluster_centers_, (None, model.n_features_in_))
    require(len(model.cluster_centers_) > 0 and model._n_threads > 0, "it has no centres or no threads")


def _hashing(model: Any) -> None:
    require(model.n_features > 0, "it has no features")


COMPILED_CHECKS: dict[str, Callable[[type, list, Any], None]] = {
    "Tree": _tree,
    "KDTree": _search_tree,
    "BallTree": _search_tree,
    "DistanceMetric": _metric,
}
# With the attribute that compiled code would be given.
ESTIMATOR_CHECKS: dict[str, tuple[str, Callable[[Any], None]]] = {
    "BaseDecisionTree": ("tree_", _decision_tree),
    "NeighborsBase": ("_fit_method", _neighbours),
    "BaseLibSVM": ("support_vectors_", _svm),
    "_BaseKMeans": ("cluster_centers_", _k_means),
    "FeatureHasher": ("n_features", _hashing),
    "HashingVectorizer": ("n_features", _hashing),
}
