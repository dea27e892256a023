"""adios-plus beside the tuned MLP, on validation rows."""

import numpy as np
import pytest

from baselines import MLP
from baselines.adios_plus import ADIOSPlus
from benchmarks.data.store import load
from benchmarks.metrics import macro_f1, micro_f1, precision_at_k
from benchmarks.records import locations, storage
from benchmarks.records.reference import Reference
from scripts.speed.real import prepared


@pytest.mark.slow
def test_adios_plus_leads_on_every_metric(mirror, tmp_path):
    folder = prepared("delicious", tmp_path, threads=1)
    data, fingerprints = load(folder), storage.read_json(folder / "summary.json")["fingerprints"]
    X, Y, points = data.validation.X, data.validation.Y, {}
    for name, method in ("mlp", MLP), ("adios-plus", ADIOSPlus):
        model = method(**Reference(locations.reference()).settings(name, fingerprints), random_state=0)
        model.fit(data.train.X, data.train.Y, X_val=X, Y_val=Y)
        scores, predicted = model.decision_function(X), model.predict(X)
        precisions = [precision_at_k(Y, scores, k) for k in (1, 5, 10)]
        points[name] = 100 * np.array([macro_f1(Y, predicted), micro_f1(Y, predicted), *precisions])
    assert (points["adios-plus"] > points["mlp"]).all()
