import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from benchmarks.data.store import BinaryDataset, BinaryPart
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job
from benchmarks.jobs.fits import kernel as kernel_job
from kernel_features import NeuralKernel, RankBoost, pipelines
from kernel_features.measure import effective_rank
from kernel_features.svm import LinearSVM
from tests.kernel_features.tasks import mixed
from tests.metrics.scored import scored

DATA = BinaryDataset(
    BinaryPart(*mixed(), None), BinaryPart(*mixed(seed=1), None), mixed(80, seed=2)[0], np.arange(300) < 60
)
STUMPS = partial(RankBoost, n_rounds=40)
NEURAL = partial(NeuralKernel, random_state=0)
ABCD = {"stages": "ABCD", "landmarks": 20}


@pytest.fixture
def run(monkeypatch):
    def run(parts, estimator=STUMPS, data=DATA, **options):
        monkeypatch.setattr(kernel_job, "load_binary", lambda _: data)
        return kernel_job.run(Job(Path(), 0, {"parts": parts, **options}, estimator))

    return run


@pytest.fixture
def svms(monkeypatch):
    """Every SVM that is fitted."""
    fitted = []
    monkeypatch.setattr(pipelines, "LinearSVM", lambda **kw: fitted.append(LinearSVM(**kw)) or fitted[-1])
    return fitted


def test_parts_match_the_steps_taken_by_hand(run):
    parts = {scale: {"stages": "AD", "rounds": 25, "scale": scale} for scale in kernel_job.SCALES}
    outcome = run({"own": {"stages": "A", "rounds": 25}, "all": {"stages": "A"}, **parts})
    model = RankBoost(n_rounds=25).fit(DATA.train.X, DATA.train.y)
    train, test = (model.transform(part.X).toarray() for part in (DATA.train, DATA.test))
    expected = {"own": test.sum(axis=1)}
    for scale, factor in {"raw": 1, "normalised": 10 / np.sqrt(train.var(axis=0).sum())}.items():
        expected[scale] = (
            SVC(kernel="linear").fit(factor * train, DATA.train.y).decision_function(factor * test)
        )
    for name, scores in expected.items():
        assert scored(outcome)[name]["auc"] == pytest.approx(roc_auc_score(DATA.test.y, scores), abs=1e-3)
    curves = json.loads(json.dumps(outcome.facts))["auc_by_round"]
    assert (curves["rounds"][0], curves["rounds"][-1]) == (1, 40)
    assert curves["test"][-1] == pytest.approx(scored(outcome)["all"]["auc"], abs=1e-4)
    assert curves["train"][-1] > curves["train"][0]


def test_equal_parts_share_work_and_a_part_ignores_its_neighbours(run, svms):
    outcome = run({"other": {**ABCD, "draw": 1}, "a": ABCD, "b": {**ABCD, "draw": 0, "scale": "raw"}})
    assert len(svms) == 2
    assert (
        scored(outcome)["a"]
        == scored(outcome)["b"]
        == scored(run({"a": ABCD}))["a"]
        != scored(outcome)["other"]
    )


@pytest.mark.parametrize("estimator", [STUMPS, NEURAL])
def test_test_rows_do_not_affect_what_is_fitted(run, svms, estimator):
    parts = {"plain": ABCD, "other": {**ABCD, "orthogonalise": True, "scale": "normalised"}}
    X, y = mixed(100, seed=9)
    first, second = (
        run(parts, estimator),
        run(parts, estimator, replace(DATA, test=BinaryPart(5 * X, y, None))),
    )
    assert scored(first) != scored(second)
    for one, other in zip(svms[:2], svms[2:], strict=True):
        np.testing.assert_array_equal(one.coef_, other.coef_)


def test_a_neural_kernel_reports_alignment_and_too_many_landmarks_are_all_there_are(run):
    outcome = run({str(size): {**ABCD, "landmarks": size} for size in (20, 80, 81)}, NEURAL)
    assert scored(outcome)["81"] == scored(outcome)["80"] != scored(outcome)["20"]
    assert outcome.facts["fewer_landmarks"] == {"81": 80}
    assert 0 < json.loads(json.dumps(outcome.facts))["alignment"] <= 1


def test_stage_b_is_skipped_without_unlabelled_rows(run):
    outcome = run({"a": {"stages": "AD"}, "b": ABCD}, data=replace(DATA, unlabelled=DATA.unlabelled[:0]))
    assert list(scored(outcome)) == ["a"]
    assert "there are none" in outcome.skipped["b"]


def test_the_effective_rank_is_that_of_the_training_rows_principal_axes(run):
    phi = STUMPS().fit(DATA.train.X, DATA.train.y).transform(DATA.train.X).toarray()
    shares = PCA().fit(phi).explained_variance_ratio_
    assert run({}, effective_rank=True).facts["effective_rank"] == pytest.approx(1 / (shares @ shares), 1e-4)
    assert "effective_rank" not in run({}).facts


def test_effective_rank_by_hand():
    star = 7 + np.vstack(
        [np.eye(4), -np.eye(4)]
    )  # Equally far along four axes, about a centre that is not 0.
    assert effective_rank(star @ star.T) == pytest.approx(4)
    assert effective_rank(np.ones((3, 3))) == 0


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_an_unconverged_svm_gives_no_result(run, monkeypatch):
    monkeypatch.setattr(pipelines, "LinearSVM", partial(LinearSVM, max_iter=1))
    outcome = run({"part": ABCD})
    assert not scored(outcome)
    assert "did not converge" in outcome.skipped["part"]


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"stages": "AB"}, "choose from A,"),
        ({"stages": "ABD"}, "number of landmarks"),
        ({**ABCD, "scale": "big"}, "raw, normalised"),
        ({**ABCD, "orth": True}, "unknown settings: orth"),
        ({"stages": "AD"}, "Only RankBoost"),
    ],
)
def test_bad_parts(run, part, message):
    with pytest.raises(UserError, match=message):
        run({"part": part}, NEURAL)
