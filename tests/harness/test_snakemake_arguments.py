"""Arguments that are passed on to Snakemake: which are refused."""

import pytest
from snakemake.cli import get_argument_parser

from benchmarks.dag import launch
from benchmarks.errors import UserError
from benchmarks.planning.request import Request
from benchmarks.records import locations


def test_snakemake_has_every_option_that_is_looked_for():
    options = vars(get_argument_parser().parse_args([]))
    assert options.keys() >= launch._SET_HERE.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--configfile cpu.yaml", "Give --configfile before the --"),
        ("--configfiles=cpu.yaml", "Give --configfile before the --"),
        ("-C suite=quick", "Name the suite before the --"),
        ("-d elsewhere", "Give --workdir before the --"),
        ("--snakefile other.smk", "--snakefile cannot be passed on"),
        ("--retries many", "invalid int value: 'many'"),
        ("--cores x", "number of cores"),
        ("--bogus", "does not know these arguments: --bogus"),
        ("--profile=slurm", "the `slurm` extra"),
    ],
)
def test_arguments_that_cannot_work_are_refused_before_anything_is_written(
    arguments, message, tmp_path, monkeypatch
):
    monkeypatch.setattr(launch, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=message):
        launch.launch(Request.build({"suite": "demo"}, tmp_path), cores=1, passed_on=arguments.split())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", ["--profile slurm", "--profile=slurm"])
def test_a_shipped_profile_is_found_by_name(arguments):
    folder = locations.workflow() / "profiles/slurm"
    passed = launch._with_shipped_profiles([*arguments.split(), "--envvars", "slurm", "a=b"])
    assert passed == ["--profile", str(folder), "--envvars", "slurm", "a=b"]


@pytest.mark.parametrize(("arguments", "most"), [("", None), ("--max-jobs-per-timespan 5/1m", 5)])
def test_only_a_users_rate_limit_keeps_the_scheduler_awake(arguments, most, tmp_path, monkeypatch):
    limits = []
    monkeypatch.setattr(launch, "stop_on_signals", lambda: None)
    monkeypatch.setattr(
        "snakemake.cli.args_to_api", lambda parsed, _: limits.append(parsed.max_jobs_per_timespan) or True
    )
    launch.launch(Request.build({"suite": "demo"}, tmp_path), cores=1, passed_on=arguments.split())
    assert [limit and limit.max_jobs for limit in limits] == [most]
