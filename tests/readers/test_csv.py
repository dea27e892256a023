from itertools import zip_longest

import numpy as np
import pandas as pd
import pytest

from benchmarks.data import read
from benchmarks.data.readers import read_together
from benchmarks.errors import UserError
from tests.readers.samples import CSV, TAGS, assert_holds, noted

X, Y = [[0.5, 1200.25], [-1.25, 7], [3, 0.125]], [[1, 0], [0, 1], [1, 1]]
GERMAN = CSV.replace(",", ";").replace(".", ",")

SAVED = {
    "tabs": CSV.replace(",", "\t"),
    "decimal commas": GERMAN,
    "German thousands": GERMAN.replace("1200", "1.200"),
    "English thousands": CSV.replace("1200.25", '"1,200.25"'),
    "stated delimiter": "sep=;\n" + GERMAN,
    "BOM": CSV.encode("utf-8-sig"),
    "separate accents": CSV.replace("ö", "o\u0308"),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "blank rows": "\n" + CSV.replace("\n", "\n\n,,,,\n"),
    "title": "Survey; 2024\n\n" + CSV,
    "padded title": "Survey, final;;;;\nExported by;A. N. Other;;;\n;;;;\n" + GERMAN,
    "title with commas": "Survey, final, 2024\n" + CSV,
    "padded cells": CSV.replace(",", " ,  "),
    "padded quotes": "".join('"' + line.replace(",", '" , "') + '" \n' for line in CSV.splitlines()),
    "empty columns": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "pandas index": CSV.removeprefix("id"),
    "savetxt's header": "# " + "".join(line.split(",", 1)[1] + "\n" for line in CSV.splitlines()),
    "savetxt's spaces": "# " + "".join(" ".join(line.split(",")[1:]) + "\n" for line in CSV.splitlines()),
    "an index that restarts": CSV.removeprefix("id").replace("13,", "11,"),
    "saved three times": ",Unnamed: 0.1,Unnamed: 0," + CSV[3:].replace("\n1", "\n0,0,1"),
    "saved twice": ",Unnamed: 0," + CSV[3:].replace("\n1", "\n0,1"),
    "off left blank": CSV.replace(",1,0", ",1,").replace(",0,1\n", ",,1\n"),
    "crosses": CSV.replace(",1,0", ",x,").replace(",0,1\n", ",NA,X\n"),
    "words": CSV.replace(",1,0", ",TRUE,false").replace(",0,1\n", ",No,yes\n"),
    "signs": CSV.replace(",1,0", ",1,-1").replace(",0,1\n", ",-1,+1\n"),
}


@pytest.mark.parametrize("labels", [-2, "L*"])
@pytest.mark.parametrize("form", SAVED)
def test_a_spreadsheets_file_reads_as_the_clean_one(write, form, labels):
    data = read(write("a.csv", SAVED[form]), labels)
    assert_holds(data, X, Y)
    assert (data.feature_names, data.label_names) == (["x", "größe"], ["L1", "L2"])


@pytest.mark.parametrize("labels", ["-2", "L2, L1", "L?", "l*", ["L1", "L2"]])
def test_ways_to_name_the_labels(write, labels):
    assert_holds(read(write("a.csv", CSV), labels), X, Y)


def test_labels_from_xml_and_from_the_left(write):
    xml = write("names.xml", '<labels><label name="L1"/><label name="L2"/></labels>')
    assert_holds(read(write("a.csv", CSV), str(xml)), X, Y)
    assert_holds(read(write("b.csv", "y,n,length\n1,0,5\n"), 2), [[5]], [[1, 0]])


def test_a_file_without_a_header_keeps_its_first_row(write):
    data = read(write("a.csv", CSV.split("\n", 1)[1]), -2)
    assert data.Y.toarray().tolist() == Y
    assert noted(data, "first row is read as data")


@pytest.mark.parametrize("gap", ["", "N/A", "NULL", "nan", "#N/A", "?"])
@pytest.mark.parametrize("row", ["{},2.5,1,0", "2.5,{},1,0", "{0},{0},1,0"])
def test_a_gap_in_the_first_row_does_not_make_it_a_header(write, gap, row):
    data = read(write("a.csv", row.format(gap) + "\n1,2,0,1\n3,4,1,1\n"), -2)
    assert (data.Y.toarray().tolist(), data.X[1:].tolist()) == (Y, [[1, 2], [3, 4]])


def saved(rows, path):
    if path.suffix == ".xlsx":
        typed = [[float(cell) if cell[:1].isdigit() else cell for cell in row.split(",")] for row in rows]
        pd.DataFrame(zip_longest(*typed)).T.to_excel(path, header=False, index=False)
    else:
        path.write_text("\n".join(rows).replace(",", "\t" if path.suffix == ".tsv" else ","))
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize(
    ("rows", "labels", "first_labels"),
    [
        ("red,,,,1,0 blue,1,2,3,0,1 red,4,5,6,1,1", -2, [1, 0]),
        ("red,,,,1,0 green,,,,0,1 blue,1,2,3,0,1 red,4,5,6,1,1", "column5,column6", [1, 0]),
        ("pink,,,,no,yes blue,1,2,3,no,yes red,4,5,6,yes,yes", -2, [0, 1]),
        ("x,,red,,, ,x,blue,1,2,3 x,x,red,4,5,6", 2, [1, 0]),
        ("red,big,,x, blue,small,1,,x red,big,2,x,x", -2, [1, 0]),
        ("red,,,,,a;b blue,1,2,3,4,a red,4,5,6,7,b;a", -1, [1, 1]),
        ("red,,,,, blue,1,2,3,4,a red,4,5,6,7,a;b", -1, [0, 0]),
        ("red,,b blue,big,a red,small,a;b", -1, [0, 1]),
        ("#f00,big,b #00f,big,a #f00,small,a;b", -1, [0, 1]),
    ],
)
def test_a_first_row_with_many_gaps_is_data_and_no_title(tmp_path, suffix, rows, labels, first_labels):
    data = read(saved(rows.split(), tmp_path / f"a{suffix}"), labels)
    assert (data.Y.shape[0], data.Y.toarray()[0].tolist()) == (len(rows.split()), first_labels)
    assert not any("title" in warning for warning in data.warnings)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("title", ["Survey", "Survey,,,,,", "By,Ann,,,,", "Year,2024,,,,", "Survey,,,,Tags,"])
def test_a_title_above_a_header_is_dropped(tmp_path, suffix, title):
    rows = [title, "colour,a,b,c,L1,L2", "red,,,,1,0", "blue,1,2,3,0,1", "red,4,5,6,1,1"]
    data = read(saved(rows, tmp_path / f"a{suffix}"), -2)
    assert data.Y.toarray().tolist() == Y
    assert "1 is dropped as a title" in data.warnings[0]


@pytest.mark.parametrize("title", ["Survey", "By,Ann,,,,", "Survey,,,,Tags,"])
def test_what_cannot_be_a_row_is_a_title_without_a_header_too(tmp_path, title):
    data = read(saved([title, "red,,,,1,0", "blue,1,2,3,0,1", "red,4,5,6,1,1"], tmp_path / "a.csv"), -2)
    assert data.Y.toarray().tolist() == Y


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("first", ["pink,,,,,", "Year,2024,,,,"])
@pytest.mark.parametrize(
    ("rows", "labels"), [("blue,1,2,3,0,1 red,4,5,6,1,1", -2), ("blue,1,2,3,4,a red,4,5,6,7,a;b", -1)]
)
def test_what_may_be_a_title_or_a_row_is_refused(tmp_path, suffix, first, rows, labels):
    with pytest.raises(UserError, match=r" 1: .* may be a title or a row.*header"):
        read(saved([first, *rows.split()], tmp_path / f"a{suffix}"), labels)


@pytest.mark.parametrize("units", [",,-,", ",,kg,", "int,string,float,list", ",(English),,", "-,[text],,-"])
def test_a_row_of_units_is_no_row_without_labels(write, units):
    rows = f"id,body,weight,tags\n{units}\n1,One text,3.5,a\n2,Another,4,a;b\n"
    with pytest.raises(UserError, match=r"line 2: .*row of units.*Delete it"):
        read(write("a.csv", rows), "tags", text="body")


@pytest.mark.parametrize("first", [",,,[b]", ",(laughs),,[a]", "x1,Text,2,", "x1,Text,-,a", ",Text,,"])
def test_a_first_row_that_is_only_odd_is_data(write, first):
    rows = f"id,body,weight,tags\n{first}\n1,One text,3.5,[a]\n2,Another,4,[b]\n"
    assert len(read(write("a.csv", rows), "tags", text="body").texts) == 3


def test_a_terminals_colours_and_padding_are_no_part_of_a_tag(write):
    rows = "x,tags\n0.5,\x1b[1;32ma;b\x1b[0m\n2,a\0\0\n"
    assert_holds(read(write("a.csv", rows), "tags"), [[0.5], [2]], [[1, 1], [1, 0]])


@pytest.mark.parametrize("first", ["3", "3,12", "joy", "joy,fear", "[3, 12]", "['joy']"])
@pytest.mark.parametrize(("labels", "rest"), [(-1, ""), ("column2", "\tid{}")])
def test_text_and_then_tags_without_a_header(write, first, labels, rest):
    cells = [first] * 5 + [first.replace("3", "4").replace("joy", "anger")]
    rows = (f"Well, text no. {row}\t{cell}{rest.format(row)}\n" for row, cell in enumerate(cells))
    data = read(write("a.tsv", "".join(rows)), labels)
    assert (data.texts[0], data.X.shape) == ("Well, text no. 0", (6, 0))
    assert data.Y.shape == (6, first.count(",") + 2)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_another_encoding_needs_the_option_that_the_message_names(write, encoding):
    path = write("a.csv", GERMAN.encode(encoding))
    with pytest.raises(UserError, match=r"is not utf-8 text.* --encoding cp1252.* utf-16"):
        read(path, "L*")
    assert read(path, "L*", encoding=encoding).feature_names == ["x", "größe"]
    with pytest.raises(UserError, match="Unknown encoding 'rot13'"):
        read(path, "L*", encoding="rot13")


def test_words_that_look_like_numbers_or_gaps_stay_as_written(write):
    data = read(write("a.csv", "g,t,x,L\n007,NA,1,1\n7,1.50,2,0\nNA,a\0b,3,1\n"), "L", group="g", text="t")
    assert (data.groups.tolist(), data.texts) == ([0, 1, 2], ["NA", "1.50", "a\ufffdb"])


@pytest.mark.parametrize(
    ("delimiter", "early", "late", "values"),
    [
        (";", "1.200", "0,5", [1200, 0.5]),
        ("\t", "1.200", "0,5", [1200, 0.5]),
        (";", "1.200", "0.5", [1.2, 0.5]),
        (";", "0,5", "1.200", [0.5, 1200]),
        (",", "0.5", '"1,200"', [0.5, 1200]),
        (",", ".5", "2.", [0.5, 2]),
        (",", "1", "0." + "0" * 20 + "123", [1, 1.23e-21]),
    ],
)
def test_one_decimal_mark_holds_for_the_whole_file(write, delimiter, early, late, values):
    rows = [("x", "z", "L"), *[(early, "1", "1")] * 300, ("1", late, "0")]
    X = read(write("a.csv", "\n".join(map(delimiter.join, rows))), "L").X
    assert [X[0, 0], X[-1, 1]] == np.float32(values).tolist()


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [[0, 1, 2, 0, 1], [0, 1, 2, 3, 4], [0, 1, 2, "a", "b"], [*"xyz", 0, 1]])
def test_numbers_for_names_are_a_header(tmp_path, names, index):
    frame = pd.DataFrame(np.hstack([np.full((3, 3), 0.5), Y]), columns=names)
    frame.to_csv(tmp_path / "a.csv", index=index)
    for table in frame, tmp_path / "a.csv":
        assert_holds(read(table, -2), np.full((3, 3), 0.5), Y)


@pytest.mark.parametrize("labels", ["1,0", "1,1", "0,0", ",1"])
def test_a_first_row_that_counts_up_is_data(write, labels):
    assert read(write("a.csv", f"0,1,2,{labels}\n3,4,5,1,1\n"), -2).X.tolist() == [[0, 1, 2], [3, 4, 5]]


def test_numbers_for_names_beside_tags(write):
    assert_holds(read(write("a.csv", "0,1,tags\n5,6,a\n"), -1), [[5, 6]], [[1]])


def test_quotes_in_a_tsv_that_does_not_quote(write):
    assert read(write("a.tsv", '"Hi" she said\t0,1\n5" of rain\t1\n'), -1).texts == [
        '"Hi" she said',
        '5" of rain',
    ]
    data = read(write("a.tsv", 'a b\t0\n"c d\t1\ne f"\t2\n'), -1)
    assert "line 2 joins 2 lines" in data.warnings[0]


def test_a_tsv_that_does_not_quote_keeps_every_quote_and_row(write):
    data = read(write("a.tsv", '"Whole"\t0\n"Never closed\t1\nThe last\t2\n'), -1, text="column1")
    assert data.texts == ['"Whole"', '"Never closed', "The last"]
    assert "since line 2 has one out of place" in data.warnings[0]


def test_padding_is_dropped_beside_quotes_but_not_within_them(write):
    data = read(write("a.csv", 't,x,L\n"a ""b"" , c" ,1,1\n"" , "2" ,0\n'), "L", text="t", features="x")
    assert (data.texts, data.X.tolist()) == (['a "b" , c', ""], [[1], [2]])


def test_a_sheets_typed_numbers_say_nothing_of_the_decimal_mark_in_its_texts(tmp_path):
    pd.DataFrame({"x": [1.234, "0,5", "1,5"], "L": [1, 0, 1]}).to_excel(tmp_path / "a.xlsx", index=False)
    assert_holds(read(tmp_path / "a.xlsx", "L"), [[1.234], [0.5], [1.5]], [[1], [0], [1]])


def test_tags_and_texts(write):
    data = read(write("a.csv", TAGS), "tags", text="words", features="*")
    assert_holds(data, [[0.5], [1], [2]], [[1, 1], [0, 1], [0, 0]])
    assert (data.label_names, data.texts) == (["a, c", "b"], ['One, "two"\nthree', "Four", "Five"])


def test_shards_share_tags_categories_and_groups(write):
    paths = [write("a.csv", "c,g,t\nM,u,b\nF,v,c\n"), write("b.csv", "t,g,c\na;c,v,F\n")]
    first, second = read_together(paths, "t", group="g")
    assert_holds(first, [[1, 0], [0, 1]], [[0, 1, 0], [0, 0, 1]])
    assert_holds(second, [[0, 1]], [[1, 0, 1]])
    assert (first.groups.tolist(), second.groups.tolist()) == ([0, 1], [1])


def test_missing_values_stay_missing(write):
    data = read(write("a.csv", "x,c,L\n?,red,1\n,,0\n2,red,1\nNA,blue,0\n"), -1)
    assert_holds(data, [[np.nan, 1, 0], [np.nan] * 3, [2, 1, 0], [np.nan, 0, 1]], [[1], [0], [1], [0]])
    assert noted(data, "Missing feature values: 5")


def test_a_fault_in_a_late_block_has_its_own_line(write, monkeypatch):
    monkeypatch.setattr("benchmarks.data.readers.sheets._BLOCK_CELLS", 500)
    with pytest.raises(UserError, match="line 302"):
        read(write("a.csv", "x;L\n" + "1;1\n" * 150 + "0,5;1\n" * 150 + "0.5;1\n"), -1)


@pytest.mark.parametrize(
    ("text", "labels", "message"),
    [
        (CSV + "14,1,2,1\n", -2, "line 5: expected 5 cells"),
        (CSV + "14,1,2,5,1,0\n", -2, "line 5: expected 5 cells"),
        (CSV + "14,1,2,2,0\n", -2, "line 5: expected the label 'L1' to be on or off .* found 2"),
        (CSV + "14,1,2,-1,0\n", -2, "line 5: .* found -1"),
        (CSV + "14,1,2,,0\n", -2, "line 5: .* found no value"),
        (CSV + "14,1,2,,0\n", "L1", "line 5: .* on or off"),
        (CSV + "14,1,2,maybe,0\n", -2, "line 5: .* found 'maybe'"),
        (CSV + "14,inf,2,1,0\n", -2, "line 5: .*finite number"),
        (CSV + "14,1e999,2,1,0\n", -2, "line 5: .*finite number"),
        (CSV + "14,1_0,2,1,0\n", -2, "line 5: .*finite number"),
        (CSV + "14,y,2,1,0\n", -2, "line 5: .*finite number"),
        ("x,L\n5%,1\n6%,0\n", -1, "line 2: .*finite number"),
        (TAGS + '3,Six,"a; b\n4,Seven,c\n', "tags", "line 6: .*quote"),
        ('x,L\n"1,234",1\n"5,678",0\n', -1, "line 2: '1,234' is ambiguous"),
        ("x;L\n1,234;1\n5,678;0\n", -1, "line 2: '1,234' is ambiguous.*three decimals"),
        ("x;L\n7;1\n5.678;0\n", -1, "line 3: '5.678' is ambiguous"),
        ("x,x,L\n1,2,1\n", -1, "name once"),
        ("x,L\n", -1, "found none"),
        ("one two\nthree four\n", -1, "commas, semicolons or tabs"),
        (CSV, None, "--labels"),
        (CSV, 0, "no count"),
        (TAGS, "tag", "Did you mean 'tags'"),
    ],
)
def test_a_bad_file_names_the_cause(write, text, labels, message):
    with pytest.raises(UserError, match=f"bad.csv.*{message}"):
        read(write("bad.csv", text), labels)


@pytest.mark.parametrize(("first", "n_rows"), [("It starts with a sentence\tNA", 3), ("text\tTags", 2)])
def test_a_first_row_of_words_is_told_by_its_tags(write, first, n_rows):
    assert read(write("a.tsv", f"{first}\nOne more text\ta;b\nAnd the last\tb\n"), -1).Y.shape[0] == n_rows


@pytest.mark.parametrize("first", ["It starts with a sentence", "Hello"])
def test_a_header_in_doubt_is_refused_with_the_ways_to_settle_it(write, first):
    path = write("a.tsv", f"{first}\trare\nOne more text\ta;b\nAnd the last\tb\n")
    with pytest.raises(UserError, match=r"line 1: .*--labels 'rare' for a header.*--labels column2"):
        read(path, -1)
    assert [read(path, labels).Y.shape[0] for labels in ("rare", "column2")] == [2, 3]


def test_numbers_beside_the_name_tags_are_a_header(write):
    assert read(write("a.csv", "400,410,tags\n0.5,1,a\n2,3,b\n"), -1).label_names == ["a", "b"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_files_joined_end_to_end_lose_their_second_header(write, mark):
    data = read(write("a.csv", mark.join(["text,tags\nA first text,a\nThe second,b\n"] * 2)), "tags")
    assert (data.Y.shape, data.label_names) == ((4, 2), ["a", "b"])
    assert "Line 4 is dropped, since it repeats the header." in data.warnings


@pytest.mark.parametrize(("name", "place"), [("index", 0), ("Unnamed: 0", 2)])
def test_an_index_that_restarts_and_was_shuffled_is_no_feature(tmp_path, name, place):
    frame = pd.DataFrame({"x": np.linspace(0, 1, 40), "tags": ["a", "b"] * 20})
    frame.insert(place, name, np.random.default_rng(0).permutation(40) % 20)
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert read(tmp_path / "a.csv", "tags").feature_names == ["x"]
