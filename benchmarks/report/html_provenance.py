"""The cards that the page's cells open: how each run was set up, and where it came from."""

import json
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.records import formats
from benchmarks.records.results import Entry, Results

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
    results: Results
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
        described = [_describe(self.results, entry) for entry in self.fits.values() if entry.record]
        names = dict.fromkeys(name for each in described for name in each)
        return {
            name: " | ".join(dict.fromkeys(each[name] for each in described if name in each))
            for name in names
        }


class Provenance:
    """Cards are made as cells ask for them, and each is shown once however many cells share it."""

    def __init__(self, results: Results) -> None:
        self._results = results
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
        return entry.path.relative_to(self._results.folder).as_posix()

    def _file(self, entry: Entry) -> str:
        # Without a record, the cell is all that tells one run from another.
        run = entry.record.get("run") or {
            "cell": [entry.experiment, entry.dataset, entry.method, entry.setting]
        }
        key = json.dumps(run | {"seed": None, "fold": None}, sort_keys=True)
        self.cards.setdefault(key, Card(f"run-{len(self.cards)}", self._results)).fits.setdefault(
            entry.path, entry
        )
        return key


def trials(results: Results, entry: Entry) -> str:
    """Such as "8 of 12 settings", where tuning did not try them all."""
    tuning = results.tunings.get(entry.dataset, {}).get(formats.tuning_key(entry.method, entry.fold))
    if not tuning or entry.from_reference or entry.record.get("chosen_by") != "tuned":
        return ""
    facts = (formats.result(results.folder / tuning) or {}).get("facts", {})
    tried = len(facts.get("trials", [])) or 1
    return (
        f"{tried} of {facts['settings_in_all']} settings" if tried < facts.get("settings_in_all", 0) else ""
    )


def made_by(entries: Iterable[Entry]) -> str:
    """The versions of adios-bench."""
    return " and ".join(sorted({entry.record["made_by"] for entry in entries if entry.state == "done"}))


def _describe(results: Results, entry: Entry) -> dict[str, str]:
    record = entry.record
    settings = {
        key: value for key, value in record.get("hyperparameters", {}).items() if key != "random_state"
    }
    # The fingerprint of the settings covers the seed, so it says nothing of the run as a whole.
    fingerprints = {key: value for key, value in record["fingerprints"].items() if key != "settings"}
    machine = [record.get("hardware"), *(f"{k} {record[k]}" for k in ("threads", "precision") if k in record)]
    facts = {
        "Settings": _pairs(settings),
        "Chosen": _CHOSEN.get(record.get("chosen_by", ""), ""),
        "Tried": trials(results, entry),
        "Trained": "in the reference run" if entry.from_reference else "",
        "Method": record.get("citation", ""),
        "Machine": _listed(machine),
        "Versions": _pairs({"adios-bench": record["made_by"]} | record.get("versions", {}), " "),
        "Fingerprints": _pairs(fingerprints, " "),
    }
    return {name: text for name, text in facts.items() if text}


def _pairs(values: dict[str, Any], sign: str = "=") -> str:
    return _listed(
        textwrap.shorten(f"{k}{sign}{v}", _LONGEST_SETTING, placeholder="…") for k, v in values.items()
    )


def _listed(items: Iterable[object]) -> str:
    return ", ".join(str(item) for item in items if item)
