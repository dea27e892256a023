import pytest

from benchmarks import experiments
from benchmarks.report import draw
from tests.tables.made_up import MadeUp

EXPERIMENTS = [
    "table1",
    "table2",
    "table3",
    "table4",
    "table5",
    "figure1",
    "figure2",
    "stability",
    "ablation",
    "leaderboard",
    "chains",
    "targets",
    "known-labels",
]
METHODS = [
    "prior",
    "br",
    "plst",
    "mlcs",
    "fastxml",
    "mlp",
    "mlp-matched",
    "adios-rnd",
    "adios-mbc",
    "adios-plus",
    "_$x^$<b>&%",
]
SMALLER = {
    "ablation": {"variants": [{"h0": 0}]},
    "figure2": {"g1_fractions": [0.25, 0.5], "train_fractions": [0.3, 1]},
    "known-labels": {"given": [0, 3]},
}


def write_tables(frame, experiment, out):
    for stem, table in experiments.load(experiment).tables(frame).items():
        draw.write_table(table, stem, out)


@pytest.fixture
def made_up(tmp_path):
    return MadeUp(tmp_path / "results")


@pytest.fixture(scope="session")
def everything(tmp_path_factory):
    """Every experiment, on datasets of each kind, with a few gaps."""
    made_up = MadeUp(tmp_path_factory.mktemp("everything"))
    made_up.dataset("delicious", label_dependence=0.2)
    made_up.unavailable("mediamill")
    made_up.dataset("nus-wide", has_features=False, incomplete="Only the labels could be had.")
    made_up.dataset("mediamill-part", role="stand-in", stands_in_for="mediamill")

    def outcome(cell):
        fails = (cell.run.dataset, cell.run.method, cell.run.seed) == ("mediamill-part", "mlp", 1)
        return made_up.anything(cell) | {"state": "failed" if fails else "done", "chosen_by": "default"}

    for name in EXPERIMENTS:
        made_up.fill(name, methods=METHODS, seeds=2, settings=SMALLER.get(name), outcome=outcome)
    return made_up.load()


@pytest.fixture(scope="session")
def drawn(everything, tmp_path_factory):
    out = tmp_path_factory.mktemp("drawn")
    for name in EXPERIMENTS:
        write_tables(everything, name, out)
    return out
