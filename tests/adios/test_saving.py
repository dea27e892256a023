"""Saving a user's own estimator, and refusing what cannot be saved or must not be loaded."""

import json
import subprocess
import sys
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal, assert_equal
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import baselines
from adios.base import MultiLabelEstimator
from baselines.prior import LabelPrior
from tests.baselines.methods import learnable

X, Y = learnable(60, n_labels=3)


class Holder(MultiLabelEstimator):
    def __init__(self, *, held=None, weight=0.5):
        self.held = held
        self.weight = weight

    def _fit(self, X, Y):
        if hasattr(self.held, "fit"):
            self.held.fit(X, Y.toarray().astype(int))

    def _scores(self, X):
        return self.held.predict(X) if hasattr(self.held, "fit") else self.weight * X[:, :3]


class Pair(NamedTuple):
    left: int
    right: str


@dataclass(frozen=True, slots=True)
class Node:
    cut: float
    children: tuple


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.adios"


def round_trip(held, path):
    Holder(held=held).fit(X, Y).save(path)
    return baselines.load(path)


def rewrite(path, change):
    with np.load(path) as stored:
        arrays = dict(stored)
    header = json.loads(arrays["header"].item())
    change(header["model"])
    with path.open("wb") as file:
        np.savez(file, **arrays | {"header": json.dumps(header)})


@pytest.mark.parametrize(
    "held",
    [
        [None, True, 2**70, -0.5, float("inf"), "mön", b"\x00\xff"],
        {1: "a", (2, 3): {4}, "class": "os:system"},
        Counter("aab"),
        defaultdict(list, a=[1]),
        (range(1, 9, 2), slice(None, 3)),
        np.float32(0.1),
        np.float64,
        np.array(["a", None], dtype=object),
        np.asfortranarray(X),
        np.zeros(2, dtype=[("a", "i4"), ("b", "f8")]),
        Pair(1, "a"),
        Node(0.5, (Node(1.0, ()),)),
    ],
    ids=lambda held: type(held).__name__,
)
def test_plain_values_come_back_as_they_were(held, path):
    found = round_trip(held, path).held
    assert type(found) is type(held)
    assert_equal(found, held)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix])
def test_a_sparse_matrix_keeps_its_form(form, path):
    found = round_trip(form(Y), path).held
    assert type(found) is form
    assert_array_equal(found.toarray(), Y)


@pytest.mark.parametrize("make", [np.random.RandomState, np.random.default_rng])
def test_a_generator_goes_on_where_it_stopped(make, path):
    random = make(3)
    random.random(5)
    assert round_trip(random, path).held.random() == random.random()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "inner",
    [
        make_pipeline(StandardScaler(), TruncatedSVD(3), Ridge()),
        OneVsRestClassifier(LogisticRegression()),
        OneVsRestClassifier(SVC()),
        OneVsRestClassifier(GaussianNB()),
        RandomForestClassifier(3),
        ExtraTreesRegressor(3),
        KNeighborsClassifier(algorithm="kd_tree"),
        KNeighborsClassifier(algorithm="brute"),
        MLPClassifier(4, max_iter=5),
    ],
    ids=lambda inner: type(inner).__name__,
)
def test_a_baseline_made_of_scikit_learn_saves(inner, path):
    assert_array_equal(round_trip(inner, path).held.predict(X), inner.predict(X))


def test_torch_layers_save(path):
    layers = torch.nn.Sequential(torch.nn.Linear(9, 4), torch.nn.BatchNorm1d(4), torch.nn.Dropout()).eval()
    assert torch.equal(round_trip(layers, path).held(torch.tensor(X)), layers(torch.tensor(X)))


def test_what_cannot_be_saved_is_named_and_the_old_file_stays(path):
    before = round_trip("old", path).held
    loop = []
    loop.append(loop)
    for held, cause in [({"f": len}, r"Holder\.held\['f'\], which is a"), (loop, "holds itself")]:
        with pytest.raises(ValueError, match=cause):
            Holder(held=held).fit(X, Y).save(path)
    with pytest.raises(NotFittedError):
        Holder().save(path)
    assert list(path.parent.iterdir()) == [path] and baselines.load(path).held == before


def test_a_full_disk_leaves_the_old_file(path, monkeypatch):
    def fill(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    round_trip("old", path)
    monkeypatch.setattr(np, "savez", fill)
    with pytest.raises(OSError, match=r"No space.*model\.adios"):
        round_trip("new", path)
    assert list(path.parent.iterdir()) == [path] and baselines.load(path).held == "old"


@pytest.mark.parametrize(
    "name", ["subprocess:Popen", "os:system", "zipfile:ZipFile", "adios.common.saving:Path"]
)
def test_a_file_cannot_name_other_code(name, path):
    round_trip(None, path)
    rewrite(path, lambda model: model["attributes"].update(held={"class": name, "attributes": {}}))
    with pytest.raises(ValueError, match=rf"Cannot load .*{name.partition(':')[2]}"):
        baselines.load(path)


def test_a_file_imports_no_module_of_its_choosing(path, monkeypatch):
    (path.parent / "uninvited.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(path.parent)
    round_trip(None, path)
    rewrite(path, lambda model: model.update({"class": "uninvited:Model"}))
    with pytest.raises(ValueError, match=r"needs the class Model of uninvited\. If that code is yours"):
        baselines.load(path)


def test_a_class_loads_its_own_models_from_any_module_and_no_others(path):
    round_trip("kept", path)
    rewrite(path, lambda model: model.update({"class": "__main__:Holder"}))
    assert Holder.load(path).held == "kept"
    LabelPrior().fit(X, Y).save(path)
    with pytest.raises(ValueError, match="holds a LabelPrior, not a Holder"):
        Holder.load(path)


def test_a_parameter_newer_than_the_file_has_its_default(path):
    round_trip(None, path)
    rewrite(path, lambda model: model["attributes"].pop("weight"))
    assert baselines.load(path).weight == 0.5


def test_damage_anywhere_is_refused_or_harmless(path):
    model = LabelPrior().fit(X, Y)
    model.save(path)
    whole, refused = path.read_bytes(), 0
    places = range(0, len(whole), 11)
    for place in places:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :])
        try:
            loaded = baselines.load(path)
        except ValueError as error:
            refused += "model.adios is not a saved model, or is damaged" in str(error)
        else:  # A zip file's dates, for one, have no checksum.
            assert_array_equal(loaded.decision_function(X), model.decision_function(X))
            assert_array_equal(loaded.predict(X), model.predict(X))
    assert refused > len(places) / 2


def test_a_file_that_would_unpack_beyond_its_size_is_refused(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("header.npy", bytes(10**6))
    with pytest.raises(ValueError, match="is not a saved model"):
        baselines.load(path)


@pytest.mark.slow
def test_loading_a_linear_model_needs_no_torch(path):
    baselines.PLST().fit(X, Y).save(path)
    code = "import sys, baselines; baselines.load(sys.argv[1]); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 0
