"""From a new file to the features that a model was fitted on."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from adios.common.soundness import require, require_array
from benchmarks.data.impute import filled
from benchmarks.data.readers import Dataset, read_like
from benchmarks.data.readers.dataset import Numbered, feature_names
from benchmarks.data.rows import side_by_side
from benchmarks.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Features:
    columns: dict[str, Any]  # The training file's, as `read_like` takes them.
    means: np.ndarray | None = None  # They stand in for missing values.
    is_sparse: bool = False  # A user's baseline may work on only one form.
    embedder: dict[str, np.ndarray] | None = None  # Of the column of text.

    def check(self, width: int) -> None:
        """Require that what a model's file held gives `width` features."""
        numbered = self.columns["numbered"]
        found = numbered[1] if numbered else len(feature_names(self.columns["features"]))
        require((self.embedder is None) == (self.columns["text"] is None), "its text lacks a part")
        if self.embedder is not None:
            from benchmarks.data.doc2vec import checked_width

            found += checked_width(self.embedder)
        require(found == width, f"its columns give {found:,} features, and its method takes {width:,}")
        require_array(self.means, (width,))

    def check_labels(self, count: int) -> None:
        """Without a header, columns go by position, so the labels must be where they were in training."""
        if self.columns["named"] or not count:
            raise UserError("--labels would change nothing, since the model knows which columns to read.")
        names = self.columns["columns"]
        if (names[:count] if count > 0 else names[count:]) != self.columns["labels"]:
            raise UserError(
                f"--labels {count} is not where the training file, which had no header, had its labels. "
                "Put the columns in that file's order, or leave the labels out."
            )

    def read(self, path: Path, *, text: str | None = None, encoding: str | None = None) -> Any:
        """One row for each of the file's. `text` names its column of text, if training had another name."""
        if text is not None and self.embedder is None:
            raise UserError("--text names a column of text, but the model was fitted without one.")
        data = read_like(path, self.columns | {"text": text or self.columns["text"]}, encoding=encoding)
        tell(data.notes, data.warnings)
        if self.embedder is None and (empty := _empty_rows(data.X)):
            logger.warning("Warning: rows without any value, labelled as an average row: %d.", empty)
        X: Any = data.X if self.embedder is None else side_by_side(data.X, _embedded(data, self.embedder))
        if np.isnan(X.data if sparse.issparse(X) else X).any():
            if self.means is None:
                raise UserError(f"{path} has missing values, and a model saved from Python cannot fill them.")
            X = filled(X, self.means)
        if self.is_sparse:
            return sparse.csr_array(X)
        return X.toarray() if sparse.issparse(X) else X


def plain_columns(names: list[str] | int, *, text: str | None = None) -> dict[str, Any]:
    """The description of columns of numbers, given their names or their count."""
    features, nothing = Numbered(names) if isinstance(names, int) else names, sparse.csr_matrix((0, 0))
    plain = Dataset(X=nothing, Y=nothing, feature_names=features, label_names=[], format="")
    return plain.columns | {"text": text}


def tell(notes: list[str], warnings: list[str]) -> None:
    for note in notes:
        logger.info("Note: %s", note)
    for warning in warnings:
        logger.warning("Warning: %s", warning)


def _empty_rows(X: Any) -> int:
    return 0 if sparse.issparse(X) else int(np.isnan(X).all(axis=1).sum())


def _embedded(data: Dataset, embedder: dict[str, np.ndarray]) -> np.ndarray:
    from benchmarks.data.doc2vec import embed_new

    vectors = embed_new(data.texts or [], embedder)
    if blank := np.count_nonzero(~vectors.any(axis=1)):
        logger.warning("Warning: the model finds no usable word in %d of %d texts.", blank, len(vectors))
    return vectors
