"""Writing a finished run into the reference run, a dataset at a time."""

import shutil
from collections import defaultdict
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import formats, packs, written
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.results import Entry, Results

# The networks of Table 4 are also compared under the paper's thresholds.
_UNDER_PAPERS_THRESHOLDS = ("adios-mbc", "mlp")
# Replicates do not compress, so only the works' own metrics keep theirs.
_RESAMPLED = ["macro_f1", "micro_f1", "p@1", "p@5", "p@10"]
_RESAMPLED_ON_THE_POSTER = ["auc"]


def publish(results: Results, target: Path, *, drop_missing: bool = False) -> None:
    """Put the datasets of a run into `target`, which keeps its others. The caller then draws it."""
    source = results.folder
    if generated := [name for name, summary in results.datasets.items() if summary.get("generated")]:
        raise UserError(f"{source} cannot be the reference: the rows of {generated[0]} are generated.")
    for entry in results.entries:
        if why := _objection(entry):
            raise UserError(f"{source} cannot be the reference: {entry.method} on {entry.dataset} {why}.")
    is_reference = (target / formats.INDEX).exists()
    if is_reference and not any(target.glob("records/*.json*")):
        raise UserError(f"{target} holds an ordinary run, which would be lost. Give another --out.")
    new = _portable(formats.read_index(source))
    old = formats.read_index(target) if is_reference else new
    kept = [name for name in old["datasets"] if name not in new["datasets"]]
    if kept and (difference := _difference(old, new)):
        raise UserError(
            f"{source} differs from {target} in {difference}, so they cannot be joined. "
            f"To start afresh, and lose {', '.join(kept)}, delete {target} first."
        )
    replaced = {cell_key(cell) for cell in old["cells"] if cell["run"]["dataset"] not in kept}
    if not drop_missing and (missing := replaced.difference(map(cell_key, new["cells"]))):
        experiment, dataset, method, *_ = min(missing)
        raise UserError(
            f"{source} lacks {len(missing)} of the cells that it would replace, such as {method} on "
            f"{dataset} in {experiment}. Run them, or give --drop-missing to lose them."
        )

    index = _joined(old, new, kept) if kept else new
    unlisted = _packed_files(target, old) if is_reference else []
    with written.replacing(target, "records", unlisted=unlisted) as scratch:
        (scratch / "records").mkdir(parents=True)
        for dataset in new["datasets"]:
            _pack(new, dataset, source, scratch)
        for pack in (packs.of_dataset(target / "records", dataset) for dataset in kept):
            for file in (pack, packs.arrays_file(pack)):
                shutil.copy(file, scratch / "records")
        formats.write_index(scratch, index)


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
        "cells": [
            {k: v for k, v in cell.items() if k not in ("stale", "previous")} for cell in index["cells"]
        ],
        "datasets": {
            name: {key: value for key, value in summary.items() if key != "folder"}
            for name, summary in index["datasets"].items()
            if "unavailable" not in summary
        },
    }


def _difference(old: Record, new: Record) -> str | None:
    before, now = old["config"], new["config"]
    pairs = {
        "its suite": (old["suite"], new["suite"]),
        **{f"the settings under `{key}`": (before[key], now[key]) for key in ("protocol", "verdicts")},
        **{
            f"the settings of {name}": (before["experiments"].get(name, settings), settings)
            for name, settings in now["experiments"].items()
        },
    }
    return next((what for what, (theirs, ours) in pairs.items() if theirs != ours), None)


def _joined(old: Record, new: Record, kept: list[str]) -> Record:
    experiments = old["config"]["experiments"] | new["config"]["experiments"]
    for section in "searches", "tunings":
        of_kept = {name: found for name, found in old.get(section, {}).items() if name in kept}
        new = new | {section: of_kept | new.get(section, {})}
    return new | {
        "config": new["config"] | {"experiments": experiments},
        "experiments": list(dict.fromkeys(old["experiments"] + new["experiments"])),
        "datasets": old["datasets"] | new["datasets"],
        "cells": sorted(
            [cell for cell in old["cells"] if cell["run"]["dataset"] in kept] + new["cells"],
            key=lambda cell: (cell["experiment"], cell["run"]["dataset"]),
        ),
    }


def _pack(index: Record, dataset: str, source: Path, target: Path) -> None:
    """Every record whole, and the replicates of those parts that are compared."""
    tunings = [search["record"] for search in index.get("searches", {}).get(dataset, {}).values()]
    tunings += index.get("tunings", {}).get(dataset, {}).values()
    held = [record for record in tunings if formats.result(source / record)]
    parts: dict[str, set[str]] = defaultdict(set, {record: set() for record in held})
    for cell in index["cells"]:
        if cell["run"]["dataset"] == dataset and "left_out" not in cell:
            parts[cell["record"]].add(cell["part"])
            if cell["experiment"] in ("table4", "leaderboard"):
                parts[cell["record"]].update(formats.LABEL_BANDS)
                if cell["run"]["method"] in _UNDER_PAPERS_THRESHOLDS:
                    parts[cell["record"]].add("threshold=adaptive")
    is_posters = index["datasets"][dataset].get("task") == "binary"
    resampled = _RESAMPLED_ON_THE_POSTER if is_posters else _RESAMPLED
    contents, arrays = {}, {}
    for path in sorted(parts):
        name = packs.place(source / path)[1]
        contents[name] = formats.read_record(source / path)
        stored = formats.read_arrays(source / path) if contents[name].get("has_arrays") else {}
        wanted = {f"{part}|{metric}" for part in parts[path] for metric in resampled}
        arrays[name] = {key: row for key, row in stored.items() if key in wanted}
        contents[name] = contents[name] | {"has_arrays": bool(arrays[name]), "resampled": resampled}
    heading = {"format_version": formats.FORMAT_VERSION}
    packs.write(packs.of_dataset(target / "records", dataset), heading, contents, arrays)
