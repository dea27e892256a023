"""A user's own multi-label files."""

import numpy as np
import pytest
from scipy import sparse

from benchmarks.data import hashes, store
from benchmarks.data.catalogue import entry_for_file, own_files
from benchmarks.data.impute import impute
from benchmarks.data.store import load, load_binary
from benchmarks.errors import UserError


def table(path, rows, header="x,L1,L2"):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")
    return path


def numbered(path, numbers):
    return table(path, [(number, 1, number % 2) for number in numbers])


def test_unlabelled_rows_can_be_dropped_before_the_split(made, tmp_path):
    rows = [(-1, 0, 0), *((number, 1, number % 2) for number in range(10))]
    summary, folder = made(path=table(tmp_path / "a.csv", rows), labels="L*", drop_unlabelled=True)
    assert load(folder).train.X.ravel().tolist() == [2, 8, 4, 9, 1, 6]
    assert load(folder).train.Y.toarray()[:, 1].tolist() == [0, 0, 0, 1, 1, 0]
    assert (summary["rows"], summary["labelled_rows"], summary["cardinality"]) == (11, 10, 1.5)
    assert summary["audit"]["unlabelled_rows"] == 1
    assert (summary["role"], summary["comparable"]) == ("own", False)
    with pytest.raises(UserError, match="not a binary one"):
        load_binary(folder)


def test_a_ready_made_split_is_kept_and_imputed_from_train(made, tmp_path):
    summary, folder = made(
        train=numbered(tmp_path / "a.csv", [1, 2, 6]),
        validation=numbered(tmp_path / "b.csv", [50, 51]),
        test=table(tmp_path / "c.csv", [("?", 1, 0), (90, 0, 1)]),
        labels=-2,
    )
    assert load(folder).validation.X.ravel().tolist() == [50, 51]
    assert load(folder).test.X.ravel().tolist() == [3, 90]
    assert any("Imputed 1 missing" in note for note in summary["notes"])


def test_validation_comes_from_train_when_none_is_given(made, tmp_path):
    train, test = numbered(tmp_path / "a.csv", range(10)), numbered(tmp_path / "b.csv", [20, 21])
    data = load(made(train=train, test=test, labels=-2)[1])
    assert data.validation.X.ravel().tolist() == [0, 5]
    assert data.test.X.ravel().tolist() == [20, 21]


def test_a_test_file_is_matched_by_name_and_follows_the_train_file(made, tmp_path):
    train = numbered(tmp_path / "a.csv", range(10))
    test = table(tmp_path / "b.csv", [(1, 20, 0), (0, 21, 1)], "L2,x,L1")
    name, entry = entry_for_file(train, "L*", test=test)
    assert (name, entry["test_rows"]) == ("a", [10, 12])
    data = load(made(**entry)[1])
    assert (data.test.X.ravel().tolist(), data.test.Y.toarray().tolist()) == ([20, 21], [[0, 1], [1, 0]])
    assert data.test.rows.tolist() == [0, 1]
    with pytest.raises(UserError, match=r"c.csv: expected the same columns as .*a.csv.*'x', 'z'"):
        entry_for_file(train, "L*", test=table(tmp_path / "c.csv", [(1, 1, 0)], "z,L1,L2"))


def test_a_binary_task_takes_a_test_file(made, tmp_path):
    (tmp_path / "a.svm").write_text("".join(f"{row % 2} 1:{row + 1}\n" for row in range(20)))
    (tmp_path / "b.svm").write_text("1 2:5\n0 2:6\n")
    data = load_binary(made(**entry_for_file(tmp_path / "a.svm", test=tmp_path / "b.svm")[1])[1])
    assert (data.test.X.toarray().tolist(), data.test.y.tolist()) == ([[0, 5], [0, 6]], [1, 0])


def test_a_test_file_finds_its_own_file_of_labels(made, tmp_path):
    for part, rows in ("trn", 10), ("tst", 2):
        (tmp_path / f"{part}_X_Xf.txt").write_text(f"{rows} 2\n" + "0:1\n" * rows)
        (tmp_path / f"{part}_X_Y.txt").write_text(f"{rows} 2\n" + f"{int(part == 'tst')}:1\n" * rows)
    train, labels, test = (tmp_path / f"{name}.txt" for name in ("trn_X_Xf", "trn_X_Y", "tst_X_Xf"))
    _, entry = entry_for_file(train, str(labels), test=test)
    assert load(made(**entry)[1]).test.Y.toarray().tolist() == [[0, 1]] * 2
    assert len(own_files(entry)) == 4


def test_reading_options_reach_the_reader_and_its_warnings_the_summary(made, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("x,tags\n" + "".join(f"{row / 2},é#{row % 2}\n" for row in range(10)), "utf-16")
    summary, _ = made(**entry_for_file(path, "tags", encoding="utf-16", tag_separator="#")[1])
    assert summary["labels"] == 3
    assert summary["warnings"] == ["A label is on every row, which flatters every score: 'é'."]


def test_a_lone_column_of_text_is_the_input(made, tmp_path):
    pytest.importorskip("gensim")
    path = tmp_path / "a.tsv"
    path.write_text("".join(f"a song number {row}\t{row % 3},3\n" for row in range(10)))
    summary, _ = made(**entry_for_file(path, "-1")[1], dimensions=4, epochs=1)
    assert (summary["rows"], summary["features"], summary["labels"]) == (10, 4, 4)


def test_a_group_stays_on_one_side(made, tmp_path):
    path = table(tmp_path / "a.csv", [(f"p{i % 10}", i % 10, 1, i % 2) for i in range(50)], "patient,x,L1,L2")
    data = load(made(path=path, labels="L*", group="patient")[1])
    assert [len(set(part.X.ravel())) for part in (data.train, data.validation, data.test)] == [6, 2, 2]
    assert len(set(data.train.groups)) == 6


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_imputation_counts_zeros_and_ignores_other_rows(form):
    X = np.array([[0, np.nan], [3, np.nan], [np.nan, np.nan], [np.nan, 9]], dtype=np.float32)
    filled, missing = impute(form(X), np.arange(3))
    assert sparse.csr_array(filled).toarray().tolist() == [[0, 0], [3, 0], [1.5, 0], [1.5, 9]]
    assert missing == 5


def test_fingerprints_see_content_and_not_form(made, tmp_path, monkeypatch):
    X, Y = np.arange(40.0).reshape(20, 2) % 23, np.eye(2)[np.arange(20) % 2]
    np.save(tmp_path / "X.npy", X)
    np.save(tmp_path / "Y.npy", Y.astype(bool))
    sparse.save_npz(tmp_path / "X.npz", sparse.csc_array(X.astype(np.int16)))
    np.savez(tmp_path / "Y.npz", Y)
    dense = made(features=tmp_path / "X.npy", labels=tmp_path / "Y.npy")[0]["fingerprints"]
    monkeypatch.setattr(hashes, "BLOCK_ROWS", 3)
    assert made(features=tmp_path / "X.npz", labels=tmp_path / "Y.npz")[0]["fingerprints"] == dense
    X[19, 1] += 1
    np.save(tmp_path / "X.npy", X)
    changed = made(features=tmp_path / "X.npy", labels=tmp_path / "Y.npy")[0]["fingerprints"]
    assert changed["data"] != dense["data"]
    assert changed["split"] == dense["split"]


@pytest.mark.parametrize("name", ["digits", "digit-parity"])
def test_fingerprints_are_the_same_everywhere(made, name):
    pinned = {
        "digits": "d3adc4a5348a1f86-a91515f84ea65585",
        "digit-parity": "6119f8ff08f21253-11298a37affb6340",
    }
    assert "-".join(made(name)[0]["fingerprints"].values()) == pinned[name]


def test_large_features_are_mapped(made, monkeypatch):
    _, folder = made("digits")
    in_memory = load(folder).train.X
    monkeypatch.setattr(store, "MAP_ABOVE_BYTES", 1000)
    assert isinstance(load(folder).train.X, np.memmap)
    np.testing.assert_array_equal(load(folder).train.X, in_memory)


@pytest.mark.parametrize(
    ("X", "Y", "message"),
    [
        (np.ones((9, 2)), np.ones((10, 2)), "has 9 rows, but .* has 10"),
        (np.ones((10, 2)), np.full((10, 2), 2), "must be 0 or 1"),
        (np.full((10, 2), np.inf), np.ones((10, 2)), "infinite"),
        (np.ones(10), np.ones((10, 2)), "expected a matrix"),
        (np.ones((10, 2), dtype=object), np.ones((10, 2)), "never loaded"),
        (np.ones((2, 2)), np.ones((2, 2)), "too few rows"),
        (np.ones((10, 0)), np.ones((10, 2)), "no feature columns"),
    ],
)
def test_bad_arrays(made, tmp_path, X, Y, message):
    np.save(tmp_path / "X.npy", X)
    np.save(tmp_path / "Y.npy", Y)
    with pytest.raises(UserError, match=message):
        made(features=tmp_path / "X.npy", labels=tmp_path / "Y.npy")


def test_bad_entries(made, tmp_path):
    path = numbered(tmp_path / "a.csv", range(10))
    for entry, message in [
        ({}, "either `path`, or `train` and `test`"),
        ({"train": path}, "either `path`, or `train` and `test`"),
        ({"path": path, "test": path}, "either `path`, or `train` and `test`"),
        ({"path": path, "unlabelled": path}, "`unlabelled` would have no effect"),
        ({"path": tmp_path / "absent.csv"}, "absent.csv, which is not a file"),
    ]:
        with pytest.raises(UserError, match=message):
            made(**entry)


@pytest.mark.parametrize(
    ("name", "message"), [("delicious", "should have 16,105 rows, but has 10"), ("digits", "another name")]
)
def test_another_file_cannot_pass_for_a_catalogue_dataset(made, tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        made(name, path=numbered(tmp_path / "a.csv", range(10)), labels=-2)
