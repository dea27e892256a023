"""One results folder from several.

A cell that is brought in is marked `merged`, with what its configuration said of its method. The plan then
judges it by its rows and by the files that are at hand, and does not hold it to this project's request.
"""

import shutil
from functools import reduce
from itertools import count
from pathlib import Path

from benchmarks import config
from benchmarks.errors import UserError
from benchmarks.planning import memory, rerun, review
from benchmarks.planning.offers import Offer, Source, check_agreement
from benchmarks.records import formats, history, indexes, joining, storage, written
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.runs import QUALITY, STUDY, Settings

_ROW = slice(-2)  # A cell's key without its fold and seed.


def sources_of(folders: list[Path], out: Path) -> list[Source]:
    """Checked against each other. If `out` is one of them, it comes first."""
    places = {folder.resolve(): folder for folder in folders}
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file, and a folder is needed. Give another --out.")
    if any(out.glob("records/*.json*")):
        raise UserError(f"{out} is a reference run. Give another --out, or use publish-reference.")
    if out.resolve() not in places:
        if (out / formats.INDEX).exists() or indexes.recovered(out):
            raise UserError(
                f"{out} holds results already. To add to them, name it among the folders to merge. "
                "Otherwise give another --out."
            )
        written.check(out, names=[memory.REQUEST, history.FILE])
    written.check(out, rerun.FOLDER, [f"{rerun.FOLDER}/{rerun.SCRIPT}"])
    sources = [Source(folder, is_out=place == out.resolve()) for place, folder in places.items()]
    sources.sort(key=lambda source: not source.is_out)
    check_agreement(sources)
    return sources


def merge(sources: list[Source], out: Path, workdir: Path) -> None:
    """Files are only added to `out`, and its index comes last. The caller then draws it."""
    chosen: dict[tuple, Offer] = {}
    for offer in (offer for source in sources for offer in source.offers):
        if offer.worth > chosen.setdefault(cell_key(offer.cell), offer).worth:
            chosen[cell_key(offer.cell)] = offer
    # The plan makes a row's other folds from its first, so a row of several folders is all marked.
    mixed = {key[_ROW] for key, offer in chosen.items() if not offer.source.is_out}
    copier = _Copier(out, [offer for offer in chosen.values() if offer.source.is_out and offer.worth])
    cells = [copier.cell(offer) if key[_ROW] in mixed else offer.cell for key, offer in chosen.items()]

    index = _joined(sources, cells, copier)
    given = _request(sources, index, out, workdir)
    index["suite"] = given["suite"]
    earlier = {name for step in history.read(out) for name in step.get("parts", ())}
    names = (f"part-{number}" for number in count(len(earlier) + 1))
    giving = {offer.source for offer in chosen.values() if offer.entry.state == "done"}
    parts = {next(names): source for source in sources if source in giving and not source.is_out}
    memory.store(out, given, workdir)
    if parts:
        history.add(out, {"parts": {name: source.index["suite"] for name, source in parts.items()}})
    indexes.store(out, index)
    indexes.store(out, review.judged(out, index, workdir))
    rerun.update(out, workdir, {name: source.folder for name, source in parts.items()})


def _joined(sources: list[Source], cells: list[Record], copier: "_Copier") -> Record:
    index: Record = {}
    settled: set[tuple[str, str]] = set()  # An earlier folder has said how these are tuned, if at all.
    for source in sources:
        methods = {joining.method_of(offer.cell) for offer in source.offers if offer.is_fitted}
        theirs = source.index if source.is_out else copier.tunings(source, methods - settled)
        settled |= methods
        datasets = index.get("datasets", {})
        mark = {} if source.is_out else {"merged": True}
        for name, summary in source.index["datasets"].items():
            is_lacking = "unavailable" in datasets.get(name, {}) and "unavailable" not in summary
            if name not in datasets or is_lacking:
                datasets[name] = summary | mark
        index = joining.joined(index or theirs, theirs, cells) | {"datasets": datasets}

    own = {
        name: found
        for each in sources
        for name, found in each.index.get("methods", {}).items()
        if found["own"]
    }
    fallbacks = [
        name
        for name in index["datasets"]
        if all(name in s.index.get("fallbacks", ()) for s in sources if name in s.index["datasets"])
    ]
    for name in filter(lambda name: name.startswith(STUDY), index["experiments"]):
        studies = [source.index["config"]["experiments"].get(name, {}) for source in sources]
        index["config"]["experiments"][name] = reduce(_with_both, studies)
    return index | {"methods": own | index["methods"], "fallbacks": fallbacks, "shelved": []}


def _with_both(first: Settings, second: Settings) -> Settings:
    """A study's settings, with all the values and variants of either."""
    both = second | first
    for key in first.keys() & second.keys():
        if isinstance(first[key], dict):
            both[key] = _with_both(first[key], second[key])
        elif isinstance(first[key], list) and isinstance(second[key], list):
            both[key] = first[key] + [item for item in second[key] if item not in first[key]]
    return both


def _request(sources: list[Source], index: Record, out: Path, workdir: Path) -> Settings:
    """The latest of a folder of this project, so that edits to its configuration file are still seen."""
    ours = [source for source in sources if source.workdir == workdir]
    ours.sort(key=lambda source: not (source.is_out or "configfile" in source.given))
    # Without its `--vary`, since the index now has the values of all the folders.
    given = {key: value for key, value in ours[0].given.items() if key != "experiments"} if ours else {}
    changes = config.flattened(given)
    usual = config.load(changes)
    suites = [out.name] if out.parent.name == "results" else []
    suite = next(name for name in [*suites, index["suite"], usual["suite"]] if name in usual["suites"])
    drawn_with = index["config"]
    more: Settings = {"suite": suite, "datasets": {}}
    if drawn_with["protocol"] != usual["protocol"]:
        more["protocol"] = drawn_with["protocol"]
    if drawn_with.get("aim", QUALITY) != usual["tuning"]["aim"]:
        more["tuning"] = {"aim": drawn_with["aim"]}
    for source in reversed(sources):
        entries = memory.portable(memory.datasets(source.folder, source.workdir), source.workdir)
        more["datasets"] |= {
            name: entries[name] for name in entries if name not in changes.get("datasets", {})
        }
    return config.merged(given, more)


def _fit_of(cell: Record) -> tuple[str, bool]:
    return joining.run_of(cell), "from_reference" in cell


class _Copier:
    """Brings records into a folder, each under a name that is free there, and each fit once."""

    def __init__(self, out: Path, held: list[Offer]) -> None:
        """`held` are the results that it has already."""
        self._out = out
        self._names: dict[Path, str] = {}
        self._by_run = {_fit_of(offer.cell): offer.cell["record"] for offer in held}

    def cell(self, offer: Offer) -> Record:
        cell = {key: offer.cell[key] for key in offer.cell if key not in ("stale", "withdrawn", "previous")}
        if "from_reference" not in cell:
            cell["merged"] = offer.definition
        if offer.worth:
            if _fit_of(cell) not in self._by_run:
                self._by_run[_fit_of(cell)] = self._record(offer.source, cell["record"])
            self._names[offer.entry.path] = self._by_run[_fit_of(cell)]
            return cell | {"record": self._names[offer.entry.path]}
        # Its record stays behind, so that nothing here can take it for current.
        run = cell["run"]
        cell["record"] = f"records/{run['dataset']}/{run['method']}/{joining.run_of(cell)}{formats.NO_RESULT}"
        if offer.entry.state == "failed":
            failure = offer.entry.record.get("failure") or formats.read_failure(offer.entry.path) or {}
            note = failure | {"log": "its log, in the folder where it ran"}
            formats.write(formats.failure_file(self._out / cell["record"]), note)
        elif offer.entry.state in ("stale", "damaged"):
            cell["stale"] = offer.entry.reason
        return cell

    def tunings(self, source: Source, methods: set[tuple[str, str]]) -> Record:
        """A folder's index with the tunings of these methods alone, whose records are brought too."""
        index = joining.only(source.index, methods)
        for found in index["searches"].values():
            for key, search in list(found.items()):
                if name := self._names.get(source.folder / search["record"]):
                    found[key] = search | {"record": name}
                else:
                    del found[key]
        for found in index["tunings"].values():
            held = {key: record for key, record in found.items() if formats.result(source.folder / record)}
            found.clear()
            found.update({key: self._record(source, record) for key, record in held.items()})
        return index

    def _record(self, source: Source, name: str) -> str:
        path = source.folder / name
        record = formats.read_record(path)
        content = {key: value for key, value in record.items() if key != "scores"}
        first = Path(name).with_stem("-".join(path.stem.split("-")[:3]))
        for number in count(1):
            edition = first.with_stem(f"{first.stem}-{number}") if number > 1 else first
            target = self._out / edition
            if not target.exists():
                if (scores := formats.scores_file(path, record)).exists():
                    with storage.atomic(formats.scores_file(target)) as scratch:
                        shutil.copyfile(scores, scratch)
                formats.write(target, content, formats.read_arrays(path) if record.get("has_arrays") else {})
                break
            if formats.result(target) == content:
                break
        return edition.as_posix()
