"""The kinds of multi-label fit: what each predicts, and that test rows decide nothing."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.tree import DecisionTreeClassifier

from adios import ADIOSClassifier, mbc_order
from baselines import BinaryRelevance
from benchmarks.data import read
from benchmarks.data.store import Dataset, Part
from benchmarks.errors import UserError
from benchmarks.jobs import estimators
from benchmarks.jobs.fits import Job, known, multilabel, partition, targets
from benchmarks.jobs.fits._foreign import under_protocol
from tests.metrics.scored import scored


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 6)).astype(np.float32)
    Y = sparse.csr_array(
        X @ random.normal(size=(6, 12)) + random.normal(size=(300, 12)) > 1, dtype=np.float32
    )
    parts = (Part(X[rows], Y[rows], None, rows) for rows in np.split(np.arange(300), [180, 240]))
    return Dataset(*parts, label_names=list("abcdefghijkl"))


def test_the_test_rows_labels_change_no_partition_or_model(data, monkeypatch):
    def fitted_on(dataset):
        for module in (multilabel, partition):
            monkeypatch.setattr(module, "load", lambda _: dataset)
        network = small_adios()
        job = Job(None, 0, {}, lambda: network)
        order = partition.run(replace(job, options={"k": 2, "gain": "marginal"})).facts["order"]
        score = scored(multilabel.run(replace(job, label_order=order)))[""]["p@5"]
        X = data.test.X
        return score, (order.tolist(), network.decision_function(X).tolist(), network.predict(X).tolist())

    flipped = replace(data, test=replace(data.test, Y=sparse.csr_array(1 - data.test.Y.toarray())))
    (score, fitted), (other_score, other_fitted) = fitted_on(data), fitted_on(flipped)
    assert fitted == other_fitted
    assert score + other_score == pytest.approx(1)


def test_table_3_predicts_g2_from_the_true_labels_of_g1(data, monkeypatch):
    monkeypatch.setattr(multilabel, "load", lambda _: data)
    order = mbc_order(data.train.Y)
    job = Job(None, 0, {"inputs": "g1", "g1_size": 5}, BinaryRelevance, order)
    train, validation, test = (
        (p.Y[:, order[:5]], p.Y[:, order[5:]]) for p in (data.train, data.validation, data.test)
    )
    predicted = BinaryRelevance().fit(*train, X_val=validation[0], Y_val=validation[1]).predict(test[0])
    expected = f1_score(test[1].toarray(), predicted, average="macro", zero_division=0)
    assert scored(multilabel.run(job))[""]["macro_f1"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("sklearn.ensemble.RandomForestClassifier", {"n_estimators": 10}),
        ("sklearn.linear_model.RidgeClassifier", {}),
        ("sklearn.linear_model.Ridge", {}),
        (
            "sklearn.multiclass.OneVsRestClassifier",
            {"estimator": {"estimator": "sklearn.svm.LinearSVC"}, "estimator__C": 2},
        ),
        (
            "sklearn.multioutput.MultiOutputClassifier",
            {"estimator": {"estimator": "sklearn.naive_bayes.GaussianNB"}},
        ),
    ],
)
def test_any_kind_of_scikit_learn_estimator_gives_scores(data, name, settings):
    estimator = estimators.build(name, settings, if_accepted={"random_state": 0})
    Y = np.column_stack([np.zeros(180), data.train.Y.toarray()])
    fitted = under_protocol(estimator).fit(sparse.csr_array(data.train.X), Y)
    scores = fitted.decision_function(sparse.csr_array(data.test.X))
    assert not scores[:, 0].any()
    assert roc_auc_score(data.test.Y.toarray(), scores[:, 1:]) > 0.8


def test_an_unknown_parameter_suggests_the_nearest():
    with pytest.raises(UserError, match="Did you mean 'dropout'"):
        estimators.build("adios.ADIOSClassifier", {"dropuot": 0.1}, if_accepted={})


def test_labels_past_the_127th_keep_their_places_in_scikit_learn(tmp_path):
    Y = np.random.default_rng(0).random((40, 140)) < 0.5
    np.savez(tmp_path / "wide.npz", X=np.eye(40), Y=Y)
    data, memoriser = read(tmp_path / "wide.npz"), OneVsRestClassifier(DecisionTreeClassifier())
    assert (memoriser.fit(data.X, data.Y).predict(data.X).toarray() == Y).all()
    fitted = under_protocol(memoriser).fit(data.X, data.Y, X_val=data.X, Y_val=data.Y)
    assert (fitted.decision_function(data.X) == Y).all()
    assert f1_score(Y, fitted.predict(data.X), average="macro") == 1


def small_adios():
    return ADIOSClassifier(hidden=8, h0=4, max_epochs=3, random_state=0)


@pytest.mark.parametrize("labels", ["all", "targets"])
def test_only_the_targets_are_scored_and_choose_the_cut(data, monkeypatch, labels):
    monkeypatch.setattr(targets, "load", lambda _: data)
    model = small_adios()
    outcome = targets.run(Job(None, 0, {"share": 0.25, "labels": labels}, model.set_params))
    wanted = np.sort(np.random.RandomState(0).permutation(12)[:3])
    assert labels == "targets" or model.g2_.tolist() == wanted.tolist()

    def f1s(part, cut):
        scores = model.decision_function(part.X)[:, wanted if labels == "all" else slice(None)]
        return [f1_score(part.Y.toarray()[:, wanted], scores > cut, average=a) for a in ("macro", "micro")]

    cut = outcome.facts["cut"]
    assert [scored(outcome)[""][f"{a}_f1"] for a in ("macro", "micro")] == pytest.approx(f1s(data.test, cut))
    assert (
        sum(f1s(data.validation, cut)) >= max(sum(f1s(data.validation, c / 32)) for c in range(4, 32)) - 1e-9
    )


def test_given_labels_are_true_ones_of_g1_and_are_not_scored(data, monkeypatch):
    monkeypatch.setattr(known, "load", lambda _: data)
    model, truth = small_adios(), data.test.Y.toarray()
    outcome = known.run(Job(None, 0, {"given": [0, 2]}, lambda: model))
    in_g1 = truth * np.isin(np.arange(12), model.g1_)
    one, two = (known.given(data.test.Y, model.g1_, count).toarray() for count in (1, 2))
    assert (one <= two).all() and (two <= in_g1).all()
    assert two.sum(axis=1).tolist() == np.minimum(in_g1.sum(axis=1), 2).tolist()
    for part, given in ("given=0", None), ("given=2", sparse.csr_array(two)):
        predicted = model.predict(data.test.X, known=given)
        expected = f1_score(truth[:, model.g2_], predicted[:, model.g2_], average="micro")
        assert scored(outcome)[part]["micro_f1"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("source", "settings", "rule"),
    [
        ("baselines.BinaryRelevance", {}, "frequency"),
        ("adios.ADIOSClassifier", {"hidden": 8, "h0": 4, "max_epochs": 2}, "frequency"),
        (
            "adios.ADIOSClassifier",
            {"hidden": 8, "h0": 4, "max_epochs": 2, "threshold": "adaptive"},
            "adaptive",
        ),
        ("sklearn.linear_model.Ridge", {}, "frequency"),
    ],
)
def test_every_method_has_the_common_rule_unless_its_settings_name_one(
    data, monkeypatch, source, settings, rule
):
    monkeypatch.setattr(multilabel, "load", lambda _: data)
    outcome = multilabel.run(Job(None, 0, {}, lambda: estimators.build(source, settings, if_accepted={})))
    scores = scored(outcome)
    assert outcome.facts["threshold"] == rule
    assert scores[""]["macro_f1"] == scores[f"threshold={rule}"]["macro_f1"]
    assert scores["threshold=frequency"]["macro_f1"] != scores["threshold=adaptive"]["macro_f1"]
