import gzip
import json
import zlib

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_files
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.data.recipes import phishing_urls
from benchmarks.data.store import load_binary
from benchmarks.errors import UserError
from scripts.rehearsal import containers
from tests.datasets import made_up

X = np.column_stack([np.arange(1, 61), np.arange(60) % 2, np.arange(60) >= 40])
ODD = X[:, 1]


def write(path, content):
    path.write_bytes(content)
    return path


def test_digit_parity_is_sparse_and_neither_trivial_nor_hopeless(made):
    data = load_binary(made("digit-parity")[1])
    X, y, held_out = data.train.X, data.train.y, data.validation_rows
    scores = LogisticRegression().fit(X[~held_out], y[~held_out]).decision_function(X[held_out])
    assert 0.7 < roc_auc_score(y[held_out], scores) < 0.97
    assert data.unlabelled.shape[0] >= 1000
    assert X.nnz / np.prod(X.shape) < 0.15


def test_phishing_urls_is_split_by_host(real, made):
    summary, folder = made("phishing-urls")
    data = load_binary(folder)
    assert summary["split"] == {"train": 21_531, "test": 15_730, "unlabelled": 15_380}
    assert data.train.X.nnz + data.test.X.nnz + data.unlabelled.nnz == 5_500_633
    hosts, held_out = data.train.groups, data.validation_rows
    assert not set(hosts) & set(data.test.groups)
    assert not set(hosts[held_out]) & set(hosts[~held_out])
    assert held_out.mean() == pytest.approx(0.2, abs=0.01)


def test_phishing_lists_follow_the_stated_recipe(tmp_path):
    lists = {
        "data_legitimate_36400.json": ["HTTP://Example.org/a/", " 'b.example/x' "],
        "data_phishing_37175.json": ['"https://example.org/a//"', "c.example"],
    }
    files = {name: write(tmp_path / name, json.dumps(items).encode()) for name, items in lists.items()}
    rows = phishing_urls.build({}, files, tmp_path)
    assert rows.Y.tolist() == [0, 0, 1]
    assert rows.groups.tolist() == [2690200287, zlib.crc32(b"b.example"), zlib.crc32(b"c.example")]
    first = sorted(rows.X[[0]].indices)
    assert (len(first), first[:3]) == (21, [24761, 72562, 122165])


def test_both_phishing_sources_give_one_dataset(made, supply, tmp_path):
    names = ["data_legitimate_36400.json", "data_phishing_37175.json"]
    files = {
        name: supply("phishing-urls", name, json.dumps([f"h{i}.example/{n}" for i in range(99)]).encode())
        for n, name in enumerate(names)
    }
    from_lists, _ = made("phishing-urls", shape={})
    rows = phishing_urls.build({}, files, tmp_path)
    for path in files.values():
        path.unlink()
    stored = supply("phishing-urls", "features.npz", b"")
    np.savez(
        stored, indptr=rows.X.indptr, indices=rows.X.indices, shape=rows.X.shape, y=rows.Y, group=rows.groups
    )
    assert made("phishing-urls", shape={})[0] == from_lists


@pytest.mark.parametrize("classes", [("0", "1"), ("-1", "+1"), ("ham", "spam"), ("9", "10")])
@pytest.mark.parametrize("base", [0, 1])
def test_a_lone_svmlight_file(made, tmp_path, classes, base):
    path = write(tmp_path / "a.svm", made_up.svmlight(X, np.array(classes)[ODD], base=base))
    summary, folder = made(task="binary", path=path)
    train = load_binary(folder).train
    assert (summary["features"], summary["split"]) == (3, {"train": 24, "test": 18, "unlabelled": 18})
    assert train.y.tolist() == train.X.toarray()[:, 1].tolist()


def test_train_serves_as_unlabelled_and_widths_agree(made, tmp_path):
    train = write(tmp_path / "a.svm", made_up.svmlight(X[:40], ODD[:40]))
    test = write(tmp_path / "b.svm", made_up.svmlight(X[40:], ODD[40:]))
    data = load_binary(made(task="binary", train=train, test=test, index_base=1)[1])
    assert data.unlabelled.toarray().tolist() == data.train.X.toarray().tolist() == X[:40].tolist()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("1\n" * 60, "only one class"),
        ("0\n1\n2\n" * 20, "3 classes: 0, 1, 2"),
        ("0\n1\n" * 29, "58 labels, but `train` has 60 rows"),
    ],
)
def test_bad_label_files(made, tmp_path, labels, message):
    rows = write(tmp_path / "a.svm", made_up.svmlight(X, [1] * 60))
    with pytest.raises(UserError, match=message):
        made(task="binary", train=rows, test=rows, train_labels=write(tmp_path / "y", labels.encode()))


def test_ssfl_takes_its_labels_from_their_own_files(made, supply):
    signs = [f"{2 * odd - 1}\n".encode() for odd in ODD]
    members = {
        "ssfl/unlabeled_data.svmlight.dat": made_up.svmlight(X[30:], [0] * 30),
        "ssfl/public_train_data.svmlight.dat": made_up.svmlight(X[:20], [0] * 20),
        "ssfl/public_train.labels.dat": b"".join(signs[:20]),
        "ssfl/public_test_data.svmlight.dat": made_up.svmlight(X[20:30], [0] * 10),
    }
    supply("ssfl", "semisupervised_feature_learning.tgz", containers.tar(members, "w:gz"))
    supply("ssfl", "public_test.labels.dat.gz", gzip.compress(b"".join(signs[20:30])))
    data = load_binary(made("ssfl", shape={"rows": 60})[1])
    assert data.train.y.tolist() + data.test.y.tolist() == ODD[:30].tolist()
    assert data.test.X.toarray().tolist() == X[20:30].tolist()
    assert data.unlabelled.toarray().tolist() == X[30:].tolist()


def nested(days):
    inner = containers.tar({f"url_svmlight/{name}": content for name, content in days.items()}, "w:gz")
    return containers.zipped({"url_svmlight.tar.gz": inner})


def test_url_reputation_is_cut_from_its_nested_archive(made, supply):
    days = {f"Day{i}.svm": made_up.svmlight(X[i::2], 2 * ODD[i::2] - 1) for i in (0, 1)}
    supply("url-reputation", "url-reputation.zip", nested(days | {"FeatureTypes": b"4\n5\n"}))
    with pytest.raises(UserError, match="60 rows, fewer than the 1,100,000"):
        made("url-reputation")
    cut_to = {"train": 20, "test": 10, "unlabelled": 25, "features": 2}
    data = load_binary(made("url-reputation", cut_to=cut_to)[1])
    kept = np.vstack([part.toarray() for part in (data.train.X, data.test.X, data.unlabelled)])
    assert kept.shape == (55, 2)
    assert len(set(kept[:, 0])) == 55
    assert data.train.y.tolist() == kept[:20, 1].tolist()


def test_url_reputation_on_a_real_sample(mirror, made, supply):
    paths = sorted((mirror / "url-reputation-sample").glob("*.svm"))
    days = {path.name.replace("_mini", ""): path.read_bytes() for path in paths}
    supply("url-reputation", "url-reputation.zip", nested(days))
    cut_to = {"train": 300, "test": 300, "unlabelled": 600, "features": 10**6}
    data = load_binary(made("url-reputation", cut_to=cut_to)[1])
    theirs = load_svmlight_files(paths, zero_based=True)
    assert data.train.X.shape[0] + data.test.X.shape[0] + data.unlabelled.shape[0] == 1200
    nonzeros = np.concatenate([np.diff(day.indptr) for day in theirs[::2]])
    in_train = np.random.RandomState(0).permutation(1200) < 300
    assert np.diff(data.train.X.indptr).tolist() == nonzeros[in_train].tolist()
    assert data.train.y.tolist() == (np.concatenate(theirs[1::2])[in_train] > 0).tolist()
