"""The warning that the linear solvers share."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning


def warn_of_unfinished(n_iter: np.ndarray, max_iter: int) -> None:
    if n_unfinished := np.count_nonzero(n_iter == max_iter):
        warnings.warn(
            f"{n_unfinished} labels did not converge in {max_iter} iterations: raise max_iter or lower C.",
            ConvergenceWarning,
            stacklevel=3,
        )
