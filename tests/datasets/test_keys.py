"""Every key of the schema acts on a dataset, or is refused by name."""

import json

import numpy as np
import pytest

from benchmarks.data import needs
from benchmarks.data.catalogue import entry_for_file
from benchmarks.data.fetch import fetch
from benchmarks.data.prepare import build
from benchmarks.errors import Unavailable, UserError
from tests.datasets.made_up import svmlight, topic_articles

# They say what a dataset is or where it comes from, and no recipe reads them.
NOT_FOR_RECIPES = {"task", "role", "stands_in_for", "family", "comparable", "credit", "generated"}
NOT_FOR_RECIPES |= {"recipe", "cost", "expected", "shape", "sources", "standard_split"}
FILE_KEYS = ("path", "train", "validation", "test", "unlabelled", "train_labels", "test_labels", "features")
VALUES = {
    **{"labels": "tags", "group": "site", "text": "body", "tag_separator": "#", "index_base": 0},
    **{"encoding": "utf-16", "test_rows": [0, 7], "dimensions": 3, "epochs": 2, "max_labels": 2},
    **{"min_label_count": 2, "min_tags": 5, "rows": 20, "sample": "fewest_tags", "shared_labels": True},
    **{"encoder": "googlenet", "device": "cpu", "files_of": "yeast", "cut_to": {"train": 5}},
    **{"images": "body", "feature_columns": "x", "drop_unlabelled": True, "ignore_repeats": True},
}


@pytest.fixture
def own(tmp_path):
    """An entry for each kind of file that a user may bring."""
    articles = list(topic_articles(30))
    lines = [f"{row / 2},s{row % 9},{text},{'#'.join(tags)}" for row, (text, tags) in enumerate(articles)]
    (tmp_path / "b.csv").write_text("x,site,body,tags\n-1,s1,Some text,a\n-2,s2,More text,b")
    lines += [*lines[:4], "99,s0,A row without labels,"]
    (tmp_path / "a.csv").write_text("\n".join(["x,site,body,tags", *lines]))
    listed = [{"abstractText": text, "meshMajor": tags} for text, tags in articles]
    (tmp_path / "a.json").write_text(json.dumps({"articles": listed}))
    (tmp_path / "a.svm").write_bytes(svmlight(np.eye(30)[np.arange(40) % 30], np.arange(40) % 2))
    np.save(tmp_path / "X.npy", np.eye(30)[[*range(30), 0, 1]] * (np.arange(32) != 5)[:, None])
    small = {"dimensions": 2, "epochs": 1}
    table = {"path": str(tmp_path / "a.csv"), "labels": "tags"}
    return {
        "table": table,
        "text": table | small | {"text": "body"},
        "given split": {"train": table["path"], "test": str(tmp_path / "b.csv"), "labels": "tags"},
        "bioasq": {"path": str(tmp_path / "a.json"), "recipe": "bioasq", **small},
        "arrays": {"features": str(tmp_path / "X.npy"), "labels": str(tmp_path / "X.npy")},
        "binary": {"path": str(tmp_path / "a.svm"), "task": "binary"},
        "digit parity": {"recipe": "digit_parity", "task": "binary"},
    }


def built(entry, work):
    rows = build("own", entry, fetch("own", entry, work), work)
    return (
        rows.X.shape,
        rows.X.sum(),
        rows.label_names,
        [part.tolist() for part in rows.split],
    )


def test_every_key_is_tried(schema):
    assert schema["properties"].keys() == {*NOT_FOR_RECIPES, *FILE_KEYS, *VALUES}


@pytest.mark.parametrize(
    "kind", ["table", "text", "given split", "bioasq", "arrays", "binary", "digit parity"]
)
def test_a_key_changes_the_dataset_or_is_refused_by_name(own, tmp_path, kind):
    if kind in ("table", "text", "given split", "bioasq"):
        pytest.importorskip("gensim")
    entry = own[kind]
    plain = built(entry, tmp_path / "work")
    (tmp_path / "other").write_text("1\n")
    others = dict.fromkeys(FILE_KEYS, str(tmp_path / "other"))
    for key, value in (VALUES | others).items():
        if key in entry and key not in ("dimensions", "epochs"):
            continue
        try:
            assert built(entry | {key: value}, tmp_path / "work") != plain, key
        except UserError as error:
            was_read = any(sign in str(error) for sign in ("utf-16", "other", "too few", "picture"))
            assert f"`{key}`" in str(error) or was_read, key


def test_no_recipe_of_the_catalogue_accepts_a_key_that_it_never_reads(catalogue, tmp_path, monkeypatch):
    monkeypatch.setattr(needs, "lacking", lambda *_: "")
    abstracts = {"max_labels", "min_label_count", "min_tags", "rows", "shared_labels", "dimensions", "epochs"}
    rows = {"drop_unlabelled", "ignore_repeats"}
    read = {
        "pubmed": {"test_rows", *abstracts},
        "fasttext-cooking": {"test_rows", "dimensions", "epochs", "min_label_count", *rows},
        "sun2012": {"test_rows", "rows", "encoder", "device"},
        "nus-wide": {"test_rows"},
        "url-reputation": {"cut_to"},
        "digits": {"test_rows"},
        "ssfl": set(),
        "phishing-urls": set(),
    }
    for name, keys in read.items():
        for key in VALUES.keys() - keys:
            with pytest.raises(UserError, match=f"`{key}` would have no effect") as raised:
                fetch(name, catalogue[name] | {key: VALUES[key]}, tmp_path)
            assert not isinstance(raised.value, Unavailable)


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("table", {"sources": [{"files": {"a": {}}}]}, "`sources` would have no effect"),
        ("table", {"shape": {"images": 3}}, "`images`"),
        ("given split", {"standard_split": {"test_rows": [0, 5]}}, "`standard_split` would have no effect"),
        ("arrays", {"recipe": "files"}, "`recipe: files` would have no effect"),
        ("arrays", {"task": "binary"}, "`features` does not go with `task: binary`"),
        ("digit parity", {"task": "multilabel"}, "digit_parity does not go with"),
    ],
)
def test_keys_that_do_not_go_together(own, tmp_path, kind, changes, message):
    with pytest.raises(UserError, match=message):
        fetch("own", own[kind] | changes, tmp_path)


def test_ready_made_arrays_are_held_only_to_the_keys_that_the_user_set(
    own, made, supply, tmp_path, catalogue
):
    assert fetch("bioasq", catalogue["bioasq"] | own["arrays"], tmp_path)["files"] == {}
    for file in ("features.npy", "labels.npz"):
        supply("bioasq", file, b"")
    with pytest.raises(UserError, match="`max_labels` would have no effect"):
        made("bioasq", max_labels=10)


def test_a_key_that_the_source_overrides_is_refused(made, supply):
    supply("mediamill", "mediamill.arff", b"")
    with pytest.raises(UserError, match="`labels` would have no effect"):
        made("mediamill", labels=-3)


def test_a_bioasq_file_heeds_its_options(own, made):
    pytest.importorskip("gensim")
    with pytest.raises(UserError, match=r"a\.json: .*--labels"):
        made(**entry_for_file(own["bioasq"]["path"], text="title")[1])


def test_a_file_of_labels_is_read_in_the_entrys_encoding(made, tmp_path):
    (tmp_path / "a.svm").write_text("0 1:1\n" * 20, "utf-16")
    (tmp_path / "y.txt").write_text("ham\nspam\n" * 10, "utf-16")
    files = {"train": "a.svm", "test": "a.svm", "train_labels": "y.txt", "test_labels": "y.txt"}
    summary, _ = made(task="binary", encoding="utf-16", **{key: tmp_path / files[key] for key in files})
    assert "The positive class is spam." in summary["notes"]
