import subprocess
import sys

import pytest
from typer.testing import CliRunner

from benchmarks.cli import app
from benchmarks.errors import UserError
from benchmarks.records import storage
from scripts.speed import command, comparisons, real, scale, tables
from scripts.speed.comparisons import AUC, COMPARISONS, LABELS, Comparison, Peer, verdict


def speed(workdir, *names, at_scale=False):
    return command.run(list(names) or None, scale=at_scale, threads=1, repeats=1, workdir=workdir)


def made_up(*peers):
    return Comparison("Made up", "none", "tests.speed.made_up:small", list(peers))


def test_the_command_imports_nothing_numerical():
    code = "import sys, scripts.speed.command; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not set(loaded.split()) & {"numpy", "torch", "sklearn"}


def test_an_unknown_name_is_refused_before_any_work(tmp_path):
    with pytest.raises(UserError, match="Did you mean 'fastxml'"):
        speed(tmp_path, "arff", "fastxm")
    assert not list(tmp_path.iterdir())


def test_rows_add_up_and_a_missing_peer_is_named(tmp_path, monkeypatch, capsys):
    here = Peer("a | b", "tests.speed.made_up:small", 1, None)
    absent = Peer("absent", "", 1, None, needs="no_such_peer")
    monkeypatch.setattr(real, "prepared", lambda *_, **__: tmp_path)
    monkeypatch.setattr(comparisons, "COMPARISONS", {"one": made_up(absent, here), "two": made_up(absent)})
    assert speed(tmp_path, "on?") == 0
    assert speed(tmp_path, "two") == 1
    assert capsys.readouterr().out.count("Not run: the peer is not installed") == 2

    monkeypatch.setitem(comparisons.COMPARISONS, "one", made_up(absent))
    assert speed(tmp_path) == 0
    skipped, measured = storage.read_json(tmp_path / "results/speed/comparisons/one.json")["rows"]
    assert "not_run" in skipped
    assert measured["ratio"] == measured["peer"]["seconds"] / measured["ours"]["seconds"]
    lines = (tmp_path / "results/speed/comparisons.md").read_text().splitlines()[2:]
    assert [line.split()[1] for line in lines[2:]] == ["`one`", "`one`", "`two`"]
    assert len({line.replace(r"\|", "").count("|") for line in lines}) == 1

    (tmp_path / "results/speed/comparisons.md").write_text("edited")
    with pytest.raises(UserError, match=r"comparisons\.md"):
        speed(tmp_path, "two")
    assert (tmp_path / "results/speed/comparisons.md").read_text() == "edited"


def test_repeats_are_refused_where_each_case_runs_once():
    with pytest.raises(UserError, match="would change nothing"):
        CliRunner().invoke(app, ["speed", "absent", "--scale", "--repeats", "2"], catch_exceptions=False)


def test_data_that_cannot_be_had_gives_a_row_that_says_how_to_supply_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ADIOS_DATA_MIRROR", "")
    assert speed(tmp_path, "mbc") == 1
    row = capsys.readouterr().out.splitlines()[-1]
    assert "Not run: delicious is not available" in row and "ADIOS_DATA_MIRROR" in row


@pytest.mark.parametrize(
    ("precision", "p5", "met"),
    [
        ("float32", 0.498, "yes"),
        ("bfloat16", 0.52, "**no** (speed)"),
        ("float32", 0.496, "**no** (quality)"),
        ("float32", 0.6, "**no** (quality)"),
    ],
)
def test_a_target_depends_on_precision_and_on_quality(precision, p5, met):
    ours = {"seconds": 1, "peak_mb": 1, "precision": precision, "quality": {"p@5": p5, "micro_f1": 0.4}}
    theirs = {"seconds": 2, "peak_mb": 1, "quality": {"p@5": 0.5, "micro_f1": 0.4}}
    row = verdict(Peer("", "", 1, LABELS, target_in_bfloat16=2.5), ours, theirs) | {"title": "", "beside": ""}
    line = tables.COMPARISONS.line("name", row)
    assert "| 2.00× |" in line and f"P@5 {100 * p5:.2f} / 50.00" in line and line.endswith(f"| {met} |")


def test_a_failed_side_is_no_result():
    assert verdict(Peer("", "", 1, AUC), {"seconds": 1}, {"failed": "why"}) == {"failed": "the peer: why"}


def test_scale_cases_are_found_by_scanning(tmp_path):
    (tmp_path / "baselines" / "ssfl").mkdir(parents=True)
    (tmp_path / "baselines" / "mine.py").touch()
    (tmp_path / "baselines" / "ssfl" / "my_own.py").touch()
    names = set(scale.cases(tmp_path, threads=1))
    assert names >= {"bioasq", "bioasq-mine", "bioasq-br", "ssfl-my-own", "ssfl-stumps", "nus-wide"}


@pytest.mark.parametrize(("times", "full"), [((1, 10), 100), ((3, 12), 102), ((1, 100), 10_000)])
def test_extrapolation_is_exact_for_linear_and_quadratic_costs(times, full):
    hundredth, tenth = (
        {"stage": "", "seconds": s, "peak_mb": mb} for s, mb in zip(times, (310, 400), strict=True)
    )
    row = scale.extrapolate(hundredth, tenth)
    assert (row["seconds"], row["peak_mb"]) == (full, 1300)
    assert "extrapolated" in tables.SCALE.line("name", row | {"data": ""})


@pytest.mark.slow
def test_every_kind_of_scale_case_runs_on_small_shapes(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(scale, "BIOASQ", {"rows": 5000, "features": 10, "labels": 20, "cardinality": 3})
    monkeypatch.setattr(scale, "SSFL", {"labelled": 200, "unlabelled": 5000, "features": 500, "per_row": 10})
    assert speed(tmp_path, "bioasq", "bioasq-fastxml", "ssfl-stumps", "ssfl-k-means", at_scale=True) == 0
    rows = capsys.readouterr().out.splitlines()[4:]
    assert len(rows) == 4 + 3 + 1 + 1 and all("generated" in row for row in rows)
    assert "n_trees=2, memory for all trees" in rows[6] and "I_sample 5000" in rows[7]

    monkeypatch.setattr(scale, "GROWN", {"multilabel": scale.BIOASQ})
    assert speed(tmp_path, "growth-prior", at_scale=True) == 0
    small, large = capsys.readouterr().out.splitlines()[4:]
    assert "500 labelled rows" in small and "5,000 labelled rows" in large and "memory" in large


@pytest.mark.slow
def test_a_real_comparison_runs_from_fetch_to_table(tmp_path, mirror, monkeypatch):
    pytest.importorskip(COMPARISONS["arff"].peers[0].needs)
    monkeypatch.setenv("ADIOS_DATA_MIRROR", str(mirror))
    assert speed(tmp_path, "arff") == 0
    (row,) = storage.read_json(tmp_path / "results/speed/comparisons/arff.json")["rows"]
    assert row["quality_met"] and row["ours"]["quality"]["positive labels"] > 0
