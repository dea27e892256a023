import zlib

import numpy as np
import pytest

from benchmarks.data import manifest
from benchmarks.errors import UserError


@pytest.fixture
def arrays(tmp_path):
    def save(X):
        np.save(tmp_path / "X.npy", X)
        np.save(tmp_path / "Y.npy", np.eye(2)[np.arange(len(X)) % 2])
        return {"features": tmp_path / "X.npy", "labels": tmp_path / "Y.npy"}

    return save


def test_test_rows_that_are_in_train_are_warned_of(made, arrays):
    X = np.arange(100.0)[:, None]
    assert made(**arrays(X), test_rows=[80, 100])[0]["warnings"] == []
    (warning,) = made(**arrays(X % 2), test_rows=[80, 100])[0]["warnings"]
    assert warning.startswith("20 of 20 test rows (100%)")


def test_generated_data_says_so(made, arrays):
    files = arrays(np.arange(100.0)[:, None])
    assert not made(**files)[0]["generated"]
    assert made(**files, generated=True)[0]["generated"]


def test_a_count_a_little_off_is_warned_of_and_one_far_off_is_refused(made, arrays):
    files = arrays(np.arange(199.0)[:, None])
    assert made(**files, shape={"rows": 200})[0]["warnings"] == ["own should have 200 rows, but has 199."]
    with pytest.raises(UserError, match="should have 210 rows, but has 199"):
        made(**files, shape={"rows": 210})


def test_a_sealed_file_is_read_back_unless_it_has_changed(tmp_path):
    path = tmp_path / "a.json"
    manifest.write_sealed(path, {"b": {10: "é", 9: 0.1}, "a": (1,)})
    assert manifest.read_sealed(path) == {"b": {"10": "é", "9": 0.1}, "a": [1]}
    for text in (path.read_text("utf-8").replace("0.1", "0.2"), '{"a": 1}', "[]", "null", ""):
        path.write_text(text, "utf-8")
        with pytest.raises(ValueError):
            manifest.read_sealed(path)


def test_the_seal_of_version_0_2s_records_opens(tmp_path):
    checksum = zlib.crc32(b'{"a": 2, "b": 1}')
    (tmp_path / "a.json").write_text(f'{{"b": 1, "a": 2, "checksum": {checksum}}}')
    assert manifest.read_sealed(tmp_path / "a.json") == {"a": 2, "b": 1}
