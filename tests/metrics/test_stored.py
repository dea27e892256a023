"""The file that holds a fit's predictions."""

import json
import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest
from scipy import sparse

from benchmarks.errors import UserError
from benchmarks.records import predictions
from benchmarks.records.formats import Damaged
from benchmarks.records.predictions import Predictions
from tests.metrics.test_built_in import predicted

G2 = np.arange(299, 0, -2)


def fit(matrix_mb=np.inf, n_rows=200):
    """Like a network's on Delicious: few true labels, and scores over several orders of magnitude."""
    random = np.random.default_rng(0)
    names, parts = np.array([f"é{n}" for n in range(300)]), {}
    for part in "validation", "":
        scores = (1 / (1 + np.exp(random.normal(5, 2, (n_rows, 300))))).astype(np.float32)
        Y = random.random(scores.shape) < scores
        parts[part] = replace(predicted(Y, scores, matrix_mb=matrix_mb), label_names=names)
    return parts | {
        "g2": replace(predicted(Y[:, G2], scores[:, G2]), label_names=names[G2]),
        "threshold=fixed": replace(parts[""], scores=None, decisions=sparse.csr_array(Y.shape)),
    }


def contents(found):
    values = [getattr(found, field.name) for field in fields(found)]
    return [value.toarray() if sparse.issparse(value) else value for value in values]


def written(path, parts):
    predictions.write(path, parts)
    return path.stat().st_size


@pytest.mark.parametrize(("matrix_mb", "g2_shift"), [(np.inf, 0), (np.inf, 1), (0, 0)])
def test_every_part_comes_back_equal(matrix_mb, g2_shift, tmp_path):
    parts = fit(matrix_mb, n_rows=20)
    parts["g2"] = replace(parts["g2"], scores=parts["g2"].scores + g2_shift)
    parts["poster"] = Predictions(sparse.csr_array([[1], [0]]), np.array([[1e-300], [0.1]]))
    predictions.write(tmp_path / "fit.npz", parts)
    for part in parts:
        ((_, found),) = predictions.read(tmp_path / "fit.npz", part)
        np.testing.assert_equal(contents(found), contents(parts[part]))


def test_scores_are_compressed_and_stored_once(tmp_path):
    parts = fit(n_rows=1000)
    assert written(tmp_path / "fit.npz", parts | {"again": parts[""]}) < 0.9 * 2 * parts[""].scores.nbytes


@pytest.mark.parametrize("matrix_mb", [100, 0])
def test_the_estimate_is_a_little_above_the_size(matrix_mb, tmp_path):
    parts = fit(matrix_mb, n_rows=1000)
    size = written(tmp_path / "fit.npz", {part: parts[part] for part in ("", "validation")}) / 1e6
    assert size < predictions.estimated_mb(2000, 300, matrix_mb) < 1.5 * size


def test_the_estimate_loads_no_large_library():
    program = "import sys, benchmarks.records.predictions; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"scipy.sparse", "pyarrow"} & set(loaded.stdout.split())


def test_a_file_of_format_2_is_read(tmp_path):
    part = {"truth": ["marks", "0", "1", "2"], "scores": ["best", "3", "4", "5"], "rows": ["array", "6"]}
    heading = json.dumps({"format_version": 2, "parts": {"": part}}).encode()
    arrays = [[2], [0, 1], [1, 3], [[2, 0]], [[0.5, 0.25]], [0.125], [7]]
    named = {str(number): array for number, array in enumerate(arrays)}
    np.savez(tmp_path / "fit.npz", heading=np.frombuffer(heading, np.uint8), **named)
    ((_, found),) = predictions.read(tmp_path / "fit.npz")
    assert (found.truth.toarray().tolist(), found.rows.tolist()) == ([[0, 0, 1]], [7])
    assert found.scores.filled(slice(1), 3).tolist() == [[0.25, 0.125, 0.5]]


def test_a_newer_releases_file_is_not_taken_for_damaged(tmp_path):
    np.savez(tmp_path / "fit.npz", heading=np.frombuffer(b'{"format_version": 99}', np.uint8))
    with pytest.raises(UserError, match="Upgrade") as raised:
        list(predictions.read(tmp_path / "fit.npz"))
    assert not isinstance(raised.value, Damaged)


@pytest.mark.parametrize("damage", ["one bit", "cut short", "no archive"])
def test_damage_is_found(damage, tmp_path):
    path = tmp_path / "fit.npz"
    middle = written(path, fit()) // 4
    content = bytearray(path.read_bytes())
    content[middle] ^= 1
    path.write_bytes({"one bit": content, "cut short": content[:middle], "no archive": b"words"}[damage])
    with pytest.raises(Damaged):
        list(predictions.read(path))
