"""Each source's files, made up, in its real container and layout.

A generator takes the factor by which to cut the rows. Features and labels keep their real numbers.
"""

import gzip
import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.data.split import grouped_split, shuffled_split
from scripts.rehearsal.containers import rar, tar, zipped
from scripts.rehearsal.labels import TOPICS, label_sets, sizes_around


@dataclass(frozen=True)
class Source:
    files: dict[str, bytes]
    changes: dict[str, Any]  # to the catalogue's entry, for the smaller size


def delicious(cut: int) -> Source:
    """Mulan's sparse ARFF, with its labels named in XML."""
    X, Y = _rows(16_105 // cut, features=500, labels=983, a_row=19.0, unlabelled=0.001)
    names = [f"TAG_{label}" for label in range(983)]
    attributes = [f"{name} {{0,1}}" for name in [*(f"word{word}" for word in range(500)), *names]]
    ones = np.hstack([np.quantile(X, 1 - 18.3 / 500) < X, Y])
    lines = ("{" + ",".join(f"{column} 1" for column in np.flatnonzero(row)) + "}" for row in ones)
    files = {"delicious.arff": _arff(attributes, lines), "delicious.xml": _mulan_xml(names)}
    return Source(files, {"shape": {"rows": len(X)}})


def mediamill(cut: int) -> Source:
    """Dense ARFF with no XML: the labels are the last attributes."""
    X, Y = _rows(43_907 // cut, features=120, labels=101, a_row=4.5, unlabelled=0.04)
    attributes = [f"Att{n} NUMERIC" for n in range(1, 121)] + [f"Class{n} {{0, 1}}" for n in range(1, 102)]
    arff = _arff(attributes, _dense(1 / (1 + np.exp(-X)), Y))
    return Source({"mediamill.arff": arff}, {"shape": {"rows": len(X)}})


def nus_wide(cut: int) -> Source:
    """A RAR of Mulan's train and test files, whose first attribute names the picture."""
    X, Y = _rows(269_648 // cut, features=500, labels=81, a_row=2.4, unlabelled=0.224)
    X = np.maximum(X, 0)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    names = [f"concept{label}" for label in range(81)]
    attributes = ["image_name string", *(f"bow{n} numeric" for n in range(500))]
    attributes += [f"{name} {{0,1}}" for name in names]
    lines = [f"{row:04}_{row + 10**8}.jpg,{line}" for row, line in enumerate(_dense(X, Y))]
    members = {
        "nus-wide-full_BoW_l2-test.arff": _arff(attributes, lines[161_789 // cut :]),
        "nus-wide-full_BoW_l2-train.arff": _arff(attributes, lines[: 161_789 // cut]),
        "nus-wide-full_BoW_l2.xml": _mulan_xml(names),
    }
    return Source({"nuswide-bow.rar": rar(members)}, {"shape": {"rows": len(X)}})


def sun2012(cut: int) -> Source:
    """A tar of LabelMe files and then their pictures, with the real one's blemishes and a broken picture."""
    n_pictures, n_rows = 16_873 // cut - 1, 100_000 // cut
    random = np.random.default_rng(0)
    scenes = random.integers(200, size=(TOPICS, 3, 4, 3)).repeat(24, axis=1).repeat(24, axis=2)
    jpegs = [_jpeg(scenes[n % TOPICS] + random.integers(56, size=(72, 96, 3))) for n in range(n_pictures)]
    hashes = np.array([hashlib.sha256(jpeg).hexdigest() for jpeg in jpegs])
    of_row = np.sort(np.arange(n_rows) % n_pictures)
    parts = [np.unique(of_row[part]) for part in grouped_split(hashes[of_row])]
    objects = label_sets(sizes_around(9.8, n_pictures), 2304, parts)

    members = {}
    for n, labels in enumerate([*objects, {0}]):
        named = [*((f"Object {label}", 0) for label in labels), (f"seen once {n}", 0), ("mistake", 1)]
        xml = "".join(
            f"<object><name>\n{name}\n</name><deleted>{gone}</deleted></object>" for name, gone in named
        )
        stray = "\x1a" * (n % 100 == 0)
        members[f"SUN2012/Annotations/s/scene/sun_{n:05}.xml"] = (
            f"<annotation>{stray}{xml}</annotation>".encode()
        )
    for n, jpeg in enumerate([*jpegs, jpegs[0][:700]]):
        members[f"SUN2012/Images/s/scene/sun_{n:05}.jpg"] = jpeg
    return Source({"SUN2012.tar": tar(members)}, {"rows": n_rows, "shape": {"images": n_pictures + 1}})


def bioasq(cut: int) -> Source:
    """A zip of one JSON object, an article a line. One in ten has the few tags of the paper's rows."""
    n_rows, random = 1_181_338 // cut, np.random.default_rng(0)
    few = label_sets(np.minimum(sizes_around(4.7, n_rows, least=4), 9), 4587, shuffled_split(n_rows))
    filler = [" ".join(f"w{word}" for word in random.zipf(1.3, 180) % 50_000) for _ in range(1000)]

    def article(pmid: int) -> str:
        if pmid % 10:
            start = random.integers(5000)
            tags = [*((start + 7 * step) % 5000 for step in range(12)), random.integers(5000, 27_000)]
        else:
            tags = sorted(few[pmid // 10])
        words = [f"about{tag} topic{tag % TOPICS}" for tag in tags] * 2
        fields = {
            "abstractText": f"{' '.join(words)}, at 2°C. {filler[pmid % 997]}.",
            "journal": "Generated",
            "meshMajor": [f"Term {tag}, Generated" for tag in tags],
            "pmid": str(pmid),
            "title": "Generated.",
            "year": "2015",
        }
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    text = '{"articles":[\n' + ",\n".join(map(article, range(10 * n_rows))) + "\n]}\n"
    return Source({"allMeSH.zip": zipped({"allMeSH.json": text}, zipfile.ZIP_DEFLATED)}, {"rows": n_rows})


def ssfl(cut: int) -> Source:
    """A tgz of svmlight files with a dummy label, and the test labels apart."""
    n = 50_000 // cut
    y, features = _binary_rows(22 * n, n_features=1_000_000)
    lines = [f"0 {row}" for row in features]
    members = {
        "public_train_data.svmlight.dat": _text(lines[:n]),
        "public_train.labels.dat": _text(y[:n]),
        "public_test_data.svmlight.dat": _text(lines[n : 2 * n]),
        "unlabeled_data.svmlight.dat": _text(lines[2 * n :]),
    }
    files = {
        "semisupervised_feature_learning.tgz": tar(members, "w:gz"),
        "public_test.labels.dat.gz": gzip.compress(_text(y[n : 2 * n])),
    }
    return Source(files, {"shape": {"rows": 22 * n}})


def url_reputation(cut: int) -> Source:
    """A zip of a tar.gz of an svmlight file a day."""
    lines = [
        f"{y} {row}" for y, row in zip(*_binary_rows(2_396_130 // cut, n_features=3_231_961), strict=True)
    ]
    members = {f"url_svmlight/Day{day}.svm": _text(lines[day::121]) for day in range(121)}
    members["url_svmlight/FeatureTypes"] = b"4\n5\n6\n"
    files = {"url-reputation.zip": zipped({"url_svmlight.tar.gz": tar(members, "w:gz")})}
    cut_to = {"train": 50_000 // cut, "test": 50_000 // cut, "unlabelled": 1_000_000 // cut}
    return Source(files, {"cut_to": cut_to})


# Each generator with its factor. SUN2012 and BioASQ keep enough rows for every label to be in every part.
SOURCES: dict[str, tuple[Callable[[int], Source], int]] = {
    "delicious": (delicious, 10),
    "mediamill": (mediamill, 20),
    "sun2012": (sun2012, 12),
    "nus-wide": (nus_wide, 100),
    "bioasq": (bioasq, 200),
    "ssfl": (ssfl, 200),
    "url-reputation": (url_reputation, 500),
}


def _rows(
    n_rows: int, *, features: int, labels: int, a_row: float, unlabelled: float
) -> tuple[np.ndarray, np.ndarray]:
    """A row's features are the sum of its labels' own directions, and noise."""
    random = np.random.default_rng(0)
    sizes = sizes_around(a_row, n_rows) * (random.random(n_rows) >= unlabelled)
    Y = np.zeros((n_rows, labels), dtype=np.int8)
    for row, chosen in enumerate(label_sets(sizes, labels)):
        Y[row, list(chosen)] = 1
    return 0.3 * Y @ random.standard_normal((labels, features)) + random.standard_normal(
        (n_rows, features)
    ), Y


def _binary_rows(n_rows: int, *, n_features: int) -> tuple[list[str], list[str]]:
    """Classes, and about 115 features a row, of which the commonest tell the class."""
    random = np.random.default_rng(0)
    rows = [np.unique((n_features ** random.random(125)).astype(int)) for _ in range(n_rows)]
    rows[0][-1] = n_features
    weights = random.standard_normal(200)
    scores = np.array([weights[row[row < 200]].sum() for row in rows])
    classes = np.where(scores + random.normal(size=n_rows) > np.median(scores), "+1", "-1").tolist()
    return classes, [" ".join(f"{column}:1" for column in row) for row in rows]


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _arff(attributes: list[str], lines: Iterable[str]) -> bytes:
    return _text(
        ["@relation generated", "", *(f"@attribute {line}" for line in attributes), "", "@data", *lines]
    )


def _dense(X: np.ndarray, Y: np.ndarray) -> list[str]:
    return [",".join(f"{value:g}" for value in row) for row in np.hstack([X.round(6), Y]).tolist()]


def _mulan_xml(names: list[str]) -> bytes:
    opening = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<labels xmlns="http://mulan.sourceforge.net/labels">',
    ]
    return _text([*opening, *(f'<label name="{name}"></label>' for name in names), "</labels>"])


def _jpeg(pixels: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(buffer, "JPEG")
    return buffer.getvalue()
