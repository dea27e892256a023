"""Ridge regression with an intercept, on dense or sparse rows that are never centred or copied whole."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from adios.common.arrays import Matrix, batches

Targets: TypeAlias = NDArray | sparse.csr_array
Solution: TypeAlias = tuple[NDArray[np.float32], NDArray[np.float32]]  # (features, columns), and intercepts

WIDEST_GRAM = 4096  # features; wider rows are solved by iteration
SPARSE_GRAM_SHARE = 0.05  # of nonzero values; below it XᵀX is quicker as a sparse product
TOLERANCE = 1e-5


class Ridge:
    """Regressions on one X, which share its Gram matrix and, under one penalty, its factorisation."""

    def __init__(self, X: Matrix, *, max_iterations: int = 1000) -> None:
        self.X: Any = X  # SciPy has no types, so a check for sparseness narrows nothing.
        self.max_iterations = max_iterations
        self.mean = sum(X[rows].astype(np.float64).sum(axis=0) for rows in self._batches()) / X.shape[0]
        self._factor: dict[float, tuple[NDArray, bool]] = {}

    def solve(self, targets: Targets, alpha: float, *, encoder: NDArray | None = None) -> Solution:
        """The regression of `targets @ encoder`, which is never held whole."""
        return self.path(targets, [alpha], encoder=encoder)[0]

    def path(
        self, targets: Targets, alphas: Sequence[float], *, encoder: NDArray | None = None
    ) -> list[Solution]:
        """`solve` under each penalty, with one pass over X for the targets."""
        encoder = np.eye(targets.shape[1]) if encoder is None else encoder
        targets = targets.astype(np.float64, copy=False)
        offsets = targets.mean(axis=0) @ encoder
        path = [np.empty((self.X.shape[1], encoder.shape[1]), dtype=np.float32) for _ in alphas]
        if self.X.shape[1] <= WIDEST_GRAM:
            moments = sum(
                self._centred_product(self.X[rows], targets[rows] @ encoder - offsets)
                for rows in self._batches()
            )
            for weights, alpha in zip(path, alphas, strict=True):
                weights[:] = linalg.cho_solve(self._factorised(alpha), moments, check_finite=False)
        else:
            for columns in batches(encoder.shape[1], max(self.X.shape) // 4):
                moments = self._centred_product(self.X, targets @ encoder[:, columns] - offsets[columns])
                for weights, alpha in zip(path, alphas, strict=True):
                    weights[:, columns] = self._conjugate_gradients(moments, alpha)
        return [(weights, (offsets - self.mean @ weights).astype(np.float32)) for weights in path]

    @cached_property
    def mean_scatter(self) -> float:
        """The mean diagonal entry of the centred XᵀX."""
        X, mean = self.X, self.mean
        if sparse.issparse(X):
            n_zeros = X.shape[0] - np.bincount(X.indices, minlength=X.shape[1])
            return (np.square(X.data - mean[X.indices]).sum() + n_zeros @ np.square(mean)) / X.shape[1]
        if X.shape[1] <= WIDEST_GRAM:
            return self._gram.diagonal().mean()
        return sum(np.square(block).sum() for block in self._centred_blocks()) / X.shape[1]

    @cached_property
    def _gram(self) -> NDArray[np.float64]:
        n_rows, width = self.X.shape
        if sparse.issparse(self.X) and self.X.nnz < SPARSE_GRAM_SHARE * n_rows * width:
            X = self.X.astype(np.float64)
            return (X.T @ X).toarray() - n_rows * np.outer(self.mean, self.mean)
        return sum((block.T @ block for block in self._centred_blocks()), np.zeros((width, width)))

    def _factorised(self, alpha: float) -> tuple[NDArray, bool]:
        if alpha not in self._factor:
            penalised = self._gram.copy(order="F")
            penalised[np.diag_indices_from(penalised)] += alpha
            self._factor = {alpha: linalg.cho_factor(penalised, overwrite_a=True, check_finite=False)}
        return self._factor[alpha]

    def _conjugate_gradients(self, moments: NDArray, alpha: float) -> NDArray[np.float64]:
        """Solve the normal equations. Unlike in SciPy's solvers, all the columns share each pass over X."""
        weights, residual, direction = np.zeros_like(moments), moments.copy(), moments.copy()
        squares = _column_products(residual, residual)
        enough = TOLERANCE**2 * squares
        for _ in range(self.max_iterations):
            if not (unsolved := squares > enough).any():
                break
            fitted = self.X @ self._operand(direction) - self.mean @ direction
            image = self._centred_product(self.X, fitted) + alpha * direction
            step = unsolved * squares / np.where(unsolved, _column_products(direction, image), 1)
            weights += step * direction
            residual -= step * image
            previous, squares = squares, _column_products(residual, residual)
            direction = residual + unsolved * squares / np.where(unsolved, previous, 1) * direction
        return weights

    def _centred_product(self, rows: Matrix, values: NDArray) -> NDArray[np.float64]:
        """(rows − mean)ᵀ @ values"""
        return rows.T @ self._operand(values) - np.outer(self.mean, values.sum(axis=0))

    def _operand(self, values: NDArray) -> NDArray:
        # Beside float64, a product would first convert the whole of a wide dense X.
        whole_and_dense = self.X.shape[1] > WIDEST_GRAM and not sparse.issparse(self.X)
        return values.astype(np.float32) if whole_and_dense else values

    def _centred_blocks(self) -> Iterator[NDArray[np.float64]]:
        for rows in self._batches():
            yield (self.X[rows].toarray() if sparse.issparse(self.X) else self.X[rows]) - self.mean

    def _batches(self) -> Iterator[slice]:
        return batches(self.X.shape[0], min(self.X.shape[1], WIDEST_GRAM))


def _column_products(left: NDArray, right: NDArray) -> NDArray[np.float64]:
    return np.einsum("ij,ij->j", left, right)
