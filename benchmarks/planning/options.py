"""Command-line options, as changes to the configuration."""

from pathlib import Path

from benchmarks import config
from benchmarks.data import catalogue
from benchmarks.errors import UserError
from benchmarks.planning import fingerprints
from benchmarks.planning.request import last_changes
from benchmarks.records.runs import Settings


def to_changes(
    configfile: Path | None, values: Settings, lists: dict[str, str | None], labels: str | None, workdir: Path
) -> Settings:
    """The file's changes under those of the options that were given. `lists` are the comma lists."""
    changes = config.read_changes(configfile) if configfile else {}
    only = {kind: _split(kind, names) for kind, names in lists.items() if names is not None}
    changes |= {key: value for key, value in values.items() if value is not None}
    files: Settings = {}
    if "datasets" in only:
        known = config.load(changes)
        earlier = last_changes(workdir / "results" / known["suite"]).get("datasets", {})
        only["datasets"] = [
            _dataset(item, labels, known["datasets"], earlier, files) for item in only["datasets"]
        ]
    if labels is not None and not files:
        raise UserError("--labels describes a data file, but --datasets names none.")
    return config.merged(changes, {"only": only, "datasets": files})


def _split(kind: str, names: str) -> list[str]:
    is_one_file = kind == "datasets" and Path(names).is_file()
    items = [names] if is_one_file else [name.strip() for name in names.split(",") if name.strip()]
    if not items:
        raise UserError(f"--{kind} needs at least one name.")
    return items


def _dataset(item: str, labels: str | None, known: Settings, earlier: Settings, files: Settings) -> str:
    """A dataset's name. If `item` is a file, its entry is added to `files`."""
    looks_like_a_file = Path(item).is_file() or Path(item).suffix or "/" in item
    if item in known or not looks_like_a_file:
        return item
    name, entry = catalogue.entry_for_file(item, labels)
    if name in known:
        name += "-file"  # A user's yeast.arff is not the catalogue's yeast.
    if (earlier | files).get(name, entry).get("path") != entry["path"]:
        name += f"-{fingerprints.digest(entry['path'])[:4]}"  # Nor is a/train.csv the same as b/train.csv.
    files[name] = entry
    return name
