"""The rows that a model is fitted on: a run's validation rows, and all the others."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy import sparse

from benchmarks.data import catalogue, encoders, needs
from benchmarks.data.catalogue import Entry
from benchmarks.data.fetch import fetch
from benchmarks.data.impute import column_means, impute
from benchmarks.data.prepare import build
from benchmarks.data.readers.dataset import Numbered, plain_columns
from benchmarks.data.store import Part
from benchmarks.errors import UserError, unknown
from benchmarks.models.features import Features, tell
from benchmarks.records.runs import Settings


@dataclass(frozen=True, kw_only=True)
class Rows:
    train: Part
    validation: Part
    features: Features
    label_names: list[str]


def choose(data: str, reading: Settings, known: dict[str, Entry], encoder: str | None = None) -> Entry:
    """The entry of a dataset in the catalogue, or of a file to read with the keys in `reading`."""
    if data in known:
        for key in reading:
            raise UserError(f"{catalogue.flag(key)} describes a data file, but {data} is a dataset.")
        entry = catalogue.with_defaults(known[data])
        if encoder is not None:
            entry = catalogue.resolve_paths(entry | {"encoder": encoder}, Path.cwd())
    elif Path(data).is_file() or Path(data).suffix or "/" in data:
        entry = catalogue.entry_for_file(data, encoder=encoder, **reading)[1]
    else:
        raise unknown("dataset", data, known)
    if entry["task"] != "multilabel":
        raise UserError(f"{data} is a binary task. Only multi-label data makes a model.")
    return entry


def read(name: str, entry: Entry, workdir: Path) -> Rows:
    fetched = fetch(name, entry, workdir / "data/downloads")
    if fetched.get("incomplete"):
        raise UserError(f"{name} has no features here. {fetched['incomplete']}")
    with TemporaryDirectory(prefix="adios-fit-") as work:
        rows = build(name, entry, fetched, Path(work), for_model=True)
    train, validation = rows.split
    if len(train) < 2 or not len(validation):
        raise UserError(f"{name} has too few rows to train on some and validate on others.")
    tell(rows.notes, rows.warnings)

    X, Y = impute(rows.X, train)[0], rows.Y
    unnamed = (
        plain_columns([]) | {"text": "abstractText"} if rows.embedder else plain_columns(Numbered(X.shape[1]))
    )
    features = Features(
        columns=rows.columns or unnamed,
        means=column_means(X, train),
        is_sparse=sparse.issparse(X),
        embedder=rows.embedder,
        encoder=encoders.kind_of(needs.encoder_of(entry)),
    )
    return Rows(
        train=Part(X[train], Y[train], None, train),
        validation=Part(X[validation], Y[validation], None, validation),
        features=features,
        label_names=rows.label_names,
    )
