import csv
import io
import re
import shutil
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from benchmarks.records import locations
from benchmarks.records.results import Results
from benchmarks.report import draw
from benchmarks.tables import latex, markdown, spreadsheet
from benchmarks.tables.model import Block, Note, Table, Value
from benchmarks.tables.values import UNTUNED, gap

NAMES = [
    "<b>&_%",
    "=1+1",
    "a|b",
    "[x](y)",
    "*a*",
    "_a_",
    "a_b",
    "$x^2$",
    "\\input{x}",
    "~#{}`\"'",
    "&amp;",
    "música señor čaj Ångström ß ą",
    "A→B ± 3×4 α Φ ≠",
    "中文",
    "- 1.",
]


def table_of(names):
    rows = [[Value(name), Value("1.50", 1.5, 0.25, bold=True, notes=(UNTUNED,))] for name in names]
    rows.append([Value("last"), gap()])
    return Table(names[0], [names[0], "score"], [Block(rows, Value(names[0]))], list(names))


def parsed(text):
    """Each run of inline text, as a Markdown reader understands it."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return [token.children for token in tokens if token.type == "inline"]


def plain(children):
    assert {child.type for child in children} <= {"text", "softbreak"}
    return "".join(child.content if child.type == "text" else " " for child in children)


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_markdown(name):
    title, heading, header, _, cell, *_, note, _ = parsed(markdown.render(table_of([name])))
    assert [plain(inline) for inline in (title, heading, header, cell, note)] == [name] * 5


@given(
    st.text("ab1 _*`<>[]()!&#;|\\~-+=.:", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)
)
@example("a " * 53 + "- b")
@example("a " * 53 + "1. b")
@example("a #")
def test_any_text_survives_markdown(text):
    title, _, _, _, cell, *_, note, _ = parsed(markdown.render(table_of([text])))
    assert [plain(inline) for inline in (title, cell, note)] == [text] * 3


def test_markdown_lines_up_digits_whatever_follows_them():
    rows = [[Value("a"), Value("10.25", 10.25, 0.5, bold=True)], [Value("bb"), Value("9.75", 9.75)]]
    assert markdown.render(Table("T", ["m", "score"], [Block(rows)])).splitlines()[2:] == [
        "| m   |          score |",
        "|:----|---------------:|",
        "| a   | **10.25±0.50** |",
        "| bb  |    9.75        |",
    ]


def test_a_spreadsheet_gets_numbers_and_no_formula():
    rows = [
        [Value("=1+1", notes=(Note("@note"),)), Value("−1,234.5", -1234.54, 0.5)],
        [Value(" -x"), gap()],
        [Value('a,"b"\nc'), Value("3", 3)],
    ]
    blocks = [Block(rows, Value("+d")), Block([], Value("gone", notes=(Note("No network."),)))]
    assert list(csv.reader(io.StringIO(spreadsheet.render(Table("T", ["=m", "score"], blocks))))) == [
        ["Block", "'=m", "score", "score sd", "Notes"],
        ["'+d", "'=1+1", "-1234.54", "0.5", "'@note"],
        ["'+d", "' -x", "not run", "", ""],
        ["'+d", 'a,"b"\nc', "3", "", ""],
        ["gone", "", "", "", "No network."],
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<b>&_%", r"\textless{}b\textgreater{}\&\_\%"),
        ("\\input{x}", r"\textbackslash{}input\{x\}"),
        ("mu\u0301sica", r"m\'{u}sica"),
        ("A→B", r"A$\rightarrow$B"),
        ("--tune", "-{}-tune"),
        ("中", "{[}U+4E2D]"),
    ],
)
def test_latex_escapes(text, expected):
    assert latex.escape(text) == expected


def test_a_long_latex_table_is_split_and_loses_no_row():
    text = latex.render(table_of([f"name{index}" for index in range(90)]))
    assert text.count(r"\begin{table") == text.count(r"\bottomrule") == 3
    assert text.count(r"\textbf{1.50}") == 90


def test_a_wide_latex_table_is_split_by_columns_and_each_part_names_its_rows():
    row = [Value("yeast"), *(Value(f"{n}.00", n, 1.25) for n in range(50, 65))]
    text = latex.render(Table("T", ["Dataset", *(f"m{n}" for n in range(15))], [Block([row])]))
    assert (text.count(r"\begin{table*}"), text.count(r"\begin{tabular}"), text.count("yeast")) == (1, 2, 2)
    assert re.findall(r"\d\d\.00", text) == [value.text for value in row[1:]]
    assert r"\begin{table}" in latex.render(table_of(["small"]))


def compiled(folder, fragments, packages="booktabs", options=""):
    """The log of pdfLaTeX on a plain article that holds the fragments."""
    body = "\\clearpage\n".join(fragments)
    preamble = f"\\documentclass[{options}]{{article}}\\usepackage{{{packages}}}"
    return run_pdflatex(folder, f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")


def run_pdflatex(folder, source):
    (folder / "all.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return (folder / "all.log").read_text(errors="replace")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path, drawn):
    every_letter = " ".join(map(chr, [*range(32, 0x250), *range(0x391, 0x3CA), *range(0x2010, 0x2040)]))
    fragments = [latex.render(table_of(names)) for names in (NAMES, ["all", every_letter])]
    fragments += [latex.render(table_of([name]), name) for name in NAMES]  # Each in a caption and a label.
    assert "Missing character" not in compiled(tmp_path, fragments)

    tables = {path.stem: path.read_text() for path in sorted(drawn.glob("tables/*.tex"))}
    # It has a column for each method, so it must shrink.
    assert "Overfull" not in compiled(tmp_path, [tables.pop("leaderboard-pairs")], "booktabs,graphicx")
    log = compiled(tmp_path, list(tables.values()))
    assert "Float too large" not in log
    assert "Overfull" not in log

    reference = Results.load(locations.reference())
    draw.write_report(reference, tmp_path)
    for options in "onecolumn", "twocolumn":
        fragments = [path.read_text() for path in tmp_path.glob("tables/*.tex")]
        log = compiled(tmp_path, fragments, "booktabs,graphicx", options)
        assert "Float too large" not in log and "Overfull" not in log

    wide = latex.render(Table("Wide", ["a long name"] * 9, [Block([[Value("1", 1)] * 9])]))
    assert "Overfull" in compiled(tmp_path, [wide])
    assert "Overfull" not in compiled(tmp_path, [wide], "booktabs,graphicx")
