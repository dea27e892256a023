"""The names that a manual shows, as lines of text. `python -m tests.promises.interface` prints today's.

A line is a name and its parameters, options or keys. Those before a `*` may be given by position.
At a release, add its new lines to `interface.txt`.
"""

import ast
import inspect
import pkgutil
import re
from functools import cache
from pathlib import Path

import typer
import yaml

from benchmarks import cli, config
from benchmarks.config import methods
from benchmarks.records import locations

ROOT = locations.PACKAGE.parent
PROJECT = ("adios", "baselines", "benchmarks", "kernel_features")
SCHEMAS = {"config": "schema.yaml", "config.datasets.NAME": "dataset.schema.yaml"}


def offered(name):
    """What the code has under a name: the words that may be given by position, and all of its words."""
    if name.split(".")[0] not in PROJECT:
        return commands_and_keys()[name]
    member = pkgutil.resolve_name(name)
    if not callable(member) or not member.__module__.startswith(PROJECT):
        return [], []
    parameters = [each for each in inspect.signature(member).parameters.values() if each.name != "self"]
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    return positional, [each.name for each in parameters]


def shown(pages):
    """By name. A parameter or an option counts if a page has it in code, as well as its owner."""
    found, everywhere = {}, _words("\n".join(pages))
    for page in pages:
        words = _words(page)
        names = python_names(page) + [
            name for name in commands_and_keys() if _is_named(name, words, everywhere)
        ]
        for name in [*names, *(method for owner in names for method in _methods(owner, words))]:
            positional, every = offered(name)
            if name.split(".")[0] in PROJECT:  # Those that follow the last one shown are not promised.
                last = max((place for place, word in enumerate(positional) if word in words), default=0)
                positional = positional[: last + 1]
            earlier, named = found.get(name, ([], set()))
            found[name] = max(earlier, positional, key=len), named | words.intersection(every)
    return {name: pair for name, pair in found.items() if any(pair) or not name.startswith("config")}


def manual():
    files = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    # The page on the architecture describes the inside, which may change.
    return [file.read_text(encoding="utf-8") for file in files if file.stem != "architecture"]


def code_of(page):
    return "\n".join(block or span for block, span in re.findall(r"```\w*\n(.*?)```|`([^`]+)`", page, re.S))


def python_names(page):
    """Those that it imports from us or writes in full, and those that the files of `new-baseline` import."""
    sources = re.findall(r"```python\n(.*?)```", page, re.S)
    if "new-baseline" in page:
        sources += map(Path.read_text, locations.PACKAGE.glob("commands/templates/*.py.in"))
    imports = re.findall(r"^from \S+ import [\w, ]+$", "\n".join(sources), re.M)
    names = [
        f"{node.module}.{each.name}" for node in ast.parse("\n".join(imports)).body for each in node.names
    ]
    names += re.findall(rf"(?<![\w./-])(?<!from )(?:{'|'.join(PROJECT)})(?:\.\w+)+", code_of(page))
    written = tuple(f"baselines.{name}" for name in re.findall(r"new-baseline (\w+)", page))  # By the reader.
    return [n for n in dict.fromkeys(names) if n.split(".")[0] in PROJECT and not n.startswith(written)]


def _words(page):
    return set(re.findall(r"-*\w+(?:-\w+)*", code_of(page)))


def _is_named(name, words, everywhere):
    """A section of the configuration may be named on one page, and its keys on another."""
    if name.startswith("adios-bench"):
        return name.split()[1] in words
    return set(name.split(".")) - {"config", "NAME", "ITEM"} <= everywhere


def _methods(name, words):
    if name.split(".")[0] in PROJECT and inspect.isclass(owner := pkgutil.resolve_name(name)):
        for key, method in inspect.getmembers(owner, inspect.isroutine):
            if key in words and key != "__init__" and getattr(method, "__module__", "").startswith(PROJECT):
                yield f"{name}.{key}"


@cache
def commands_and_keys():
    found = {}
    for name, command in typer.main.get_command(cli.app).commands.items():
        words = [word for each in command.params for word in (*each.opts, *each.secondary_opts)]
        arguments = [word for word in words if not word.startswith("-")]
        found[f"adios-bench {name}"] = arguments, words
    defaults = config.load({})
    sections = {f"config.experiments.{name}": keys for name, keys in defaults["experiments"].items()}
    for where, file in SCHEMAS.items():
        schema = yaml.safe_load((locations.workflow() / "config" / file).read_text(encoding="utf-8"))
        sections.update(_sections(where, schema))
    sections |= {f"config.{kind}": defaults[kind] for kind in ("suites", "datasets", "experiments")}
    sections["config.methods"] = methods.discover(defaults["methods"], ROOT)
    return found | {where: ([], list(keys)) for where, keys in sections.items()}


def _sections(where, schema):
    if properties := schema.get("properties"):
        yield where, properties
    inner = {"NAME": schema.get("additionalProperties"), "ITEM": schema.get("items"), **(properties or {})}
    for key, section in inner.items():
        if isinstance(section, dict):
            yield from _sections(f"{where}.{key}", section)


if __name__ == "__main__":
    for name, (positional, named) in sorted(shown(manual()).items()):
        print(f"{name}:", *positional, "*", *sorted(named.difference(positional)))
