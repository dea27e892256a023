import numpy as np
from sklearn.linear_model import LogisticRegression

from baselines.ssfl.kernel_plus import KernelPlus
from benchmarks.data.store import BinaryDataset, BinaryPart
from benchmarks.jobs.fits import Job
from benchmarks.jobs.fits import features as features_job
from tests.poster.rows import task

X, Y = task(300, 0)
UNLABELLED, _ = task(200, 1)


def fitted(unlabelled=UNLABELLED):
    return KernelPlus(n_components=5, C=3.0, random_state=0).fit(X, Y, X_unlabelled=unlabelled)


def test_each_feature_is_a_model_of_columns_that_no_other_sees():
    model = fitted()
    projection, features = model.projection_.toarray(), model.transform(X)
    assert (np.count_nonzero(projection, axis=1) <= 1).all()

    rows, both = X.toarray(), np.vstack([X.toarray(), UNLABELLED.toarray()])
    rows = rows / np.abs(rows).max(axis=0).clip(1e-9) * (1 + np.log(500 / (both != 0).sum(axis=0).clip(1)))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
    hands = [rows[:, weights != 0] for weights in projection.T]
    expected = np.column_stack([h @ LogisticRegression(C=3, tol=1e-8).fit(h, Y).coef_[0] for h in hands])
    np.testing.assert_allclose(features, expected * 0.3 / np.sqrt(expected.var(axis=0).sum()), atol=5e-3)


def test_the_unlabelled_rows_are_used():
    assert not np.allclose(fitted().transform(X), fitted(UNLABELLED[:20]).transform(X), atol=1e-3)


def test_a_feature_that_carries_the_rest_is_found(monkeypatch):
    class OneGoodFeature(KernelPlus):
        def transform(self, rows):
            return np.column_stack([-1.0 * Y, np.random.default_rng(0).normal(size=(len(Y), 3))])

    data = BinaryDataset(BinaryPart(X, Y, None), None, UNLABELLED, np.arange(len(Y)) % 3 == 0)
    monkeypatch.setattr(features_job, "load_binary", lambda _: data)
    found = features_job.run(Job(None, 0, {}, lambda: OneGoodFeature(n_components=2))).measured[""]
    assert (found["validation_auc"], found["auc_of_one"]) == (1, 1)
    assert found["auc_without_one"] < 0.65
