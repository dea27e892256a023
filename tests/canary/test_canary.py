"""Every method, through the whole workflow, gives the values stored beside this file.

It catches what makes no fit stale: the harness, and the libraries. It always runs on the built-in data.
Where there is a mirror, the multi-label methods run on Emotions too.
"""

import json
import tempfile
from collections import defaultdict
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from statistics import median

import pytest

from benchmarks import config
from benchmarks.analysis.loading import LoadedResults
from benchmarks.config import methods
from benchmarks.records.results import Results
from tests.workflow.project import ROOT, WithMirror

VALUES = Path(__file__).with_name("values.json")
TOLERANCE = 0.0005  # A twentieth of a point.
# Another processor may break a near tie the other way, which moves most metrics by a whole row's worth.
A_FEW_ROWS = 0.01
SMOOTH = ("mean score", "log_loss", "auc")
METHODS = methods.discover(config.load({})["methods"], ROOT)
DATASETS = {"multilabel": ["digits", "emotions"], "binary": ["digit-parity"]}
HAS_MIRROR = (ROOT.parent / "shared/data").is_dir()
NEEDS = {"label-tree": "napkinxc", "boosted-trees": "lightgbm", "tabm": "tabm"}
# Rounding differs between processors. Long training turns that into another result, and so does a wide layer:
# among its many gradients one is nearly zero, and Adagrad's first step goes by the sign alone.
SHORT = """
networks: {device: cpu, precision: float32}
methods:
  mlp: {params: &small {max_epochs: 3, hidden: 32}}
  mlp-asl: {params: *small}
  c-gmvae: {params: {<<: *small, embedding: 16}}
  tabm: {params: {<<: *small, n_members: 4}}
  mlp-matched: {params: {max_epochs: 3}}
  adios-mbc: {params: {<<: *small, h0: 16}}
  adios-plus: &few {params: {<<: *small, h0: 16, n_networks: 2, others: [sharp-ridge, l1], rounds: 3}}
  mlp-plus: *few
  mlp-authors: {params: {max_epochs: 3, layers: [[32, 0.5, true]]}}
  adios-authors: {params: {max_epochs: 3, hidden: [32, 0.5, true], h0: [16, 0.5, false]}}
  boosted-trees: {params: {max_rounds: 10}}
  neural-5: &brief {params: {n_epochs: 2}}
  neural-20-20: *brief
  neural-100-10: *brief
"""

pytestmark = pytest.mark.xdist_group("canary")


def measure(folder, *, with_mirror):
    """The values of each method, by dataset."""
    project = WithMirror.copied(folder)  # The reference run would lend its tuned settings.
    project.write("short.yaml", SHORT)
    names = [n for n in METHODS if METHODS[n].task == "multilabel" and find_spec(NEEDS.get(n, "adios"))]
    datasets = ["digits", "emotions"] if with_mirror else ["digits"]
    multilabel = ("--datasets", ",".join(datasets), "--experiments", "table4", "--methods", ",".join(names))
    # The poster's kernels run by themselves, in the experiments that name them.
    binary = ("--datasets", "digit-parity", "--experiments", "ssfl-baselines,ssfl-method")
    for options in multilabel, binary:
        project.run("demo", "--configfile", "short.yaml", *options)
    # As stored, since this process has the reference run and would judge the settings by it.
    results, values = LoadedResults(Results.load(project.work / "results/demo")), defaultdict(dict)
    for row in results.metrics.query("metric not in ('fit_seconds', 'peak_rss_mb')").itertuples():
        values[f"{row.method} on {row.dataset}"][f"{row.metric} {row.setting}".strip()] = row.value
    for dataset, name in product(datasets, names):
        # A metric moves only when a decision or an order does. These move with every score.
        found = results.predictions(dataset, name)
        means = {f"mean score if {y}": float(found.scores[found.truth == y].mean()) for y in (0, 1)}
        values[f"{name} on {dataset}"] |= means
    return values


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return measure(tmp_path_factory.mktemp("canary"), with_mirror=HAS_MIRROR)


@pytest.fixture(scope="module")
def stored():
    return json.loads(VALUES.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("method", "dataset"), [(name, dataset) for name in METHODS for dataset in DATASETS[METHODS[name].task]]
)
def test_a_method_gives_its_stored_values(measured, stored, method, dataset):
    pytest.importorskip(NEEDS.get(method, "adios"))
    if dataset == "emotions" and not HAS_MIRROR:
        pytest.skip("needs the real datasets")
    name = f"{method} on {dataset}"
    if name not in stored:
        pytest.skip("A new method has no values yet: python -m tests.canary.test_canary")
    assert measured[name] == {
        metric: pytest.approx(value, abs=TOLERANCE if metric.startswith(SMOOTH) else A_FEW_ROWS)
        for metric, value in stored[name].items()
    }


def test_no_metric_moves_for_most_methods(measured, stored):
    """A broken tie touches a method here and there, whereas a change of the harness touches them all."""
    moves = defaultdict(list)
    for name in measured.keys() & stored.keys():
        dataset = name.partition(" on ")[2]
        for metric, value in stored[name].items():
            moves[dataset, metric].append(abs(measured[name][metric] - value))
    assert moves
    assert [key for key, sizes in moves.items() if median(sizes) > TOLERANCE] == []


if __name__ == "__main__":
    values = json.loads(VALUES.read_text(encoding="utf-8"))  # What cannot be measured here stays.
    with tempfile.TemporaryDirectory() as scratch:
        for name, own in measure(Path(scratch), with_mirror=HAS_MIRROR).items():
            values[name] = {key: round(value, 6) for key, value in own.items()}
    lines = (f" {json.dumps(name)}: {json.dumps(values[name])}" for name in sorted(values))
    VALUES.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
