"""Stages B and C: kernels as features (Balcan, Blum and Vempala 2004), then a random projection."""

import logging
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags, check_random_state, gen_batches
from sklearn.utils.sparsefuncs import mean_variance_axis
from sklearn.utils.validation import has_fit_parameter

from adios.common.products import times_dense
from adios.common.settings import require_count, require_positive
from kernel_features.base import BinaryEstimator, Matrix, spread
from kernel_features.gram import Array, gram_of, pivoted_cholesky, whitening
from kernel_features.rankboost import RankBoost
from kernel_features.rows import SparseRows

logger = logging.getLogger(__name__)


class KernelFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BinaryEstimator):
    """Fit a kernel (A), evaluate it against sampled unlabelled rows (B), and project at random (C).

    Parameters:
        kernel: an estimator with a method `kernel(X, Y)`, by default `RankBoost()`, or a function of two
            sparse matrices. An estimator is cloned and fitted, unless it is wrapped in `FrozenEstimator`.
        n_landmarks: the poster's I_sample. "auto" is 1,000, or every unlabelled row if there are fewer.
            None skips B, for a kernel that has an explicit Φ.
        orthogonalise: whiten by the landmarks' Gram matrix, so that inner products among them equal K.
        n_components: the width of the output. None skips C.
        radius: multiply all features by one number, so that the training rows lie at this root-mean-square
            distance from their mean. None leaves them as the formulas give them, at `raw_radius_`, which is
            estimated from 1,000 rows.
        compact: when C is skipped and Φ is explicit, give B's output in a basis no wider than its rank.
            Inner products do not change, so neither does an SVM.
    """

    def __init__(
        self,
        kernel: Any = None,
        *,
        n_landmarks: int | str | None = "auto",
        orthogonalise: bool = False,
        n_components: int | None = 100,
        radius: float | None = None,
        compact: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.kernel = kernel
        self.n_landmarks = n_landmarks
        self.orthogonalise = orthogonalise
        self.n_components = n_components
        self.radius = radius
        self.compact = compact
        self.random_state = random_state

    def _fit(self, X: Matrix, y: NDArray[np.int64], X_unlabelled: Matrix) -> None:
        self.kernel_: Any = RankBoost() if self.kernel is None else self.kernel
        self._explicit = getattr(self.kernel_, "explicit", False)
        self._check_settings()
        rng = check_random_state(self.random_state)
        self.landmarks_ = draw_landmarks(X_unlabelled, self.n_landmarks, rng)
        if hasattr(self.kernel_, "fit"):
            self.kernel_ = clone(self.kernel_)
            if self.kernel_.get_params(deep=False).get("random_state", 0) is None:
                self.kernel_.set_params(random_state=rng.randint(2**31))
            extra = {"X_unlabelled": X_unlabelled} if has_fit_parameter(self.kernel_, "X_unlabelled") else {}
            self.kernel_.fit(X, y, **extra)
        self.projection_ = self._explicit_map(X, rng) if self._explicit else self._black_box_map(rng)

        sample = self._raw(X[spread(X.shape[0], 1000)]).astype(np.float64)
        variances = mean_variance_axis(sample, axis=0)[1] if sparse.issparse(sample) else sample.var(axis=0)
        self.raw_radius_ = float(np.sqrt(variances.sum()))
        self._factor = float(self.radius / self.raw_radius_) if self.radius and self.raw_radius_ else 1.0
        self._n_features_out = sample.shape[1]

    def transform(self, X: ArrayLike) -> Any:
        """float32 features (rows, n_components). With B and C both skipped they are Φ, and sparse."""
        rows = self._check(X)
        if self._explicit and self.projection_ is None:
            return self._raw(rows) * self._factor
        features = np.empty((rows.shape[0], self._n_features_out), np.float32)
        for number, batch in enumerate(gen_batches(len(features), 4096), start=1):
            features[batch] = self._raw(rows[batch]) * self._factor
            if number % 25 == 0:
                logger.info("Kernel features: %d of %d rows", batch.stop, len(features))
        return features

    def _raw(self, X: Matrix) -> Any:
        basis = self.kernel_.transform(X) if self._explicit else self._against_landmarks(X)
        if self.projection_ is None:
            return basis
        return (
            times_dense(basis, self.projection_)
            if isinstance(basis, sparse.csr_array)
            else basis @ self.projection_
        )

    def _against_landmarks(self, X: Matrix) -> Array:
        gram = getattr(self.kernel_, "kernel", self.kernel_)(X, self.landmarks_)
        gram = gram.toarray() if sparse.issparse(gram) else np.asarray(gram)
        expected = (X.shape[0], self.landmarks_.shape[0])
        if gram.shape != expected:
            raise ValueError(f"The kernel gave a matrix of shape {gram.shape}, not {expected}.")
        if not np.isfinite(gram).all():
            raise ValueError("The kernel gave NaN or infinity.")
        return gram if gram.dtype.kind == "f" else gram.astype(np.float64)

    def _black_box_map(self, rng: np.random.RandomState) -> Array | None:
        """The matrix that takes K(x, landmarks) to the features, or None for the identity."""
        if not self.orthogonalise:
            return self._stage_c(self.landmarks_.shape[0], rng)
        gram = self._against_landmarks(self.landmarks_)
        matrix = whitening(gram)
        random = self._stage_c(matrix.shape[1], rng)
        return (matrix if random is None else matrix @ random).astype(gram.dtype)

    def _explicit_map(self, X: Matrix, rng: np.random.RandomState) -> Array | None:
        """The matrix that takes Φ(x) to the features: B and C are linear in Φ, so they collapse into one."""
        if self.landmarks_ is None:
            return self._stage_c(self.kernel_.transform(X[:1]).shape[1], rng)
        phi = sparse.csr_array(self.kernel_.transform(self.landmarks_), dtype=np.float64)
        if not phi.count_nonzero():
            raise ValueError("Φ is zero on every landmark, so all features would be. Raise n_landmarks.")
        if self.orthogonalise:
            # Landmarks outside the pivots are combinations of those, and add nothing to the span.
            factor, pivots = pivoted_cholesky(self._gram(phi))
            random = self._stage_c(len(pivots), rng)
            target = np.eye(len(pivots)) if random is None else random
            matrix = phi[pivots].T @ linalg.solve_triangular(factor[pivots], target, lower=True, trans="T")
        elif (random := self._stage_c(phi.shape[0], rng)) is not None:
            matrix = times_dense(phi.T.tocsr(), random.astype(np.float64))
        else:
            matrix = pivoted_cholesky(gram_of(phi.T))[0] if self.compact else phi.T.toarray()
        return np.ascontiguousarray(matrix, dtype=np.float32)

    def _gram(self, phi: Matrix) -> Array:
        """Of the landmarks."""
        if not hasattr(self.kernel_, "terms"):
            return gram_of(phi)
        rows = SparseRows(*self.kernel_.terms(self.landmarks_))
        return rows.inner(rows)

    def _stage_c(self, width: int, rng: np.random.RandomState) -> Array | None:
        """A Gaussian matrix that keeps inner products in expectation."""
        if self.n_components is None:
            return None
        return rng.normal(scale=self.n_components**-0.5, size=(width, self.n_components)).astype(np.float32)

    def _check_settings(self) -> None:
        is_estimator = hasattr(self.kernel_, "fit") and callable(getattr(self.kernel_, "kernel", None))
        if isinstance(self.kernel_, type) or not (is_estimator or callable(self.kernel_)):
            raise ValueError(
                f"kernel must be a function or have a method kernel(X, Y), unlike {self.kernel!r}."
            )
        if self.n_landmarks not in (None, "auto"):
            require_count(n_landmarks=self.n_landmarks)
        if self.n_components is not None:
            require_count(n_components=self.n_components)
        if self.radius is not None:
            require_positive(radius=self.radius)
        if self.n_landmarks is None and not self._explicit:
            raise ValueError("This kernel has no explicit Φ, so it needs landmarks: n_landmarks is None.")
        if self.n_landmarks is None and self.orthogonalise:
            raise ValueError("Orthogonalising needs landmarks, but n_landmarks is None.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def draw_landmarks(X_unlabelled: Matrix, n_landmarks: int | str | None, rng: np.random.RandomState) -> Any:
    if n_landmarks is None:
        return None
    available = X_unlabelled.shape[0]
    wanted = min(1000, available) if n_landmarks == "auto" else int(n_landmarks)
    if wanted > available:
        raise ValueError(
            f"n_landmarks (I_sample) is {wanted}, but there are only {available} unlabelled rows."
        )
    return X_unlabelled[rng.choice(available, wanted, replace=False)]
