"""The plan of a run: the orders to carry out, and the index that its results folder will have."""

from dataclasses import asdict

from benchmarks.planning import fingerprints, selection, staleness
from benchmarks.planning.availability import Availability
from benchmarks.planning.request import Request
from benchmarks.planning.tasks import OrderBook
from benchmarks.records import formats, locations
from benchmarks.records.formats import Record, cell_key
from benchmarks.records.reference import Reference
from benchmarks.records.runs import PARTITION, Cell, Run
from benchmarks.records.tasks import Order

_DRAWN_WITH = ("protocol", "verdicts")


class Plan:
    """Adds a request to what its results folder already holds. Making a plan writes nothing."""

    def __init__(self, request: Request, *, asks: bool = True) -> None:
        """Without `asks`, the plan only reviews what the folder holds."""
        self._request = request
        self._reference = Reference(locations.reference())
        has_index = (request.folder / formats.INDEX).exists()
        self._earlier = formats.read_index(request.folder) if has_index else {}
        self._earlier_cells = {cell_key(cell): cell for cell in self._earlier.get("cells", [])}

        self.datasets = Availability(request, self._earlier, asks=asks)
        self._book = OrderBook(request, self.datasets.listed, self._reference)

        asked = self._asked_for()
        self.orders = self._with_needs([cell["record"] for cell in asked])
        self.index = self._index(self._cells(asked))

    def write(self) -> None:
        """Store the index, and the records that it takes from the reference run."""
        folder = self._request.folder
        for cell in self.index["cells"]:
            if cell.get("from_reference") and not (folder / cell["record"]).exists():
                self._reference.copy_record(cell["from_reference"], folder / cell["record"])
        if {"format_version": formats.FORMAT_VERSION, **self.index} != self._earlier:
            formats.write_index(folder, self.index)

    def _asked_for(self) -> list[Record]:
        request = self._request
        wanted = list(selection.cells(request, self.datasets.in_use))
        if request.with_reference and not request.named("methods"):
            there = {(cell["run"]["dataset"], cell["run"]["method"]) for cell in self._reference.cells}
            wanted = [
                (name, cell) for name, cell in wanted if (cell.run.dataset, cell.run.method) not in there
            ]
        for _, cell in wanted:
            if request.tune and cell.run.method != PARTITION:
                self._book.tune(cell.run.dataset, cell.run.method)
        return [self._placed(name, cell) for name, cell in wanted]

    def _placed(self, experiment: str, cell: Cell) -> Record:
        """The cell as the index holds it: with its record's path, and why its last record is stale."""
        order = self._book.place(cell.run)
        placed = {"experiment": experiment, **asdict(cell), "record": order.record}
        earlier = self._earlier_cells.get(cell_key(placed))
        if earlier is None or earlier.get("from_reference"):
            return placed
        if earlier["record"] == order.record and not earlier.get("withdrawn"):
            return earlier | placed
        if not (self._request.folder / order.record).exists():
            for previous in filter(None, [earlier["record"], earlier.get("previous")]):
                if reason := staleness.explain(self._request.folder / previous, order):
                    return placed | {"stale": reason, "previous": previous}
        return placed

    def _with_needs(self, wanted: list[str]) -> dict[str, Order]:
        orders: dict[str, Order] = {}
        while wanted:
            order = self._book.orders[wanted.pop()]
            if order.record not in orders:
                orders[order.record] = order
                wanted += order.needs
        return orders

    def _cells(self, asked: list[Record]) -> list[Record]:
        """Those asked for, those of earlier runs, and the reference run's where these leave a gap."""
        earlier = [
            cell for cell in self._earlier_cells.values() if cell["run"]["dataset"] in self.datasets.listed
        ]
        cells = {cell_key(cell): cell for cell in asked}
        for cell in earlier:
            still_defined = cell["run"]["method"] in (*self._request.methods, PARTITION)
            if cell_key(cell) not in cells and still_defined and not cell.get("from_reference"):
                cells[cell_key(cell)] = self._carried_over(cell)

        # The seeds of one cell come all from here, or all from the reference run.
        ours = {key[:-1] for key, cell in cells.items() if self._will_stand(cell)}
        offered = [cell for cell in earlier if cell.get("from_reference")] + self._from_reference()
        taken = {cell_key(cell): self._checked(cell) for cell in offered if cell_key(cell)[:-1] not in ours}
        theirs = {key[:-1] for key in taken}
        cells = {key: cell for key, cell in cells.items() if key[:-1] not in theirs} | taken
        return [cells[key] for key in sorted(cells)]

    def _will_stand(self, cell: Record) -> bool:
        is_there = formats.holds_result(self._request.folder / cell["record"])
        return cell["record"] in self.orders or (is_there and not cell.get("withdrawn"))

    def _index(self, cells: list[Record]) -> Record:
        request = self._request
        shown = {*self._earlier.get("experiments", []), *request.experiments}
        names = [name for name in request.config["experiments"] if name in shown]
        return {
            "suite": request.suite,
            "config": {section: request.config[section] for section in _DRAWN_WITH}
            | {"experiments": {name: request.settings(name) for name in names}},
            "datasets": self.datasets.listed,
            "fallbacks": self.datasets.fallbacks,
            "experiments": names,
            "tunings": self._tunings(),
            "cells": cells,
        }

    def _carried_over(self, cell: Record) -> Record:
        run = Run(**cell["run"])
        if reason := self.datasets.listed[run.dataset].get("unavailable"):
            return cell | {"stale": f"{run.dataset} is not as it was. {reason}", "withdrawn": True}
        return self._placed(cell["experiment"], Cell(run, cell["setting"], cell["part"]))

    def _from_reference(self) -> list[Record]:
        request = self._request
        return [
            cell
            | {
                "record": cell["record"].replace("records/", "reference/", 1),
                "from_reference": cell["record"],
            }
            for cell in (self._reference.cells if request.with_reference else [])
            if cell["experiment"] in request.experiments and cell["run"]["dataset"] in self.datasets.in_use
        ]

    def _checked(self, cell: Record) -> Record:
        """A cell of the reference run, withdrawn unless its data, split and protocol are ours."""
        path = self._request.folder / cell["record"]
        theirs = formats.read_record(
            path if path.exists() else self._reference.folder / cell["from_reference"]
        )
        ours = self.datasets.listed[cell["run"]["dataset"]].get("fingerprints", {})
        protocol = {"protocol": fingerprints.digest(self._request.config["protocol"])}
        reason = staleness.disagreement(theirs["fingerprints"], ours | protocol)
        cell = {key: value for key, value in cell.items() if key not in ("stale", "withdrawn")}
        return cell | {"stale": reason, "withdrawn": True} if reason else cell

    def _tunings(self) -> dict[str, dict[str, str]]:
        """The tuning records in use, by dataset and method."""
        tunings: dict[str, dict[str, str]] = {}
        for record, order in sorted(self._book.orders.items()):
            if order.run.job.startswith("tune") and self._will_stand({"record": record}):
                tunings.setdefault(order.run.dataset, {})[order.run.method] = record
        return tunings
