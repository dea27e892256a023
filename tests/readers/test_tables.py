"""One dataset in every format, and what is particular to Parquet, Excel, JSON and MATLAB."""

import gzip
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file

from benchmarks.data import read
from benchmarks.data.readers import read_together
from benchmarks.errors import UserError
from tests.readers.samples import assert_holds, noted

MIXED = pd.DataFrame(
    {
        "x": [0.5, None, 2],
        "colour": ["red", "blue", None],
        "new": [True, False, True],
        "day": pd.to_datetime(["2024-01-02"] * 3),
        "tags": ["a;b", None, "b"],
    }
)
TABLES = {
    "a.csv": lambda frame, path: frame.to_csv(path),
    "a.tsv.gz": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "german.csv.zip": lambda frame, path: frame.to_csv(path, sep=";", decimal=","),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "nullable.parquet": lambda frame, path: frame.convert_dtypes().to_parquet(path),
    "a.xlsx": lambda frame, path: frame.to_excel(path),
    "offset.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "a.jsonl.xz": lambda frame, path: frame.to_json(
        path, orient="records", lines=True, double_precision=15, date_format="iso"
    ),
} | {
    f"{orient}.json": lambda frame, path, orient=orient: frame.to_json(
        path, orient=orient, double_precision=15, date_format="iso"
    )
    for orient in ("records", "columns", "index", "split", "table")
}


def pairs(matrix):
    rows = (" ".join(f"{column}:{value:.9g}" for column, value in enumerate(row) if value) for row in matrix)
    return "{} {}\n".format(*matrix.shape) + "\n".join(rows) + "\n"


def in_every_format(X, Y, folder):
    """Each saved form, with its labels."""
    frame = pd.concat([pd.DataFrame(X).add_prefix("x"), pd.DataFrame(Y).add_prefix("L")], axis=1)
    yield frame, "L*"
    for name, save in TABLES.items():
        save(frame, folder / name)
        yield folder / name, "L*"
    yield pd.DataFrame({"x": list(X), "tags": list(Y)}), "tags"
    pd.DataFrame({"x": list(X), "t": list(map(np.flatnonzero, Y))}).to_parquet(folder / "lists.parquet")
    yield folder / "lists.parquet", "t"
    np.savetxt(folder / "a.txt", np.hstack([Y, X]))
    yield folder / "a.txt", Y.shape[1]
    io.savemat(folder / "a.mat", {"data": X, "target": 2 * Y.T - 1})
    yield folder / "a.mat", None
    np.savez(folder / "a.npz", X=X, Y=Y)
    yield folder / "a.npz", None
    dump_svmlight_file(
        X, np.pad(Y, [(0, 0), (1, 0)]), str(folder / "a.svm"), zero_based=False, multilabel=True
    )
    yield folder / "a.svm", None
    (folder / "X.txt").write_text(pairs(X))
    (folder / "Y.txt").write_text(pairs(Y))
    yield folder / "X.txt", folder / "Y.txt"
    header = "".join(f"@attribute {name} {'{0 1}' if 'L' in name else 'real'}\n" for name in frame)
    rows = frame.to_csv(header=False, index=False, lineterminator=",\n")
    (folder / "moa.arff").write_text(f"@relation r\n{header}@data\n{rows}")
    yield folder / "moa.arff", "L*"


def test_a_real_dataset_gives_identical_arrays_in_every_format(mirror, tmp_path):
    data = read(mirror / "emotions/emotions.arff")
    X, Y = data.X[:40], data.Y[:40].toarray()
    for saved, labels in in_every_format(X.astype(float), Y, tmp_path):
        assert_holds(found := read(saved, labels), X, Y)
        assert found.warnings == []


@pytest.mark.parametrize("name", TABLES)
def test_words_gaps_and_dates_mean_the_same_in_every_table(tmp_path, name):
    TABLES[name](MIXED, tmp_path / name)
    for data in read_together([tmp_path / name, MIXED[MIXED.columns[::-1]]], "tags"):
        assert_holds(
            data, [[0.5, 1, 0, 1], [np.nan, 0, 1, 0], [2, np.nan, np.nan, 1]], [[1, 1], [0, 0], [0, 1]]
        )
        assert data.feature_names == ["x", "colour=red", "colour=blue", "new"]


def test_a_frame_is_left_as_it_was_and_its_index_may_be_the_group():
    frame = MIXED.astype({"colour": "category"}).set_axis(pd.Index([7, 7, 9], name="site"))
    before = frame.copy()
    assert read(frame, "tags", group="site").groups.tolist() == [0, 0, 1]
    pd.testing.assert_frame_equal(frame, before)


def test_the_sheet_that_has_the_labels_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"about": ["songs"], "by": ["us"]}).to_excel(book, sheet_name="cover", index=False)
        MIXED.to_excel(book, sheet_name="train")
    data = read(tmp_path / "a.xlsx", "tags")
    assert data.Y.shape == (3, 2) and noted(data, "'train'")


@pytest.mark.parametrize("second", [MIXED.head(1), MIXED.assign(x=[1, 2, "a slip"])])
def test_two_sheets_of_rows_are_refused(tmp_path, second):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        MIXED.to_excel(book, sheet_name="train")
        second.to_excel(book, sheet_name="test")
    with pytest.raises(UserError, match=r"sheets 'train', 'test' .* its own file"):
        read(tmp_path / "a.xlsx", "tags")


def test_excel_without_its_extra(tmp_path, monkeypatch):
    MIXED.to_excel(tmp_path / "a.xlsx")
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(UserError, match=r"pip install openpyxl xlrd"):
        read(tmp_path / "a.xlsx", "tags")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"x":1,"t":"a"}\n{"x":2,"t":"a"}\n\n{"x":3,', "line 4: expected JSON"),
        ('{"x":1,"t":"a"}\n{"x":2,"t":"a"}\n[1]', "line 3: expected an object"),
        ('{"x":1,"t":"a"}\n{"x":"one","t":"a"}', "line 2: expected 'x' to be a finite number"),
        ('[{"x":1,"t":"a"},\n{"x":1e60,"t":"a"}]', "row 2: expected 'x' to be a finite number"),
        ('{"train":[{"t":"a"}],"test":[{"t":"a"}]}', "found 2 lists"),
        ('{"x":[1,2],"t":["a"]}', "expected a table"),
    ],
)
def test_bad_json_names_the_cause(write, text, message):
    with pytest.raises(UserError, match=f"bad.json.*{message}"):
        read(write("bad.json", text), "t")


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_a_binary_table_may_be_compressed_but_not_cut(tmp_path, write, name):
    TABLES[name](MIXED, tmp_path / name)
    content = (tmp_path / name).read_bytes()
    assert read(write("packed", gzip.compress(content)), "tags").label_names == ["a", "b"]
    with pytest.raises(UserError, match="cut: is damaged or cut off"):
        read(write("cut", content[:-30]), "tags")


X, Y = np.array([[0.5, 0], [0, 2], [3, 4]]), np.array([[1, 0], [0, 1], [1, 1]])


@pytest.mark.parametrize(
    ("variables", "labels"),
    [
        ({"data": X, "target": 2 * Y.T - 1}, None),
        ({"data": sparse.csc_matrix(X), "target": sparse.csc_matrix(Y.T > 0)}, None),
        ({"X": X, "Y": Y.astype(np.uint8)}, None),
        ({"data": X, "target": 0 * Y, "mine": Y}, "mine"),
        ({"train_data": X[:2], "train_target": Y[:2].T, "test_data": X[2:], "test_target": Y[2:].T}, None),
    ],
)
def test_matlab(tmp_path, variables, labels):
    io.savemat(tmp_path / "a.mat", variables, do_compression=True)
    assert_holds(read(tmp_path / "a.mat", labels), X, Y)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"data": X, "other": Y}, "--labels.*'data', 'other'"),
        ({"data": X, "target": Y[:2]}, "as many rows in target"),
        ({"data": X, "target": Y * 2}, "0 or 1"),
        ({"data": X.astype(object), "target": Y}, "matrix of numbers"),
    ],
)
def test_bad_matlab_names_the_cause(tmp_path, variables, message):
    io.savemat(tmp_path / "a.mat", variables)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "a.mat")


def test_matlab_rows_that_are_not_read_are_named(tmp_path):
    io.savemat(tmp_path / "a.mat", {"X": X, "Y": Y, "Xt": X[:2], "Yt": Y[:2]})
    assert any("Not read" in line and "'Xt'" in line for line in read(tmp_path / "a.mat").warnings)


@pytest.mark.parametrize("orient", ["columns", "index"])
@pytest.mark.parametrize("rows", [[0, 1, 2], ["p", "q", "r"]])
def test_json_of_objects_is_told_by_its_labels_or_refused(tmp_path, orient, rows):
    frame = pd.DataFrame(np.hstack([X, Y]), index=rows)
    frame.set_axis(["a", "b", "L0", "L1"], axis=1).to_json(tmp_path / "named.json", orient=orient)
    assert_holds(read(tmp_path / "named.json", "L*"), X, Y)
    frame.to_json(tmp_path / "numbered.json", orient=orient)
    if (orient, rows[0]) != ("index", "p"):  # That one looks just as pandas saves by default.
        with pytest.raises(UserError, match=r'nothing says which.*orient="records"'):
            read(tmp_path / "numbered.json", -2)
