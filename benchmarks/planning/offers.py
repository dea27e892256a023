"""What each folder brings to a merge, and whether the folders agree on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from benchmarks import config
from benchmarks.errors import UserError
from benchmarks.planning import memory, review, staleness
from benchmarks.records import formats, indexes, joining, usage
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.results import Entry, Results

_MODULE = re.compile(r"\./baselines/.+\.py")
_REMEDY = "Rename one and run it again, or delete one's folders under records/."


@dataclass(frozen=True)
class Offer:
    """One cell of one folder."""

    source: "Source"
    cell: Record
    entry: Entry
    definition: list[str]  # What its configuration said of its method.

    @property
    def worth(self) -> int:
        """A fit goes before a row of the reference run, and that before a gap."""
        if self.entry.state != "done" and not (self.entry.state == "not run" and self.entry.record):
            return 0
        return 1 if self.entry.from_reference else 2

    @property
    def is_fitted(self) -> bool:
        return self.worth == 2

    def files(self, metric: str = "") -> dict[str, str]:
        """The user's that its fit used, or else one of its metrics. A module's hash is that of its code."""
        record, methods = self.entry.record, self.source.index.get("methods", {})
        used = record["scored_by"][metric] if metric else record.get("used")
        found = usage.of_the_user(used, self.entry.method, methods)
        return {name: hashed.split()[-1] for name, hashed in found.items()}


class Source:
    """A result counts only if it was current when its folder was written, and still is."""

    def __init__(self, folder: Path, *, is_out: bool) -> None:
        stored = indexes.read(folder)
        self.folder, self.is_out = folder, is_out
        self.workdir = review.project_of(folder, is_merged=review.is_merged(stored))
        # A colleague's folder may have been put into this project, whose files are not theirs.
        if not is_out and _is_anothers(folder, stored, self.workdir):
            self.workdir = folder.resolve()
        self.index = review.judged(folder, stored, self.workdir)
        self.given = memory.last_request(folder, self.workdir)
        self._entries = config.load(config.flattened(self.given))["methods"]
        # Away from its project, a folder cannot see the edit that made a result stale.
        before = {} if is_out else self._offers(stored)
        gaps = {key: offer for key, offer in before.items() if offer.entry.state in ("stale", "failed")}
        offers = (self._offers(self.index) | gaps).values()
        self.offers = [offer for offer in offers if offer.worth or not offer.entry.from_reference]
        self.fits = [offer for offer in offers if offer.is_fitted]

    def _offers(self, index: Record) -> dict[tuple, Offer]:
        offers = {}
        for cell, entry in zip(index["cells"], Results.from_index(self.folder, index).entries, strict=True):
            definition = cell.get("merged") or staleness.definition(
                self._entries, entry.method, entry.dataset
            )
            offers[cell_key(cell)] = Offer(self, cell, entry, definition)
        return offers


def _is_anothers(folder: Path, index: Record, workdir: Path) -> bool:
    records = (formats.result(folder / cell["record"]) for cell in index["cells"] if "merged" not in cell)
    makers = {record["project"] for record in records if record and "project" in record}
    return bool(makers) and usage.project(workdir) not in {"", *makers}


def check_agreement(sources: list[Source]) -> None:
    for first, second in combinations(sources, 2):
        for difference in _differences(first, second):
            raise UserError(f"Nothing was merged: {first.folder} and {second.folder} differ in {difference}")
    for source in sources:
        for offer in source.offers:
            if offer.entry.outdated and not source.is_out:
                raise UserError(
                    f"Nothing was merged: {source.folder} was scored before the last edit to the metric "
                    f"{offer.entry.outdated[0]}. A run there scores it again."
                )


def _differences(first: Source, second: Source) -> Iterator[str]:
    if rules := joining.other_rules(first.index, second.index):
        yield f"{rules}."
    for name, one in first.index["datasets"].items():
        other = second.index["datasets"].get(name, {})
        if "fingerprints" in one and "fingerprints" in other and (rows := joining.other_rows(one, other)):
            yield f"{rows} of {name}, so their scores on it do not compare."

    ones, others = _makings(first), _makings(second)
    for name in sorted(ones.keys() & others.keys()):
        if cause := _other_making(ones[name], others[name]):
            yield f"what {name} is: {cause}. {_REMEDY}"

    by_run = {joining.run_of(offer.cell): offer for offer in first.fits}
    by_cell = {cell_key(offer.cell): offer for offer in first.fits}
    for offer in second.fits:
        entry, same = offer.entry, by_run.get(joining.run_of(offer.cell))
        if by_cell.get(cell_key(offer.cell), offer).cell["run"] != offer.cell["run"]:
            yield f"the settings of {entry.experiment}, for {entry.method} on {entry.dataset}."
        if same and (cause := _other_fit(same, offer)):
            yield f"{cause} for {entry.method} on {entry.dataset}. {_REMEDY}"


def _makings(source: Source) -> dict[str, dict[str, str]]:
    """For each method and metric: the hashes of its files, and under "" that of its settings."""
    found: dict[str, dict[str, str]] = {}
    for offer in source.fits:
        record = offer.entry.record
        making = found.setdefault(f"the method {offer.entry.method}", {})
        making |= offer.files() | {"": offer.definition[0]}
        if "used" in record and source.index["methods"][offer.entry.method]["own"]:
            making["whether it has a file in baselines/"] = str(any(map(_MODULE.fullmatch, offer.files())))
        # Before format 3 a hash was taken in another way, and our files cannot be told from the user's.
        making |= {f"{name} under {record['made_by']}": code for name, code in record.get("code", {}).items()}
        for name in filter(None, record.get("scored_by", ())):
            found.setdefault(f"the metric {name}", {}).update(offer.files(metric=name))
    return found


def _other_making(first: dict[str, str], second: dict[str, str]) -> str | None:
    for name in sorted(first.keys() & second.keys()):
        if first[name] != second[name]:
            return (
                f"{name.removeprefix('./')} differs"
                if name
                else "their configurations give it other settings"
            )
    ones, others = (set(filter(_MODULE.fullmatch, making)) for making in (first, second))
    return "it is made of other files" if ones and others and ones.isdisjoint(others) else None


def _other_fit(first: Offer, second: Offer) -> str | None:
    """Data that a method reads may lie elsewhere on each machine, so its contents alone are compared."""
    ones, others = (
        {hashed for name, hashed in offer.files().items() if not name.endswith(".py")}
        for offer in (first, second)
    )
    cause = joining.other_fit(first.entry.record, second.entry.record)
    return cause or ("the files that were read" if ones != others else None)
