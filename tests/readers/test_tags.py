"""One column of tags, in every form."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.data import read
from benchmarks.errors import UserError

NAMES = ["café", "hip hop", 'it\'s, "so" 🎵']
Y = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 1], [1, 1, 1], [0, 0, 0]])

LISTS = {
    "native list": list,
    "native tuple": tuple,
    "native set": set,
    "native array": np.array,
    "Python list": str,
    "Python tuple": lambda tags: str(tuple(tags)),
    "Python set": lambda tags: str(set(tags)),
    "frozen set": lambda tags: str(frozenset(tags)),
    "JSON": json.dumps,
    "NumPy's print": lambda tags: str(np.array(tags)),
    "NumPy's repr": lambda tags: repr(np.array(tags, dtype=object)),
    "NumPy's scalars": lambda tags: str(list(np.array(tags))),
}
VECTORS = {
    "native": list,
    "native truth": lambda row: np.array(row, bool),
    "list": str,
    "floats": lambda row: str(np.array(row, float)),
    "exponents": lambda row: "[" + " ".join(f"{value:.0e}" for value in row) + "]",
    "truth": lambda row: str(np.array(row, bool)),
    "JSON truth": lambda row: json.dumps([bool(value) for value in row]),
    "signs": lambda row: str(np.array(row) * 2 - 1),
    "spaces": lambda row: " ".join(map(str, row)),
    "commas": lambda row: ",".join(map(str, row)),
    "NumPy's truths": lambda row: str(list(np.array(row, bool))),
    "initials": lambda row: ",".join("FT"[value] for value in row),
    "words": lambda row: str([["no", "yes"][value] for value in row]),
    "digits": lambda row: "".join(map(str, row)),
}


def tagged(cells, **options):
    return read(pd.DataFrame({"x": 0.5, "tags": cells}), "tags", **options)


def rows_of(data):
    return [{data.label_names[column] for column in row} for row in data.Y.tolil().rows]


@pytest.mark.parametrize("names", [NAMES, [0, 6, 120]], ids=["names", "numbers"])
@pytest.mark.parametrize("form", LISTS)
def test_lists(form, names):
    rows = [[name for name, on in zip(names, row, strict=True) if on] for row in Y]
    assert rows_of(tagged(list(map(LISTS[form], rows)))) == [set(map(str, row)) for row in rows]


@pytest.mark.parametrize("width", [2, 3, 60])
@pytest.mark.parametrize("form", VECTORS)
def test_vectors(form, width, tmp_path):
    expected = np.tile(Y, 20)[:, :width].tolist()
    cells = list(map(VECTORS[form], expected))
    assert tagged(cells).Y.toarray().tolist() == expected
    pd.DataFrame({"x": 0.5, "tags": cells}).to_csv(tmp_path / "a.csv")
    assert read(tmp_path / "a.csv", "tags").Y.toarray().tolist() == expected


@given(
    st.lists(st.text("ab1 ,;'\"\\[]{}():.é", max_size=6).map("a{}z".format), min_size=1, max_size=4),
    st.sampled_from(list(LISTS)),
)
def test_any_name_survives_any_list(names, form):
    assert rows_of(tagged([LISTS[form](names)])) == [set(names)]


@pytest.mark.parametrize(
    "cell",
    ["a|b", "a, b", "a b", "b;a;b;", "a\nb", "[a, b]", "{a,b}", 'c("a", "b")', "<a><b>", "['a', nan, 'b']"],
)
def test_other_ways_to_write_two_tags(cell):
    assert tagged([cell]).label_names == ["a", "b"]


@pytest.mark.parametrize("gap", ["", "NA", "nan", "null", "None", r"\N", None, np.nan])
@pytest.mark.parametrize("cell", ["a;b", "['a', 'b']", ["a", "b"], "[1, 1]"])
def test_a_gap_is_a_row_without_labels(cell, gap):
    assert tagged([cell, gap]).Y.toarray().tolist() == [[1, 1], [0, 0]]


def test_numbers_of_labels_are_not_a_vector():
    assert rows_of(tagged(["[0]", "[1]", "[0, 1]"])) == [{"0"}, {"1"}, {"0", "1"}]
    assert rows_of(tagged(["0", "1", "0,1", "1,0"])) == [{"0"}, {"1"}, {"0", "1"}, {"0", "1"}]
    assert rows_of(tagged(["[0, 1]", "[1, 2]"])) == [{"0", "1"}, {"1", "2"}]
    assert rows_of(tagged([3, None, 4])) == [{"3"}, set(), {"4"}]


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        ("[{'id': 1, 'name': 'a'}]", "a list of objects"),
        ([{"name": "a"}], "a list of objects"),
        ({"a": 1}, "an object with keys and values"),
        ("{1: 'a'}", "an object with keys and values"),
        ("[['a'], ['b']]", "a list of lists"),
        ("[('a', 0.5)]", "a list of lists"),
        ("['a', 'b", "no whole list"),
        ("['it's']", "quotes or brackets"),
        (str(np.zeros(2000, int)), "cut short"),
        ("[1, 0]", "3 values of 0 or 1"),
        ("[0.9, 0.1, 0]", "3 values of 0 or 1"),
        ("[2, 0, 0]", "3 values of 0 or 1"),
    ],
)
def test_another_form_is_refused_by_name(cell, form):
    with pytest.raises(UserError, match=f"row 3: .*{form}"):
        tagged(["[1, 0, 0]", "[0, 1, 1]", cell])


@pytest.mark.parametrize("separator", ["#", "/", "+", "::", "&", "_", "-", " "])
def test_another_separator_is_named_in_a_warning_and_then_read(separator):
    rows = [["folk"], ["folk", "rap"], ["rap", "jazz"], ["jazz"]]
    cells = list(map(separator.join, rows))
    assert f"--tag-separator {separator!r}" in " ".join(tagged(cells).warnings)
    data = tagged(cells, tag_separator=separator)
    assert (rows_of(data), data.warnings) == (list(map(set, rows)), [])


def test_a_separator_keeps_other_marks_within_a_tag():
    assert tagged(["hip hop, old", "folk"], tag_separator=";").label_names == ["folk", "hip hop, old"]


def test_nearly_equal_tags_get_a_warning():
    assert "'Cat', 'cat'" in tagged(["Cat;dog", "cat"]).warnings[0]


def test_digits_that_lost_their_leading_zeros_are_refused():
    with pytest.raises(UserError, match=r"leading zeros.*--tag-separator"):
        tagged([10, 1100, 1, 101])
    assert tagged([10, 1100, 1], tag_separator=";").label_names == ["1", "10", "1100"]


def test_tags_that_could_mean_on_are_no_vector():
    assert tagged(["x;y", "y;n", "x;n"]).label_names == ["n", "x", "y"]


def test_a_tag_that_alone_means_no_labels_is_pointed_out():
    assert any("'NA' is a tag beside others" in line for line in tagged(["NA;a", "NA", "a"]).warnings)
