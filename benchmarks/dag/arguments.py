"""What Snakemake will do with its arguments. Its own parser reads them, since each has many spellings."""

from typing import Any, Literal

from benchmarks.errors import UserError

Options = dict[str, Any]
Purpose = Literal["run", "run a part", "describe", "maintain"]

_DESCRIBING = {
    *("dryrun", "summary", "detailed_summary", "report", "reporter"),
    *("dag", "rulegraph", "filegraph", "d3dag"),
    *("list_rules", "list_target_rules", "list_untracked", "list_conda_envs"),
    *("list_changes", "list_input_changes", "list_params_changes"),
    *("lint", "print_compilation", "containerize", "generate_unit_tests", "archive"),
}
_MAINTAINING = {
    *("unlock", "touch", "cleanup_metadata", "cleanup_shadow"),
    *("delete_all_output", "delete_temp_output"),
}
_NARROWING = {"targets", "until", "omit_from", "batch", "immediate_submit"}


def read(arguments: list[str]) -> Options:
    """The options that have a value, under Snakemake's names for them."""
    if not arguments:
        return {}
    from snakemake.cli import get_argument_parser  # It takes a second, and most runs pass nothing on.

    parser = get_argument_parser()
    parser.exit_on_error = False
    try:
        options, unknown = parser.parse_known_args(arguments)
    except Exception as error:  # Its options' parsers raise errors of many kinds.
        raise UserError(f"Snakemake refuses its arguments: {error}") from None
    if unknown:
        raise UserError(f"Snakemake does not know these arguments: {' '.join(unknown)}")
    return {name: value for name, value in vars(options).items() if value}


def purpose(options: Options) -> Purpose:
    given = {*options, options.get("executor")}  # `--executor dryrun` is `--dryrun`, and so with `touch`.
    if "report_after_run" in given:
        given -= {"report", "reporter"}
    if given & _DESCRIBING:
        return "describe"
    if given & _MAINTAINING:
        return "maintain"
    return "run a part" if given & _NARROWING else "run"


def run_no_job(arguments: list[str]) -> bool:
    try:
        return purpose(read(arguments)) in ("describe", "maintain")
    except UserError:
        return False  # They belong to a program that calls Snakemake as a library.
