"""Which columns and rows of a file are meant."""

import json

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from benchmarks.data import read
from benchmarks.data.inspection import describe, inspect
from benchmarks.data.readers import read_like, read_together
from benchmarks.errors import UserError
from tests.readers.samples import dense

POSTS = "id,title,body,stars,share,tags\n1,One,Uno,3,12%,a;b\n2,,Dos,4,1,a\n3,,,5,2,b\n"
PAIRS = [(1, "the mill", "bird"), (2, "the gate", "farm"), (1, "The\xa0mill", "night"), (3, "", "bird")]
PAIRS += [(4, "", "farm")]


def tags_of(data):
    return [[data.label_names[label] for label in sorted(row.indices)] for row in data.Y]


def test_beside_a_text_only_the_named_columns_are_features(write):
    path = write("a.csv", POSTS)
    data = read(path, "tags", text=["title", "body"])
    assert (data.texts, data.feature_names) == (["One\nUno", "Dos", ""], [])
    assert "Left out, since --features does not name them: 'id', 'stars', 'share'." in data.notes
    assert read_like(write("new.csv", "body,title\nTres,Three\n"), data.columns).texts == ["Three\nTres"]
    assert read(path, "tags", text="body", features="id,stars").X.tolist() == [[1, 3], [2, 4], [3, 5]]
    assert read(path, "tags", features="st*").feature_names == ["stars"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": "stars,tags"}, "'tags' cannot be a feature"),
        ({"features": "body", "text": "body"}, "'body' cannot be a feature"),
        ({"features": "star"}, "Did you mean 'stars'"),
        ({"text": ["body", "body"]}, "twice"),
        ({"text": "body", "images": "title"}, "--text or --images"),
    ],
)
def test_columns_that_cannot_be_meant(write, options, message):
    with pytest.raises(UserError, match=message):
        read(write("a.csv", POSTS), "tags", **options)


def test_a_row_for_each_item_and_tag():
    frame = pd.DataFrame(PAIRS, columns=["id", "text", "tag"])
    data = read(frame, "tag", text="text")
    assert data.texts == ["the mill", "the gate", "", ""]
    assert tags_of(data) == [["bird", "night"], ["farm"], ["bird"], ["farm"]]
    assert len(read(frame, "tag", text="text", ignore_repeats=True).texts) == 5


def test_items_of_features_lose_their_id_and_a_few_categories_are_no_items():
    items = [(item, item / 4, tag) for item in range(10, 22) for tag in "ab"[: 1 + item % 2]]
    data = read(pd.DataFrame(items, columns=["id", "x", "tag"]), "tag")
    assert (data.feature_names, tags_of(data)) == (["x"], [["a"], ["a", "b"]] * 6)
    colours = pd.DataFrame({"colour": ["red", "blue"] * 15, "tag": ["cat", "dog", "owl"] * 10})
    assert read(colours, "tag").Y.shape == (30, 3)


def test_a_total_is_no_row_without_labels(write):
    data = read(write("a.csv", POSTS + "Total,,,12,,\n"), "tags", text="body")
    assert (len(data.texts), data.warnings) == (
        3,
        ["Line 5 is dropped, since it seems to sum up the others."],
    )
    assert read(write("b.csv", "t,tags\nOne,a\nTotal,b\n"), "tags", text="t").texts == ["One", "Total"]


def test_fasttext(write):
    lines = "__label__b __label__a Why, then; this?\n\nNo label here\n# Last __label__c\n__label__a\n"
    data = read(write("a.train", lines))
    assert data.texts == ["Why, then; this?", "No label here", "# Last", ""]
    assert (data.format, tags_of(data)) == ("fastText", [["a", "b"], [], ["c"], ["a"]])
    assert read_like(write("new.txt", "One, two\n__label__z 3\n"), data.columns).texts == ["One, two", "3"]
    assert read_like(write("new.csv", "id,text\n1,One\n"), data.columns).texts == ["One"]
    assert tags_of(read(write("c.txt", "\x1b[32m__label__a\x1b[0m x\n__label__b y\n"))) == [["a"], ["b"]]
    for line in "__label__a,__label__b y", '"__label__b y"', "\u200b__label__b y", "__label__ b y":
        with pytest.raises(UserError, match="line 2: expected a space before each __label__"):
            read(write("b.txt", f"__label__a x\n{line}\n"))


@pytest.mark.parametrize(
    ("cells", "wrapped", "expected"),
    [
        ([[10, 2], [0]], lambda one: {"feature": one}, [["c", "k"], ["a"]]),
        ([[10, 2], []], lambda one: [one], [["c", "k"], []]),
        ([10, -1, 2], lambda one: one, [["k"], [], ["c"]]),
    ],
)
def test_label_names_from_hugging_faces_metadata(tmp_path, cells, wrapped, expected):
    def saved(name, names):
        described = {"info": {"features": {"labels": wrapped({"_type": "ClassLabel", "names": list(names)})}}}
        table = pa.table({"x": [row / 2 for row in range(len(cells))], "labels": cells})
        parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps(described)}), name)
        return name

    path = saved(tmp_path / "a.parquet", "abcdefghijk")
    assert tags_of(read(path, "labels")) == expected
    assert dense(read(path, "labels").Y).sum() == sum(map(len, expected))
    with pytest.raises(UserError, match="numbered as in"):
        read_together([path, saved(tmp_path / "b.parquet", "kjihgfedcba")], "labels")


def test_inspect_compares_texts_and_shows_rows(write):
    rows = [f"{text},1,a;b" for text in ("One", "Two", "", "", "Five", "Six", "One")]
    facts = inspect(
        write("a.csv", "\n".join(["body,flag,tags", *rows])), "tags", text="body", feature_columns="flag"
    )
    assert (facts["audit"]["duplicate_rows"], facts["audit"]["test_rows_in_train"]) == (1, 0)
    assert "'Two', 'flag' 1 -> 'a', 'b'" in describe(facts)
