import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from typer.testing import CliRunner

from benchmarks.cli import app
from benchmarks.data import read
from benchmarks.data.readers import sense

RNG = np.random.default_rng(0)
SOUND = pd.DataFrame(
    {"x": np.arange(40) + 0.5, "n": RNG.integers(0, 9, 40), "w": RNG.integers(0, 2, 40)}
    | {"L_a": np.arange(40) % 2, "L_it's (b)": np.arange(40) % 4 != 1}
)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({}, None),
        ({"L_['c'": SOUND.x > 9}, "brackets or quotes"),
        ({"L_all": 1}, "on every row"),
        ({f"L_{row}": np.arange(40) == row for row in range(36)}, "36 of 40 rows have a label of their own"),
        ({"L_it's (b)": 0}, None),
        ({"n": np.arange(40)}, "row number.*'n'"),
        ({"n": np.arange(40) % 15 + 1}, "row number.*'n'"),
        ({"n": RNG.permutation(40)}, "row number.*'n'"),
        ({"day": 45356}, "a date.*'day'"),
        ({"day": "5-Mar-2024", "on": "March 5, 2024", "at": "2024/03/05 10:00"}, None),
        ({"w": SOUND.L_a}, "'w' is a copy of the label 'L_a'"),
        ({"w": 1 - SOUND.L_a}, "'w' is a copy of the label 'L_a'"),
        ({"w": 2 * SOUND.L_a - 1}, "'w' is a copy of the label 'L_a'"),
    ],
)
def test_each_fault_has_its_warning_and_a_sound_file_none(columns, words, form):
    data = read(SOUND.assign(**columns), "L*")
    assert words or data.feature_names == ["x", "n", "w"]
    data.X = form(data.X)
    assert sense.warnings([data]) == data.warnings
    assert (data.warnings == []) if words is None else pd.Series(data.warnings).str.contains(words).any()


def test_a_feature_among_millions_is_named(write):
    rows = "".join(f"{row % 2} 1:0.5 3000000:{row + 1}\n" for row in range(10))
    assert "'3000000'" in read(write("a.svm", rows)).warnings[0]


def test_inspect_takes_the_reading_options_and_shows_the_warnings(write):
    rows = "".join(f"{row / 2},p{row % 4},Some words,é#{row % 2}\n" for row in range(8))
    path = write("a.csv", f"My title\nx,g,t,tags\n{rows}".encode("cp1252"))
    options = [
        "--labels",
        "tags",
        "--encoding",
        "cp1252",
        "--tag-separator",
        "#",
        "--text",
        "t",
        "--features",
        "x",
        "--group",
        "g",
    ]
    facts = json.loads(CliRunner().invoke(app, ["inspect", str(path), *options, "--json"]).stdout)
    assert (facts["features"], facts["text"], facts["label_names"]) == (1, "t", ["0", "1", "é"])
    assert facts["split"] == {"train": 4, "validation": 2, "test": 2}
    assert facts["warnings"][0] == "Line 1 is dropped as a title: 'My title'."
    assert (
        "Warning: A label is on every row" in CliRunner().invoke(app, ["inspect", str(path), *options]).stdout
    )
