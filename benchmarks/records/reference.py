"""The reference run: taking settings and rows from it."""

from functools import cached_property
from pathlib import Path

from benchmarks.records import formats
from benchmarks.records.formats import Record
from benchmarks.records.runs import Settings


class Reference:
    """A results folder that others are compared with. It may not exist."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def cells(self) -> list[Record]:
        return [cell for cell in self._index.get("cells", []) if "left_out" not in cell]

    def n_folds(self, dataset: str) -> int:
        """0 for a dataset that it lacks."""
        summary = self._index.get("datasets", {}).get(dataset)
        return len(formats.folds_of(summary)) if summary else 0

    def settings(self, method: str, fingerprints: Settings) -> Settings | None:
        """What tuning chose for a method, on the same data and split."""
        for dataset, summary in self._index.get("datasets", {}).items():
            for fold, theirs in enumerate(formats.folds_of(summary)):
                tuning = self._index.get("tunings", {}).get(dataset, {}).get(formats.tuning_key(method, fold))
                if tuning and all(theirs["fingerprints"][k] == fingerprints[k] for k in ("data", "split")):
                    return formats.read_record(self.folder / tuning)["facts"]["chosen"]
        return None

    def copy_record(self, record: str, target: Path) -> None:
        content = formats.read_record(self.folder / record) | {"format_version": formats.FORMAT_VERSION}
        formats.write(
            target, content, formats.read_arrays(self.folder / record) if content.get("has_arrays") else {}
        )

    @cached_property
    def _index(self) -> Record:
        return formats.read_index(self.folder) if (self.folder / formats.INDEX).exists() else {}
