"""Writing a finished run into the reference run, a dataset at a time."""

import shutil
from collections import defaultdict
from itertools import product
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import formats, joining, packs, written
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.joining import method_of, run_of
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import AUTHORS

# The networks of Table 4 are also compared under the paper's thresholds.
_UNDER_PAPERS_THRESHOLDS = ("adios-mbc", "adios-rnd", "mlp")
# Replicates do not compress, so only the works' own metrics keep theirs.
_RESAMPLED = ["macro_f1", "micro_f1", "p@1", "p@5", "p@10"]
_RESAMPLED_ON_THE_POSTER = ["auc"]
_LOCAL = ("stale", "previous", "merged", "folder")


def publish(results: Results, target: Path, *, drop_missing: bool = False) -> None:
    """Put a run into `target`, which keeps the cells that can stand beside it. The caller then draws it."""
    source = results.folder
    if generated := [name for name, summary in results.datasets.items() if summary.get("generated")]:
        raise UserError(f"{source} cannot be the reference: the rows of {generated[0]} are generated.")
    for entry in results.entries:
        if why := _objection(entry):
            raise UserError(f"{source} cannot be the reference: {entry.method} on {entry.dataset} {why}.")
    is_reference = (target / formats.INDEX).exists()
    if is_reference and not any(target.glob("records/*.json*")):
        raise UserError(f"{target} holds an ordinary run, which would be lost. Give another --out.")
    new, chosen = _portable(formats.read_index(source)), {entry.key for entry in results.entries}
    new["cells"] = [cell for cell in new["cells"] if cell_key(cell) in chosen]
    old = formats.read_index(target) if is_reference else new | {"cells": []}
    kept = [cell for cell in old["cells"] if cell["run"]["dataset"] not in new["datasets"]]
    if kept:  # A run lists every experiment of its suite, but speaks only for those that it has cells of.
        ran = {cell["experiment"] for cell in new["cells"]}
        idle = {name: settings for name, settings in old["config"]["experiments"].items() if name not in ran}
        new["config"]["experiments"] |= idle
    difference = _difference(old, new)
    if kept and difference:
        lost = ", ".join(name for name in old["datasets"] if name not in new["datasets"])
        raise UserError(
            f"{source} differs from {target} in {difference}, so they cannot be joined. "
            f"To start afresh, and lose {lost}, delete {target} first."
        )
    if not drop_missing:
        kept += [] if difference else _beside(old, target, new, source)
        if missing := set(map(cell_key, old["cells"])).difference(map(cell_key, kept + new["cells"])):
            experiment, dataset, method, *_ = min(missing)
            beside = sum(cell["run"]["dataset"] in new["datasets"] for cell in kept)
            more = f", and {beside} more on the same datasets" if beside else ""
            raise UserError(
                f"{source} lacks {len(missing)} of the cells that it would replace, such as {method} on "
                f"{dataset} in {experiment}. Run them, or give --drop-missing to lose them{more}."
            )

    # A lender's tuning stays with its dataset, though no cell may show that method.
    untouched = {name for name in old["datasets"] if name not in new["datasets"]}
    staying = {*map(method_of, kept), *product(untouched, old.get("methods", ()))}
    rest = joining.only(old, staying)
    index = joining.joined(new, rest, kept + new["cells"]) if kept else new
    unlisted = _packed_files(target, old) if is_reference else []
    with written.replacing(target, "records", unlisted=unlisted) as scratch:
        (scratch / "records").mkdir(parents=True)
        for dataset in index["datasets"]:
            if dataset in new["datasets"]:
                _pack(index, dataset, [source, target], scratch)
            else:
                pack = packs.of_dataset(target / "records", dataset)
                for file in (pack, packs.arrays_file(pack)):
                    shutil.copy(file, scratch / "records")
        formats.write_index(scratch, index)


def _beside(old: Record, target: Path, new: Record, source: Path) -> list[Record]:
    """The reference's other cells on the run's rows. A method that was fitted otherwise keeps none there."""
    same_rows = {
        name
        for name, summary in new["datasets"].items()
        if name in old["datasets"] and not joining.other_rows(old["datasets"][name], summary)
    }
    cells = [cell for cell in old["cells"] if cell["run"]["dataset"] in same_rows]
    records = {run_of(cell): source / cell["record"] for cell in new["cells"] if "left_out" not in cell}
    refitted = {
        method_of(cell)
        for cell in cells
        if run_of(cell) in records
        and "left_out" not in cell
        and joining.other_fit(*map(formats.read_record, (target / cell["record"], records[run_of(cell)])))
    }
    replaced = set(map(cell_key, new["cells"]))
    return [cell for cell in cells if cell_key(cell) not in replaced and method_of(cell) not in refitted]


def _packed_files(folder: Path, index: Record) -> list[str]:
    found = [packs.of_dataset(folder / "records", dataset) for dataset in index["datasets"]]
    return [formats.INDEX, *(f"records/{file.name}" for file in [*found, *map(packs.arrays_file, found)])]


def _objection(entry: Entry) -> str | None:
    if entry.from_reference or entry.record.get("chosen_by") == "reference":
        return "rests on the present reference, which would be replaced. Run it with --tune"
    if entry.outdated:
        return f"was scored before the last edit to {entry.outdated[0]}"
    left_out_by_its_run = entry.state == "not run" and entry.record
    return None if entry.state == "done" or left_out_by_its_run or entry.is_left_out else f"is {entry.state}"


def _portable(index: Record) -> Record:
    """Without what belongs to this machine: its earlier records, its folders, and datasets that it lacks."""
    return index | {
        "shelved": [],
        "cells": [{key: cell[key] for key in cell if key not in _LOCAL} for cell in index["cells"]],
        "datasets": {
            name: {key: value for key, value in summary.items() if key not in _LOCAL}
            for name, summary in index["datasets"].items()
            if "unavailable" not in summary
        },
    }


def _difference(old: Record, new: Record) -> str | None:
    before, now = old["config"], new["config"]
    pairs = {
        "its suite": (old["suite"], new["suite"]),
        "the settings under `verdicts`": (before["verdicts"], now["verdicts"]),
    }
    for name, settings in now["experiments"].items():
        theirs = before["experiments"].get(name, {})
        # A longer list of what to run leaves the other cells as they are, and versions differ in their keys.
        rules = (theirs.keys() & settings.keys()) - {"datasets", "methods"}
        pairs[f"the settings of {name}"] = [theirs[key] for key in rules], [settings[key] for key in rules]
    differing = (what for what, (theirs, ours) in pairs.items() if theirs != ours)
    return joining.other_rules(new, old) or next(differing, None)


def _pack(index: Record, dataset: str, folders: list[Path], target: Path) -> None:
    """Every record, from the first folder that has it, and the replicates of what is compared."""

    def found(record: str) -> Path | None:
        return next((folder / record for folder in folders if formats.result(folder / record)), None)

    held = filter(found, joining.tunings_of(index, dataset))
    parts: dict[str, set[str]] = defaultdict(set, {record: set() for record in held})
    for cell in index["cells"]:
        if cell["run"]["dataset"] == dataset and "left_out" not in cell:
            # The poster's draws are many, and only their spread is shown.
            parts[cell["record"]].update([] if cell["experiment"] == "ssfl-variance" else [cell["part"]])
            if cell["experiment"] in ("table4", "leaderboard"):
                parts[cell["record"]].update(formats.LABEL_BANDS)
                if cell["run"]["method"] in _UNDER_PAPERS_THRESHOLDS:
                    parts[cell["record"]].add("threshold=adaptive")
            elif cell["run"]["job"] == AUTHORS:
                parts[cell["record"]].add("threshold=adaptive")
    is_posters = index["datasets"][dataset].get("task") == "binary"
    resampled = _RESAMPLED_ON_THE_POSTER if is_posters else _RESAMPLED
    contents, arrays = {}, {}
    for path in sorted(parts):
        file = found(path) or folders[-1] / path  # Reading it then says what is wrong with it.
        name = packs.place(file)[1]
        contents[name] = _with_short_trials(formats.read_record(file))
        stored = formats.read_arrays(file) if contents[name].get("has_arrays") else {}
        wanted = {f"{part}|{metric}" for part in parts[path] for metric in resampled}
        arrays[name] = {key: row for key, row in stored.items() if key in wanted}
        contents[name] = contents[name] | {"has_arrays": bool(arrays[name]), "resampled": resampled}
    heading = {"format_version": formats.FORMAT_VERSION}
    packs.write(packs.of_dataset(target / "records", dataset), heading, contents, arrays)


def _with_short_trials(record: Record) -> Record:
    """Whole trials would be a third of the reference. These keep their scores at its aim, to six places."""
    if "search" not in record:
        return record
    trials = []
    for trial in record["search"]["trials"]:
        scores = {
            part: {name: round(value, 6) for name, value in trial[part].items()}
            for part in ("validation", "test")
        }
        trials.append(trial | scores | {"values": {}})
    return record | {"search": record["search"] | {"trials": trials}}
