"""What goes in a user's paper: the summary of each metric, and its diagram of ranks."""

import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from scipy import stats

from benchmarks import experiments
from benchmarks.analysis.choosing import narrowed
from benchmarks.experiments import summary
from benchmarks.report import style
from benchmarks.report.figures import ranks
from benchmarks.report.redraw import redraw
from tests.tables.test_choosing import DESCRIBED
from tests.tables.test_experiments import notes, scores, texts
from tests.tables.test_writers import run_pdflatex

LONG = ["classifier-chains", "A very long name of a method (with $ and 50%)", "random-forest"]


@pytest.fixture(autouse=True)
def without_a_reference(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.records.locations.reference", lambda: tmp_path / "none")


def fill(made_up, n_methods, n_datasets, *, folds=1, seed=0):
    """Returns the means, by method and dataset."""
    random, names = np.random.default_rng(seed), [*LONG, *map("method{}".format, range(20))][:n_methods]
    values = random.normal(
        np.linspace(0.6, 0.4, n_methods)[:, None, None], 0.05, (n_methods, n_datasets, folds)
    )
    for (method, dataset, fold), value in np.ndenumerate(values):
        made_up.add("table4", f"dataset{dataset}", names[method], scores(value), fold=fold)
    return dict(zip(names, values.mean(axis=2), strict=True))


def diagram(results, metric="p@1"):
    with style.applied():
        figure = ranks.draw(narrowed(results, metrics=[metric]))[metric]
        figure.draw_without_rendering()
    return figure


def test_the_summary_has_each_mean_the_best_in_bold_and_scipys_mean_ranks(made_up):
    means = fill(made_up, 5, 6, folds=2)
    table = experiments.tables(made_up.load())["summary-p@1"]
    expected = np.array([means[name] for name in table.header[1:]]).T
    *rows, last = (row[1:] for row in table.rows)
    np.testing.assert_allclose([[value.number for value in row] for row in rows], 100 * expected)
    assert [[value.bold for value in row].index(True) for row in rows] == list(expected.argmax(axis=1))
    assert [value.number for value in last] == pytest.approx(stats.rankdata(-expected, axis=1).mean(axis=0))
    assert "too few" not in notes(table)


@pytest.mark.parametrize("metric", ["hamming_loss", "miscount"])
def test_the_lowest_loss_is_bold_and_ranks_first_with_a_family_counted_once(made_up, metric):
    for dataset, losses in {
        "kin1": (0.1, 0.2),
        "kin2": (0.2, 0.3),
        "solo": (0.4, 0.3),
        "last": (0.1, 0.2),
    }.items():
        made_up.dataset(dataset, family="kin" if "kin" in dataset else None)
        for method, loss in zip("ab", losses, strict=True):
            made_up.add("table4", dataset, method, {metric: loss}, record=DESCRIBED)
    (table,) = summary.tables(narrowed(made_up.load(), metrics=[metric])).values()
    assert [row[1].bold for row in table.rows] == [True, True, False, True, True]
    assert texts(table.rows)["Mean rank"] == ["1.33", "1.67"]
    assert "Lower is better" in notes(table) and "too few datasets" in notes(table)
    assert diagram(made_up.load(), metric).texts[0].get_text() == "a (1.33)"


def test_a_method_without_the_metric_leaves_the_others_ranked(made_up):
    for dataset in "de":
        for method, more in ("a", {"lrap": 0.9}), ("b", {"lrap": 0.8}), ("c", {}):
            made_up.add("table4", dataset, method, scores(0.5) | more)
    table = summary.tables(narrowed(made_up.load(), metrics=["lrap"]))["summary-lrap"]
    assert texts(table.rows)["Mean rank"] == ["1.00", "2.00", "–"]
    assert "Not ranked, since they lack a value on those datasets: c." in notes(table)


def test_the_two_tasks_are_summarised_apart(made_up):
    made_up.dataset("urls", task="binary")
    made_up.add("ssfl-baselines", "urls", "svd", {"auc": 0.8})
    made_up.add("table4", "d", "br", scores(0.5) | {"auc": 0.7})
    assert texts(summary.tables(made_up.load())["summary-auc"].rows) == {"urls": ["0.8000"]}
    made = summary.tables(narrowed(made_up.load(), metrics=["auc"]))
    assert {stem: table.header[1:] for stem, table in made.items()} == {
        "summary-auc": ["br"],
        "summary-auc-binary": ["svd"],
    }


def test_the_summary_says_which_methods_were_not_tuned_or_not_trained_here(made_up):
    made_up.add("table4", "d", "mine", scores(0.5), chosen_by="default")
    for method in "br", "mlp":
        made_up.add("table4", "d", method, scores(0.5), from_reference=True)
    said = notes(summary.tables(made_up.load())["summary-p@1"])
    assert "default settings: mine." in said and "reference run of adios-bench: all methods but mine." in said


def test_each_label_leads_to_its_rank_and_the_bars_join_the_methods_within_the_critical_difference(made_up):
    means = fill(made_up, 6, 20)
    expected = np.sort(stats.rankdata(-np.array(list(means.values())), axis=0).mean(axis=1))
    figure = diagram(made_up.load())
    (axis, ruler, *lines), bars = (each.get_segments() for each in figure.artists)

    def ranks_at(line):
        return 1 + 5 * (line[:, 0] - axis[0, 0]) / (axis[1, 0] - axis[0, 0])

    assert [ranks_at(line)[0] for line in lines[-6:]] == pytest.approx(expected)
    assert [text.get_text()[-5:-1] for text in figure.texts[:6]] == [f"{rank:.2f}" for rank in expected]
    cd = 2.850 * np.sqrt(6 * 7 / (6 * 20))  # Table 5 of Demšar (2006).
    assert np.ptp(ranks_at(ruler)) == pytest.approx(cd, rel=1e-3)
    assert len(bars) > 1
    for low, high in combinations(expected, 2):
        is_joined = any(first - 1e-9 < low and high < last + 1e-9 for first, last in map(ranks_at, bars))
        assert is_joined == (high - low < cd)


@pytest.mark.parametrize(("n_methods", "n_datasets"), [(2, 2), (3, 6), (16, 4), (21, 2)])
def test_the_diagram_fits_one_column_and_no_text_covers_another(made_up, n_methods, n_datasets):
    fill(made_up, n_methods, n_datasets)
    figure = diagram(made_up.load())
    assert figure.get_figwidth() == pytest.approx(style.COLUMN)
    boxes = [text.get_window_extent() for text in figure.texts]
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert ("too few" in figure.get_label()) == ("too few" in figure.texts[-1].get_text()) == (n_datasets < 5)


def test_one_dataset_gets_no_diagram(made_up):
    fill(made_up, 3, 1)
    assert ranks.draw(made_up.load()) == {}


def test_one_method_gets_its_summary_without_loading_matplotlib(made_up, tmp_path):
    fill(made_up, 1, 2)
    made_up.load()
    code = f"""
import sys
from pathlib import Path
from benchmarks.records import locations
from benchmarks.report import redraw
locations.reference = lambda: Path({str(tmp_path / "none")!r})
redraw.draw_folder(Path({str(made_up.folder)!r}))
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
    assert "dataset1" in (made_up.folder / "tables/summary-p@1.md").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(("paper", "path"), [(".", "my_out/"), ("my_out/figures", "../")])
def test_a_paper_of_two_columns_takes_them_unedited(made_up, tmp_path, paper, path):
    means = fill(made_up, 16, 4, folds=2)
    redraw(narrowed(made_up.load(), metrics=["p@1"]), tmp_path / "my_out")
    inputs = rf"\input{{{path}tables/summary-p@1}}\input{{{path}figures/ranks-p@1}}"
    inputs += rf"\input{{{path}figures/cost}}" if paper == "." else r"\input{cost}"
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    log = run_pdflatex(tmp_path / paper, rf"{start}Text.{inputs}\end{{document}}")
    assert "Overfull" not in log and "Float too large" not in log
    text = " ".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / paper / "all.pdf")
    )
    assert all(f"{100 * mean:.2f}" in text for own in means.values() for mean in own)
    assert "Mean rank by P@1" in text and "CD = " in text and "Training time" in text
    assert (
        "Mean rank"
        not in pypdfium2.PdfDocument(tmp_path / "my_out/figures/ranks-p@1.pdf")[0]
        .get_textpage()
        .get_text_range()
    )
