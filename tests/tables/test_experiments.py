import pytest

from benchmarks import experiments
from benchmarks.analysis.columns import Column
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.ranks import Contest, papers_rankings
from benchmarks.experiments import stability, table4, table5
from benchmarks.records.runs import Cell, Run, Scope, partition_run
from tests.tables.conftest import EXPERIMENTS, METHODS
from tests.tables.made_up import METRICS, defaults, summary


def cells(name, *summaries, **settings):
    datasets = {each["name"]: each for each in summaries}
    scope = Scope(datasets, METHODS, range(2), defaults("experiments")[name] | settings)
    return list(experiments.load(name).cells(scope))


def table(results, name, stem=None):
    return experiments.load(name).tables(results)[stem or name]


def texts(rows):
    return {row[0].text: [value.text for value in row[1:]] for row in rows}


def notes(table):
    return " ".join(note.text for note in table.footnotes)


def scores(value):
    return dict.fromkeys(METRICS, value)


def test_the_papers_table4_has_adios_mbc_best_in_21_of_25_cells():
    rows = printed_table("table4")
    blocks = [rows[start : start + 7] for start in range(0, 35, 7)]
    winners = [max(block, key=lambda row: float(row[m]))["method"] for block in blocks for m in METRICS]
    assert (len(rows), winners.count("adios-mbc")) == (35, 21)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_no_two_cells_share_a_place(name):
    asked = cells(name, summary("delicious"), summary("nus-wide", has_features=False))
    places = [(cell.run.dataset, cell.run.method, cell.setting, cell.run.seed) for cell in asked]
    assert len(set(places)) == len(places)


def test_table3_takes_the_papers_sizes_and_only_g1_without_features():
    asked = cells("table3", summary("delicious"), summary("nus-wide", has_features=False), summary("own"))
    assert {(cell.run.dataset, cell.setting, cell.run.options["g1_size"]) for cell in asked} == {
        ("delicious", "x", 500),
        ("delicious", "g1", 500),
        ("nus-wide", "g1", 40),
        ("own", "x", 0.5),
        ("own", "g1", 0.5),
    }


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("figure1", {""}),
        ("figure2", {"train=1"}),
        ("ablation", {"", *(f"threshold={rule}" for rule in ("adaptive", "fixed", "tuned", "frequency"))}),
    ],
)
def test_table4s_runs_are_reused(name, settings):
    own = Run("multilabel", "d", "adios-mbc")
    assert Cell(own) in cells("table4", summary("d"))
    assert {cell.setting for cell in cells(name, summary("d")) if cell.run == own} == settings


@pytest.mark.parametrize("name", ["figure2", "ablation"])
@pytest.mark.parametrize(("has_features", "used"), [(True, "mediamill"), (False, "part")])
def test_a_stand_in_runs_only_in_its_originals_absence(name, has_features, used):
    asked = cells(
        name, summary("mediamill", has_features=has_features), summary("part", stands_in_for="mediamill")
    )
    assert {cell.run.dataset for cell in asked} == {used}


def test_table1_shows_labels_in_their_groups_with_their_neighbours(made_up):
    facts = {"label_names": list("abcd"), "label_counts": [1, 9, 5, 7], "nearest": {"0": [3, 2], "1": [2, 3]}}
    made_up.add_cell("table1", Cell(partition_run("d")), facts=facts | {"order": [2, 3, 0, 1]})
    assert [[value.text for value in row] for row in table(made_up.load(), "table1").rows] == [
        ["G1", "d", "7", ""],
        ["G1", "c", "5", ""],
        ["G2", "b", "9", "c, d"],
        ["G2", "a", "1", "d, c"],
    ]


def test_table2_sets_our_counts_beside_the_papers(everything):
    rows = texts(table(everything, "table2").rows)
    assert rows["delicious"] == ["1,010", "1,000", "30", "20", "3.25"]
    assert rows["delicious (paper)"] == ["16,105", "", "500", "983", "19.0"]
    assert rows["nus-wide"][2] == "absent"
    assert rows["mediamill (unavailable)"] == ["not run"] * 5


def test_table4_sets_each_method_above_the_papers_row(made_up):
    for method, value in [("knn", 0.3), ("mlp", 0.2), ("br", 0.1)]:
        made_up.add("table4", "delicious", method, scores(value))
    rows = table(made_up.load(), "table4").rows
    assert [(row[0].text, row[3].text, row[3].bold) for row in rows] == [
        ("br", "10.00", False),
        ("br (paper)", "43.48", False),
        ("mlp", "20.00", False),
        ("mlp (paper)", "68.12", False),
        ("knn", "30.00", True),
    ]


@pytest.mark.parametrize("name", ["table2", "table3", "table4"])
@pytest.mark.parametrize("role", ["stand-in", "own"])
def test_only_the_papers_data_stands_beside_its_numbers(made_up, name, role):
    made_up.dataset("mediamill", role=role, stands_in_for="mediamill" if role == "stand-in" else None)
    made_up.fill(name, methods=["mlp"])
    rows = table(made_up.load(), name).rows
    assert rows
    assert not any(value.published for row in rows for value in row)


def test_table4_says_what_was_not_run_and_why(everything):
    shown = notes(table(everything, "table4"))
    assert "mediamill was not run. No network." in shown
    assert "nus-wide was not run. Only the labels could be had." in shown
    assert "mlp on mediamill-part, seed 1: It ran out of memory. See logs/made-up.log." in shown


def test_table5_ranks_added_methods_over_the_datasets_that_all_finished(made_up):
    made_up.dataset("copy", role="stand-in", stands_in_for="a")
    measured = {"a": (3, 2, 1), "b": (1, 2, 2), "copy": (1, 2, 3), "failed": (1, 2, 3), "short": (1, 2)}
    for dataset, values in measured.items():
        for method, value in zip(("mlp", "adios-mbc", "knn"), values, strict=False):
            state = "failed" if (dataset, method) == ("failed", "mlp") else "done"
            made_up.add("table4", dataset, method, scores(value / 10), state=state)
    drawn = table(made_up.load(), "table5")
    ours = {name: row[0] for name, row in texts(drawn.blocks[0].rows).items()}
    assert [ours[name] for name in ("mlp", "adios-mbc", "knn", "Datasets")] == ["2.00", "1.75", "2.25", "2"]
    assert "too few datasets" in notes(drawn)
    assert all(f"{name} is left out" in notes(drawn) for name in ("copy", "failed", "short"))


def test_table5_is_recomputed_from_the_papers_table4(made_up):
    # ADIOS-MBC's macro-F1 is first on four datasets, and fifth on SUN2012. The paper prints 1.6.
    assert papers_rankings(0.05)["macro_f1"].mean_ranks["adios-mbc"] == pytest.approx(9 / 5)
    for method in "br", "mlp":
        made_up.add("table4", "d", method, scores(0.5))
    row = next(row for row in table(made_up.load(), "table5").rows if row[0].text == "adios-mbc (paper)")
    assert [value.text + value.marks for value in row[1:]] == ["1.6≠", "1.2≠", "1.2", "1.0", "1.2"]


def test_stability_is_the_share_of_g1_found_again(made_up):
    made_up.dataset("d", labels=4)
    made_up.add_cell("stability", Cell(partition_run("d"), "all"), facts={"order": [0, 1, 2, 3]})
    for seed, order in enumerate([[1, 0, 3, 2], [0, 2, 1, 3], [3, 2, 1, 0]]):
        cell = Cell(partition_run("d", seed=seed, train_fraction=0.3), "train=0.3")
        made_up.add_cell("stability", cell, facts={"order": order})
    results = made_up.load()
    assert list(stability.overlaps(*results.fits("stability").by("setting").values()).values()) == [1, 0.5, 0]
    assert list(map(str, table(results, "stability").rows[0])) == ["d", "30", "2", "50.0 ± 50.0", "50.0"]


def test_ablation_finds_the_one_change_that_matters(made_up):
    def outcome(cell):
        value = 0.5 + cell.run.seed / 100 - 0.1 * (cell.setting == "h0=0")
        return {"metrics": scores(value), "hyperparameters": {"h0": 512, "l1": 0.0}}

    made_up.dataset("d")
    settings = {"variants": [{"l1": 0}, {"h0": 0}]}
    made_up.fill("ablation", methods=["adios-mbc"], seeds=3, settings=settings, outcome=outcome)
    results = made_up.load()
    effects = table(results, "ablation", "ablation-effects").rows
    assert [(row[0].text, row[1].text, row[1].bold) for row in effects] == [
        ("l1=0", "+0.00", False),
        ("h0=0", "−10.00", True),
    ]
    assert "adios-mbc has l1=0.0, h0=512 on d." in notes(table(results, "ablation"))


def test_table5_outlives_a_method_tried_on_another_dataset(made_up):
    for method, score in ("br", 0.3), ("mlp", 0.4):
        made_up.add("table4", "delicious", method, {"p@1": score})
    made_up.add("table4", "emotions", "knn", {"p@1": 0.5})
    results = made_up.load()
    assert Contest.of_table5(results).rankings([Column("p@1")])["p@1"].mean_ranks == {"mlp": 1, "br": 2}
    assert any("Not ranked" in note and "knn" in note for note in table5.tables(results)["table5"].notes)


def test_adios_plus_is_ranked_outside_table5(made_up):
    for method, score in ("mlp", 0.3), ("adios-mbc", 0.4), ("adios-plus", 0.5):
        made_up.add("table4", "delicious", method, scores(score))
    drawn = table5.tables(made_up.load())
    papers, ours = (texts(drawn[name].blocks[0].rows) for name in ("table5", "table5-plus"))
    assert "adios-plus" not in papers
    assert (papers["adios-mbc"][0], ours["adios-mbc"][0], ours["adios-plus"][0]) == ("1.00", "2.00", "1.00")


def test_known_labels_are_set_against_none_known(made_up):
    def outcome(cell):
        return {"metrics": scores(0.3 + cell.run.params["reveal"] * int(cell.part[-1]) / 10)}

    made_up.dataset("d")
    made_up.fill("known-labels", methods=["adios-mbc"], seeds=3, settings={"given": [0, 2]}, outcome=outcome)
    effects = texts(table(made_up.load(), "known-labels", "known-labels-effects").rows)
    assert {name: row[0] for name, row in effects.items()} == {
        "reveal=0, given=2": "+0.00",
        "reveal=0.5, given=0": "+0.00",
        "reveal=0.5, given=2": "+10.00",
    }


def test_known_labels_keep_one_size_of_g1_whatever_tuning_chose(made_up):
    made_up.dataset("d")
    made_up.fill("known-labels", methods=["adios-mbc"], seeds=3)
    assert {cell["run"]["params"]["g1_size"] for cell in made_up.index["cells"]} == {0.5}


def test_ranking_by_predictions_stands_beside_the_papers_row(made_up):
    scores = dict.fromkeys(("p@1", "p@5", "p@10"), 0.6)
    parts = {
        "": scores,
        "threshold=adaptive": {"micro_f1": 0.5},
        "ranking=decisions": dict.fromkeys(scores, 0.3),
        "ranking=decisions threshold=adaptive": dict.fromkeys(scores, 0.4),
    }
    made_up.add("table4", "delicious", "br", scores, parts=parts, facts={"threshold": "frequency"})
    made_up.add("table4", "delicious", "plst", scores)  # As the first release stored it.
    rows = table4.tables(made_up.load())["table4-ranking"].rows
    assert [(row[0].text, row[1].text) for row in rows] == [
        ("br, by its scores", "60.00"),
        ("br, by its 0/1 predictions", "40.00"),
        ("br (paper)", "43.48"),
    ]


def test_table4_names_the_datasets_whose_test_rows_were_given(made_up):
    made_up.dataset("own", has_given_test=True)
    for dataset in "own", "d":
        made_up.add("table4", dataset, "br", scores(0.5))
    assert "The test rows of own came with the data" in notes(table(made_up.load(), "table4"))
