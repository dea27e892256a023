"""The catalogue's multi-label datasets: on the real files where the mirror has them, else made-up ones."""

import bz2
import json
import zipfile
from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_digits

from benchmarks.data.audit import label_dependence
from benchmarks.data.outlook import expected_counts
from benchmarks.data.store import load
from benchmarks.errors import UserError
from scripts.rehearsal import containers
from tests.datasets import made_up


def large(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


def parts(folder):
    data = load(folder)
    return data.train, data.validation, data.test


def test_digits_has_a_true_blanket_and_no_image_on_two_sides(made):
    summary, folder = made("digits")
    images, digits = load_digits(return_X_y=True)
    digit_of = {(image / 16).astype(np.float32).tobytes(): d for image, d in zip(images, digits, strict=True)}
    prime = load(folder).label_names.index("prime")
    used = []
    for part in parts(folder):
        used.append({image.tobytes() for image in part.X.reshape(-1, 64)})
        for row, labels in zip(part.X, part.Y.toarray(), strict=True):
            present = {digit_of[image.tobytes()] for image in row.reshape(3, 64)}
            assert set(np.flatnonzero(labels[:10])) == present
            assert labels[prime] == bool(present & {2, 3, 5, 7})
    assert not any(one & other for one, other in combinations(used, 2))
    assert summary["split"] == {"train": 1800, "validation": 600, "test": 600}


def test_delicious_has_the_protocols_split(real, made, tmp_path):
    summary, folder = made("delicious")
    assert [part.Y.shape[0] for part in parts(folder)] == [9654, 3218, 3219]
    assert [part.Y.sum() for part in parts(folder)] == [183_535, 61_798, 60_984]
    assert (summary["rows"], summary["labelled_rows"], summary["comparable"]) == (16_105, 16_091, True)
    assert str(real) not in json.dumps(summary)
    assert str(tmp_path) not in json.dumps(summary)


@pytest.mark.parametrize(
    ("name", "per_row"),
    [
        ("emotions", 1.868),
        ("yeast", 4.237),
        ("corel5k", 3.522),
        ("bibtex", 2.402),
        large("mediamill-part", 4.08),
    ],
)
def test_labels_a_row(real, made, name, per_row):
    summary, _ = made(name)
    assert summary["cardinality"] * summary["labelled_rows"] / summary["rows"] == pytest.approx(
        per_row, abs=5e-3
    )


@pytest.mark.parametrize(
    ("name", "rows", "features", "labels", "per_row", "family"),
    [
        large("corel16k001", 13_766, 500, 153, 2.859, "corel"),
        large("stackex-cooking", 10_491, 577, 400, 2.225, "stack-exchange"),
        large("stackex-cs", 9270, 635, 274, 2.556, "stack-exchange"),
        ("stackex-chess", 1675, 585, 227, 2.411, "stack-exchange"),
        large("rcv1subset1", 3000, 47_236, 101, 2.914, "reuters"),  # Its sound half.
        ("reuters-k500", 6000, 500, 103, 1.462, "reuters"),
        large("yahoo-arts", 7484, 23_146, 26, 1.654, None),
        ("langlog", 1460, 1004, 75, 1.180, None),
        ("slashdot", 3782, 1079, 22, 1.181, None),
        large("ohsumed", 13_929, 1002, 23, 1.663, None),
        large("20ng", 19_300, 1006, 20, 1.029, None),
        ("tmc2007-500", 21_519 + 7077, 500, 22, 2.158, None),
        ("plant-pseaac", 978, 440, 12, 1.079, None),
        ("water-quality", 1060, 16, 14, 5.073, None),
        ("foodtruck", 407, 17 + 5 + 5 + 2 + 3, 12, 2.290, None),  # Four of its 21 columns are categories.
        large("imdb", 120_919, 1001, 28, 2.000, None),
    ],
)
def test_the_wider_collection_has_its_published_counts(
    real, made, catalogue, name, rows, features, labels, per_row, family
):
    summary, folder = made(name)
    assert [summary[key] for key in ("rows", "features", "labels", "family")] == [
        rows,
        features,
        labels,
        family,
    ]
    assert summary["cardinality"] * summary["labelled_rows"] / rows == pytest.approx(per_row, abs=5e-4)
    assert summary["label_dependence"] == label_dependence(load(folder).train.Y)
    foreseen = expected_counts(catalogue[name])
    assert foreseen["labelled_rows"] == summary["labelled_rows"]
    assert (foreseen["values_a_row"], foreseen["cardinality"]) == pytest.approx(
        (summary["values_a_row"], summary["cardinality"]), abs=0.051
    )


def test_mediamill_from_its_first_source_on_a_real_sample(mirror, made, supply):
    supply("mediamill", "mediamill.arff", (mirror / "formats/mediamill-sample.arff").read_bytes())
    summary, _ = made("mediamill", shape={"rows": 500, "features": 120, "labels": 101})
    assert summary["labelled_rows"] == 478


def test_mediamill_from_its_second_source_is_held_to_once_its_shape_is_right(made, supply):
    X = np.random.RandomState(0).randint(1, 9, size=(20, 3))
    labels = ["0,2", "1", "", "2"] * 5
    supply("mediamill", "train-exp1.svm.bz2", bz2.compress(made_up.svmlight(X[:12], labels[:12])))
    supply("mediamill", "test-exp1.svm.bz2", bz2.compress(made_up.svmlight(X[12:19], labels[12:19])))
    shape = {"rows": 20, "features": 3, "labels": 3}
    with pytest.raises(UserError, match="should have 20 rows, but has 19"):
        made("mediamill", shape=shape)

    supply("mediamill", "test-exp1.svm.bz2", bz2.compress(made_up.svmlight(X[12:], labels[12:])))
    assert made("mediamill", shape=shape)[0]["split"] == {"train": 9, "validation": 3, "test": 3}

    supply("mediamill", "test-exp1.svm.bz2", bz2.compress(made_up.svmlight(X[:8], labels[12:])))
    with pytest.raises(UserError, match=r"Wrong checksum.*test-exp1.*first use"):
        made("mediamill", shape=shape)


@pytest.mark.slow
def test_nus_wide_labels_alone_at_full_size(real, made):
    summary, folder = made("nus-wide")
    assert (summary["rows"], summary["labelled_rows"], summary["has_features"]) == (269_648, 209_347, False)
    with zipfile.ZipFile(real / "nus-wide/Groundtruth.zip") as archive:
        clean = [
            archive.read(f"AllLabels/Labels_{name}.txt").count(b"1") for name in load(folder).label_names
        ]
    assert sum(part.Y.sum(axis=0) for part in parts(folder)).tolist() == clean


def test_nus_wide_from_its_labels_and_then_its_original_release(made, supply, tmp_path):
    pytest.importorskip("libarchive")
    truth = {
        "sky_Train": "1 1 1 1 1 0",
        "sky_Test": "0 0 0 0",
        "lake_Train": "0 -1130179 0 0 0 1",
        "lake_Test": "1 1 1 0",
    }
    members = {f"TrainTestLabels/Labels_{key}.txt": text.replace(" ", "\n") for key, text in truth.items()}
    supply("nus-wide", "Groundtruth.zip", containers.zipped(members))
    supply("nus-wide", "Concepts81.txt", b"lake\r\nsky\r\n")
    shape = {"rows": 10, "features": 2, "labels": 2}
    labels_only, folder = made("nus-wide", shape=shape)
    assert "nuswide-bow.rar" in labels_only["incomplete"]
    assert str(tmp_path) not in labels_only["incomplete"]
    assert load(folder).train.X is None

    counts = {"Train": b"0 7 \n" * 5 + b"3 4 \n", "Test": b"3 4 \n" * 3 + b"0 0 \n"}
    archive = containers.rar(
        {f"Low_Level_Features/BoW_{half}_int.dat": text for half, text in counts.items()}
    )
    supply("nus-wide", "NUS_WID_Low_Level_Features.rar", archive)
    whole, folder = made("nus-wide", shape=shape)
    assert whole["incomplete"] is None
    assert whole["fingerprints"]["split"] == labels_only["fingerprints"]["split"]
    for part in parts(folder):
        np.testing.assert_allclose(part.X, part.Y @ np.array([[0.6, 0.8], [0, 1]]), rtol=1e-6)


@pytest.mark.parametrize("kind", ["string", "numeric", "{" + ",".join(map(str, range(100, 160))) + "}"])
def test_nus_wide_from_mulan_leaves_out_the_identifier(made, supply, kind):
    pytest.importorskip("libarchive")

    def arff(ids):
        header = f"@relation r\n@attribute image_name {kind}\n@attribute a numeric\n@attribute b numeric\n"
        header += "@attribute sky {0,1}\n@attribute lake {0,1}\n@data\n"
        return (header + "".join(f"{i},0.6,0.8,1,{i % 2}\n" for i in ids)).encode()

    members = {
        "nus-wide-full_BoW_l2-test.arff": arff(range(140, 160)),
        "nus-wide-full_BoW_l2-train.arff": arff(range(100, 140)),
        "nus-wide-full_BoW_l2.xml": b'<labels><label name="sky"/><label name="lake"/></labels>',
    }
    supply("nus-wide", "nuswide-bow.rar", containers.rar(members))
    summary, folder = made("nus-wide", shape={"rows": 60, "features": 2, "labels": 2})
    assert summary["cardinality"] == 1.5
    np.testing.assert_allclose(load(folder).train.X[0], [0.6, 0.8])
