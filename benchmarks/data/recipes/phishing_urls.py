"""Web addresses as hashed character n-grams, split by host.

The two lists hold real malicious links: nothing here opens, prints or stores an address.
"""

import json
import re
import zlib
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from benchmarks.data.catalogue import Entry
from benchmarks.data.rows import Rows

HOST_DIGITS = ((0, 1, 2, 3), (4, 5, 6), (7, 8, 9))  # train, test, unlabelled


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    if "features.npz" in files:
        X, y, hosts = _from_features(files["features.npz"])
    else:
        X, y, hosts = _from_lists(files["data_legitimate_36400.json"], files["data_phishing_37175.json"])
    split = tuple(np.flatnonzero(np.isin(hosts % 10, digits)) for digits in HOST_DIGITS)
    return Rows(X=X, Y=y, split=split, groups=hosts)


def _from_features(path: Path) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    with np.load(path) as stored:
        indices = stored["indices"]
        ones = np.ones(len(indices), dtype=np.float32)
        X = sparse.csr_array((ones, indices, stored["indptr"]), shape=tuple(stored["shape"]))
        return X, stored["y"], stored["group"]


def _from_lists(legitimate: Path, phishing: Path) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    label_of: dict[str, int] = {}
    for label, path in enumerate([legitimate, phishing]):
        for address in json.loads(path.read_bytes()):
            label_of.setdefault(_normalise(address), label)
    hasher = HashingVectorizer(
        analyzer="char", ngram_range=(3, 4), n_features=2**20, binary=True, norm=None, alternate_sign=False
    )
    hosts = [zlib.crc32(address.partition("/")[0].encode()) for address in label_of]
    X = sparse.csr_array(hasher.transform(list(label_of)), dtype=np.float32)
    return X, np.array(list(label_of.values())), np.array(hosts, dtype=np.uint32)


def _normalise(address: str) -> str:
    return re.sub(r"^[a-z]+://", "", address.lower().strip(" \"'")).rstrip("/")
