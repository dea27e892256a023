"""New rows, read as the training file was."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks.data import read
from benchmarks.data.readers import read_like
from benchmarks.errors import UserError
from tests.readers.samples import LIBSVM, dense, npz

TRAIN = "id,x,c,on,t,tags\n11,0.5,007,yes,Some words,a\n12,1.5,red,no,More words,a;b\n13,2,red,no,,b\n"
NEW = pd.DataFrame(
    {"t": ["One", None, "3"], "on": ["no", None, "yes"], "c": ["007", None, "new"], "x": [1, None, 3]}
)
EXPECTED = [[1, 1, 0, 0], [np.nan] * 4, [3, 0, 0, 1]]


def described(path, labels=None, **options):
    return json.loads(json.dumps(read(path, labels, **options).columns))


@pytest.mark.parametrize("others", [{}, {"tags": "[{not read", "extra": "1,234"}])
@pytest.mark.parametrize("save", ["to_csv", "to_parquet", "to_json"])
def test_columns_are_matched_by_name_and_every_row_is_kept(write, tmp_path, save, others):
    getattr(NEW.assign(**others), save)(tmp_path / "new", **{"index": False} if save == "to_csv" else {})
    data = read_like(tmp_path / "new", described(write("a.csv", TRAIN), "tags", text="t", features="*"))
    np.testing.assert_array_equal(data.X, EXPECTED)
    assert (data.texts, data.Y.shape) == (["One", "", "3"], (3, 0))
    assert data.warnings == ["The column 'c' has categories that training lacked: 'new'."]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (NEW.rename(columns={"x": "xx"}), "lacks the column 'x'.*'xx' meant"),
        (NEW.drop(columns="t"), "lacks the column 't'"),
        (NEW.assign(x="tall"), "row 1: expected 'x' to be a finite number"),
    ],
)
def test_a_column_that_does_not_fit_is_named(write, frame, message):
    with pytest.raises(UserError, match=message):
        read_like(frame, described(write("a.csv", TRAIN), "tags", text="t", features="*"))


@pytest.mark.parametrize("header", ["", "t\ttags\n"])
def test_a_file_of_texts_alone(write, header):
    like = described(write("a.tsv", header + "".join(f"a text {n}\t{n % 3}\n" for n in range(6))), -1)
    new = write("new.tsv", header[:1] + '\none; two\n""\nthree, four; five\n')
    assert read_like(new, like).texts == ["one; two", "", "three, four; five"]


@pytest.mark.parametrize("row", ["5,6", "0,1,5,6", ",,5,6"])
def test_without_a_header_the_labels_may_be_there_or_not(write, row):
    like = described(write("a.csv", "1,0,2.5,3\n0,1,4,5\n"), 2)
    assert read_like(write("new.csv", f"{row}\n{row}\n"), like).X.tolist() == [[5, 6]] * 2


def test_arff_with_unknown_labels_and_the_same_rows_as_csv(write):
    header = "@relation r\n@attribute c {1,2,3}\n@attribute f {YES,NO}\n@attribute L {0,1}\n@data\n"
    like = described(write("a.arff", header + "1,YES,1\n"), -1)
    for new in write("new.arff", header + "3,NO,?\n"), write("new.csv", "f,c\nNO,3\n"):
        assert read_like(new, like).X.tolist() == [[0, 0, 1, 0]]


def test_numbered_features_keep_their_base_and_width(write):
    like = described(write("a.svm", LIBSVM))
    data = read_like(write("new.svm", "2:7\n-1 3:1 9:1\n"), like)
    assert dense(data.X).tolist() == [[0, 7, 0, 0], [0, 0, 1, 0]] and "past the index 4" in data.warnings[0]
    assert read_like(write("new.npz", npz(X=np.ones((1, 4)))), like).X.shape == (1, 4)
    with pytest.raises(UserError, match="expected the 4 features of the model, found 3"):
        read_like(write("new.npz", npz(X=np.ones((1, 3)))), like)
