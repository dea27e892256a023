"""The forecast, the size rule and the demands of jobs. Nothing is prepared or trained."""

import json
import subprocess
import sys

import pytest

from benchmarks.analysis.frame import Frame
from benchmarks.commands import _forecast
from benchmarks.data import manifest
from benchmarks.errors import UserError
from benchmarks.planning import demands, disk, host, sizes
from benchmarks.planning.assumed import Foresight
from benchmarks.planning.forecast import Forecast
from benchmarks.planning.host import Host
from benchmarks.planning.options import to_request
from benchmarks.planning.plan import Plan
from benchmarks.planning.request import Request
from benchmarks.records import locations, machine

WORKSTATION = Host(16, lambda: ("card",))


@pytest.fixture(autouse=True)
def no_mirror(monkeypatch):
    monkeypatch.setenv("ADIOS_DATA_MIRROR", "")


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Table 4 of the paper suite, as on a machine with a network and BioASQ's arrays."""
    monkeypatch.setenv("ADIOS_OFFLINE", "0")  # A plan asks no host.
    (folder := tmp_path / "data/downloads/bioasq").mkdir(parents=True)
    for file in ("features.npy", "labels.npz"):
        (folder / file).touch()

    def ask(dataset, names, **changes):
        only = {"datasets": [dataset], "methods": names.split(), "experiments": ["table4"]}
        return Request.build({"suite": "paper", "only": only} | changes, tmp_path)

    return ask


def planned(request, where=WORKSTATION):
    return Plan(request, where, Foresight(request).summary)


def protocol(request):
    """Candidates, seeds and folds, which must be the same for every method."""
    tasks = planned(request).tasks.values()
    runs = [task.run for task in tasks]
    (found,) = {
        (
            max(task.search["trials"] for task in tasks if task.search and task.run.method == method),
            len({run.seed for run in runs if run.method == method}),
            len({run.fold for run in runs if run.method == method}),
        )
        for method in request.named("methods")
    }
    return found


def test_the_size_rule_reaches_only_the_three_large_datasets(ask):
    config = ask("bibtex", "br").config
    cut = {
        name: most.candidates
        for name, entry in config["datasets"].items()
        if (most := sizes.allowance(sizes.of_entry(entry), config, {})) != sizes.Allowance()
    }
    assert cut == {"nus-wide": 4, "sun2012": 4, "bioasq": 2}


@pytest.mark.parametrize(
    ("dataset", "changes", "expected"),
    [
        ("delicious", {}, (8, 2, 2)),
        ("pubmed", {}, (4, 2, 2)),
        ("pubmed", {"tuning": {"candidates": 6}}, (6, 2, 2)),
        ("bioasq", {}, (2, 2, 1)),
        ("bioasq", {"suites": {"paper": {"seeds": 5}}}, (2, 3, 1)),
        ("bioasq", {"seeds": 4, "folds": 3, "tuning": {"candidates": 6}}, (6, 4, 3)),
        ("bioasq", {"size_rule": []}, (8, 2, 2)),
        ("delicious", {"size_rule": [{"from": 1e7, "seeds": 1}]}, (8, 1, 2)),
    ],
)
def test_the_size_rule_is_one_for_all_methods_and_gives_way(ask, dataset, changes, expected):
    suite = {"suites": {"paper": {"seeds": 2, "seeds_in_folds": 2, "folds": 2}}}
    assert protocol(ask(dataset, "br mlp", **suite | changes)) == expected


@pytest.mark.parametrize(
    ("changes", "seeds_and_folds"), [({}, (1, 5)), ({"folds": 1}, (5, 1)), ({"seeds": 2}, (2, 5))]
)
def test_the_paper_suite_repeats_by_folds_and_else_by_seeds(ask, changes, seeds_and_folds):
    assert protocol(ask("delicious", "br mlp", **changes))[1:] == seeds_and_folds


def test_the_size_rule_cuts_the_folds_of_a_file_once_it_is_read(ask, tmp_path):
    (tmp_path / "mine.csv").write_text("a,L\n1,1\n")
    mine = {"datasets": {"mine": {"path": "mine.csv"}}, "suites": {"paper": {"seeds_in_folds": 5}}}
    request = ask("mine", "br", **mine)
    assert protocol(request) == (8, 5, 5)
    for fold in request.preparations("mine"):
        summary = Foresight(request).summary(fold) | {"labelled_rows": 10**7}
        manifest.write_sealed(tmp_path / fold.summary_file, summary)
        manifest.save(tmp_path / fold.folder, "multilabel", [])
    assert protocol(request) == (4, 3, 1)


def recorded(dataset, method):
    first, *_ = Frame.load(locations.reference()).fits("table4").where(dataset=dataset, method=method)
    return first.record


@pytest.mark.parametrize(
    ("dataset", "precision", "slowdown"), [("bibtex", "bfloat16", 1.75), ("delicious", "float32", 1)]
)
def test_a_fit_is_expected_to_take_what_it_took_in_the_reference(
    ask, monkeypatch, dataset, precision, slowdown
):
    request, record = ask(dataset, "mlp", tune=False, folds=1, seeds=1), recorded(dataset, "mlp")
    assert record["precision"] == precision
    for has_bfloat16, factor in (True, 1), (False, slowdown):
        monkeypatch.setattr(machine, "has_bfloat16", lambda has=has_bfloat16: has)
        longest = max(Forecast(request, Host(1)).shares[0].training, key=lambda job: job.seconds)
        assert longest.seconds == pytest.approx(factor * record["cpu_seconds"], abs=3)
        assert longest.peak_mb == pytest.approx(record["peak_rss_mb"], abs=1)


def test_a_forecast_grows_with_the_trials_and_shrinks_with_the_cores(ask):
    def seconds(cores, trials):
        request = ask("delicious", "fastxml", folds=4, seeds=1, tuning={"candidates": trials})
        return Forecast(request, Host(cores)).seconds

    assert seconds(1, 4) == pytest.approx(2 * seconds(1, 2), rel=0.2)
    assert seconds(1, 40) == seconds(1, 5)  # Its grid has five points.
    assert seconds(1, 4) == pytest.approx(4 * seconds(4, 4), rel=0.2) and seconds(8, 4) == seconds(4, 4)


def test_a_method_without_a_grid_costs_the_same_whatever_the_trials(ask):
    one, eight = (ask("delicious", "prior", tuning={"candidates": trials}) for trials in (1, 8))
    assert Forecast(one, Host(1)).seconds == Forecast(eight, Host(1)).seconds


def test_jobs_wait_for_the_one_card(ask):
    request = ask("bioasq", "mlp", tune=False)
    one, three = (Forecast(request, Host(16, lambda n=n: ("card",) * n)) for n in (1, 3))
    fit = max(job.seconds for job in one.shares[0].training if job.gpus)
    assert fit < one.seconds - three.seconds <= 2 * fit


def test_what_waits_for_a_tuning_that_cannot_finish_is_left_out_too(ask):
    plan = planned(ask("delicious", "adios-rnd prior", limits={"job_minutes": 1}), Host(1))
    assert {task.run.method for task in plan.tasks.values()} == {"prior"}
    assert [reason.partition(" is ")[0] for reason in plan.obstacles] == [
        "The tuning of adios-mbc on delicious"
    ]


def test_predictions_are_kept_by_default_and_a_run_that_they_would_not_fit_is_refused(ask, monkeypatch):
    request = ask("delicious", "br mlp")
    assert request.config["limits"]["scores_mb"] is None
    forecast = Forecast(request, Host(1))
    assert _forecast.as_json(forecast)["predictions_mb"] == pytest.approx(10 * 21.4, rel=0.1)  # As measured.
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda _: type("Usage", (), {"free": 200e6}))
    with pytest.raises(UserError, match=r"needs about \d+ MB of disk.* has 200 MB free"):
        forecast.check_disk()
    disk.check(planned(ask("delicious", "br mlp", limits={"scores_mb": 100})))


def test_a_guess_leaves_no_method_out(ask):
    mine = {"mine": {"estimator": "sklearn.dummy.DummyClassifier"}}
    forecast = Forecast(ask("bioasq", "mine", methods=mine, limits={"job_minutes": 1}), WORKSTATION)
    assert (forecast.plan.obstacles, forecast.guessed, len(forecast.to_do)) == ([], ["mine"], 3)


def test_the_paper_suite_offline_says_what_it_lacks(tmp_path):
    forecast = Forecast(Request.build({"suite": "paper"}, tmp_path), WORKSTATION)
    datasets = {dataset["name"]: dataset for dataset in _forecast.as_json(forecast)["datasets"]}
    assert {name for name in datasets if datasets[name]["available"]} == {"digits", "digit-parity"}
    assert "login" in datasets["bioasq"]["reason"] and datasets["bioasq"]["download_mb"] > 1000
    assert "allMeSH.zip" in _forecast.whole(forecast)


def test_the_shape_of_a_file_is_guessed_from_its_lines(tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text("a,b,c,L1,L2\n" + "0.25,0.5,0.75,1,0\n" * 5000)
    request = to_request({"datasets": str(file), "labels": "L*", "methods": "br", "workdir": tmp_path})
    summary = Forecast(request, WORKSTATION).shares[0].summary
    assert (summary["rows"], summary["features"]) == (pytest.approx(5000, rel=0.01), 5)


@pytest.mark.parametrize("command", [["plan"], ["run", "--dry-run"]])
def test_a_plan_loads_no_method_opens_no_socket_and_writes_nothing(tmp_path, command):
    program = (
        "import json, sys\nfrom benchmarks.cli import app\nsockets = []\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sockets.append(event))\n"
        f"app({[*command, 'demo', '--workdir', str(tmp_path / 'new')]}, standalone_mode=False)\n"
        "print(json.dumps(sockets + list({'sklearn', 'torch', 'snakemake'} & sys.modules.keys())))"
    )
    lines = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert lines[0].startswith("Suite demo:") and json.loads(lines[-1]) == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("changes", "where", "expected"),
    [
        ({}, WORKSTATION, {"mlp": 1}),
        ({}, host.CLUSTER, {"mlp": 1}),
        ({"gpus": 2}, WORKSTATION, {"mlp": 1}),
        ({"gpus": 0}, WORKSTATION, {}),
        ({}, Host(16), {}),
        ({"networks": {"device": "cpu"}}, host.CLUSTER, {}),
        ({"networks": {"device": "cuda:1"}}, Host(4, lambda: ("a", "b")), {"mlp": 2}),
        (
            {"methods": {"mlp": {"params": {"device": "cpu"}}, "br": {"params": {"device": "cuda"}}}},
            WORKSTATION,
            {"br": 1},
        ),
    ],
)
def test_which_jobs_declare_a_gpu(ask, changes, where, expected):
    plan = planned(ask("emotions", "mlp br", **changes), where)
    declared = {(task.run.method, plan.demand(record).gpus) for record, task in plan.tasks.items()}
    assert declared == ({"mbc": 0, "mlp": 0, "br": 0} | expected).items()


def test_the_image_encoder_declares_a_gpu(ask):
    for dataset, networks, gpus in [("sun2012", {}, 1), ("sun2012", {"device": "cpu"}, 0), ("bioasq", {}, 0)]:
        request = ask(dataset, "br", networks=networks)
        assert demands.of_preparation(request.preparations(dataset)[0], request, WORKSTATION).gpus == gpus
