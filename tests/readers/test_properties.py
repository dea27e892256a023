"""Round trips through other programs' writers, and fuzzing."""

import contextlib
import gzip
import io
import json
import random
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import dump_svmlight_file

from benchmarks.data import read
from benchmarks.data.inspection import describe, inspect
from benchmarks.data.readers import read_binary
from benchmarks.errors import UserError
from tests.readers import samples
from tests.readers.samples import assert_holds, csr_parts, npz

VALUES = st.one_of(
    st.just(0), st.integers(0, 999), st.floats(width=32, allow_nan=False, allow_infinity=False)
)


@st.composite
def datasets(draw):
    rows, features, labels = (draw(st.integers(1, most)) for most in (6, 5, 4))
    X = draw(arrays(np.float32, (rows, features), elements=VALUES))
    return X.astype(float), draw(arrays(int, (rows, labels), elements=st.integers(0, 1)))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "data"


@given(datasets(), st.text("aé '\"\\%,{}", max_size=6), st.booleans())
def test_arff_round_trip(path, data, name, is_sparse):
    X, Y = data
    names = [f"{name}{column}" for column in range(Y.shape[1])]
    quoted = ["'" + re.sub(r"(['\\])", r"\\\1", name) + "'" for name in names]
    lines = [f"@relation 'r: -C {len(names)}'", *(f"@attribute {name} {{0,1}}" for name in quoted)]
    lines += [*(f"@attribute x{column} numeric" for column in range(X.shape[1])), "@data"]
    for row in np.hstack([Y, X]):
        entries = (f"{column} {value:.17g}" for column, value in enumerate(row) if value)
        lines.append(f"{{{','.join(entries)}}}" if is_sparse else ",".join(f"{value:.17g}" for value in row))
    path.write_text("\n".join(lines), encoding="utf-8")
    assert_holds(read(path), X, Y)
    assert read(path).label_names == names


@given(
    datasets(),
    st.sampled_from([(",", "."), ("\t", "."), (";", ","), (";", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([int, bool]),
)
def test_csv_round_trip(path, data, marks, encoding, label_type):
    X, Y = data
    frame = pd.concat(
        [pd.DataFrame(X).add_prefix("é"), pd.DataFrame(Y.astype(label_type)).add_prefix("L")], axis=1
    )
    frame.to_csv(path, sep=marks[0], decimal=marks[1], encoding=encoding, index=False)
    assert_holds(read(path, "L*", encoding=encoding), X, Y)


@given(datasets(), st.sampled_from([0, 1]))
def test_svmlight_round_trip(path, data, base):
    X, Y = data
    file = io.BytesIO()
    dump_svmlight_file(X, Y, file, zero_based=not base, multilabel=True)
    path.write_bytes(f"{len(X)} {X.shape[1]} {Y.shape[1]}\n".encode() + file.getvalue())
    assert_holds(read(path, index_base=base), X, Y)

    X[0, -1] = 1
    dump_svmlight_file(X, Y[:, 0], str(path), zero_based=not base)
    [(found, y)] = read_binary([path], index_base=base)
    np.testing.assert_array_equal(found.toarray(), X)
    assert y.astype(int).tolist() == Y[:, 0].tolist()


@given(datasets(), st.booleans())
def test_npz_round_trip(path, data, is_sparse):
    X, Y = data
    path.write_bytes(npz(**csr_parts("X", X), **csr_parts("Y", Y)) if is_sparse else npz(X=X, Y=Y))
    assert_holds(read(path), X, Y)


SEEDS = {
    "arff": (samples.ARFF.encode(), None),
    "sparse arff": (
        b"@relation r\n@attribute x real\n@attribute L {0,1}\n@data\n{0 2,1 1}\n{}\n{0 5}\n",
        "L",
    ),
    "dense arff": (b"@relation r\n@attribute c {p,q}\n@attribute L {0,1}\n@data\np,1\nq,0\n", -1),
    "csv": (samples.CSV.encode(), -2),
    "german": (b"Title;;\nx;c;L\n1,5;a;yes\n1.000,5;b;no\n", "L*"),
    "tags": (samples.TAGS.encode(), "tags"),
    "lists": (b"x\ttags\n1\t['a', \"b\\u00e9\"]\n2\t[0 6]\n3\t('a',)\n", -1),
    "vectors": (b"a text\t[1, 0, 0]\nmore text\t[1 1 0]\n", -1),
    "json lines": (b'{"x":[1,2],"c":"p","t":["a"]}\n{"x":[3,4],"c":null,"t":"b"}\n', "t"),
    "json": (b'{"x":{"0":1.5,"1":2},"L1":{"0":1,"1":0},"L2":{"0":true,"1":false}}', "L*"),
    "extreme": (samples.EXTREME.encode(), None),
    "libsvm": (samples.LIBSVM.encode(), None),
    "bioasq": (samples.BIOASQ.encode(), None),
    "gzip": (gzip.compress(samples.CSV.encode(), mtime=0), -2),
    "npz": (npz(X=np.eye(2), **csr_parts("Y", np.eye(2))), None),
}
PIECES = [bytes([byte]) for byte in b"\0\xff\xe9\n\r\t ,;:|{}[]'\"\\%#?@-+._e019"]
PIECES += [
    b"",
    b"nan",
    b"1e999",
    b"9" * 15,
    b"9" * 5000,
    b"@data\n",
    "²\u2028٣".encode(),
    b"null",
    b"\\ud800",
]


def mutated(content, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        piece = rng.choice(
            [rng.choice(PIECES), rng.choice(PIECES), content[rng.randrange(start + 1) : start]]
        )
        content = content[:start] + piece + content[start + rng.choice([0, 0, 1, 1, len(piece), 9, 10**4]) :]
    return content


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rounds", [40, pytest.param(3000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_file_reads_or_raises_a_user_error(path, seed, rounds):
    content, labels = SEEDS[seed]
    rng = random.Random(rounds)
    for _ in range(rounds):
        path.write_bytes(mutated(content, rng))
        try:
            facts = inspect(path, labels)
        except UserError as error:
            assert str(error).startswith(str(path))
        else:
            assert facts["rows"] > 0 and facts["labels"] == len(facts["label_names"]) > 0
            json.dumps(facts, allow_nan=False)
            describe(facts).encode()
        with contextlib.suppress(UserError):
            [(X, y)] = read_binary([path])
            assert X.shape[0] == len(y) and np.isfinite(X.data).all()


@pytest.mark.filterwarnings("ignore")  # NumPy's, on headers that look like Python 2's
@pytest.mark.parametrize("rounds", [100, pytest.param(600, marks=pytest.mark.slow)])
def test_a_damaged_array_in_a_sound_zip_reads_or_raises_a_user_error(path, rounds):
    sound = zipfile.ZipFile(io.BytesIO(npz(Y=np.eye(2), label_names=["a", "b"], **csr_parts("X", np.eye(2)))))
    rng, refused = random.Random(0), 0
    for _ in range(rounds):
        members = {name: bytearray(sound.read(name)) for name in sound.namelist()}
        member = rng.choice(list(members.values()))
        place = rng.choice([rng.randrange(70), rng.randrange(128, len(member))])
        member[place] = rng.choice(b"\0\1\x7f\xff-09(),'UOfib")
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, bytes(content))
        try:
            json.dumps(inspect(path), allow_nan=False)
        except UserError:
            refused += 1
    assert rounds / 2 < refused < rounds
