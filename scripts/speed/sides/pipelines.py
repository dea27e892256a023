"""The poster's stages B to D, with and without C, from a RankBoost that is already fitted."""

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import roc_auc_score

from kernel_features.features import KernelFeatures
from kernel_features.pipelines import N_COMPONENTS, Stages, random_state_of, score_pipelines
from kernel_features.rankboost import RankBoost
from kernel_features.svm import LinearSVM

from ..inputs import Input, Rows
from ..timing import Side

ROUNDS = 2270
LANDMARKS = 5000


def ours(data: Input) -> Side:
    (X, y, X_val, y_val), kernel, pipelines = _fitted(data)

    def run() -> list[np.ndarray]:
        radii = dict.fromkeys(pipelines, (None,))
        return [
            one.scores for one in score_pipelines(kernel, radii, X, y, X_unlabelled=X, X_test=X_val, seed=0)
        ]

    return Side(run, lambda found: _mean_auc(y_val, found))


def plain(data: Input) -> Side:
    (X, y, X_val, y_val), kernel, pipelines = _fitted(data)

    def scores(stages: Stages) -> np.ndarray:
        features = KernelFeatures(
            FrozenEstimator(kernel),
            n_landmarks=stages.landmarks,
            n_components=N_COMPONENTS if "C" in stages.stages else None,
            compact=True,
            random_state=random_state_of(stages, seed=0),
        )
        return LinearSVM().fit(features.fit_transform(X, y), y).decision_function(features.transform(X_val))

    return Side(lambda: [scores(stages) for stages in pipelines], lambda found: _mean_auc(y_val, found))


def _fitted(data: Input) -> tuple[Rows, RankBoost, list[Stages]]:
    rows = data.binary()
    landmarks = min(LANDMARKS, len(rows.Y))
    kernel = RankBoost(n_rounds=20 if data.warm_up else ROUNDS).fit(rows.X, rows.Y)
    return rows, kernel, [Stages(stages, landmarks=landmarks) for stages in ("ABD", "ABCD")]


def _mean_auc(y: np.ndarray, found: list[np.ndarray]) -> dict[str, float]:
    return {"auc": float(np.mean([roc_auc_score(y, scores) for scores in found]))}
