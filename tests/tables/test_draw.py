import subprocess
import sys
from operator import itemgetter

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image

from benchmarks.analysis.columns import Column
from benchmarks.report import draw, layout, saving, style
from benchmarks.report.figures import _panels, cost, figure1, figure2
from tests.tables.conftest import EXPERIMENTS, METHODS, write_tables

FIGURES = ["cost", "figure1", "figure2", "leaderboard", "dependence"]
QUALITY = dict.fromkeys(("macro_f1", "micro_f1", "p@5"), 0.4)


def test_what_the_snakefile_imports_loads_nothing_numerical():
    code = f"""
import sys
from benchmarks import experiments
from benchmarks.report import draw
figures = [figure for name in {EXPERIMENTS} for figure in experiments.figures(name)]
assert [figure for figure in figures if figure != "study"] == {FIGURES}
assert not {{"numpy", "matplotlib", "scipy", "torch"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_table_is_written_three_ways_and_fits_a_terminal(drawn):
    for name in EXPERIMENTS:
        assert {path.suffix for path in drawn.glob(f"tables/{name}.*")} == {".md", ".tex", ".csv"}
    # These have a column for each method, and two settings in each row's name.
    tables = [path for path in drawn.glob("tables/*.md") if path.stem not in ("leaderboard-pairs", "chains")]
    lines = [line for path in tables for line in path.read_text("utf-8").splitlines()]
    assert len(max(lines, key=len)) <= 110


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_is_drawn_small_whatever_the_methods_are_called(everything, tmp_path, name):
    draw.write_figure(everything, name, tmp_path)
    png, pdf = ((tmp_path / "figures" / f"{name}.{suffix}").read_bytes() for suffix in ("png", "pdf"))
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert png.startswith(b"\x89PNG") and pdf.startswith(b"%PDF")
    assert len(png) + len(pdf) < 300_000


@pytest.mark.parametrize("users", ["", "font.size: 11\nytick.labelsize: 13\nfigure.autolayout: True"])
@pytest.mark.parametrize("module", [cost, figure2])
def test_no_label_leaves_the_figure_or_covers_a_panel_or_the_legend(everything, module, users):
    with style.applied(users):
        figure = module.draw(everything)
        figure.draw_without_rendering()
        around = [each.get_window_extent() for each in figure.legends]
        labelled = [axes.get_tightbbox(for_layout_only=True) for axes in figure.axes]
    assert not figure.texts  # No title, and no caption.
    for box in labelled + around:
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1)
    for box, own in zip(labelled, figure.axes, strict=True):
        assert box.count_overlaps([*around, *(axes.bbox for axes in figure.axes if axes is not own)]) == 0


def test_an_axis_name_clears_the_ticks_that_the_panels_final_height_gives():
    with style.applied():
        figure = style.figure(2.3)
        axes = figure.subplots()
        axes.set(ylabel="Quality", ylim=(89.75, 90.17))  # In the default margins, ticks have one decimal.
        layout.finished(figure).draw_without_rendering()
        ticks = [label.get_window_extent().x0 for label in axes.get_yticklabels()]
        assert 0 < axes.yaxis.label.get_window_extent().x1 < min(ticks) - 3


def test_the_png_is_what_matplotlib_would_draw_and_the_pdf_embeds_its_fonts(tmp_path):
    with style.applied("savefig.dpi: 100"):
        figure = style.figure(2, width=3)
        figure.subplots().set(xlabel="Qualité", title="Ω")
        figure.axes[0].bar([0, 1], [1, 2])
        saving.save(figure, tmp_path, "ours")
        figure.savefig(tmp_path / "theirs.png")
    ours, theirs = (Image.open(tmp_path / f"{name}.png").convert("RGB") for name in ("ours", "theirs"))
    assert ours.size == theirs.size == (300, 200)
    assert np.abs(np.array(ours.reduce(10), int) - np.array(theirs.reduce(10))).max() < 50
    assert b"/FontFile2" in (tmp_path / "ours.pdf").read_bytes()


def test_a_figures_bytes_depend_on_neither_the_date_nor_the_users_style(made_up, tmp_path, monkeypatch):
    for method in "br", "mlp":
        made_up.add("table4", "d", method, QUALITY, fit_seconds=3)
    results = made_up.load()
    draw.write_figure(results, "cost", tmp_path / "a")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    with mpl.rc_context({"axes.facecolor": "red", "savefig.bbox": "tight"}):
        draw.write_figure(results, "cost", tmp_path / "b")
    for name in ("figures/cost.png", "figures/cost.pdf"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


@pytest.mark.parametrize("state", ["no dataset", "failed"])
def test_where_nothing_was_measured_the_tables_say_why_and_no_figure_is_drawn(made_up, tmp_path, state):
    (made_up.unavailable if state == "no dataset" else made_up.dataset)("delicious")
    for name in EXPERIMENTS:
        made_up.fill(name, methods=["mlp", "adios-mbc"], outcome=lambda cell: {"state": state})
    results = made_up.load()
    for name in EXPERIMENTS:
        write_tables(results, name, tmp_path)
        if name not in ("table2", "table5", "leaderboard"):
            text = (tmp_path / "tables" / f"{name}.md").read_text("utf-8")
            assert ("No network." if state == "no dataset" else "logs/made-up.log") in text
    for name in FIGURES:
        draw.write_figure(results, name, tmp_path)
    assert not list(tmp_path.glob("figures/*"))


def test_figure1_draws_the_recorded_layers(everything):
    adios = figure1.draw(everything).axes[1]
    heights = {text.get_text(): round(text.get_position()[1]) for text in adios.texts[::2]}
    assert heights == {"x": 0, "H": 1, "G1": 2, "H0": 2, "G2": 3}


def test_figure2_plots_the_measured_means(everything):
    panels = figure2.draw(everything).axes
    line = next(line for line in panels[1].lines if line.get_label() == "adios-mbc")
    wanted = {"dataset": "delicious", "method": "adios-mbc"}
    means = [
        50 * sum(everything.fits("figure2").where(setting=s, **wanted).values("macro_f1"))
        for s in ("train=0.3", "train=1")
    ]
    assert len(panels) == 4
    assert list(line.get_xdata()) == [30, 100]
    assert list(line.get_ydata()) == pytest.approx(means)


def test_one_seeds_interval_is_about_two_deviations_of_its_replicates(made_up):
    made_up.add("table4", "d", "br", {"p@5": 0.4}, noise=0.01)
    mean, low, high, _ = _panels.point(made_up.load().fits("table4"), Column("p@5"))
    assert (mean, mean - low, high - mean) == pytest.approx((40, 1.96, 1.96), abs=0.25)


def test_a_figure_names_damaged_replicates_and_still_plots_the_score(made_up):
    record = made_up.add("table4", "d", "br", QUALITY, fit_seconds=3)
    made_up.add("table4", "d", "mlp", QUALITY)
    record.with_suffix(".npz").write_text("")
    figure = cost.draw(made_up.load())
    assert "0.npz is damaged" in figure.get_label()
    assert list(figure.axes[0].lines[1].get_xydata()[0]) == pytest.approx([3, 40])


# Machado, Oliveira and Fernandes (2009), on linear RGB.
SIGHTS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("sight", SIGHTS)
def test_curves_that_share_a_panel_differ_in_lightness_to_every_eye(sight):
    with style.applied():
        rgb = np.array([mpl.colors.to_rgb(style.nth_look(place)["color"]) for place in range(4)])
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    luminance = np.clip(linear @ np.transpose(SIGHTS[sight]), 0, 1) @ [0.2126, 0.7152, 0.0722]
    lightness = np.maximum(116 * np.cbrt(luminance) - 16, 0)  # CIE L*, from 0 to 100.
    assert np.diff(np.sort(lightness)).min() > 12


def test_each_method_has_its_own_colour_and_its_own_marker(everything):
    with style.applied():
        looks = [style.look(everything, method) for method in METHODS[:-1]]
        curves = [style.look(everything, method) for method in ("adios-mbc", "mlp", "mlp-matched")]
        assert curves == [style.nth_look(place) for place in range(3)]
    assert [len({look[key] for look in looks}) for key in ("color", "marker")] == [len(looks)] * 2


def test_a_method_keeps_its_look_when_others_are_added_and_never_takes_one_of_ours(made_up):
    def looks(results, methods):
        with style.applied():
            return [itemgetter("color", "marker")(style.look(results, method)) for method in methods]

    for method in "mine", "prior":
        made_up.add("table4", "d", method, QUALITY)
    before = looks(made_up.load(), ["mine", "prior"])
    for method in "another", "ml-knn":
        made_up.add("table4", "d", method, QUALITY)
    results = made_up.load()
    assert looks(results, ["mine", "prior"]) == before
    assert set(looks(results, METHODS[:-1])).isdisjoint(looks(results, map("mine{}".format, range(1000))))


def test_the_legend_keeps_a_name_that_starts_with_an_underscore(everything):
    with style.applied():
        (legend,) = cost.draw(everything).legends
    assert METHODS[-1] in [text.get_text() for text in legend.get_texts()]


def test_a_users_style_is_laid_over_ours(everything):
    with style.applied("font.size: 14\naxes.prop_cycle: cycler(color=['red', 'lime'])"):
        lines = figure2.draw(everything).axes[1].lines
        assert (mpl.rcParams["font.size"], mpl.rcParams["pdf.fonttype"]) == (14, 42)
    assert {line.get_label(): line.get_color() for line in lines} == {"adios-mbc": "red", "mlp": "lime"}
