import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_svmlight_file, load_svmlight_files
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.data import read
from benchmarks.data.inspection import inspect
from benchmarks.data.readers import read_binary, read_together
from tests.readers.samples import assert_holds


@pytest.mark.parametrize(
    ("name", "shape", "cardinality", "unlabelled"),
    [
        ("delicious/delicious.arff", (16105, 500, 983), 19.020, 14),
        ("bibtex/bibtex.arff", (7395, 1836, 159), 2.402, 0),
        ("corel5k/Corel5k-sparse.arff", (5000, 499, 374), 3.522, 0),
        ("yeast/yeast.arff", (2417, 103, 14), 4.237, 0),
        ("emotions/emotions.arff", (593, 72, 6), 1.868, 0),
        ("formats/mediamill-sample.arff", (500, 120, 101), 4.264, 22),
        ("formats/genbase-test.arff", (199, 1185, 27), 1.231, 0),
        ("formats/meka-music.arff", (592, 71, 6), 1.870, 0),
        ("formats/xc-delicious-test.txt", (3185, 500, 983), 18.958, 1),
        ("formats/libsvm-yeast-test.txt", (917, 103, 14), 4.252, 0),
    ],
)
def test_counts(mirror, name, shape, cardinality, unlabelled):
    facts = inspect(mirror / name, mirror / "mediamill/mediamill.xml" if "mediamill" in name else None)
    assert (facts["rows"], facts["features"], facts["labels"]) == shape
    assert (round(facts["cardinality"], 3), facts["unlabelled_rows"]) == (cardinality, unlabelled)


def test_delicious_keeps_both_spellings_of_musica(mirror):
    assert {r"TAG_m\'usica", "TAG_musica"} <= set(read(mirror / "delicious/delicious.arff").label_names)


@pytest.mark.parametrize(
    ("name", "labels"), [("emotions/emotions.arff", 6), ("corel5k/Corel5k-sparse.arff", 374)]
)
def test_arff_agrees_with_liac_arff(mirror, name, labels):
    cells = np.array(
        pytest.importorskip("arff").loads((mirror / name).read_text(), encode_nominal=True)["data"]
    )
    assert_holds(read(mirror / name), cells[:, :-labels], cells[:, -labels:])


def test_svmlight_agrees_with_scikit_learn(mirror):
    path = mirror / "formats/xc-delicious-test.txt"
    X, labels = load_svmlight_file(io.BytesIO(path.read_bytes().split(b"\n", 1)[1]), multilabel=True)
    assert_holds(read(path), X.toarray(), MultiLabelBinarizer(classes=range(983)).fit_transform(labels))

    paths = sorted((mirror / "url-reputation-sample").glob("*.svm"))
    theirs = load_svmlight_files(paths, dtype=np.float32)
    for (X, y), their_X, their_y in zip(read_binary(paths), theirs[::2], theirs[1::2], strict=True):
        assert (their_X != X).nnz == 0 and (y.astype(float) == their_y).all()


def test_csv_agrees_with_pandas(mirror):
    path = mirror / "mediamill-part/Mediamill_2_eval_set.csv"
    frame = pd.read_csv(path)
    assert_holds(read(path, "L*"), frame.iloc[:, :120], frame.iloc[:, 120:])

    paths = sorted((mirror / "pubmed").glob("A*.csv"))
    for path, data in zip(paths, read_together(paths, "keywords", text="abstract"), strict=True):
        frame = pd.read_csv(path).fillna("")
        assert data.texts == frame["abstract"].str.strip().tolist()
        tags = [{data.label_names[column] for column in row} for row in data.Y.tolil().rows]
        assert tags == [set(cell.split("; ")) - {""} for cell in frame["keywords"]]


def test_bioasq_sample(mirror):
    data = read(mirror / "formats/bioasq-sample.json")
    assert (len(data.texts), data.X.shape) == (5, (5, 0))
    assert all(data.texts) and data.Y.getnnz(axis=1).all()
