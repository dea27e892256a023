"""Scoring a stored fit again, with the user's own metrics too."""

import subprocess
import sys

import pytest

from benchmarks.errors import UserError
from benchmarks.jobs.evaluate import evaluate
from benchmarks.jobs.task import Scoring
from benchmarks.metrics import own
from benchmarks.records import formats, predictions
from tests.metrics.test_built_in import made_up, predicted

Y, SCORES = made_up(20, 300, tied=False)
HEAD = 'from benchmarks.metrics import metric\n\n@metric(takes="decisions", better="lower")\n'
SOUND = HEAD + "def f(Y, predicted):\n    return abs(Y.sum(axis=1) - predicted.sum(axis=1)).mean()\n"


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "records/data/method/fit-0-abc.json"
    empty = {key: {} for key in ("fingerprints", "parts", "skipped", "facts", "hyperparameters")}
    formats.write(path, {"run": {"job": "multilabel"}, "has_scores": True} | empty)
    predictions.write(formats.scores_file(path), {"": predicted(Y, SCORES)})
    yield path
    for name in [name for name in sys.modules if name.startswith("user_metrics")]:
        del sys.modules[name]


def scored(record, **sources):
    folder = record.parents[3] / "metrics"
    folder.mkdir(exist_ok=True)
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    files = {name: path for name, path in own.discover(folder.parent).items() if name in sources}
    evaluate(record, Scoring(folder.parent, files, {"replicates": 20}))
    return formats.read_record(record)


def test_a_users_metric_is_added_and_outlives_its_file(record):
    built_in = scored(record)["parts"][""]
    expected = abs(Y.sum(axis=1) - (SCORES > 0.6).sum(axis=1)).mean()
    with_own = scored(record, count_error=SOUND)
    assert with_own["parts"][""] == built_in | {"count_error": pytest.approx(expected)}
    assert with_own["metrics"]["count_error"] == {"better": "lower"}
    (record.parents[3] / "metrics/count_error.py").unlink()
    assert scored(record)["parts"] == with_own["parts"]
    assert formats.read_arrays(record)["|p@3"].shape == (20,)


def test_a_users_metric_is_worked_out_again_when_a_file_that_it_reads_changes(record, tmp_path):
    reads = HEAD + "def f(Y, p):\n    return float(open('cost.txt').read())"
    for cost in 1, 2:
        (tmp_path / "cost.txt").write_text(str(cost))
        assert scored(record, cost=reads)["parts"][""]["cost"] == cost


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("raises", HEAD + "def f(Y, p):\n    1 / 0", "raises.py failed. ZeroDivisionError"),
        ("exits", "import sys; sys.exit(0)", r"It called sys.exit\(0\)"),
        ("unmarked", "def f(Y, p):\n    return 1", "must mark one function"),
        ("array", HEAD + "def f(Y, p):\n    return Y.sum(axis=0)", r"not an array of shape \(300,\)"),
        ("nothing", HEAD + "def f(Y, p):\n    pass", "one number, not None"),
        ("misspelt", SOUND.replace("decisions", "labels"), "`takes` must be"),
        ("lrap", SOUND, "name of a built-in metric"),
    ],
)
def test_a_broken_metric_fails_alone(record, name, source, message):
    with pytest.raises(UserError, match=message):
        scored(record, **{name: source, "sound": SOUND})
    stored = formats.read_record(record)
    assert {"sound", "lrap"} <= stored["parts"][""].keys() and name not in stored["scored_by"]


def test_a_value_that_cannot_be_had_is_left_out_with_the_reason(record):
    stored = scored(record, nan=HEAD + "def f(Y, p):\n    return float('nan')")
    assert "nan" not in stored["parts"][""] and "NaN" in stored["metrics"]["nan"]["left_out"]
    predictions.write(formats.scores_file(record), {"": predicted(Y, SCORES, matrix_mb=0)})
    assert "matrix_mb" in scored(record, sound=SOUND)["metrics"]["sound"]["left_out"]


def test_damaged_predictions_make_way_for_another_fit(record):
    formats.scores_file(record).write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(UserError, match="Run again"):
        scored(record)
    assert not formats.scores_file(record).exists()


def test_evaluating_needs_neither_torch_nor_the_data():
    program = "import sys, benchmarks.jobs.evaluate; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"torch", "sklearn", "benchmarks.data"} & set(loaded.stdout.split())
