"""A model's file whose checksums are good, but whose preprocessing no fit could have left."""

import json

import numpy as np
import pytest

from adios.base import MultiLabelEstimator
from adios.common import saving
from benchmarks.errors import UserError
from tests.models.conftest import cli, predicted
from tests.models.test_text import posts


def settings(**changes):
    return lambda stored: np.array(json.dumps(json.loads(stored.item()) | changes))


ALTERATIONS = [
    ("method", lambda _: ["prior"]),
    ("label_names", lambda names: names[1:]),
    ("label_names", lambda names: list(range(len(names)))),
    ("features", lambda _: None),
    ("features", lambda features: features | {"other": 1}),
    ("features.means", lambda means: means[1:]),
    ("features.means", lambda means: means * np.nan),
    ("features.columns", lambda _: {}),
    ("features.columns.features", lambda _: {}),
    ("features.columns.features", lambda _: {"stars": "colour"}),
    ("features.columns.numbered", lambda _: [0, 10**9]),
    ("features.columns.text", lambda _: None),
    ("features.embedder", lambda _: None),
    ("features.embedder", lambda _: {}),
    ("features.encoder", lambda _: "os"),
    ("features.encoder", lambda _: "pretrained"),
    ("features.columns", lambda columns: columns | {"pictures": True}),
]
OF_TFIDF = [
    ("features.encoder", lambda _: "doc2vec"),
    ("features.embedder.words", lambda words: words[1:]),
    ("features.embedder.words", lambda words: np.where(words == ord("1"), ord("2"), words).astype("B")),
    ("features.embedder.words_idf", lambda weights: weights[1:]),
    ("features.embedder.characters_idf", lambda weights: -weights),
    ("features.embedder.characters_idf", lambda weights: weights * np.nan),
]
OF_DOC2VEC = [
    ("features.embedder.weights", lambda weights: weights[:1]),
    ("features.embedder.weights", lambda weights: weights * np.nan),
    ("features.embedder.counts", lambda counts: -counts),
    ("features.embedder.counts", lambda counts: counts[1:]),
    ("features.embedder.words", lambda words: np.where(words == ord("1"), ord("2"), words).astype("B")),
    ("features.embedder.settings", settings(hs=1)),
    ("features.embedder.settings", settings(negative=-1)),
    ("features.embedder.settings", settings(vector_size=9)),
    ("features.embedder.settings", settings(epochs=0)),
]


@pytest.mark.parametrize(("encoder", "more"), [("tfidf", OF_TFIDF), ("doc2vec", OF_DOC2VEC)])
def test_each_alteration_is_refused_on_loading(subtests, encoder, more):
    posts(30, 0).assign(stars=np.arange(30) % 4 / 2).to_csv("posts.csv", index=False)
    reading = f"--labels tags --text body --features stars --tag-separator / --encoder {encoder}"
    cli(f"fit prior posts.csv {reading} --out model --no-tune")

    def save_altered(place, alter):
        with saving.opened("model") as file:
            estimator, extras = file.model(MultiLabelEstimator), file.extras()
        *outer, last = place.split(".")
        holder = extras
        for key in outer:
            holder = holder[key]
        holder[last] = alter(holder[last])
        saving.save(estimator, "altered", extras=extras)

    save_altered("features.means", np.copy)
    assert predicted("altered posts.csv").equals(predicted("model posts.csv"))
    for place, alter in ALTERATIONS + more:
        save_altered(place, alter)
        with subtests.test(place), pytest.raises(UserError, match="altered is damaged"):
            cli("predict altered posts.csv")
