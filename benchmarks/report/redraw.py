"""Drawing a results folder, with no dataset, network or training. Importing this loads nothing numerical."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import formats, written
from benchmarks.records.results import Results
from benchmarks.report import file_names
from benchmarks.report.reuse import Drawings

GROUP = "drawings"
PLOTS = Path("results/plots")  # Where `plots` draws by default.


def draw_folder(folder: Path) -> None:
    """Bring a results folder's own tables, figures and report up to date."""
    redraw(Results.load(folder), folder)


def check_folder(folder: Path, experiments: Iterable[str] = ()) -> None:
    """Refuse, before any training, a folder in which drawing would replace a user's work."""
    if GROUP not in written.read(folder) and _is_our_own(folder):
        if (folder / "report.html").exists():
            print(f"An earlier release drew {folder}. Its drawings will be kept there, in earlier-N/.")
        return
    names = file_names.of_drawings([*experiments, "tuning"])  # Any run that tunes draws that one, unasked.
    try:
        written.check(folder, GROUP, names)
    except UserError:
        with suppress(UserError):
            draw_folder(folder)  # It mends a file that was only cut short.
        written.check(folder, GROUP, names)


def redraw(results: Results, out: Path) -> None:
    if (out / formats.INDEX).exists() and out.resolve() != results.folder.resolve():
        raise UserError(f"{out} holds another run, whose tables these would replace. Give another --out.")
    if (out / formats.INDEX).exists() and results.narrowed_from:
        raise UserError(f"{out} is the run's own folder, which shows it whole. Give another --out.")
    drawings = Drawings(out)
    if drawings.is_current("everything", results):
        return

    unlisted = file_names.of_drawings(results.experiments, results.own_methods) if _is_our_own(out) else []
    with without_collecting(), written.replacing(out, GROUP, unlisted=unlisted) as staging:
        from benchmarks.report import draw  # Only now, since a run that changed nothing should end at once.

        draw.write_everything(results, staging, drawings)
        drawings.note("everything", results, written.hashes_in(staging))
    drawings.save()


@contextmanager
def without_collecting() -> Iterator[None]:
    """Drawing makes little garbage, and the collector would search all the records for it again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # With the next line, this makes all objects old, or the first search would come at once.
        gc.unfreeze()
        gc.enable()


def _is_our_own(folder: Path) -> bool:
    """Whether it is a folder that we named and filled, and not one of the user's choice."""
    is_default = folder.resolve() == PLOTS.resolve() and (folder / "report.html").exists()
    return is_default or (folder / formats.INDEX).exists()
