from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from benchmarks.data.catalogue import entry_for_file
from benchmarks.models import rows
from tests.models.conftest import cli, predicted

pytest.importorskip("gensim")

TOPICS = ["café", "law, tax", "sport"]


def posts(n_rows, seed):
    """Each topic has words of its own."""
    random = np.random.default_rng(seed)
    topics = [random.choice(3, random.integers(1, 3), replace=False) for _ in range(n_rows)]
    bodies = [
        " ".join(f"Wört{random.choice(row)}x{random.integers(30)}" for _ in range(20)) for row in topics
    ]
    return pd.DataFrame({"body": bodies, "tags": ["/".join(TOPICS[t] for t in row) for row in topics]})


@pytest.mark.parametrize(("encoder", "unusable"), [("tfidf", 1), ("doc2vec", 2)])
def test_texts_with_tags(caplog, encoder, unusable):
    posts(200, 0).to_csv("posts.csv", index=False, encoding="cp1252")
    reading = "--labels tags --text body --tag-separator / --encoding cp1252"
    cli(f"fit br posts.csv {reading} --encoder {encoder} --no-tune --out model")
    new = posts(40, 1)
    pd.DataFrame({"message": [*new.body, "", "unheard of"]}).to_csv("new.csv", index=False)
    found = predicted("model new.csv --text message")
    assert found.shape == (42, 3) and f"no usable word in {unusable} of 42 texts" in caplog.text
    assert (found[:40] == new.tags.str.get_dummies("/")).mean(axis=None) > 0.9
    assert "Blank lines" not in caplog.text
    Path("gaps.csv").write_text("body\n\nfirst\nsecond\n")
    assert len(predicted("model gaps.csv")) == 2 and "Blank lines are skipped" in caplog.text


def test_a_training_row_read_again_gets_exactly_its_features(folder):
    posts(40, 0).assign(stars=np.arange(40) % 4).to_csv("posts.csv", index=False)
    entry = entry_for_file("posts.csv", "tags", text="body", feature_columns="stars", tag_separator="/")[1]
    found = rows.read("posts", entry | {"dimensions": 8, "epochs": 30}, folder)
    again, then = found.features.read(Path("posts.csv")), np.vstack([found.train.X, found.validation.X])
    assert again.shape == (40, 9)
    assert_array_equal(np.unique(again, axis=0), np.unique(then, axis=0))
