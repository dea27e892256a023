"""Compression, detection, .npz and BioASQ's JSON."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import pytest

from benchmarks.data import read
from benchmarks.data.readers import bioasq, read_together
from benchmarks.data.source import LIMITS, Source
from benchmarks.errors import UserError
from tests.readers import samples
from tests.readers.samples import BIOASQ, assert_holds, csr_parts, dense, npz

X, Y = np.array([[0.5, 0], [0, 2]]), np.array([[1, 0, 0], [0, 1, 1]])
ARTICLES = [("Café one", ["B", "A é"]), ("Two ] }", ["B"])]


def zipped(content, name="member"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zipped])
@pytest.mark.parametrize("name", ["ARFF", "CSV", "EXTREME", "LIBSVM", "BIOASQ", "npz"])
def test_content_alone_tells_the_compression_and_the_format(write, name, compress):
    content = npz(X=X, Y=Y) if name == "npz" else getattr(samples, name).encode()
    labels = -2 if name == "CSV" else None
    plain = read(write("plain", content), labels)
    assert_holds(read(write("packed.dat", compress(content)), labels), dense(plain.X), dense(plain.Y))
    with pytest.raises(UserError, match="cut: is damaged or cut off"):
        read(write("cut", compress(content)[:-9]), labels)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "is empty"),
        ("<!DOCTYPE html><p>Not found", "HTML"),
        (bytes(range(256)), "binary data"),
        (zipped("", "[Content_Types].xml"), "is damaged"),
        (zipped("", "mimetype"), "Save the sheet as .xlsx or CSV"),
        (b"MATLAB 7.3 MAT-file" + bytes(200), "-v7"),
        (npz(X=X), "an array named 'Y'"),
        (npz(X=X, Y=Y[:1]), "as many rows"),
        (npz(X=X, Y=Y * 2), r"Y\[0, 0\] to be 0 or 1"),
        (npz(X=np.where(X == 2, np.nan, X), Y=Y), r"X\[1, 1\] .* found NaN"),
        (npz(X=X[0], Y=Y), "2-d array"),
        (npz(X=X.astype(object), Y=Y), "never loaded"),
        (npz(Y=Y, **csr_parts("X", X) | {"X_indices": [0, 2]}), "CSR matrix"),
        (npz(Y=Y, **csr_parts("X", X) | {"X_indptr": [0, 1, 1]}), "CSR matrix"),
        (npz(Y=Y, **csr_parts("X", X) | {"X_shape": [2, 10**12]}), "at most 100,000,000 features"),
        (BIOASQ[:-20], "line 3: expected a whole article"),
        (BIOASQ[:-3], "expected another article or ]"),
        (BIOASQ.replace('["B"]', '"B"'), "line 3: .*a list meshMajor"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_names_the_cause(write, content, message):
    with pytest.raises(UserError, match=f"bad.*{message}"):
        read(write("bad", content))


def test_no_file_a_folder_and_mixed_formats(write, tmp_path):
    with pytest.raises(UserError, match="no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="cannot be opened"):
        read(tmp_path)
    with pytest.raises(UserError, match="expected ARFF"):
        read_together([write("a", samples.ARFF), write("b", samples.CSV)])


def test_an_endless_line_is_refused(write, monkeypatch):
    monkeypatch.setattr("benchmarks.data.source.LONGEST_LINE", 100)
    with pytest.raises(UserError, match="line 2: expected at most 100 characters"):
        read(write("a.csv.gz", gzip.compress(b"x,L\n" + b"1" * 1000)), -1)


@pytest.mark.parametrize("start", [b"", b"x,L\n1,0\n", samples.ARFF.encode(), samples.EXTREME.encode()])
@pytest.mark.parametrize(
    ("rest", "limit"),
    [(b"0," * 2000, "values in a row"), (b"\n" * 2000, "blank or comment lines"), (b" " * 10**5, "unpacks")],
    ids=["wide", "blank", "packed"],
)
def test_a_small_file_that_unpacks_to_too_much_is_refused(write, monkeypatch, start, rest, limit):
    monkeypatch.setitem(LIMITS, "values in a row", 1000)
    monkeypatch.setitem(LIMITS, "blank or comment lines", 1000)
    monkeypatch.setattr("benchmarks.data.source.ALWAYS_UNPACKED", 10**4)
    with pytest.raises(UserError, match=f"{limit}.*the limit"):
        read(write("a.gz", bz2.compress(start + rest + b"1\n")), -1 if start.startswith(b"x") else None)


def test_an_array_that_claims_a_huge_shape_is_not_allocated(write):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**4, 10**5)}
    )
    with pytest.raises(UserError, match="X is cut off"):
        read(write("a.npz", zipped(header.getvalue(), "X.npy")))


def test_npz_with_names_and_groups(write):
    first = write("a.npz", npz(X=X, Y=Y > 0, label_names=["a", "b", "c"], site=["u", "v"]))
    second = write(
        "b.npz", npz(**csr_parts("X", X), **csr_parts("Y", Y), label_names=list("abc"), site=["v", "w"])
    )
    for data, groups in zip(read_together([first, second], group="site"), [[0, 1], [1, 2]], strict=True):
        assert_holds(data, X, Y)
        assert (data.label_names, data.groups.tolist()) == (["a", "b", "c"], groups)
    with pytest.raises(UserError, match="expected the 3 labels"):
        read_together([first, write("c.npz", npz(X=X, Y=Y[:, :2]))])


@pytest.mark.parametrize(
    "content",
    [
        BIOASQ.encode(),
        zipped(BIOASQ.encode()),
        BIOASQ.replace('"articles":', "'articles'=").encode(),
        json.dumps(json.loads(BIOASQ), indent=2).encode(),
        "\n".join(map(json.dumps, json.loads(BIOASQ)["articles"])).encode(),
    ],
    ids=["plain", "zip", "not quite JSON", "indented", "JSON Lines"],
)
@pytest.mark.parametrize("chunk", [23, 2**20])
def test_articles_stream_across_chunks(write, content, chunk, monkeypatch):
    monkeypatch.setattr(bioasq, "_CHUNK", chunk)
    assert list(bioasq.articles(Source(write("a", content)))) == ARTICLES


def test_articles_in_another_encoding(write):
    assert list(bioasq.articles(Source(write("a", BIOASQ.encode("latin-1")), "latin-1"))) == ARTICLES


def test_the_first_article_comes_before_the_file_is_read(write):
    content = b'{"articles":[' + b'{"abstractText":"a","meshMajor":["b"]},' * 60_000
    articles = bioasq.articles(Source(write("a", content[: 2**21] + b"\xff")))
    assert next(articles) == ("a", ["b"])
    with pytest.raises(UserError, match="not utf-8"):
        list(articles)


def test_bioasq_reads_as_texts_and_tags(write):
    data = read(write("a.json", BIOASQ))
    assert_holds(data, [[], []], [[1, 1], [0, 1]])
    assert data.texts == [text for text, _ in ARTICLES]
