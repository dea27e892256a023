"""The summary that a dataset will have once it is prepared, foreseen without preparing it."""

from functools import cache

from benchmarks.data import catalogue, manifest, needs
from benchmarks.data.outlook import Outlook, outlook
from benchmarks.planning import preparations
from benchmarks.planning.preparations import DOWNLOADS, ONE_SPLIT, Preparation
from benchmarks.planning.request import Request
from benchmarks.records import formats, indexes, locations
from benchmarks.records.runs import Settings

_SAMPLE_BYTES = 2**20
_NEWER_COUNTS = ("values_a_row", "cardinality", "used_rows")
_TERMS, _TERMS_A_BYTE, _NETWORK_WIDTH = 50_000, 2, 1000  # Guesses at what an encoder gives.
_LABELS, _LABELS_A_ROW, _VALUES_A_ROW, _BYTES_A_VALUE = 50, 3, 100, 4  # Guesses at a user's file.


class Foresight:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._earlier = indexes.recovered(request.folder).get("datasets", {})
        self._reference = cache(lambda: indexes.recovered(locations.reference()).get("datasets", {}))
        self._outlooks: dict[str, Outlook] = {}

    def outlook(self, fold: Preparation) -> Outlook:
        if fold.name not in self._outlooks:
            self._outlooks[fold.name] = outlook(fold.name, fold.entry, fold.workdir / DOWNLOADS)
        return self._outlooks[fold.name]

    def is_prepared(self, fold: Preparation) -> bool:
        """It trusts the arrays, which `run` checks."""
        summary = fold.summary()
        if summary is None or "unavailable" in summary:
            return False
        if summary["incomplete"] and self.outlook(fold).available and not self.outlook(fold).labels_only:
            return False
        return (fold.workdir / fold.folder / manifest.MANIFEST).exists()

    def summary(self, fold: Preparation) -> Settings | None:
        """As it will be when the run comes to its fits."""
        stored = fold.summary()
        if self.is_prepared(fold) or fold.name not in (*self._request.datasets, *self._request.fallbacks):
            return stored
        if stored and stored.get("faulty") and catalogue.own_files(fold.entry):
            return stored  # The same files, read in the same way, will fail again.
        seen = self.outlook(fold)
        if not seen.available:
            return fold.described({"unavailable": seen.reason})
        return fold.described(_from_outlook(fold, seen) | self._as_seen_before(fold, seen))

    def _as_seen_before(self, fold: Preparation, seen: Outlook) -> Settings:
        """Its counts and fingerprints, if this folder or the reference run has had the same rows.

        The fingerprints say which records are there already, and which settings the reference lends.
        """
        entry, earlier = self._request.config["datasets"][fold.name], self._earlier.get(fold.name)
        is_shipped = fold.name not in self._request.changes.get("datasets", {})
        for known in filter(None, [earlier, self._reference().get(fold.name) if is_shipped else None]):
            theirs = preparations.of_dataset(
                fold.name, entry, known.get("splitting", ONE_SPLIT), fold.workdir
            )
            is_same = known.get("made_from", theirs[0].given) == theirs[0].given or known is not earlier
            if is_same and known.get("has_features") == (not seen.labels_only):
                for other, summary in zip(theirs, formats.folds_of(known), strict=False):
                    if other.entry == fold.entry:
                        counts = {key: known[key] for key in ("rows", "labelled_rows", "features", "labels")}
                        counts |= {key: known[key] for key in _NEWER_COUNTS if key in known}
                        return counts | {key: summary[key] for key in ("fingerprints", "split")}
        return {}


def _from_outlook(fold: Preparation, seen: Outlook) -> Settings:
    counts = (
        seen.counts if seen.counts["rows"] else seen.counts | _guessed(fold.entry, seen.counts["features"])
    )
    labelled = counts["labelled_rows"]
    if fold.entry.get("task") == "binary":
        split = {"train": labelled // 2, "test": labelled // 2, "unlabelled": counts["rows"] - labelled}
    else:
        split = {"train": labelled * 3 // 5, "validation": labelled // 5, "test": labelled // 5}
    return counts | {
        "stands_in_for": fold.entry.get("stands_in_for"),
        "has_features": not seen.labels_only,
        "incomplete": seen.reason if seen.labels_only else None,
        "is_guess": not seen.counts["rows"],
        "labels": counts["labels"] or _LABELS,
        "cardinality": counts["cardinality"] or _LABELS_A_ROW,
        "split": split,
        "fingerprints": {"data": fold.name, "split": fold.given},
    }


def _guessed(entry: Settings, features: int | None) -> Settings:
    """A user's files, by their size and the lines at the end of the largest, where no header is."""
    lengths = {path: path.stat().st_size for path in catalogue.own_files(entry)}
    rows, values = sum(lengths.values()) // (_VALUES_A_ROW * _BYTES_A_VALUE), _VALUES_A_ROW
    if lengths:
        largest = max(lengths, key=lengths.__getitem__)
        with largest.open("rb") as file:
            file.seek(max(lengths[largest] // 2, lengths[largest] - _SAMPLE_BYTES))
            sample = file.read()
        if (lines := sample.count(b"\n")) and b"\0" not in sample:
            rows = sum(lengths.values()) * lines // len(sample)
            values = 1 + round(max(map(sample.count, (b",", b";", b"\t", b":"))) / lines)
    rows = max(rows, 1)
    width = values = features or values
    if not features and entry.keys() & {"text", "images", "encoder"}:
        width = values = _NETWORK_WIDTH
        if needs.encoder_of(entry) == "tfidf":
            width, values = _TERMS, min(_TERMS_A_BYTE * sum(lengths.values()) // rows, _TERMS)
    return {"rows": rows, "labelled_rows": rows, "features": width, "values_a_row": values}
