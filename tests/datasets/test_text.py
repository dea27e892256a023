import json
import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.data.catalogue import entry_for_file
from benchmarks.data.store import load
from benchmarks.errors import UserError
from scripts.rehearsal import containers
from tests.datasets import made_up

pytest.importorskip("gensim")

from benchmarks.data.encoders import doc2vec
from benchmarks.data.recipes import pubmed

SMALL = {"dimensions": 16, "epochs": 20}


def mesh(n):
    lines = (json.dumps({"abstractText": t, "meshMajor": tags}) for t, tags in made_up.topic_articles(n))
    return '{"articles":[\n' + ",\n".join(lines) + "\n]}"


def test_bioasq_keeps_the_commonest_tags_and_its_vectors_carry_the_topic(made, supply):
    supply("bioasq", "allMeSH.zip", containers.zipped({"allMeSH.json": mesh(200)}))
    summary, folder = made("bioasq", max_labels=7, **SMALL)
    data = load(folder)
    assert data.label_names == ["a", "b", "c", "topic 0", "topic 1", "topic 2", "topic 3"]
    assert (summary["rows"], summary["cardinality"], summary["comparable"]) == (180, 4, False)
    model = KNeighborsClassifier(metric="cosine").fit(data.train.X, data.train.Y.toarray())
    assert model.score(data.validation.X, data.validation.Y.toarray()) > 0.9


def test_bioasq_is_sampled_down_to_its_size_and_keeps_labels_of_all_three_parts(made, supply):
    supply("bioasq", "allMeSH.zip", containers.zipped({"allMeSH.json": mesh(200)}))
    summary, _ = made("bioasq", rows=120, dimensions=4, epochs=1)
    assert (summary["rows"], summary["labels"]) == (120, 7)
    with pytest.raises(UserError, match="Only 0 of 200 abstracts"):
        made("bioasq", min_tags=9)


@pytest.mark.parametrize(("sample", "tags_a_row"), [("fewest_tags", 4), ("random", 4.9)])
def test_bioasq_keeps_the_abstracts_with_the_fewest_tags(made, supply, sample, tags_a_row):
    supply(
        "bioasq", "allMeSH.zip", containers.zipped({"allMeSH.json": mesh(200)})
    )  # Every tenth has one less.
    summary, _ = made("bioasq", rows=20, sample=sample, shared_labels=False, dimensions=4, epochs=1)
    assert (summary["rows"], summary["cardinality"]) == (20, pytest.approx(tags_a_row, abs=0.11))


def test_bioasq_from_ready_made_arrays(made, supply):
    Y = np.ones((20, 3))
    Y[1:, 2] = 0
    np.save(supply("bioasq", "features.npy", b""), np.ones((20, 5)))
    sparse.save_npz(supply("bioasq", "labels.npz", b""), sparse.csr_array(Y))
    summary, _ = made("bioasq")
    assert (summary["features"], summary["labels"]) == (5, 2)


def test_the_real_bioasq_sample_by_its_path(mirror, made):
    _, entry = entry_for_file(mirror / "formats/bioasq-sample.json")
    assert made(**entry, **SMALL)[0]["split"] == {"train": 3, "validation": 1, "test": 1}


def test_pubmed_has_its_known_counts(mirror):
    tags = [tags for _, tags in pubmed.articles(sorted((mirror / "pubmed").glob("*.csv")))]
    counts = Counter(tag for row in tags for tag in set(row))
    assert (len(tags), sum(count >= 10 for count in counts.values())) == (10_720, 1471)


def vectors(texts, work):
    return doc2vec.embed(texts, train=np.arange(10, 40), entry=SMALL, work=work)[0]


def test_a_text_outside_train_changes_no_other_vector(tmp_path):
    texts = [text for text, _ in made_up.topic_articles(50)]
    before, after = vectors(texts, tmp_path / "a"), vectors([texts[45], *texts[1:]], tmp_path / "b")
    np.testing.assert_array_equal(before[1:], after[1:])
    np.testing.assert_array_equal(after[0], after[45])
    assert not np.array_equal(before[0], after[0])


@pytest.mark.slow
def test_another_process_gives_the_same_vectors(tmp_path):
    texts = [text for text, _ in made_up.topic_articles(50)]
    code = (
        "import sys, pathlib, numpy; from benchmarks.data.encoders.doc2vec import embed; "
        f"embed({texts}, train=numpy.arange(10, 40), entry={SMALL}, work=pathlib.Path(sys.argv[1]))"
    )
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a"], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True
    )
    np.testing.assert_array_equal(np.load(next(tmp_path.glob("a/*.npy"))), vectors(texts, tmp_path / "b"))


@pytest.mark.parametrize("other_features", [0, 1])
def test_a_text_column(made, tmp_path, other_features):
    rows = [
        f"{'7,' * other_features}{text},1,{i % 2}" for i, (text, _) in enumerate(made_up.topic_articles(30))
    ]
    (tmp_path / "a.csv").write_text("\n".join(["x," * other_features + "body,L1,L2", *rows]))
    keys = SMALL | ({"feature_columns": "x"} if other_features else {})
    X = load(made(path=tmp_path / "a.csv", labels="L*", text="body", **keys)[1]).train.X
    assert X.shape == (18, other_features + 16)
    assert (X[:, :other_features] == 7).all()
    assert X[:, other_features:].std(axis=0).all()
