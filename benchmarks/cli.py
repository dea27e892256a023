"""The `adios-bench` command. Each subcommand imports what it needs when called, so `--help` is quick."""

import atexit
import gc
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from benchmarks.commands.compare import compare
from benchmarks.commands.export import export
from benchmarks.commands.fit import fit
from benchmarks.commands.inspect import inspect
from benchmarks.commands.listing import list_
from benchmarks.commands.merge import merge
from benchmarks.commands.new_baseline import new_baseline
from benchmarks.commands.plan import plan
from benchmarks.commands.plots import plots
from benchmarks.commands.predict import predict
from benchmarks.commands.publish_reference import publish_reference
from benchmarks.commands.run import run
from benchmarks.commands.speed import speed
from benchmarks.commands.splits import splits
from benchmarks.commands.status import status
from benchmarks.errors import plain_errors
from benchmarks.records import history


class Command(TyperCommand):
    """It refuses an option that is given twice, of which Typer would silently keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple:
                names = " or ".join([*option.opts, *option.secondary_opts])
                ctx.fail(f"{names} is given {times} times, and only one can count. Give it once.")
        return super().parse_args(ctx, args)


app = typer.Typer(
    help="Reproduce ADIOS and the SSFL poster, add a baseline, or redraw the results.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command(cls=Command, epilog="Anything after -- goes to Snakemake.")(run)
app.command(cls=Command)(plan)
app.command(cls=Command, name="list")(list_)
for command in (
    status,
    plots,
    compare,
    export,
    merge,
    new_baseline,
    splits,
    inspect,
    fit,
    predict,
    speed,
    publish_reference,
):
    app.command(cls=Command)(command)


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Error: adios-bench runs on Linux and macOS. On Windows, use it in WSL (`wsl --install`).")
    atexit.register(gc.freeze)  # Python would spend up to a second on garbage, only to end.
    arguments = sys.argv[1:]
    cut = arguments.index("--") if arguments[:1] == ["run"] and "--" in arguments else len(arguments)
    with plain_errors():
        history.typed = Path.cwd(), arguments[:cut]
        app(arguments[:cut], obj=arguments[cut + 1 :], prog_name="adios-bench")


if __name__ == "__main__":
    main()
