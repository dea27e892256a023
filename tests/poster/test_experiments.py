"""The poster's four experiments: what they ask for, and what they show."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import yaml

from benchmarks import experiments
from benchmarks.analysis import pipelines as _ssfl
from benchmarks.analysis.printed import printed_table
from benchmarks.errors import UserError
from benchmarks.jobs.fits import kernel
from benchmarks.records.runs import Scope
from benchmarks.report import draw
from tests.poster.rows import STEMS
from tests.tables.made_up import MadeUp

CONFIG = yaml.safe_load((Path(__file__).parents[2] / "workflow/config/ssfl.yaml").read_text())
NAMES = ["ssfl-baselines", "ssfl-method", "ssfl-stages", "ssfl-variance"]
BASELINES = [stem.replace("_", "-") for stem in STEMS]


def settings_of(name, suite="paper"):
    return CONFIG["experiments"][name] | CONFIG["suites"][suite]["experiments"][name]


def cells_of(name, suite="paper", *, methods=BASELINES, **changes):
    scope = Scope({"ssfl": {}}, methods, range(1), settings_of(name, suite) | changes)
    return list(experiments.load(name).cells(scope))


def made_up(folder, names, outcome=None, *, seeds=1, dataset="ssfl", extra=(), **summary):
    results = MadeUp(folder)
    results.dataset(dataset, task="binary", **summary)
    for name in names:
        methods = [*BASELINES, *_ssfl.KERNELS, *extra]
        results.fill(name, methods=methods, seeds=seeds, settings=settings_of(name, "quick"), outcome=outcome)
    return results.load()


def table_of(results, name):
    return experiments.load(name).tables(results)[name]


@pytest.mark.parametrize("suite", CONFIG["suites"])
def test_each_kernel_is_one_run_that_holds_every_part(suite):
    cells = [cell for name in NAMES for cell in cells_of(name, suite) if cell.run.job == "kernel"]
    assert (
        len({json.dumps(asdict(cell.run)) for cell in cells})
        == len(CONFIG["methods"].keys() & _ssfl.KERNELS)
        == 5
    )
    asked = {(cell.run.method, cell.part) for cell in cells}
    assert asked == {(cell.run.method, part) for cell in cells for part in cell.run.options["parts"]}


@pytest.mark.parametrize(("name", "count"), list(zip(NAMES, (14, 16, 12, 16), strict=True)))
def test_every_published_cell_is_run_once(name, count):
    ours = [(cell.run.method, cell.setting) for cell in cells_of(name)]
    theirs = {(row["method"], row["setting"]) for row in printed_table(name)}
    assert len(set(ours)) == len(ours)
    assert len(theirs) == count
    assert theirs <= set(ours)


def test_the_defaults_are_the_posters_and_the_scales_are_the_jobs():
    assert _ssfl.POSTER_SETTINGS.items() <= settings_of("ssfl-method").items()
    assert tuple(kernel.SCALES) == _ssfl.SCALES


@pytest.mark.parametrize("name", ["ssfl-baselines", "ssfl-method"])
def test_rows_are_in_the_posters_order_beside_its_values(tmp_path, name):
    theirs = {(row["method"], row["setting"]): row["auc"] for row in printed_table(name)}

    def outcome(cell):
        return {"metrics": {"auc": float(theirs.get((cell.run.method, cell.setting), 0)) - 0.5}}

    rows = table_of(made_up(tmp_path, [name], outcome), name).rows[: len(theirs)]
    assert [row[-1].text for row in rows] == list(theirs.values())
    assert [row[-1].number - row[-2].number for row in rows] == pytest.approx([0.5] * len(theirs))
    assert all(row[-1].published and not row[-2].published for row in rows)


def test_a_new_method_is_added_and_a_kernel_asked_for_by_name_is_not(tmp_path):
    cells = cells_of("ssfl-baselines", methods=["mine", "neural-5"])
    assert [cell.run.method for cell in cells[14:]] == ["mine"]
    rows = table_of(made_up(tmp_path, ["ssfl-baselines"], extra=["mine"]), "ssfl-baselines").rows
    assert ("mine", "–") in [(row[1].text, row[-1].text) for row in rows[14:]]


def test_the_stages_are_shown_at_both_scales(tmp_path):
    def outcome(cell):
        part = cell.run.options["parts"][cell.part]
        return {"metrics": {"auc": _ssfl.STAGES.index(part["stages"]) / 10 + (part["scale"] != "raw") / 2}}

    rows = table_of(made_up(tmp_path, ["ssfl-stages"], outcome), "ssfl-stages").rows
    assert [row[0].text for row in rows] == ["raw"] * 4 + ["normalised"] * 4
    assert [value.number for value in rows[0][4::2]] == pytest.approx([0, 0.1, 0.2, 0.3])
    assert [value.number for value in rows[4][4::2]] == pytest.approx([0.5, 0.6, 0.7, 0.8])
    assert [value.text for value in rows[4][5::2]] == ["0.99539", "0.99280", "0.99517", "0.99232"]


def test_the_spread_is_over_draws_and_not_over_seeds(tmp_path):
    def outcome(cell):
        draw, seed = cell.run.options["parts"][cell.part]["draw"], cell.run.seed
        return {"metrics": {"auc": 0.5 + 0.2 * seed + (0.03, 0.04)[seed] * (draw - 1)}}

    value = table_of(made_up(tmp_path, ["ssfl-variance"], outcome, seeds=2), "ssfl-variance").rows[0][3]
    assert value.number == pytest.approx(0.6)
    assert value.spread == pytest.approx(np.sqrt((0.03**2 + 0.04**2) / 2))


@pytest.mark.parametrize("name", NAMES)
def test_a_stand_in_is_labelled(tmp_path, name):
    results = made_up(tmp_path, [name], dataset="phishing-urls", role="stand-in", stands_in_for="ssfl")
    table = table_of(results, name)
    assert table.blocks[0].heading.text == "phishing-urls (stand-in for ssfl)"
    assert any("not the challenge's data" in note.text for note in table.footnotes)
    assert {len(row) for row in table.rows} == {len(table.header)}


@pytest.mark.parametrize(("key", "value"), [("draws", 1), ("landmarks", []), ("stump_rounds", 5000)])
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(UserError, match=key):
        cells_of("ssfl-method", **{key: value})


@pytest.mark.parametrize(
    "states",
    [
        ["done", "done", "done", "failed", "damaged", "stale", "not run"],
        pytest.param(["done"], marks=pytest.mark.slow),
        pytest.param(["not run"], marks=pytest.mark.slow),
        pytest.param([], marks=pytest.mark.slow),
    ],
)
def test_everything_is_drawn_whatever_is_missing(tmp_path, states):
    random = np.random.default_rng(0)
    curves = {"rounds": [1, 100, 2000], "train": [0.6, 0.9, 1], "test": [0.6, 0.8, 0.9]}

    def outcome(cell):
        facts = {"auc_by_round": curves, "alignment": 0.7}
        return {"metrics": {"auc": random.uniform(0.8, 0.9)}, "facts": facts, "state": random.choice(states)}

    results = made_up(tmp_path / "results", NAMES if states else [], outcome)
    for name in results.experiments:
        gaps = [value.gap for row in table_of(results, name).rows for value in row]
        assert any(gaps) == (states != ["done"])
    for figure in [figure for name in NAMES for figure in experiments.figures(name)]:
        draw.write_figure(results, figure, tmp_path)
    assert len(list(tmp_path.glob("figures/ssfl-*.png"))) == (4 if "done" in states else len(states))
