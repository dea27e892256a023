"""The public interface as lines of text. `python -m tests.promises.interface` prints it."""

import importlib
import inspect

import typer
import yaml

from benchmarks import cli, config
from benchmarks.config import methods
from benchmarks.records import locations

PACKAGES = ("adios", "baselines", "benchmarks", "benchmarks.data", "benchmarks.metrics", "kernel_features")
# What the manual's snippets and the files of `new-baseline` import besides.
OTHERS = {
    "adios.base": ("Labels", "Matrix", "MultiLabelEstimator", "Scores"),
    "baselines.adios_plus": ("ADIOSPlus",),
    "baselines.mlp_matched": ("MatchedMLP",),
    "baselines.ssfl.kernel_plus": ("KernelPlus",),
    "kernel_features.base": ("BinaryEstimator", "Matrix"),
    "kernel_features.svm": ("LinearSVM",),
}
PROJECT = ("adios", "baselines", "benchmarks", "kernel_features")


def lines():
    """Each is a name with its parameters, flags or keys. Those before a `*` may be given by position."""
    yield from _python()
    yield from _commands()
    yield from _configuration()


def _python():
    exported = {package: importlib.import_module(package).__all__ for package in PACKAGES}
    for module, names in (exported | OTHERS).items():
        for name in names:
            member, dotted = getattr(importlib.import_module(module), name), f"{module}.{name}"
            yield _line(dotted, _parameters(member) if _is_ours(member) else ["*"])
            if inspect.isclass(member) and _is_ours(member):
                for key, method in inspect.getmembers(member, inspect.isroutine):
                    if key[0] != "_" and _is_ours(method):
                        yield _line(f"{dotted}.{key}", _parameters(method))


def _is_ours(member):
    return (getattr(member, "__module__", None) or "").startswith(PROJECT)


def _parameters(function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    return [*positional, "*", *(each.name for each in parameters if each.kind is each.KEYWORD_ONLY)]


def _commands():
    for name, command in typer.main.get_command(cli.app).commands.items():
        words = [word for each in command.params for word in (*each.opts, *each.secondary_opts)]
        arguments, flags = [word for word in words if word[0] != "-"], [w for w in words if w[0] == "-"]
        yield _line(f"adios-bench {name}", [*arguments, "*", *flags])


def _configuration():
    folder, defaults = locations.workflow() / "config", config.load({})
    for where, file in ("config", "schema.yaml"), ("config.datasets.NAME", "dataset.schema.yaml"):
        yield from _keys(where, yaml.safe_load((folder / file).read_text(encoding="utf-8")))
    for name, settings in defaults["experiments"].items():
        yield _line(f"config.experiments.{name}", ["*", *settings])
    names = {"suites": defaults["suites"], "datasets": defaults["datasets"]}
    names["methods"] = methods.discover(defaults["methods"], locations.PACKAGE.parent)
    yield from (_line(kind, ["*", *known]) for kind, known in names.items())


def _keys(where, schema):
    if properties := schema.get("properties"):
        yield _line(where, ["*", *properties])
    inner = {"NAME": schema.get("additionalProperties"), "ITEM": schema.get("items"), **(properties or {})}
    for key, section in inner.items():
        if isinstance(section, dict):
            yield from _keys(f"{where}.{key}", section)


def _line(name, words):
    return f"{name}: {' '.join(words)}"


if __name__ == "__main__":
    print(*lines(), sep="\n")
