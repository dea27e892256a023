from collections import Counter

import pytest
from scipy import stats

from benchmarks.analysis.printed import printed_table
from benchmarks.verdicts.matches import match
from tests.verdicts.folders import KERNELS, METRICS, PAPERS_METHODS, add_scores, fill, folder


@pytest.fixture
def made(tmp_path):
    return folder(tmp_path / "run")


def cells(made, table):
    return {(cell.dataset, cell.row, cell.metric): cell for cell in match(made.load()) if cell.table == table}


def test_every_published_cell_is_listed_even_if_nothing_ran(made):
    found = match(made.load())
    assert {cell.outcome for cell in found} == {"not run"}
    assert list(Counter(cell.table for cell in found).values()) == [20, 12, 175, 35, 14, 16, 12, 16]


@pytest.mark.parametrize(
    ("method", "score", "outcome"),
    [
        ("mlp", 0.1712, "matches"),  # The paper has 15.12.
        ("mlp", 0.1713, "higher"),
        ("mlp", 0.1311, "lower"),
        ("mlcs", 0.024, "matches"),  # It has 2.08, whose margin is a fifth of that.
        ("mlcs", 0.030, "higher"),
    ],
)
def test_the_margin(made, method, score, outcome):
    add_scores(made, method, score)
    assert cells(made, "table4")["delicious", method, "macro_f1"].outcome == outcome


def test_one_seed_suffices_only_for_a_deterministic_method(made):
    add_scores(made, "br", 0.6, seeds=1, random=False)
    add_scores(made, "mlp", 0.6, seeds=2)
    br, mlp = (cells(made, "table4")["delicious", method, "p@1"] for method in ("br", "mlp"))
    assert (br.outcome, mlp.outcome) == ("higher", "no verdict")
    assert mlp.difference == pytest.approx(60 - 68.12)


@pytest.mark.parametrize("summary", [{"role": "stand-in", "stands_in_for": "mediamill"}, {"role": "own"}])
def test_other_data_is_never_scored_whatever_its_name(made, summary):
    made.dataset("mediamill", **summary)
    add_scores(made, "mlp", 0.1, dataset="mediamill")
    assert {cell.outcome for cell in match(made.load())} == {"not run"}


def test_table2_scores_what_was_counted(made):
    made.dataset("nus-wide", rows=269648, labels=70, cardinality=2.43, has_features=False, features=0)
    found = [cell.outcome for cell in cells(made, "table2").values() if cell.dataset == "nus-wide"]
    assert found == ["matches", "not run", "lower", "matches"]


def test_the_papers_own_numbers_match_and_are_ranked(made):
    made.dataset("sun2012", comparable=False)
    rows = printed_table("table4")
    for row in rows:
        scores = {metric: float(row[metric]) / 100 for metric in METRICS}
        add_scores(made, row["method"], scores, dataset=row["dataset"], seeds=1, random=False)
    table4, table5 = cells(made, "table4").values(), cells(made, "table5")
    assert {cell.outcome for cell in table4} == {"matches"}
    assert {cell.dataset for cell in table4 if not cell.comparable} == {"sun2012"}
    by_dataset = [[-float(row["p@1"]) for row in rows[start : start + 7]] for start in range(0, 35, 7)]
    expected = stats.rankdata(by_dataset, axis=1).mean(axis=0)
    assert [table5["all five", method, "p@1"].ours for method in PAPERS_METHODS] == pytest.approx(expected)


@pytest.mark.parametrize("table", ["ssfl-baselines", "ssfl-method", "ssfl-stages", "ssfl-variance"])
def test_the_full_experiments_reach_every_cell_of_the_poster(made, table):
    made.dataset("ssfl", task="binary")
    methods = [*KERNELS, *(row["method"] for row in printed_table("ssfl-baselines"))]
    result = {"metrics": {"auc": 0.9}, "random": False}
    fill(made, table, methods=methods, seeds=1, outcome=lambda _: result, draws=2)
    assert {cell.ours for cell in cells(made, table).values()} == {0.9}
