"""The cards that the page's cells open: how each run was set up, and where it came from."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.analysis.frame import Frame
from benchmarks.records.results import Entry

_CHOSEN = {
    "tuned": "tuned on the validation rows",
    "reference": "as the reference run tuned them",
    "default": "the defaults, untuned",
    "fixed": "fixed, with nothing to tune",
}
_LONGEST_SETTING = 120  # Characters. The record has the whole of it.


@dataclass
class Card:
    """One run, over its folds and seeds."""

    id: str
    frame: Frame
    fits: dict[Path, Entry] = field(default_factory=dict)  # By record.

    @property
    def first(self) -> Entry:
        return next(iter(self.fits.values()))

    @property
    def variant(self) -> str:
        run = self.first.record.get("run", {})
        settings = run.get("params", {}) | run.get("options", {})
        return _pairs({key: value for key, value in settings.items() if not isinstance(value, dict)})

    @property
    def facts(self) -> dict[str, str]:
        """Where the fits disagree, each of their values is given."""
        described = [_describe(self.frame, entry) for entry in self.fits.values() if entry.record]
        names = dict.fromkeys(name for each in described for name in each)
        return {
            name: " | ".join(dict.fromkeys(each[name] for each in described if name in each))
            for name in names
        }


class Provenance:
    """Cards are made as cells ask for them, and each is shown once however many cells share it."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._keys: dict[Path, str] = {}
        self.cards: dict[str, Card] = {}
        self.lists: dict[tuple[str, ...], str] = {}  # The ids of cells that draw on several runs.

    def link(self, entries: Sequence[Entry]) -> str:
        """The id of the element that a cell opens."""
        for entry in entries:
            if entry.path not in self._keys:
                self._keys[entry.path] = self._file(entry)
        runs = tuple(dict.fromkeys(self._keys[entry.path] for entry in entries))
        if len(runs) == 1:
            return self.cards[runs[0]].id
        return self.lists.setdefault(runs, f"runs-{len(self.lists)}")

    def path(self, entry: Entry) -> str:
        return "/".join(entry.path.parts[len(self._frame.folder.parts) :])

    def _file(self, entry: Entry) -> str:
        # Without a record, the cell is all that tells one run from another.
        cell = [entry.experiment, entry.dataset, entry.method, entry.setting]
        run = entry.record.get("run") or {"cell": cell}
        key = json.dumps(run | {"seed": None, "fold": None}, sort_keys=True)
        card = self.cards.setdefault(key, Card(f"run-{len(self.cards)}", self._frame))
        card.fits.setdefault(entry.path, entry)
        return key


def made_by(entries: Iterable[Entry]) -> str:
    """The versions of adios-bench."""
    return " and ".join(sorted({entry.record["made_by"] for entry in entries if entry.state == "done"}))


def _describe(frame: Frame, entry: Entry) -> dict[str, str]:
    record = entry.record
    settings = _without(record.get("hyperparameters", {}), "random_state")
    # The fingerprint of the settings covers the seed, so it says nothing of the run as a whole.
    fingerprints = _without(record["fingerprints"], "settings")
    machine = [record.get("hardware"), *(f"{k} {record[k]}" for k in ("threads", "precision") if k in record)]
    facts = {
        "Settings": _pairs(settings),
        "Chosen": _CHOSEN.get(record.get("chosen_by", ""), ""),
        "Tried": frame.searches[entry.path].extent if entry.path in frame.searches else "",
        "Trained": "in the reference run" if entry.from_reference else "",
        "Method": record.get("citation", ""),
        "Machine": _listed(machine),
        "Versions": _pairs({"adios-bench": record["made_by"]} | record.get("versions", {}), " "),
        "Fingerprints": _pairs(fingerprints, " "),
    }
    return {name: text for name, text in facts.items() if text}


def _without(values: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key != name}


def _pairs(values: dict[str, Any], sign: str = "=") -> str:
    texts = (f"{key}{sign}{value}" for key, value in values.items())
    return _listed(text if len(text) <= _LONGEST_SETTING else f"{text[:_LONGEST_SETTING]}…" for text in texts)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(str(item) for item in items if item)
