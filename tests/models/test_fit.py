import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import baselines
from benchmarks.data.store import Part
from benchmarks.errors import UserError
from benchmarks.jobs.fits._predicting import Recorder
from benchmarks.metrics import scoring
from benchmarks.models import fitting
from tests.models.conftest import LABELS, cli, predicted, things

OWN = '''
import numpy as np
from scipy import sparse
from adios.base import MultiLabelEstimator

class Spy(MultiLabelEstimator):
    """Learns nothing unless `skill` is 1, and keeps the rows that it was given."""

    search_space = {"skill": [0, 1, -1]}

    def __init__(self, *, skill=0, random_state=None):
        self.skill, self.random_state = skill, random_state

    def _fit_with_validation(self, X, Y, X_val, Y_val):
        self.train_, self.validation_ = X, X_val
        self.fitted_ = None

    def _scores(self, X):
        assert sparse.issparse(X) == sparse.issparse(self.train_)
        X = X.toarray() if sparse.issparse(X) else X
        return 0.5 + 0.4 * self.skill * np.sign(X[:, :2])
'''


@pytest.fixture
def own():
    Path("baselines").mkdir()
    Path("baselines/spy.py").write_text(OWN)
    X = np.random.default_rng(0).normal(size=(200, 2))
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "site": np.arange(200) // 10})
    frame.assign(twin=frame.site, A=1 * (frame.a > 0), B=1 * (frame.b > 0)).to_csv("own.csv", index=False)
    return "spy own.csv --labels A,B --out model"


@pytest.mark.parametrize(("options", "skill"), [("", 1), ("--no-tune", 0), ("--configfile fixed.yaml", -1)])
def test_tuning_chooses_on_validation_rows_what_is_not_fixed(own, options, skill, caplog):
    Path("fixed.yaml").write_text("methods: {spy: {params: {skill: -1}}}")
    cli(f"fit {own} --seed 7 {options}")
    assert baselines.load("model").get_params() == {"skill": skill, "random_state": 7}
    assert re.search(r"\d+ validation rows choose the", caplog.text)


def test_a_trial_scores_at_every_aim_as_in_a_run():
    random = np.random.default_rng(0)
    scores = random.random((60, 8), dtype=np.float32)
    part = Part(scores, sparse.csr_array(random.random((60, 8)) < scores**2, dtype="f"), None, np.arange(60))
    found = Recorder(part, list("abcdefgh"), 100).of(part, [(slice(0, 60), scores, scores > 0.7)])
    values = scoring.trial_values(found, found)
    for aim in scoring.AIMS:
        assert fitting._score(found, aim) == pytest.approx(scoring.trial_at(values, aim)["validation"][aim])


def test_a_large_dataset_gets_as_few_settings_as_in_a_run(own, caplog):
    Path("config.yaml").write_text("size_rule: [{from: 500, candidates: 2}]")
    caplog.set_level("INFO")
    cli(f"fit {own} --configfile config.yaml")
    assert re.findall(r"trial \d of \d", caplog.text) == ["trial 1 of 2", "trial 2 of 2"]


def test_a_borrower_takes_the_lenders_tuned_settings(own):
    Path("baselines/double.py").write_text(OWN.replace("[0, 1, -1]", "[-1]"))
    Path("config.yaml").write_text("methods: {double: {borrow: {method: spy}}}")
    cli("fit double own.csv --labels A,B --out model --configfile config.yaml")
    assert baselines.load("model").skill == 1


def test_every_row_is_used_once_and_groups_stay_whole(own):
    cli(f"fit {own} --group site")
    spy, rows = baselines.load("model"), pd.read_csv("own.csv")
    assert_allclose(sorted([*spy.train_[:, 0], *spy.validation_[:, 0]]), sorted(rows.a), rtol=1e-6)
    assert 0.15 < len(spy.validation_) / len(rows) < 0.25
    assert not set(spy.train_[:, 2]) & set(spy.validation_[:, 2])


def test_a_users_baseline_is_found_again_or_asked_for(own, caplog):
    cli(f"fit baselines/spy.py {own.removeprefix('spy')}")
    truth = pd.read_csv("own.csv")[["A", "B"]]
    assert ((predicted("model own.csv --scores") > 0.5) == truth).all(axis=None)
    assert "has changed" not in caplog.text
    Path("elsewhere").mkdir()
    Path("baselines").rename("elsewhere/baselines")
    with pytest.raises(UserError, match="needs the baseline 'spy'"):
        cli("predict model own.csv")
    Path("elsewhere/baselines/spy.py").write_text(OWN + "EDITED = True\n")
    cli("predict model own.csv --workdir elsewhere")
    assert "spy.py has changed since the model was fitted" in caplog.text


def test_new_rows_have_the_form_of_the_training_rows(own):
    Path("own.svm").write_text(
        "".join(f"{n % 2} 0:{1 - 2 * (n % 2)} 1:{2 * (n % 2) - 1}\n" for n in range(20)) + "0,1 0:1 1:1\n"
    )
    cli("fit spy own.svm --out model")
    np.savez("new.npz", X=np.array([[1.0, -1]]))
    assert_allclose(predicted("model new.npz --scores"), [[0.9, 0.1]], atol=1e-6)


def test_a_baseline_that_cannot_be_saved_stops_at_its_first_trial(own, caplog):
    Path("baselines/spy.py").write_text(OWN.replace("self.fitted_ = None", "self.fitted_ = lambda: 0"))
    things().to_csv("things.csv", index=False)
    cli("fit prior things.csv --labels -3 --out model --no-tune")
    old = Path("model").read_bytes()
    with pytest.raises(UserError, match=r"Cannot save Spy\.fitted_, which is a builtins\.function"):
        cli(f"fit {own}")
    assert Path("model").read_bytes() == old and "scores" not in caplog.text


def test_a_scikit_learn_estimator_of_the_configuration():
    things().to_csv("train.csv", index=False)
    Path("config.yaml").write_text("methods: {tree: {estimator: sklearn.tree.DecisionTreeClassifier}}")
    cli("fit tree train.csv --labels -3 --out model --configfile config.yaml")
    is_right = (predicted("model train.csv --scores").to_numpy() == things()[LABELS]).all(axis=1)
    assert is_right.sum() >= 0.8 * things()[LABELS].any(axis=1).sum()  # A full tree knows its training rows.


def test_a_dataset_of_the_catalogue():
    cli("fit plst digits --out model --no-tune")
    estimator = baselines.load("model")
    X = np.random.default_rng(0).random((5, estimator.n_features_in_), np.float32)
    np.savez("new.npz", X=X)
    assert_allclose(predicted("model new.npz --scores"), estimator.decision_function(X), atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bre train.csv --labels -3 --out m", "Did you mean 'br'"),
        ("k-means train.csv --labels -3 --out m", "k-means is for the binary task"),
        ("br digit-parity --out m", "digit-parity is a binary task"),
        ("br digit --out m", "Did you mean 'digits'"),
        ("br digits --text a --out m", "--text describes a data file"),
        ("br absent.csv --out m", "no file"),
        ("br train.csv --out m", "--labels"),
        ("br train.csv --labels -3 --out train.csv", "would replace train.csv"),
        ("br tiny.csv --labels -3 --out m", "too few rows"),
        ("br train.csv --labels -3 --out m --configfile bad.yaml", "br: C.* must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    things().to_csv("train.csv", index=False)
    things(2).to_csv("tiny.csv", index=False)
    Path("bad.yaml").write_text("methods: {br: {params: {C: -1}}}")
    with pytest.raises(UserError, match=message):
        cli(f"fit {arguments}")
    assert not Path("m").exists()
