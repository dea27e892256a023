"""No command costs a user a file, passes an old number for a current one, or ignores an option."""

from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from benchmarks.cli import app
from benchmarks.errors import UserError
from benchmarks.records import formats, written
from benchmarks.records.publishing import publish
from benchmarks.records.results import Results
from benchmarks.report import file_names, redraw
from tests.outputs.conftest import add, files, put

pytestmark = pytest.mark.usefixtures("run", "saved")


def cli(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_plots_keeps_a_users_other_files():
    mine = {"tables/compare-encoders.tex": "mine", "figures/verdicts.svg": "mine"}
    put(Path("paper"), mine)
    cli("plots results/quick --out paper")
    assert {name: Path("paper", name).read_text() for name in mine} == mine


@pytest.mark.parametrize("command", ["plots", "export"])
def test_a_users_file_stops_the_command_before_it_writes(command):
    put(Path("paper"), {"metrics.csv": "mine"})
    with pytest.raises(UserError, match=r"paper/metrics\.csv"):
        cli(f"{command} results/quick --out paper")
    assert files(Path("paper")) == {"metrics.csv": b"mine"}


def test_plots_replaces_its_own_tables_until_one_is_edited(run):
    cli("plots results/quick --out paper")
    add(run, "mlcs")
    cli("plots results/quick --out paper")
    assert "mlcs" in Path("paper/tables/table4.tex").read_text()
    put(Path("paper"), {"tables/table4.tex": "edited", "tables/table4.md": "edited"})
    before = files(Path("paper"))
    with pytest.raises(UserError, match=r"table4\.md\n.*table4\.tex"):
        cli("plots results/quick --out paper --methods br")
    assert files(Path("paper")) == before


def test_an_export_leaves_nothing_of_the_one_before():
    cli("export results/quick --out out")
    cli("export results/quick --out out --format parquet")
    assert [path.name for path in Path("out").glob("[!.]*")] == ["metrics.parquet"]


def test_an_export_of_some_methods_holds_no_others(run):
    add(run, "mlp", "ablation")
    cli("export results/quick --out out --methods br")
    assert set(pd.read_csv("out/metrics.csv")["method"]) == {"br"}


@pytest.mark.parametrize("command", ["plots", "export"])
def test_results_that_are_not_current_are_named_and_not_written(run, command):
    for method, state in {"mlp": "stale", "mlcs": "failed", "fastxml": "not run"}.items():
        add(run, method, state=state)
    said = cli(f"{command} results/quick --out out")
    assert "stale: mlp on d. Its code has changed." in said
    assert "failed: mlcs on d. It ran out of memory." in said
    assert "not run: fastxml on d." in said
    assert set(pd.read_csv("out/metrics.csv")["method"]) == {"br", "plst"}


@pytest.mark.parametrize("out", ["results/quick", "results/plots"])
def test_an_earlier_releases_drawings_are_drawn_again_and_nothing_is_lost(out):
    earlier = {"report.html": "old", "tables/table4.tex": "edited", "figures/verdicts.png": "no longer true"}
    mine = {
        "tables/table4-mine.tex": "mine",
        "tables/compare-encoders.tex": "mine",
        "tables/table1.md": "mine",
    }
    put(Path(out), earlier | mine)
    assert "earlier-1" in cli(f"plots results/quick --out {out}")
    assert "plst" in Path(out, "tables/table4.tex").read_text()
    assert not Path(out, "figures/verdicts.png").exists()
    assert files(Path(out, "earlier-1")) == {name: text.encode() for name, text in earlier.items()}
    assert {name: Path(out, name).read_text() for name in mine} == mine


def test_a_run_learns_before_it_trains_that_it_could_not_draw(run):
    redraw.check_folder(Path("results/new"))
    redraw.check_folder(run.folder)
    redraw.draw_folder(run.folder)
    put(run.folder, {"tables/table1.tex": "mine"})
    redraw.check_folder(run.folder, ["table4"])
    with pytest.raises(UserError, match=r"table1\.tex"):
        redraw.check_folder(run.folder, ["table4", "table1"])
    put(run.folder, {"tables/table4.tex": "edited"})
    with pytest.raises(UserError, match=r"table4\.tex"):
        redraw.check_folder(run.folder)


def test_a_run_says_where_an_earlier_releases_drawings_will_go(run, capsys):
    put(run.folder, {"report.html": "old"})
    redraw.check_folder(run.folder)
    assert "earlier-N/" in capsys.readouterr().out


def test_publishing_keeps_a_users_files_and_stops_at_an_edited_one(run):
    cli("publish-reference results/quick --out reference")
    put(Path("reference"), {"NOTES.md": "mine"})
    add(run, "mlcs")
    cli("publish-reference results/quick --out reference")
    assert Path("reference/NOTES.md").read_text() == "mine"
    assert {entry.method for entry in Results.load(Path("reference")).entries} == {"br", "plst", "mlcs"}
    put(Path("reference"), {"tables/table4.tex": "edited"})
    before = files(Path("reference"))
    add(run, "mlp")
    with pytest.raises(UserError, match=r"table4\.tex"):
        cli("publish-reference results/quick --out reference")
    assert files(Path("reference")) == before


def test_a_first_publication_stops_at_a_users_figure():
    put(Path("reference"), {"figures/cost.pdf": "mine"})
    with pytest.raises(UserError, match=r"cost\.pdf"):
        cli("publish-reference results/quick --out reference")
    assert files(Path("reference")) == {"figures/cost.pdf": b"mine"}


def test_each_drawing_of_the_reference_run_is_known_by_name_beforehand():
    reference = Path(__file__).parents[2] / "results/reference"
    known = file_names.of_drawings([*formats.read_index(reference)["experiments"], "tuning"])
    assert set(written.read(reference)[redraw.GROUP]) - set(known) == set()


def test_publishing_does_not_replace_an_ordinary_run(run):
    before = files(run.folder)
    with pytest.raises(UserError, match="holds an ordinary run"):
        cli("publish-reference results/quick --out results/quick")
    assert files(run.folder) == before


def test_a_published_record_keeps_its_search_and_only_the_poster_keeps_replicates_of_auc(run):
    trial = {"settings": {"C": 1}, "validation": {"auc": 0.6}, "test": {}, "key": "abc", "values": {}}
    more = {"search": {"trials": [trial]}, "used": {"baselines/br.py": "abc"}, "has_arrays": True}
    run.dataset("poster", task="binary")
    for experiment, dataset in ("table4", "d"), ("ssfl-baselines", "poster"):
        run.add(
            experiment, dataset, "m", {"auc": 0.7, "p@1": 0.5}, name=f"records/{dataset}/m/0.json", **more
        )
    tuning = "records/d/m/tune.json"  # As earlier releases stored one.
    formats.write(run.folder / tuning, run.load().entries[0].record)
    run.index["tunings"] = {"d": {"m": tuning}}
    publish(run.load(), Path("packed"))
    publish(Results.load(Path("packed")), Path("reference"))
    assert formats.result(Path("reference", tuning))
    for dataset, kept in ("d", "|p@1"), ("poster", "|auc"):
        path = Path(f"reference/records/{dataset}/m/0.json")
        assert more.items() <= formats.read_record(path).items()
        assert list(formats.read_arrays(path)) == [kept]


@pytest.mark.parametrize(
    "command",
    [
        "plots --methods br --methods plst",
        "export --out a --out=b",
        "plan --seeds 1 --seeds 2",
        "run --dry-run --tune --no-tune",
        "list --workdir a --workdir b",
    ],
)
def test_an_option_that_is_given_twice_is_refused(command):
    result = CliRunner().invoke(app, command.split())
    assert result.exit_code == 2 and "is given 2 times" in result.output


@pytest.mark.parametrize("line", ["font.sise: 9", "font.size: large-ish", "backend: agg", "no colon"])
def test_a_style_with_a_line_that_would_be_skipped_is_refused(line):
    Path("mine.mplstyle").write_text(f"axes.grid: False\n{line}\n")
    with pytest.raises(UserError, match=line.partition(":")[0]):
        cli("plots results/quick --style mine.mplstyle --out out")
    assert not Path("out").exists()
