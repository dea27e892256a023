"""The paper's thresholds beside the common ones, on hand-worked scores."""

import pytest

from benchmarks.analysis.choosing import narrowed
from benchmarks.analysis.comparison import compare
from benchmarks.analysis.frame import Frame
from benchmarks.experiments import table4, table5
from benchmarks.planning import presentation
from benchmarks.planning.options import to_request
from benchmarks.verdicts.matches import match
from tests.tables.test_experiments import texts
from tests.verdicts.folders import add_scores, add_with_papers_thresholds, folder


@pytest.fixture
def made(tmp_path):
    made = folder(tmp_path)
    for method, score, f1 in ("adios-mbc", 0.50, 0.45), ("mlp-matched", 0.49, 0.36), ("mlp", 0.47, 0.35):
        add_with_papers_thresholds(made, method, score, f1)
    add_with_papers_thresholds(made, "fastxml", 0.48, 0.1, rule="fixed")
    return made


def test_table_4_has_a_row_under_the_papers_thresholds_which_changes_only_f1(made):
    rows = texts(table4.tables(made.load())["table4"].rows)
    assert list(rows)[:3] == ["fastxml", "fastxml, with the paper's thresholds", "fastxml (paper)"]
    assert rows["fastxml, with the paper's thresholds"] == ["10.00", "10.00", "48.00", "48.00", "48.00"]
    assert rows["mlp, with the paper's thresholds"][:3] == ["35.00", "35.00", "47.00"]


def test_the_lead_is_the_sum_of_size_and_chain_under_each_kind_of_threshold(made):
    papers, common, *_ = table4.tables(made.load())["table4-thresholds"].blocks
    assert papers.heading.text == "maF1, under the paper's thresholds"
    assert texts(papers.rows)["delicious"][::2] == ["+10.00", "+1.00", "+9.00"]
    assert texts(common.rows)["delicious"][::2] == ["+3.00", "+2.00", "+1.00"]


def test_quality_can_be_chosen_and_follows_the_thresholds(made):
    frame = Frame.of(narrowed(made.load(), metrics=["quality"]))
    tables = table4.tables(frame)
    assert texts(tables["table4"].rows)["adios-mbc"] == ["50.00"]
    papers, common = (texts(block.rows)["delicious"][0] for block in tables["table4-thresholds"].blocks)
    assert (papers, common) == ("+7.67", "+3.00")  # The first is the mean of 10, 10 and 3.
    [lead] = compare(frame, "adios-mbc", "mlp").differences
    assert (lead.column.name, lead.value) == ("quality", pytest.approx(0.03))
    assert presentation.choices(to_request({"workdir": frame.folder, "metrics": "quality"})) == {
        "metrics": ["quality"]
    }


def test_table_5_ranks_under_both(made):
    common, papers, _ = (texts(block.rows) for block in table5.tables(made.load())["table5"].blocks)
    assert (common["fastxml"][:3], papers["fastxml"][:3]) == (["3.00"] * 3, ["4.00", "4.00", "3.00"])


def test_a_published_number_is_matched_under_the_papers_thresholds(made):
    ours = {(cell.row, cell.metric): cell.ours for cell in match(made.load()) if cell.ours}
    assert (ours["fastxml", "macro_f1"], ours["fastxml", "p@1"]) == pytest.approx((10, 48))


def test_a_row_with_another_rule_is_named_and_is_not_repeated(made):
    add_scores(made, "br", 0.3)  # As the first release stored it.
    table = table4.tables(made.load())["table4"]
    assert "br, with the paper's thresholds" not in texts(table.rows)
    assert any(note.endswith("rows. Those of br are the paper's regression.") for note in table.notes)
