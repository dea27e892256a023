"""Binary relevance."""

from scipy.special import expit

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores
from adios.common.soundness import require_array
from baselines._solvers.logistic import fit_logistic
from baselines._solvers.scaling import Scaling, require_scaling


class BinaryRelevance(MultiLabelEstimator):
    """An independent L2 logistic regression for each label.

    Parameters
    ----------
    C : the inverse strength of the penalty, as in scikit-learn's `LogisticRegression`.
    unit_rows : give each row unit length, once the columns are scaled.
    tol : a label is done when a step promises to lower its objective by less than this share.
    max_iter : the most L-BFGS iterations.
    threshold : the rule that turns scores into labels.

    Attributes
    ----------
    weights_, intercepts_ : (features, labels) and (labels,), for the features `scaling_(X)`.
    n_iter_ : (labels,), the iterations that each took.
    """

    citation = "Tsoumakas and Katakis (2007), Multi-label classification: an overview"
    gives_probabilities = True
    search_space = {"C": [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0], "unit_rows": [True, False]}

    def __init__(
        self,
        *,
        C: float = 3.0,
        unit_rows: bool = True,
        tol: float = 1e-4,
        max_iter: int = 500,
        threshold: str = "frequency",
    ) -> None:
        self.C = C
        self.unit_rows = unit_rows
        self.tol = tol
        self.max_iter = max_iter
        self.threshold = threshold

    def _fit(self, X: Matrix, Y: Labels) -> None:
        self.scaling_ = Scaling(X, unit_rows=self.unit_rows)
        self.weights_, self.intercepts_, self.n_iter_ = fit_logistic(
            self.scaling_(X), Y, C=self.C, tol=self.tol, max_iter=self.max_iter
        )

    def _scores(self, X: Matrix) -> Scores:
        return expit(self.scaling_(X) @ self.weights_ + self.intercepts_)

    def _check_arrays(self, n_features: int, n_labels: int) -> None:
        require_scaling(self.scaling_, n_features)
        require_array(self.weights_, (n_features, n_labels))
        require_array(self.intercepts_, (n_labels,))
