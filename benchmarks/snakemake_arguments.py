"""What Snakemake will do with its arguments. Its own parser reads them, since each has many spellings."""

import argparse
from typing import Literal

Purpose = Literal["run", "describe", "clean"]

_DESCRIBING = {
    *("dryrun", "summary", "detailed_summary", "report", "reporter"),
    *("dag", "rulegraph", "filegraph", "d3dag"),
    *("list_rules", "list_target_rules", "list_untracked", "list_conda_envs"),
    *("list_changes", "list_input_changes", "list_params_changes"),
    *("lint", "print_compilation", "containerize", "generate_unit_tests", "archive"),
}
_CLEANING = {"unlock", "cleanup_metadata", "cleanup_shadow", "delete_all_output", "delete_temp_output"}


def purpose(arguments: list[str]) -> Purpose:
    given = _given(arguments) if arguments else set()
    if "report_after_run" in given:
        given -= {"report", "reporter"}
    return "describe" if given & _DESCRIBING else "clean" if given & _CLEANING else "run"


def _given(arguments: list[str]) -> set[str]:
    from snakemake.cli import get_argument_parser  # It takes a second, and most runs pass nothing on.

    parser = get_argument_parser()
    parser.exit_on_error = False
    try:
        options, _ = parser.parse_known_args(arguments)
    except argparse.ArgumentError:
        return set()  # Snakemake will name the fault.
    return {name for name, value in vars(options).items() if value}
