"""Command-line options, as changes to the configuration."""

import json
import sys
from pathlib import Path

import yaml

from benchmarks import config
from benchmarks.data import catalogue, keys
from benchmarks.errors import UserError
from benchmarks.planning import memory, presentation
from benchmarks.planning.request import Request
from benchmarks.records.runs import STUDY, Settings
from benchmarks.records.storage import digest

_VALUES = ("suite", "seeds", "folds", "split")
_FLAGS = ("with_reference", "refit")
_LISTS = ("datasets", "methods", "experiments")


def to_request(options: Settings) -> Request:
    """`options` are a command's, by name. None stands for one that was not given."""
    chosen = {name: value for name, value in options.items() if value is not None}
    workdir = Path(chosen.get("workdir", "")).resolve()
    request = Request.build(_given(chosen, workdir), workdir)
    presentation.check(request)
    return request


def tuning(options: Settings) -> Settings:
    """The changes that --tune, --trials and --aim make."""
    changes: Settings = {"tuning": {}}
    if options.get("aim") is not None:
        changes["tuning"]["aim"] = options["aim"]
    if options.get("tune") is not None:
        changes["tune"] = options["tune"]
    if options.get("trials") is not None:
        if options.get("tune") is False:
            raise UserError("--trials says how many settings tuning tries, so it cannot go with --no-tune.")
        changes["tune"], changes["tuning"]["candidates"] = True, options["trials"]
    return changes


def _given(given: Settings, workdir: Path) -> Settings:
    changes = {name: given[name] for name in _VALUES if name in given} | tuning(given)
    changes |= {name: True for name in _FLAGS if given.get(name)}
    if "metrics" in given:
        changes["metrics"] = _split("metrics", given["metrics"])
    if "configfile" in given:
        changes["configfile"] = config.read_file(Path(given["configfile"]))
    changes["suite"] = config.load(config.flattened(changes))["suite"]
    folder = workdir / "results" / changes["suite"]
    if "configfile" not in given and (configfile := _remembered(folder, workdir)):
        changes["configfile"] = configfile
    only = {kind: _split(kind, given[kind]) for kind in _LISTS if kind in given}
    if "vary" in given:
        study = _study(given["vary"], only.get("methods", []))
        changes["experiments"] = study
        only["experiments"] = [*only.get("experiments", []), *study]
    if "scores" in given:
        folders = _assignments("scores", given["scores"], "NAME=DIR")
        changes["methods"] = {name: {"scores": _folder(folders[name])} for name in folders}
        only["methods"] = [*only.get("methods", []), *folders]
    reading = catalogue.reading_keys(given)
    files: Settings = {}
    encoded: Settings = {}
    if "datasets" in only:
        known, earlier = config.load(config.flattened(changes))["datasets"], memory.datasets(folder, workdir)
        only["datasets"] = [_dataset(item, reading, known, earlier, files) for item in only["datasets"]]
        if "encoder" in given:
            encoded = _with_encoder(only["datasets"], given["encoder"], known, earlier | files)
    if "encoder" in given and not encoded:
        raise UserError("--encoder is for text or pictures, but --datasets names no dataset that has them.")
    if reading and not files:
        raise UserError(
            f"{catalogue.flag(next(iter(reading)))} describes a data file, but --datasets names none."
        )
    if "test" in reading and len(files) > 1:
        raise UserError(f"--test holds the test rows of one file, but --datasets names {len(files)}.")
    return changes | {"only": only, "datasets": files | encoded}


def _assignments(option: str, items: list[str], form: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in items:
        name, sign, value = (piece.strip() for piece in item.partition("="))
        if not (name and sign):
            raise UserError(f"--{option} takes {form}, not {item!r}.")
        if name in found:
            raise UserError(f"--{option} names {name} twice. Give it once.")
        found[name] = value
    return found


def _folder(name: str) -> str:
    if not name or not (folder := Path(name).expanduser()).is_dir():
        raise UserError(f"--scores needs a folder, and {name!r} is none.")
    return str(folder.resolve())


def _study(items: list[str], methods: list[str]) -> Settings:
    if len(methods) != 1:
        raise UserError("--vary studies one method. Name that one, and no other, in --methods.")
    varied = {}
    for name, text in _assignments("vary", items, "NAME=A,B,C").items():
        try:
            varied[name] = [None if value == "None" else value for value in config.parsed(f"[{text}]")]
            json.dumps(varied, allow_nan=False)
        except (yaml.YAMLError, TypeError, ValueError):
            raise UserError(f"--vary {name} takes words, finite numbers or [lists], not {text!r}.") from None
    return {STUDY + methods[0]: {"vary": varied}}


def _with_encoder(names: list[str], encoder: str, known: Settings, files: Settings) -> Settings:
    """The changes to those datasets that take an encoder."""
    change, changes = catalogue.resolve_paths({"encoder": encoder}, Path.cwd()), {}
    for name in names:
        if name in known:
            if keys.takes_encoder(known[name]):
                changes[name] = change
        elif name in files and (keys.takes_encoder(files[name]) or _has_text(files[name])):
            changes[name] = files[name] | change
    return changes


def _has_text(entry: Settings) -> bool:
    from benchmarks.data.recipes.files import has_text  # Here, since it loads NumPy.

    return catalogue.recipe_of(entry) == "files" and "path" in entry and has_text(entry)


def _remembered(folder: Path, workdir: Path) -> Settings | None:
    """The folder's results rest on its last configuration file, so forgetting that must not change them."""
    configfile = memory.last_request(folder, workdir).get("configfile")
    if not configfile or not config.parsed(configfile["yaml"]):
        return None
    is_gone = not Path(configfile["path"]).is_file()
    print(
        f"Using {'a copy of ' if is_gone else ''}{configfile['path']}, as the last run did. "
        "To go without it, give --configfile /dev/null.",
        file=sys.stderr,
    )
    return configfile


def _split(kind: str, names: str) -> list[str]:
    is_one_file = kind == "datasets" and Path(names).is_file()
    items = [names] if is_one_file else [name.strip() for name in names.split(",") if name.strip()]
    if not items:
        raise UserError(f"--{kind} needs at least one name.")
    return items


def _dataset(item: str, reading: Settings, known: Settings, earlier: Settings, files: Settings) -> str:
    """A dataset's name. If `item` is a file, its entry is added to `files`."""
    looks_like_a_file = Path(item).is_file() or Path(item).suffix or "/" in item
    if item in known or (item in earlier and not Path(item).is_file()) or not looks_like_a_file:
        return item
    name, entry = catalogue.entry_for_file(item, **reading)
    if name in known:
        name += "-file"  # A user's yeast.arff is not the catalogue's yeast.
    # Nor is a/train.csv the same as b/train.csv, unless it has moved there.
    namesakes = {other: held for other, held in (earlier | files).items() if other.startswith(f"{name}-")}
    holder = (earlier | files).get(name, entry)
    if holder.get("path") != entry["path"] and all(map(Path.exists, catalogue.own_files(holder))):
        same_file = (other for other, held in namesakes.items() if held.get("path") == entry["path"])
        name = next(same_file, f"{name}-{digest(entry['path'])[:4]}")
    files[name] = entry
    return name
