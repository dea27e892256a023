"""In every format, each option of `read` changes what is read, or is refused by name."""

import re
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from scipy import io

from benchmarks.data import read
from benchmarks.data.inspection import inspect
from benchmarks.data.readers import read_like, read_together
from benchmarks.errors import UserError
from tests.readers.samples import BIOASQ, LIBSVM, dense, npz

FRAME = pd.DataFrame({"x": [0.5, 2], "site": ["é", "b"], "body": ["c", "d"], "tags": ["e#f", "e"]})
ARFF = "@relation a\n@attribute x real\n" + "".join(
    f"@attribute {name} string\n" for name in FRAME.columns[1:]
)
ARRAYS = {"X": np.eye(2), "Y": np.eye(2), "site": np.array(["a", "b"]), "body": np.array(["c", "d"])}
WRITERS = {
    "a.csv": lambda path: FRAME.to_csv(path, index=False),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True, force_ascii=False),
    "a.parquet": FRAME.to_parquet,
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "a.arff": lambda path: path.write_text(
        f"{ARFF}@data\n{FRAME.to_csv(index=False, header=False)}", "utf-8"
    ),
    "a.txt": lambda path: path.write_text("__label__a b\n", "utf-8"),
    "a.svm": lambda path: path.write_text(LIBSVM, "utf-8"),
    "a.json": lambda path: path.write_text(BIOASQ, "utf-8"),
    "a.npz": lambda path: path.write_bytes(npz(**ARRAYS)),
    "a.mat": lambda path: io.savemat(path, {"X": np.eye(3), "Y": np.ones((3, 2))}),
}
OPTIONS = {"group": "site", "text": "body", "index_base": 0, "encoding": "utf-16", "tag_separator": "#"}
OPTIONS |= {"images": "body", "features": "site"}


def outcome(file, **options):
    labels = {".txt": None, ".svm": None, ".npz": None, ".mat": None, ".json": "meshMajor"}
    data = read(file, labels.get(getattr(file, "suffix", ""), "tags"), **options)
    return dense(data.X).tolist(), data.label_names, data.groups is None, data.texts, data.pictures


def test_every_option_is_tried():
    # test_inputs.py tries `ignore_repeats`, which acts only where rows repeat.
    assert {"path", "labels", "ignore_repeats", *OPTIONS} == set(signature(read).parameters)


@pytest.mark.parametrize("name", [*WRITERS, "DataFrame"])
def test_an_option_acts_or_is_refused(tmp_path, name):
    file = FRAME
    if name in WRITERS:
        WRITERS[name](file := tmp_path / name)
    plain = outcome(file)
    for option, value in OPTIONS.items():
        try:
            assert outcome(file, **{option: value}) != plain, option
        except UserError as error:
            was_tried = re.search(r"utf-16 text|a\.json: no column matches", str(error))
            assert re.search(f"`{option}`|--{option} ", str(error)) or was_tried
    with pytest.raises(UserError, match=r"absent|--labels|expected columns"):
        read(file, "absent")


@pytest.mark.parametrize(
    ("content", "labels"),
    [("x,a,b\n1,0,1\n", "a,b"), ("x,tags\n1,['a#b']\n", "tags"), ("x,tags\n1,[0 1]\n2,[2]\n", "tags")],
)
def test_a_separator_is_refused_where_nothing_is_split_on_it(write, content, labels):
    with pytest.raises(UserError, match=r"--tag-separator .* no effect"):
        read(write("a.csv", content), labels, tag_separator="#")


@pytest.mark.parametrize(("cell", "tags"), [("<a><b>", ["<a><b>"]), ("010", ["010"]), ("[a#b]", ["a", "b"])])
def test_a_separator_overrules_the_guesses(write, cell, tags):
    assert read(write("a.csv", f"x,tags\n1,{cell}\n"), "tags", tag_separator="#").label_names == tags


@pytest.mark.parametrize("option", ["group", "text", "tag_separator"])
def test_inspect_refuses_them_for_a_binary_file_too(write, option):
    with pytest.raises(UserError, match=f"`{option}`"):
        inspect(write("a.svm", "-1 1:1\n+1 2:1\n"), **{option: "a"})


def test_new_rows_refuse_an_encoding_that_they_cannot_have(tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    with pytest.raises(UserError, match=r"--encoding .* Parquet"):
        read_like(tmp_path / "a.parquet", read(FRAME, "tags").columns, encoding="cp1252")


def test_an_option_that_one_of_the_files_takes_is_accepted(write, tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    paths = [tmp_path / "a.parquet", write("b.csv", FRAME.to_csv(index=False).encode("cp1252"))]
    assert read_together(paths, "tags", encoding="cp1252")[1].feature_names[1] == "site=é"
