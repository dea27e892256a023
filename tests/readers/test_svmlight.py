import numpy as np
import pytest

from benchmarks.data import read
from benchmarks.data.readers import read_binary, read_together
from benchmarks.errors import UserError
from tests.readers.samples import EXTREME, LIBSVM, assert_holds, noted


def test_the_header_gives_the_shape(write):
    data = read(write("a.txt", EXTREME + "\n\n"))
    assert_holds(data, [[1, 0, 0, 0.5, 0], [0, 2, 0, 0, 0], [0] * 5], [[1, 0, 1, 0], [0] * 4, [0, 1, 0, 0]])


def test_a_blank_line_is_a_row_when_the_header_counts_it(write):
    assert_holds(read(write("a.txt", "3 1 1\n0 0:1\n \n0 0:2\n")), [[1], [0], [2]], [[1], [0], [1]])


def test_the_index_base_is_detected_or_stated(write):
    path = write("a.txt", LIBSVM)
    assert_holds(
        read(path), [[1, 0, 0, 0.5], [0, 2, 0, 0], [0, 0, 0.1, 0]], [[1, 0, 1], [0, 0, 0], [0, 1, 0]]
    )
    assert noted(read(path), "start at 1")
    assert read(path, index_base=0).feature_names == ["0", "1", "2", "3", "4"]
    assert read(path, 6).Y.shape == (3, 6)


def test_train_and_test_get_one_width_and_base(write):
    train, test = read_together([write("a.svm", "0 1:5\n"), write("b.svm", "1 2:7 0:6\n")])
    assert_holds(train, [[0, 5, 0]], [[1, 0]])
    assert_holds(test, [[6, 0, 7]], [[0, 1]])


@pytest.mark.parametrize(("header", "count"), [("", None), ("", 3), ("2 3 3\n", None)])
def test_labels_numbered_from_one(write, header, count):
    data = read(write("a.svm", f"{header}1,3 0:1\n2 2:1\n"), count)
    assert (data.Y.toarray().tolist(), data.label_names) == ([[1, 0, 1], [0, 1, 0]], ["1", "2", "3"])


def test_a_count_keeps_a_label_0_that_no_row_has(write):
    assert read(write("a.svm", "1,3 0:1\n2 2:1\n"), 4).Y.toarray().tolist() == [[0, 1, 0, 1], [0, 0, 1, 0]]


@pytest.mark.parametrize("rows", ["0:1 2:1.0\n\n1:1 2:0\n", "0,2\n\n1\n"])
def test_features_and_labels_in_two_files(write, rows):
    features = write("trn_X_Xf.txt", "3 2\n1:0.5\n0:2\n\n")
    data = read(features, write("trn_X_Y.txt", f"3 4\n{rows}"))
    assert_holds(data, [[0, 0.5], [2, 0], [0, 0]], [[1, 0, 1, 0], [0] * 4, [0, 1, 0, 0]])
    for labels, message in [
        (None, "--labels trn_X_Y.txt"),
        (write("short.txt", "1 4\n0:1\n"), "has 1 rows, but .* has 3"),
        (write("narrow.txt", "3 1\n0:1\n0:1\n5:1\n"), "narrow.txt, line 4: .*indices from 0 to 0"),
        (features, "line 2: expected the value 1"),
    ]:
        with pytest.raises(UserError, match=message):
            read(features, labels)


def test_headers_must_agree(write):
    with pytest.raises(UserError, match=r"b.txt: expected 5 features and 4 labels"):
        read_together([write("a.txt", EXTREME), write("b.txt", "1 6 4\n0 0:1\n")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 5 4\n0 1:1\n1 2:1\n", "line 1: the header promises 3 rows, found 2"),
        ("1 5 4\n0 1:1\n1 2:1\n", "line 1: the header promises 1 rows, found 2"),
        ("2 5 4\n0 1:1\n1 5:1\n", "line 3: expected feature indices from 0 to 4, found the index 5"),
        ("2 5 4\n0 1:1\n4 2:1\n", "line 3: expected label indices from 0 to 3"),
        ("1 1000000000000 4\n0 1:1\n", "line 1: expected at most 100,000,000 features"),
        ("1 5 1000000000000\n0 1:1\n", "line 1: expected at most 5,000,000 labels"),
        ("0 1:1\n0 1000000000000:1\n", "line 2: expected at most 100,000,000 features"),
        ("0 1:1\n1000000000000 1:1\n", "line 2: expected at most 5,000,000 labels"),
        ("0 1:1\n0 1:1 2:\n", "line 2: expected index:value.*'2:'"),
        ("0 1:1\n0 1:1 2\n", "line 2: expected index:value.*'2'"),
        ("0 1:1\n0 1:nan\n", "line 2: .*finite number"),
        ("0 1:1\n0 -1:1\n", "line 2: expected index:value"),
        ("0 1:1\n0 1.5:1\n", "line 2: expected index:value"),
        ("0 1:1\n0 2:1 2:1\n", "line 2: .*2 twice"),
        ("0 1:1\n0,\n", "line 2: expected label numbers"),
        ("0 1:1\n-1 1:1\n", "line 2: expected label numbers"),
    ],
)
def test_a_bad_file_is_named_with_its_line(write, text, message):
    with pytest.raises(UserError, match=f"bad.txt, {message}"):
        read(write("bad.txt", text))


def test_binary_files_share_their_width(write):
    (A, a), (B, b) = read_binary([write("a", "+1 qid:3 1:0.5\n-1\n"), write("b", "1.0 3:2\n")])
    assert (A.toarray().tolist(), a.tolist()) == ([[0.5, 0, 0], [0, 0, 0]], ["+1", "-1"])
    assert (B.toarray().tolist(), b.tolist()) == ([[0, 0, 2]], ["1.0"])


def test_binary_labels_may_be_words(write):
    assert read_binary([write("a.svm", "spam 1:1\nham 2:1\n")])[0][1].tolist() == ["spam", "ham"]


@pytest.mark.parametrize("row", ["0,1 1:1", " 1:1", "1 0:1"])
def test_a_bad_binary_row_names_its_line(write, row):
    with pytest.raises(UserError, match=r"bad.svm, line 2"):
        read_binary([write("bad.svm", f"1 1:1\n{row}\n")], index_base=1)


@pytest.mark.parametrize("written", ["3.4028235e+38", "3.402823466385289e+38"])
def test_the_largest_float32_is_read_as_it_is_printed(write, written):
    assert read(write("a.svm", f"0,1 1:{written}\n")).X.max() == np.finfo(np.float32).max
