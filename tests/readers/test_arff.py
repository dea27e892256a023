import numpy as np
import pytest

from benchmarks.data import read
from benchmarks.data.readers import read_together
from benchmarks.errors import UserError
from tests.readers.samples import ARFF, assert_holds, noted

HEADER = "@relation 'r: -C 1'\n@attribute L {0,1}\n@attribute x numeric\n@attribute w {0,1}\n@data\n"
PLAIN = "@relation r\n@attribute b {0,1}\n@attribute x real\n@attribute a {0,1}\n@data\n1,2,0\n"
NESTED = (
    '<labels xmlns="http://mulan.sourceforge.net/labels"><label name="a"><label name="b"/></label></labels>'
)


def test_quotes_comments_categories_and_missing_values(write):
    data = read(write("a.arff", ARFF))
    assert_holds(data, [[0.5, 1, 0], [np.nan, 0, 1], [2.5, 1, 0]], [[1, 0], [0, 1], [0, 1]])
    assert data.feature_names == ["a b", "colour=red", "colour=dark, blue"]
    assert noted(data, "Missing feature values: 1")


@pytest.mark.parametrize(
    "name", ["scene.arff", "scene-train.arff", "Scene_test.arff", "scene-sparse-test.txt"]
)
def test_nested_xml_beside_the_file_names_labels_in_any_position(write, name):
    write("scene.xml", NESTED)
    data = read(write(name, PLAIN))
    assert_holds(data, [[2]], [[1, 0]])
    assert data.label_names == ["b", "a"]


def test_another_datasets_xml_is_not_used(write):
    write("yeast.xml", NESTED)
    with pytest.raises(UserError, match="--labels"):
        read(write("scene.arff", PLAIN))


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<labels><label name="gone"/></labels>', "found none for 'gone'"),
        ('<labels>\n<label name="a">\n</labels>', "line 3: expected well-formed XML"),
        ("<labels/>", "<label name"),
        ('<!DOCTYPE l [<!ENTITY e "a">]><labels><label name="&e;"/></labels>', "without entities"),
    ],
)
def test_bad_xml(write, xml, message):
    with pytest.raises(UserError, match=message):
        read(write("a.arff", PLAIN), write("labels.xml", xml))


def test_backslashes_escape_only_inside_quotes(write):
    names = [r"m\'usica", "musica", r"'it\'s 5%'"]
    header = "".join(f"@attribute {name} {{0,1}}\n" for name in names)
    data = read(write("a.arff", f"@relation r\n{header}@attribute x real\n@data\n1,0,1,4\n"), 3)
    assert data.label_names == [r"m\'usica", "musica", "it's 5%"]


def test_an_omitted_sparse_value_is_the_first_declared(write):
    header = "@attribute f {YES,NO}\n@attribute c {p,q}\n@attribute x real\n@attribute L {1,0}\n"
    data = read(write("a.arff", f"@relation r\n{header}@data\n{{}}\n{{3 0, 0 NO, 1 q, 2 7}}, {{1}}\n"), -1)
    assert_holds(data, [[1, 1, 0, 0], [0, 0, 1, 7]], [[1], [0]])


@pytest.mark.parametrize("declared", ["{0,1}", "{0 1}", "{ '0' '1' }", "{0, 1,}"])
@pytest.mark.parametrize(
    "rows",
    [
        "1,2,1,\n0,3,0,",
        "1, 2, 1 ,\n'0',3,0,",
        "{0 1 1 2 2 1}\n{1 3}",
        "{0 1,1 2,2 1,},\n{1 3},",
        "{0 '1'\t1 2 2 1}\n0 3 0",
    ],
)
def test_rows_and_declarations_as_other_programs_write_them(write, declared, rows):
    assert_holds(
        read(write("a.arff", HEADER.replace("{0,1}", declared) + rows)), [[2, 1], [3, 0]], [[1], [0]]
    )


def test_gaps_and_quotes_mean_the_same_in_a_dense_block(write):
    header = "@attribute c {'a b',banana,'?','x ? y'}\n@attribute x real\n@attribute L {0,1}\n"
    rows = ["'a b',?,1", "?, 2,0", "banana, ? ,1", "'?',4,0", "'x ? y',5,1"]
    X = [[1, 0, 0, 0, np.nan], [np.nan] * 4 + [2], [0, 1, 0, 0, np.nan], [0, 0, 1, 0, 4], [0, 0, 0, 1, 5]]
    for count in (4, 5):
        data = read(
            write("a.arff", f"@relation r\n{header}@data\n" + "\n".join(rows[:count])), -1, features="c,x"
        )
        assert_holds(data, X[:count], [[1], [0], [1], [0], [1]][:count])
    header = "@attribute s string\n@attribute t string\n@attribute L {0,1}\n"
    assert read(write("b.arff", f"@relation r\n{header}@data\n'why ? so',?,1"), -1, text="s").texts == [
        "why ? so"
    ]
    with pytest.raises(UserError, match="expected 3 values, found 2"):
        read(write("c.arff", f"@relation r\n{header}@data\n'a,b',1"), -1, text="s")


def test_identifiers_and_strings_are_left_out_with_a_note(write):
    header = "@attribute p {a,b,c,d,e}\n@attribute ID real\n@attribute s string\n@attribute x real\n"
    rows = "".join(f"{p},{10 + i},'same, text',{i},1\n" for i, p in enumerate("abcde"))
    data = read(write("a.arff", f"@relation r\n{header}@attribute L {{0,1}}\n@data\n{rows}"), -1)
    assert data.feature_names == ["x"]
    assert noted(data, "'p', 'ID'")
    assert noted(data, "'s'")


def test_files_that_declare_things_in_another_order_agree(write):
    label, group = "@attribute L {0,1}\n", "@attribute g numeric\n"
    train = write(
        "a.arff", f"@relation r\n@attribute c {{p,q}}\n{group}{label}@data\np,20000001,1\nq,20000000,0\n"
    )
    test = write("b.arff", f"@relation r\n{label}{group}@attribute c {{r,p}}\n@data\n0,20000000,p\n1,5,r\n")
    first, second = read_together([train, test], "L", group="g")
    assert_holds(first, [[1, 0, 0], [0, 1, 0]], [[1], [0]])
    assert_holds(second, [[1, 0, 0], [0, 0, 1]], [[0], [1]])
    assert (first.groups.tolist(), second.groups.tolist()) == ([0, 1], [1, 2])


def test_files_with_other_columns_are_refused(write):
    other = write("b.arff", PLAIN.replace(" x ", " z "))
    with pytest.raises(UserError, match=r"b.arff: expected the same columns as .*a.arff.*'x', 'z'"):
        read_together([write("a.arff", PLAIN), other], 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,2", "expected 3 values, found 2"),
        ("1,2,", "expected 3 values, found 2"),
        ("1,2;1", "expected 3 values, found 2"),
        ("{0 1 1}", "an index and a value"),
        ("1,2,1,1", "expected 3 values, found 4"),
        ("2,2,1", "label 'L' to be one of '0', '1'"),
        ("?,2,1", "label 'L' to be on or off"),
        ("1,NaN,1", "finite number"),
        ("1,1e39,1", "finite number"),
        ("1,1_0,1", "finite number"),
        ("1,2,3", "'w' to be one of"),
        ("1,'2,1", "closing quote"),
        ("{0 1,1 2", "cut off"),
        ("{0 1,3 1}", "index below 3"),
        ("{1 1,1 2}", "1 twice"),
        ("{0 1,,1 2}", "an index and a value"),
        ("{0 1 1,2}", "an index and a value"),
        ("{2 5}", "'w' to be one of"),
        ("{1 inf}", "finite number"),
        ("1,2,1,{0.5}", "weight 0.5, and no method takes weights"),
        ("{0 1,1 2}, {2}", "weight 2"),
        ("1,?2,1", "finite number"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(write, row, message):
    good = "{0 1,1 2}" if row[0] == "{" else "1,2,0"
    with pytest.raises(UserError, match=f"bad.arff, line 7: .*{message}"):
        read(write("bad.arff", f"{HEADER}{good}\n{row}\n{good}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "found none"),
        (HEADER.replace("@data\n", ""), "expected @data"),
        (HEADER.replace("numeric", "relational"), "line 3: expected the type"),
        (HEADER.replace(" w ", " x "), "name once"),
        (HEADER.replace("-C 1", "-C 9"), "no count of its labels"),
        (HEADER.replace("L {0,1}", "L {cat,dog}"), "on or off"),
    ],
)
def test_a_bad_header(write, text, message):
    with pytest.raises(UserError, match=message):
        read(write("bad.arff", text))
