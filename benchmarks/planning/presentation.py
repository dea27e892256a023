"""What a results folder's index says of how to show it. None of this can make a fit stale."""

import ast
from pathlib import Path

from benchmarks import config
from benchmarks.analysis import choosing, columns
from benchmarks.config.methods import Method, is_definition
from benchmarks.data.catalogue import with_relatives
from benchmarks.errors import UserError
from benchmarks.planning import memory
from benchmarks.planning.request import Request
from benchmarks.records import indexes
from benchmarks.records.reference import Reference
from benchmarks.records.runs import QUALITY, Settings
from benchmarks.records.storage import digest


def check(request: Request) -> None:
    """Refuse a style, a metric or an aim that is not there, before anything is fitted."""
    names = choices(request).get("metrics", [])
    if names or request.aim != QUALITY:
        from benchmarks.metrics.built_in import BUILT_IN  # Here, because these load SciPy.
        from benchmarks.metrics.scoring import AIMS
        from benchmarks.metrics.thresholds import FORMS

        choosing.check("metric", names, {QUALITY, *BUILT_IN, *request.scoring.own, *columns.COSTS})
        choosing.check("aim", [request.aim], {*AIMS, *request.scoring.own})
        has_trials = request.tune or any(indexes.recovered(request.folder).get("searches", {}).values())
        if request.aim not in (QUALITY, *FORMS) and not has_trials:
            raise UserError(f"{request.aim} has no thresholds, so only tuning can aim at it. Add --tune.")


def choices(request: Request) -> Settings:
    """The tables' columns, and the figures' style as text, since drawing reads the results folder alone."""
    chosen: Settings = {"metrics": list(dict.fromkeys(request.config.get("metrics", [])))}
    if "style" in request.config:
        chosen["style"] = config.read_style(request.workdir / request.config["style"])
    return {key: value for key, value in chosen.items() if value}


def methods(request: Request, reference: Reference) -> dict[str, Settings]:
    """For each: whether it is the user's `own`, and its `display_name` where that is known without a fit."""
    written = config.parsed(request.given.get("configfile", {}).get("yaml", "{}")).get("methods", {})
    return {
        name: {"own": request.is_own(method, reference)}
        | ({"defined_in": configfile(request)} if is_definition(written.get(name, {})) else {})
        | _display_name(method)
        | _developed_on(method, request.config["datasets"])
        | ({"ensemble": True} if method.ensemble else {})
        for name, method in request.methods.items()
    }


def configfile(request: Request) -> str:
    """A hash of its path, which may lie outside the project."""
    return digest(memory.portable(request.given.get("configfile", {}).get("path"), request.workdir))


def _developed_on(method: Method, datasets: dict[str, Settings]) -> Settings:
    return {"developed_on": with_relatives(method.developed_on, datasets)} if method.developed_on else {}


def _display_name(method: Method) -> Settings:
    if method.display_name is not None:
        return {"display_name": method.display_name}
    if method.source.startswith("baselines."):  # A variant, which must not pass for its class's own method.
        return {"display_name": ""}
    return _written_in(method.file) if method.file else {}


def _written_in(file: Path) -> Settings:
    """A record keeps the name that its class had at the fit, and a new name fits nothing again."""
    source = file.read_bytes()
    if b"display_name" not in source:
        return {"display_name": ""}
    try:
        classes = [node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)]
    except (SyntaxError, ValueError):  # Its fits say so.
        return {}
    for line in (line for node in classes if node.name[0] != "_" for line in node.body):
        match line:
            case ast.Assign([ast.Name("display_name")], ast.Constant(str(name))):
                return {"display_name": name}
            case ast.AnnAssign(ast.Name("display_name"), _, ast.Constant(str(name))):
                return {"display_name": name}
    return {}
