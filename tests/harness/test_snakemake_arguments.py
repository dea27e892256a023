"""Telling a call of Snakemake that runs jobs from one that does not."""

import pytest
from snakemake.cli import get_argument_parser

from benchmarks import snakemake_arguments


@pytest.mark.parametrize(
    ("arguments", "purpose"),
    [
        ("", "run"),
        ("--forceall results/demo/metrics.csv", "run"),
        ("--report out.zip --report-after-run", "run"),
        ("--retries many", "run"),
        ("-pn", "describe"),
        ("-S", "describe"),
        ("--list-changes=code", "describe"),
        ("--report out.zip", "describe"),
        ("--delete-all-output --dry-run", "describe"),
        ("--delete-all-output", "clean"),
    ],
)
def test_the_purpose_of_a_call(arguments, purpose):
    assert snakemake_arguments.purpose(arguments.split()) == purpose


def test_snakemake_has_every_option_that_is_looked_for():
    options = vars(get_argument_parser().parse_args([]))
    assert options.keys() >= snakemake_arguments._DESCRIBING | snakemake_arguments._CLEANING
