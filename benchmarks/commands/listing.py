"""adios-bench list"""

import ast
from collections.abc import Iterator
from pathlib import Path

from benchmarks import config as configuration
from benchmarks import experiments
from benchmarks.commands._options import Configfile, Workdir
from benchmarks.config import methods
from benchmarks.data.catalogue import with_defaults
from benchmarks.records.runs import Settings


def list_(workdir: Workdir = Path(), configfile: Configfile = None) -> None:
    """List the suites, datasets, methods and experiments."""

    print(
        "\n".join(describe(configuration.read_changes(configfile) if configfile else {}, workdir.resolve()))
    )


def describe(changes: Settings, workdir: Path) -> Iterator[str]:
    config = configuration.load(changes)
    sections = {
        "Suites": [(name, "", _suite(suite)) for name, suite in config["suites"].items()],
        "Datasets": [(name, *_dataset(with_defaults(entry))) for name, entry in config["datasets"].items()],
        "Methods": [
            (m.name, m.task, _method(m)) for m in methods.discover(config["methods"], workdir).values()
        ],
        "Experiments": [
            (name, module.TASK, _first_line(module.__doc__))
            for name in config["experiments"]
            for module in [experiments.load(name)]
        ],
    }
    width = max(len(row[0]) for rows in sections.values() for row in rows)
    for title, rows in sections.items():
        yield title
        for name, task, text in sorted(rows, key=lambda row: row[1], reverse=True):
            yield f"  {name:{width}}  {task:10}  {text}" if task else f"  {name:{width}}  {text}"


def _suite(suite: Settings) -> str:
    count, unit = (suite["folds"], "fold") if suite.get("folds", 1) > 1 else (suite["seeds"], "seed")
    tuning = "tuned" if suite["tune"] else "no tuning"
    return f"{count} {unit}{'s' * (count > 1)}, {tuning}: {', '.join(suite['datasets'])}"


def _dataset(entry: Settings) -> tuple[str, str]:
    roles = {
        "paper": "from the papers",
        "stand-in": f"stand-in for {entry.get('stands_in_for')}",
        "own": "yours",
    }
    return entry["task"], roles.get(entry["role"]) or entry["role"]


def _method(method: methods.Method) -> str:
    text = method.estimator or ""
    if method.file:
        try:
            text = _first_line(ast.get_docstring(ast.parse(method.file.read_bytes())))
        except (SyntaxError, ValueError):
            text = "Its file has a syntax error."
    return text + " (only when named)" * method.on_request


def _first_line(docstring: str | None) -> str:
    return (docstring or "").strip().partition("\n")[0]
