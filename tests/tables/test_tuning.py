"""Searches as this release and earlier ones stored them, on hand-worked trials."""

from dataclasses import replace

import pytest

from benchmarks import experiments, load_results
from benchmarks.analysis.choosing import narrowed
from benchmarks.report.figures import tuning
from tests.tables.test_experiments import notes, scores

SPACE = {"C": [0.1, 1, 10], "unit_rows": [True, False]}
# Each trial's C, and its validation and test score. The test rows would choose another.
TRIALS = [(1, 0.50, 0.40), (0.1, 0.45, 0.90), (10, 0.60, 0.44), (0.1, 0.70, 0.30)]


def add_search(made_up, dataset="d", *, method="br", aim="quality", chosen=2, budget=3, shift=0, **how):
    trials = [
        {
            "settings": {"C": C, "unit_rows": True},
            "validation": {aim: validation + shift, "p@1": 1 - validation},
            "test": {aim: test + shift, "p@1": 1 - test},
        }
        for C, validation, test in TRIALS
    ]
    search = {"space": SPACE, "aim": aim, "budget": budget, "chosen": chosen, "trials": trials}
    made_up.add("table4", dataset, method, scores(0.44) | {aim: 0.44}, search=search, **how)


def rows(table):
    return [list(map(str, row)) for row in table.rows]


def curves(made_up):
    return [list(axes.lines[0].get_ydata()) for axes in tuning.draw(made_up.load()).axes]


def test_the_defaults_stand_beside_the_chosen_trial(made_up):
    add_search(made_up)
    add_search(made_up, fold=1, shift=0.02)
    results = made_up.load()
    assert rows(experiments.tables(results)["tuning"]) == [
        ["br", "Quality", "3", "51.00 ± 1.41", "61.00 ± 1.41", "41.00 ± 1.41", "45.00 ± 1.41"]
    ]
    chosen = experiments.tables(narrowed(results, metrics=["p@1", "p@5"]))["tuning"]
    assert [row[1:] for row in rows(chosen)] == [
        ["P@1", "3", "50.00", "40.00", "60.00", "56.00"],
        ["P@5", "3", *"––––"],
    ]
    assert "not scored by P@5" in notes(chosen)


def test_the_chosen_settings_are_counted_with_those_at_an_edge(made_up):
    for fold, chosen in enumerate([2, 2, 1, 0]):
        add_search(made_up, fold=fold, chosen=chosen)
    assert rows(experiments.tables(made_up.load())["tuning-settings"]) == [
        ["C", "0.1, 1, 10", "10 (×2), 0.1 (×1), 1 (×1)", "highest (×2), lowest (×1)"],
        ["unit_rows", "True, False", "True (×4)", ""],
    ]


def test_a_default_outside_the_grid_is_at_no_edge(made_up):
    add_search(made_up)
    [search] = made_up.load().main.searches
    assert replace(search, space={"C": [0.5, 0.75, 1.0]}).edge("C") == ""
    assert search.edge("C") == "highest"


def test_the_curve_follows_the_validation_rows_choice_and_counts_a_family_once(made_up):
    for dataset, shift in ("kin1", 0.1), ("kin2", 0.3), ("solo", -0.2):
        made_up.dataset(dataset, family=dataset[:3])
        add_search(made_up, dataset, shift=shift)
    assert curves(made_up) == [pytest.approx([50, 50, 60, 70]), pytest.approx([40, 40, 44, 30])]


def test_a_panels_curves_are_over_the_same_datasets(made_up):
    add_search(made_up, "shared")
    add_search(made_up, "shared", method="plst", shift=0.1)
    add_search(made_up, "alone", shift=-0.3)
    panel, _ = tuning.draw(made_up.load()).axes
    assert [line.get_ydata()[0] for line in panel.lines] == pytest.approx([50, 60])
    assert "validation rows of shared" in "".join(map(panel.get_title, ["left", "center"]))


def test_the_caption_names_a_method_that_no_panel_can_draw(made_up):
    for dataset in "d", "e":
        add_search(made_up, dataset)
        add_search(made_up, dataset, method="plst")
    assert "leaves out" not in tuning.draw(made_up.load()).get_label()
    add_search(made_up, "alone", method="mlcs")
    assert "not tuned on all of its datasets: mlcs." in tuning.draw(made_up.load()).get_label()


def test_an_aim_of_the_users_may_be_a_loss(made_up):
    add_search(
        made_up, aim="cost", record={"metrics": {"cost": {"better": "lower"}}, "scored_by": {"cost": "f"}}
    )
    assert curves(made_up) == [pytest.approx([0.5, 0.45, 0.45, 0.45]), pytest.approx([0.4, 0.9, 0.9, 0.9])]


def test_the_trials_are_a_long_table(made_up):
    add_search(made_up)
    trials = load_results(made_up.load().folder).trials
    assert " ".join(trials) == "dataset method fold seed trial settings part metric value"
    tested = trials.query("part == 'test' and metric == 'quality'")
    assert list(zip(tested.trial, tested.value, strict=True)) == [(0, 0.4), (1, 0.9), (2, 0.44), (3, 0.3)]
    assert (len(trials), tested.settings.iloc[2]) == (16, {"C": 10, "unit_rows": True})


def test_an_earlier_releases_search_shows_its_validation_scores(made_up):
    made_up.add("table4", "d", "br", scores(0.44))
    trials = [{"settings": {"C": C}, "validation": validation} for C, validation, _ in TRIALS[:3]]
    made_up.add("table4", "d", "br", facts={"trials": trials, "chosen": {"C": 10}})
    made_up.index["tunings"] = {"d": {"br": made_up.index["cells"].pop()["record"]}}
    tables = experiments.tables(made_up.load())
    assert rows(tables["tuning"]) == [["br", "Quality", "3", "50.00", "60.00"]]
    assert rows(tables["tuning-settings"]) == [["C", "–", "10 (×1)", "–"]]
    assert curves(made_up) == [pytest.approx([50, 50, 60])]
    assert set(load_results(made_up.folder).trials.part) == {"validation"}


def test_the_posters_trials_may_lack_test_scores(made_up):
    add_search(made_up)
    made_up.dataset("urls", task="binary")
    made_up.fill("ssfl-baselines", methods=[])
    trials = [{"settings": {"C": C}, "validation": {"auc": validation}} for C, validation, _ in TRIALS]
    search = {"space": {"C": SPACE["C"]}, "aim": "quality", "budget": 4, "chosen": 3, "trials": trials}
    made_up.add("ssfl-baselines", "urls", "mine", {"auc": 0.8}, search=search)
    results = made_up.load()
    assert rows(experiments.tables(results)["tuning"])[1] == [
        "mine",
        "AUC",
        "4",
        "0.5000",
        "0.7000",
        "–",
        "–",
    ]
    assert [len(axes.lines) for axes in tuning.draw(results).axes] == [1, 1, 1]


def test_a_run_without_searches_shows_no_tuning(made_up):
    made_up.add("table4", "d", "br", scores(0.5))
    results = made_up.load()
    assert "tuning" not in experiments.tables(results) and tuning.draw(results) is None
    assert load_results(made_up.folder).trials.empty
