"""Arguments that are passed on to Snakemake: what they will do, and which are refused."""

import pytest
from snakemake.cli import get_argument_parser

from benchmarks.dag import arguments as snakemake_arguments
from benchmarks.dag import launch
from benchmarks.errors import UserError
from benchmarks.planning.request import Request
from benchmarks.records import locations


@pytest.mark.parametrize(
    ("arguments", "purpose"),
    [
        ("", "run"),
        ("--forceall --retries 2", "run"),
        ("--report out.zip --report-after-run", "run"),
        ("--forceall results/demo/metrics.csv", "run a part"),
        ("-U prepare", "run a part"),
        ("-pn", "describe"),
        ("-S", "describe"),
        ("-e dryrun", "describe"),
        ("--list-changes=code", "describe"),
        ("--report out.zip", "describe"),
        ("--delete-all-output --dry-run", "describe"),
        ("--delete-all-output", "maintain"),
        ("--executor touch", "maintain"),
    ],
)
def test_the_purpose_of_a_call(arguments, purpose):
    assert snakemake_arguments.purpose(snakemake_arguments.read(arguments.split())) == purpose
    assert snakemake_arguments.run_no_job(arguments.split()) == (not purpose.startswith("run"))


def test_another_programs_arguments_leave_a_run_a_run():
    assert not snakemake_arguments.run_no_job(["--its-own-flag"])


def test_snakemake_has_every_option_that_is_looked_for():
    options = vars(get_argument_parser().parse_args([]))
    kinds = snakemake_arguments._DESCRIBING, snakemake_arguments._MAINTAINING, snakemake_arguments._NARROWING
    assert options.keys() >= set(launch._SET_HERE).union(*kinds)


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
