"""TF-IDF of words, and of runs of characters, which need no spaces and no knowledge of the script."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from adios.common.soundness import require, require_array
from benchmarks.data import hashes
from benchmarks.data.catalogue import Entry
from benchmarks.data.encoders import Embedded, State
from benchmarks.errors import UserError

# A saved model's terms mean what these settings made of its texts, so a change needs a new kind of encoder.
PARTS: dict[str, dict[str, Any]] = {
    # Not \w+, which would cut Hindi's words at their vowels and drop emoji.
    "words": {"token_pattern": r"[^\s!-/:-@\[-`{-~]+|\S"},
    "characters": {"analyzer": "char_wb", "ngram_range": (1, 3)},
}
MOST_TERMS = 50_000  # Of each part, the commonest. A network has a row of weights for each.


def embed(texts: Iterable[str], *, train: np.ndarray, entry: Entry, work: Path) -> Embedded:
    texts = list(texts)
    training = [texts[row] for row in train if texts[row].strip()]
    if not training:
        raise UserError("Every training row's text is empty.")
    state = {}
    for part in PARTS:
        fitted = _vectorizer(part, max_features=MOST_TERMS).fit(training)
        terms = json.dumps(fitted.get_feature_names_out().tolist())
        state[part], state[f"{part}_idf"] = np.frombuffer(terms.encode(), np.uint8), fitted.idf_
    made_from = hashes.of_values(texts, hashes.of_integers([train]), PARTS, MOST_TERMS)
    return Embedded(embed_new(texts, state), made_from, state)


def embed_new(texts: list[str], state: State) -> sparse.csr_array:
    blocks = []
    for part in PARTS:
        vectorizer = _vectorizer(part, vocabulary=_terms(state, part))
        vectorizer.idf_ = state[f"{part}_idf"]
        blocks.append(vectorizer.transform(texts))
    return sparse.csr_array(normalize(sparse.hstack(blocks, "csr"), copy=False))


def checked_width(state: State) -> int:
    width = 0
    for part in PARTS:
        terms = _terms(state, part)
        are_texts = isinstance(terms, list) and all(isinstance(term, str) for term in terms)
        require(are_texts and len(set(terms)) == len(terms) > 0, "TF-IDF's terms are not distinct texts")
        require_array(state[f"{part}_idf"], (len(terms),))
        require(state[f"{part}_idf"].min() >= 1, "a term has less weight than TF-IDF gives any")
        width += len(terms)
    return width


def _vectorizer(part: str, **more: Any) -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **PARTS[part], **more)


def _terms(state: State, part: str) -> list[str]:
    return json.loads(state[part].tobytes())
