"""`adios-bench speed`. This process only directs: all numerical work is done in others."""

import fnmatch
import importlib.metadata
import platform
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.errors import Unavailable, UserError, unknown
from benchmarks.records import storage
from benchmarks.records.machine import processor, usable_cores
from benchmarks.speed import comparisons, tables
from benchmarks.speed.remote import Failed
from benchmarks.speed.scale import cases as scale_cases
from benchmarks.speed.tables import Row, Table

RESULTS = Path("results/speed")
LIBRARIES = ("adios-bench", "numpy", "scipy", "scikit-learn", "numba", "torch", "napkinxc", "liac-arff")


def run(names: list[str] | None, *, scale: bool, threads: int | None, repeats: int, workdir: Path) -> int:
    """Print and store the rows of `names`, which may be patterns such as `ssfl-*`.

    Returns 1 if something failed, or was asked for by name and could not be run. A missed target is a result.
    """
    if repeats < 1 or (threads is not None and threads < 1):
        raise UserError("The numbers of threads and of repeats must be at least 1.")
    workdir, threads = workdir.resolve(), threads or usable_cores()
    setting: Row = {"hardware": processor(), "threads": threads, "versions": _versions()}
    setting["clock"] = "CPU" if threads == 1 else "wall"
    if scale:
        table, cases = tables.SCALE, scale_cases(workdir, threads=threads)
    else:
        table, setting["repeats"] = tables.COMPARISONS, repeats
        compare = partial(comparisons.compare, workdir=workdir, threads=threads, repeats=repeats)
        cases = {name: partial(compare, each) for name, each in comparisons.COMPARISONS.items()}
    chosen = _select(names or ["*"], cases, "scale case" if scale else "comparison")

    print(table.head(setting), flush=True)
    folder, status = workdir / RESULTS / table.name, 0
    for name in chosen:
        rows = []
        for row in _rows(cases[name]):
            print(table.line(name, row), flush=True)
            rows.append(row)
            status |= "failed" in row or ("not_run" in row and name in (names or []))
            # Figures measured earlier are worth more than the news that none can be measured now.
            if not (all("not_run" in each for each in rows) and (folder / f"{name}.json").exists()):
                storage.write_json(folder / f"{name}.json", {"setting": setting, "rows": rows})
                storage.write_text(folder.with_suffix(".md"), _all_stored(table, folder, cases))
    print(f"\nThese rows and those of earlier calls are in {folder.with_suffix('.md')}.", file=sys.stderr)
    return status


def _select(patterns: list[str], known: Iterable[str], kind: str) -> list[str]:
    chosen = []
    for pattern in patterns:
        if not (matches := fnmatch.filter(known, pattern)):
            raise unknown(kind, pattern, known)
        chosen += matches
    return list(dict.fromkeys(chosen))


def _rows(case: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    try:
        yield from case()
    except Unavailable as error:
        yield {"not_run": str(error)}
    except (Failed, UserError) as error:
        yield {"failed": str(error)}


def _all_stored(table: Table, folder: Path, names: Iterable[str]) -> str:
    """One table for each machine and setting, since their rows do not compare."""
    lines: dict[str, list[str]] = {}
    for name in names:
        if (path := folder / f"{name}.json").exists():
            stored = storage.read_json(path)
            head = table.head(stored["setting"])
            lines.setdefault(head, []).extend(table.line(name, row) for row in stored["rows"])
    return "\n".join("\n".join([head, *rows, ""]) for head, rows in lines.items())


def _versions() -> dict[str, str]:
    versions = {"Python": platform.python_version()}
    for library in LIBRARIES:
        with suppress(importlib.metadata.PackageNotFoundError):
            versions[library] = importlib.metadata.version(library)
    return versions
