"""Every method, through the whole workflow, gives the values stored beside this file.

It catches what a fit's fingerprint leaves out: the harness, and the libraries. The multi-label methods
run on Emotions, and the poster's on the built-in task of real handwritten digits.
"""

import json
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks import config, load_results
from benchmarks.config import methods
from tests.workflow.project import ROOT, WithMirror

VALUES = Path(__file__).with_name("values.json")
TOLERANCE = 0.0005  # A twentieth of a point.
METHODS = methods.discover(config.load({})["methods"], ROOT)
NEEDS = {"label-tree": "napkinxc"}
# Rounding differs between processors. Long training turns that into another result, and so does a wide layer:
# among its many gradients one is nearly zero, and Adagrad's first step goes by the sign alone.
SHORT = """
networks: {device: cpu, precision: float32}
methods:
  mlp: {params: &small {max_epochs: 3, hidden: 32}}
  mlp-matched: {params: {max_epochs: 3}}
  adios-mbc: {params: {<<: *small, h0: 16}}
  adios-plus: &few {params: {<<: *small, h0: 16, n_networks: 2}}
  mlp-plus: *few
  neural-5: &brief {params: {n_epochs: 2}}
  neural-20-20: *brief
  neural-100-10: *brief
"""

pytestmark = pytest.mark.xdist_group("canary")


def measure(folder):
    project = WithMirror.copied(folder)  # The reference run would lend its tuned settings.
    project.write("short.yaml", SHORT)
    names = [name for name in METHODS if find_spec(NEEDS.get(name, "adios"))]
    for task, options in {
        "multilabel": ("--datasets", "emotions", "--experiments", "table4"),
        "binary": ("--datasets", "digit-parity", "--experiments", "ssfl-baselines,ssfl-method"),
    }.items():
        # The poster's kernels run by themselves, in the experiments that name them.
        named = ["--methods", ",".join(name for name in names if METHODS[name].task == task)]
        project.run("demo", "--configfile", "short.yaml", *options, *named * (task == "multilabel"))
    results, values = load_results(project.work / "results/demo"), {}
    for row in results.metrics.query("metric not in ('fit_seconds', 'peak_rss_mb')").itertuples():
        values.setdefault(row.method, {})[f"{row.metric} {row.setting}".strip()] = row.value
    for name in (name for name in names if METHODS[name].task == "multilabel"):
        # A metric moves only when a decision or an order does. These move with every score.
        found = results.predictions("emotions", name)
        values[name] |= {f"mean score if {y}": float(found.scores[found.truth == y].mean()) for y in (0, 1)}
    return values


@pytest.fixture(scope="module")
def measured(mirror, tmp_path_factory):
    return measure(tmp_path_factory.mktemp("canary"))


@pytest.mark.parametrize("method", METHODS)
def test_a_method_gives_its_stored_values(measured, method):
    pytest.importorskip(NEEDS.get(method, "adios"))
    stored = json.loads(VALUES.read_text(encoding="utf-8"))
    if method not in stored:
        pytest.skip("A new method has no values yet: python -m tests.canary.test_canary")
    assert measured[method] == pytest.approx(stored[method], abs=TOLERANCE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rounded = {m: {k: round(v, 6) for k, v in own.items()} for m, own in measure(Path(scratch)).items()}
    lines = (f" {json.dumps(method)}: {json.dumps(rounded[method])}" for method in sorted(rounded))
    VALUES.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
