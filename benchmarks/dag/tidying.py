"""All that a run removes or sets aside."""

import shutil
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.planning.plan import Plan
from benchmarks.planning.preparations import Preparation
from benchmarks.records import formats, indexes


def before_preparing(folder: Path, scratch: Path, unready: list[Preparation]) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    for partial in folder.rglob(".partial-*"):  # What a killed run was writing.
        if partial.is_file():
            partial.unlink()
    for fold in unready:
        fold.summary_file.unlink(missing_ok=True)
        fold.fetched_file.unlink(missing_ok=True)


def before_fitting(plan: Plan) -> None:
    folder = plan.request.folder
    if indexes.is_lost(folder):
        print(indexes.LOST, flush=True)
    for record in plan.to_do:
        path = folder / record
        try:
            formats.read_record(path)
        except FileNotFoundError:
            pass
        except UserError as error:
            print(f"{error} It is kept as {path.stem}.damaged, and run again.", flush=True)
            path.replace(path.with_suffix(".damaged"))
    for record in {*plan.to_do, *plan.to_evaluate}:
        formats.failure_file(folder / record).unlink(missing_ok=True)


def trim(plan: Plan, cap_mb: float, *, in_use: list[str]) -> None:
    """Above the user's cap, delete the oldest predictions, and Table 4's last. Those `in_use` stay."""
    folder = plan.request.folder

    def scores_file(record: str) -> Path:
        is_new = record in plan.to_do
        return formats.scores_file(
            folder / record, formats.result(folder / record) if is_new else plan.result(record)
        )

    files = {path: path.stat() for path in folder.glob("scores/*/*/fit-*.npz")}
    excess = sum(status.st_size for status in files.values()) - 1e6 * cap_mb
    if excess <= 0:
        return
    kept = set(map(scores_file, in_use))
    main = {scores_file(cell["record"]) for cell in plan.index["cells"] if cell["experiment"] == "table4"}
    for path in sorted(files.keys() - kept, key=lambda path: (path in main, files[path].st_mtime)):
        if excess > 0:
            path.unlink()
            excess -= files[path].st_size
