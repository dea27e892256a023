"""Only what the run holds is drawn, and only what has changed."""

import subprocess
import sys
from pathlib import Path

from benchmarks.records import formats
from benchmarks.report import redraw
from benchmarks.report.figures import figure1
from tests.outputs.conftest import add, files


def test_an_experiment_without_results_gets_no_table_and_no_figure(run, saved):
    empty = {"figure1", "figure2", "table3", "ssfl-method"}
    for experiment in sorted(empty):
        run.fill(experiment, methods=[])
    redraw.draw_folder(run.load().folder)
    stems = {path.stem for path in run.folder.glob("tables/*")}
    assert "table4" in stems and not stems & empty
    assert saved == ["cost"]


def test_a_figure_is_drawn_again_only_if_its_own_results_have_changed(run, saved):
    run.fill("figure1", methods=["mlp", "adios-mbc"])
    redraw.draw_folder(run.load().folder)
    first = files(run.folder / "figures")
    saved.clear()
    redraw.draw_folder(add(run, "mlcs").folder)
    assert saved == ["cost"] and (run.folder / "figures/figure1.pdf").read_bytes() == first["figure1.pdf"]

    path = next(iter(run.load().fits("figure1"))).path
    record = formats.read_record(path)
    formats.write(path, record | {"facts": record["facts"] | {"parameters": 7}})
    redraw.draw_folder(run.folder)
    assert "figure1" in saved


def test_a_new_score_in_the_same_record_and_a_deleted_file_are_both_drawn(run, saved):
    redraw.draw_folder(run.folder)
    entry = run.load().entries[0]
    formats.write(entry.path, entry.record | {"parts": {"": entry.record["parts"][""] | {"p@1": 0.9876}}})
    redraw.draw_folder(run.folder)
    table = run.folder / "tables/table4.md"
    assert "98.76" in table.read_text()
    table.unlink()
    redraw.draw_folder(run.folder)
    assert "98.76" in table.read_text()


def test_when_nothing_has_changed_nothing_numerical_is_loaded(run, saved, tmp_path):
    redraw.draw_folder(run.folder)
    code = f"""
import sys
from pathlib import Path
from benchmarks.records import locations
from benchmarks.report import redraw
locations.reference = lambda: Path({str(tmp_path / "no-reference")!r})
redraw.check_folder(Path({str(run.folder)!r}))
redraw.draw_folder(Path({str(run.folder)!r}))
assert not {{"numpy", "matplotlib", "pandas"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_one_module_may_draw_several_figures_which_are_reused_and_removed_together(run, saved, monkeypatch):
    monkeypatch.setattr(figure1, "draw", lambda frame: dict.fromkeys(frame.fits("figure1").by("method")))
    run.fill("figure1", methods=["mlp", "adios-mbc"])
    redraw.draw_folder(run.load().folder)
    saved.clear()
    redraw.draw_folder(add(run, "mlcs").folder)
    assert not [name for name in saved if name.startswith("figure1")]
    assert {path.stem for path in run.folder.glob("figures/figure1*")} == {"figure1-mlp", "figure1-adios-mbc"}
    run.index["cells"] = [cell for cell in run.index["cells"] if cell["run"]["method"] != "mlp"]
    redraw.draw_folder(run.load().folder)
    assert {path.stem for path in run.folder.glob("figures/figure1*")} == {"figure1-adios-mbc"}
