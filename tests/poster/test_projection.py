"""The loss in stage C beside the effective rank of Φ."""

import pytest

from benchmarks.analysis.pipelines import KERNELS
from benchmarks.experiments import ssfl_projection
from benchmarks.report.figures import ssfl_projection as figure
from tests.tables.made_up import MadeUp

LOSSES = {("a", "stumps"): 0.001, ("a", "grids"): 0.002, ("b", "stumps"): 0.05, ("b", "grids"): 0.04}
RANKS = {("a", "stumps"): 5, ("a", "grids"): 8, ("b", "stumps"): 60, ("b", "grids"): 70}


def made_up(folder, failed=()):
    def outcome(cell):
        key = cell.run.dataset, cell.run.method
        return {
            "metrics": {"auc": 0.9 - LOSSES[key] * ("ACD" in cell.part)},
            "facts": {"effective_rank": RANKS[key]},
            "state": "failed" if key in failed else "done",
        }

    made = MadeUp(folder)
    for name in "ab":
        made.dataset(name, task="binary", role="stand-in", stands_in_for="ssfl")
    made.fill("ssfl-projection", methods=KERNELS, seeds=3, outcome=outcome)
    return made.load()


def points(axes):
    return [tuple(*line.get_xydata()) for line in axes.lines if "stand-in" in line.get_label()]


def test_the_table_has_each_loss_beside_its_rank_and_the_posters(tmp_path):
    rows = ssfl_projection.tables(made_up(tmp_path))["ssfl-projection"].rows
    assert [row[2].number for row in rows] == list(RANKS.values())
    assert [row[5].number for row in rows] == pytest.approx(list(LOSSES.values()))
    assert [row[-1].number for row in rows[:2]] == pytest.approx(
        [0.99539 - 0.99517, 0.99076 - 0.99416], abs=5e-5
    )


def test_the_figure_has_a_point_for_each_dataset_that_ran(tmp_path):
    stumps, grids = figure.draw(made_up(tmp_path, failed=[("a", "grids")])).axes
    assert points(stumps) == [pytest.approx((5, 0.001)), pytest.approx((60, 0.05))]
    assert points(grids) == [pytest.approx((70, 0.04))]
