"""Command-line options, as changes to the configuration."""

from pathlib import Path

from benchmarks import config
from benchmarks.data import catalogue
from benchmarks.errors import UserError
from benchmarks.planning import fingerprints, presentation
from benchmarks.planning.request import Request, last_changes
from benchmarks.records.runs import Settings

_VALUES = ("suite", "seeds", "folds", "split", "tune")
_LISTS = ("datasets", "methods", "experiments")
_READING = (
    "labels",
    "test",
    "text",
    "group",
    "encoding",
    "tag_separator",
)


def to_request(options: Settings) -> Request:
    """`options` are a command's, by name. None stands for one that was not given."""
    given = {name: value for name, value in options.items() if value is not None}
    workdir = Path(given.get("workdir", "")).resolve()
    request = Request.build(_changes(given, workdir), workdir)
    presentation.check(request)
    return request


def _changes(given: Settings, workdir: Path) -> Settings:
    """The configuration file's changes, under those of the other options."""
    changes = config.read_changes(Path(given["configfile"])) if "configfile" in given else {}
    changes |= {name: given[name] for name in _VALUES if name in given}
    changes |= {"with_reference": True} if given.get("with_reference") else {}
    changes |= {"metrics": _split("metrics", given["metrics"])} if "metrics" in given else {}
    only = {kind: _split(kind, given[kind]) for kind in _LISTS if kind in given}
    reading = {name: given[name] for name in _READING if name in given}
    files: Settings = {}
    if "datasets" in only:
        known = config.load(changes)
        earlier = last_changes(workdir / "results" / known["suite"]).get("datasets", {})
        only["datasets"] = [
            _dataset(item, reading, known["datasets"], earlier, files) for item in only["datasets"]
        ]
    if reading and not files:
        option = next(iter(reading)).replace("_", "-")
        raise UserError(f"--{option} describes a data file, but --datasets names none.")
    if "test" in reading and len(files) > 1:
        raise UserError(f"--test holds the test rows of one file, but --datasets names {len(files)}.")
    return config.merged(changes, {"only": only, "datasets": files})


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
    if (earlier | files).get(name, entry).get("path") != entry["path"]:
        name += f"-{fingerprints.digest(entry['path'])[:4]}"  # Nor is a/train.csv the same as b/train.csv.
    files[name] = entry
    return name
