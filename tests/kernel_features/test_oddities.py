"""The poster's unexplained results, on validation rows. With `-s` it prints their AUCs."""

import warnings

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from kernel_features import KernelFeatures, RankBoost
from kernel_features.svm import LinearSVM
from tests.kernel_features.tasks import phishing

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")]

STAGES = {
    "AD": {"n_landmarks": None, "n_components": None},
    "ABD": {"n_landmarks": 1000, "n_components": None, "compact": True},
    "ACD": {"n_landmarks": None},
    "ABCD": {"n_landmarks": 1000},
}


class Study:
    def __init__(self, mirror):
        (self.X, self.y), (self.X_val, self.y_val), self.unlabelled = phishing(mirror)
        self.stumps = RankBoost(n_rounds=2270).fit(self.X, self.y)
        self.grids = RankBoost(n_rounds=2000, weak="grid").fit(self.X, self.y)

    def features(self, model, stages):
        features = KernelFeatures(FrozenEstimator(model), random_state=0, **STAGES[stages])
        train = features.fit_transform(self.X, self.y, X_unlabelled=self.unlabelled)
        return train, features.transform(self.X_val), features.raw_radius_

    def auc(self, svm, train, validation):
        return roc_auc_score(self.y_val, svm.fit(train, self.y).decision_function(validation))

    def sweep(self, model, stages, radii):
        """AUC at the raw scale, under the key None, and at each radius."""
        train, validation, raw = self.features(model, stages)
        aucs = {
            r: self.auc(LinearSVM(C=(r / raw) ** 2 if r else 1), train, validation) for r in (None, *radii)
        }
        print(f"\n{model.weak} {model.n_rounds} {stages}, raw radius {raw:.1f}:", end=" ")
        print(*(f"{radius or 'raw'}: {auc:.4f}" for radius, auc in aucs.items()), sep=" | ", end="")
        return aucs


@pytest.fixture(scope="module")
def study(mirror):
    return Study(mirror)


@pytest.mark.parametrize("kernel", ["stumps", "grids"])
def test_scale_can_put_ad_below_abd_but_does_not_lift_acd_above_it(study, kernel):
    aucs = {stages: study.sweep(getattr(study, kernel), stages, [0.1, 1, 10, 30]) for stages in STAGES}
    assert aucs["AD"][1] > aucs["ABD"][None] > aucs["AD"][10]
    assert max(aucs["ACD"].values()) < min(aucs["ABD"][radius] for radius in (None, 1, 10, 30))


def test_stage_c_costs_less_when_phi_has_fewer_directions(study):
    costs = []
    for rounds in (100, 300, 2270):
        aucs = {stages: study.sweep(study.stumps.prefix(rounds), stages, [])[None] for stages in STAGES}
        costs.append(aucs["AD"] - aucs["ACD"])
    assert costs == sorted(costs)


def test_an_unconverged_svm_harms_large_abd_features(study):
    train, validation, raw = study.features(study.stumps, "ABD")
    for radius in (raw, 100):
        C = (radius / raw) ** 2
        converged = study.auc(LinearSVM(C=C), train, validation)
        with warnings.catch_warnings(action="ignore"):
            early = [
                study.auc(LinearSVC(C=C, loss="hinge", max_iter=passes, random_state=0), train, validation)
                for passes in (10, 100)
            ]
        print(
            f"\nradius {radius:.0f}: converged {converged:.4f}, 10 and 100 passes {np.round(early, 4)}",
            end="",
        )
        assert early[0] < converged
