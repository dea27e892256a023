"""A user's own table: its columns, its rows, its names, and what its footnotes say."""

import re

import pytest

from benchmarks import experiments
from benchmarks.analysis.choosing import narrowed
from benchmarks.analysis.ranks import Contest
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.commands.plots import plots
from benchmarks.errors import UserError
from benchmarks.experiments import table4, table5
from benchmarks.planning import presentation
from benchmarks.planning.options import to_request
from benchmarks.records.reference import Reference
from benchmarks.report import draw
from benchmarks.report.redraw import redraw
from benchmarks.tables import latex
from tests.tables.conftest import EXPERIMENTS
from tests.tables.made_up import METRICS
from tests.tables.test_experiments import notes, scores, table, texts

DESCRIBED = {
    "metrics": {"hamming_loss": {"better": "lower"}, "miscount": {"better": "lower"}},
    "scored_by": {"miscount": "f" * 16},
}


@pytest.fixture
def three(made_up):
    for dataset in ("delicious", "other"):
        for place, method in enumerate(["br", "mlp", "knn"], 1):
            values = scores(place / 10) | {"hamming_loss": place / 100, "miscount": 5 - place / 3}
            made_up.add("table4", dataset, method, values, record=DESCRIBED)
    return made_up


def test_the_chosen_columns_and_rows_come_in_the_order_given(three):
    chosen = narrowed(three.load(), metrics=["miscount", "hamming_loss", "p@1"], methods=["knn", "br"])
    drawn = table(chosen, "table4")
    assert drawn.header == ["Method", "miscount", "Hamming loss", "P@1"]
    assert [[f"{v}{'*' * v.bold}" for v in row] for row in drawn.blocks[0].rows] == [
        ["knn", "4.000*", "3.00", "30.00*"],
        ["br", "4.667", "1.00*", "10.00"],
        ["br (paper)", "–", "–", "43.48"],
    ]
    assert "Percent, except miscount, on the test rows. Lower is better in miscount and Hamming" in notes(
        drawn
    )
    ranks = texts(table(chosen, "table5").blocks[0].rows)
    assert (ranks["knn"], ranks["br"]) == (["1.00", "2.00", "1.00"], ["2.00", "1.00", "2.00"])


def test_a_method_that_only_the_leaderboard_ran_joins_table4_when_named(three):
    three.add("leaderboard", "other", "random-forest", scores(0.4))
    rows = texts(table(narrowed(three.load(), methods=["random-forest", "br"]), "table4").blocks[1].rows)
    assert rows == {"random-forest": ["40.00"] * 5, "br": ["10.00"] * 5}


def test_auc_and_the_metrics_that_are_no_shares_have_columns(made_up):
    measured = {"auc": 0.91234, "map": 0.5, "coverage": 12.345, "one_error": 0.25, "log_loss": 0.06789}
    made_up.add("table4", "d", "br", measured)
    drawn = table(narrowed(made_up.load(), metrics=list(measured)), "table4")
    assert drawn.header[1:] == ["AUC", "mAP", "Coverage", "One-error", "Log loss"]
    assert texts(drawn.rows) == {"br": ["0.9123", "50.00", "12.35", "25.00", "0.0679"]}
    assert "Percent, except AUC, Coverage and Log loss" in notes(drawn)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "hamming"}, "Did you mean 'hamming_loss'"),
        ({"metrics": "lrap"}, "No fit in .* has lrap"),
        ({"metrics": " ,"}, "at least one name"),
        ({"methods": "knn,mpl"}, "Did you mean 'mlp'"),
        ({"datasets": "Delicious"}, "Did you mean 'delicious'"),
    ],
)
def test_plots_refuses_an_unknown_name_before_it_draws(three, tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        plots(three.load().folder, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_choice_narrows_the_tables_but_not_the_verdicts_or_the_runs_own_folder(
    three, tmp_path, monkeypatch
):
    monkeypatch.setattr(draw, "write_figure", lambda *_: None)
    monkeypatch.setattr("benchmarks.records.locations.reference", lambda: tmp_path / "none")
    whole = three.load()
    redraw(whole, tmp_path / "whole")
    plots(whole.folder, out=tmp_path / "part", methods="knn", datasets="other")
    for name, is_same in {"tables/matches.md": True, "metrics.csv": True, "tables/table4.md": False}.items():
        assert (
            (tmp_path / "part" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
        ) == is_same
    with pytest.raises(UserError, match="own folder"):
        plots(whole.folder, out=whole.folder, methods="knn")


def test_run_knows_a_users_metric_and_refuses_others_and_a_missing_style(tmp_path):
    (tmp_path / "metrics").mkdir()
    (tmp_path / "metrics/miscount.py").touch()
    request = to_request({"workdir": tmp_path, "metrics": "miscount, lrap,lrap"})
    assert presentation.choices(request) == {"metrics": ["miscount", "lrap"]}
    with pytest.raises(UserError, match="Did you mean 'miscount'"):
        to_request({"workdir": tmp_path, "metrics": "miscont"})
    (tmp_path / "mine.yaml").write_text("style: big.mplstyle")
    with pytest.raises(UserError, match="Cannot read the style"):
        to_request({"configfile": tmp_path / "mine.yaml"})
    (tmp_path / "big.mplstyle").write_text("font.size: 14")
    assert presentation.choices(to_request({"configfile": tmp_path / "mine.yaml"})) == {
        "style": "font.size: 14"
    }


def test_a_name_comes_from_the_configuration_or_the_file_as_they_are_now(tmp_path, three):
    (tmp_path / "baselines").mkdir()
    (tmp_path / "baselines/knn.py").write_text("class K:\n    display_name = 'Mine & yours'")
    (tmp_path / "mine.yaml").write_text("methods: {br: {display_name: BR}}")
    request = to_request({"workdir": tmp_path, "configfile": tmp_path / "mine.yaml"})
    three.index["methods"] = presentation.methods(request, Reference(tmp_path / "none"))
    three.add("table4", "other", "knn", scores(0.3), seed=1, display_name="Its name at the fit")
    results = three.load()
    assert results.own_methods == ("knn",)
    assert [row[0].text for row in table(results, "table4").blocks[0].rows if not row[0].published] == [
        "BR",
        "mlp",
        "Mine & yours",
    ]
    assert r"Mine \& yours" in latex.render(table(results, "table5"))


@pytest.mark.parametrize(
    ("folds", "seeds", "by_seed", "cell", "over"),
    [
        (1, 1, 0.1, "10.00", None),
        (1, 3, 0, "10.00", "3 seeds"),
        (1, 3, 0.1, "20.00 ± 10.00", "3 seeds"),
        (3, 1, 0, "30.00 ± 20.00", "3 folds"),
        (3, 2, 0, "30.00 ± 20.00", "3 folds and 2 seeds"),
        (2, 2, 0.1, "25.00 ± 12.91", "2 folds and 2 seeds"),
    ],
)
def test_a_spread_is_shown_only_if_there_is_one_and_named(made_up, folds, seeds, by_seed, cell, over):
    for fold in range(folds):
        for seed in range(seeds):
            made_up.add("table4", "d", "br", scores(0.1 + 0.2 * fold + by_seed * seed), fold=fold, seed=seed)
    drawn = table(made_up.load(), "table4")
    assert str(drawn.rows[0][1]) == cell
    assert re.findall(r"deviation over (.*?)\.", notes(drawn)) == [over] * bool(over)


def test_p_at_10_needs_ten_labels(made_up):
    made_up.dataset("few", labels=6)
    for dataset, order in {"few": ("br", "mlp"), "many": ("mlp", "br")}.items():
        for place, method in enumerate(order, 1):
            made_up.add("table4", dataset, method, scores(place / 10))
    results = made_up.load()
    assert [row[5].text for row in table(results, "table4").rows] == ["–", "–", "20.00", "10.00"]
    assert Contest.of_table5(results).rankings(results.main.columns())["p@10"].n_datasets == 1
    for experiment in table4, table5:
        drawn = experiment.tables(narrowed(results, datasets=["few"])).values()
        assert all("P@10" not in each.header for each in drawn if each.rows)


def test_a_metric_that_an_older_fit_lacks_is_a_gap_with_its_reason(three):
    three.add("table4", "other", "plst", scores(0.5))
    drawn = table(narrowed(three.load(), metrics=["hamming_loss"]), "table4")
    assert texts(drawn.rows)["plst"] == ["none"]
    assert "Some fits have no hamming_loss" in notes(drawn)


def test_a_footnote_names_no_variable_and_no_folder_of_this_machine(made_up, tmp_path, monkeypatch):
    (tmp_path / "mes données").mkdir()
    monkeypatch.chdir(tmp_path / "mes données")
    made_up.unavailable(
        "mediamill",
        "It is not available: downloads are off (ADIOS_OFFLINE=1). Put it in a folder named by "
        f"ADIOS_DATA_MIRROR. Its folder is {tmp_path}/mes données/data/mediamill, "
        "not /srv/private/mediamill.",
    )
    made_up.fill("table4", methods=["br"])
    assert "downloads are off. Its folder is data/mediamill, not …/mediamill." in notes(
        table(made_up.load(), "table4")
    )
    assert for_a_footnote("MY_DATA failed. Set SOME_FLAG=1 to see.") == "MY_DATA failed."


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_generated_rows_are_called_so_and_never_stand_beside_the_papers(made_up, name):
    made_up.dataset("delicious", generated=True)
    for each in [*getattr(experiments.load(name), "NEEDS", ()), name]:
        made_up.fill(each, methods=["mlp", "adios-mbc"])
    drawn = table(made_up.load(), name)
    labels = [
        value.text
        for block in drawn.blocks
        for value in [block.heading, *(r[0] for r in block.rows)]
        if value
    ]
    assert any("generated" in label for label in labels)
    assert "delicious" not in labels
    assert name == "table5" or not any(value.published for row in drawn.rows for value in row)


def test_the_default_columns_are_the_papers(three):
    assert len(table(three.load(), "table4").header) == 1 + len(METRICS)
