"""From a new file to the features that a model was fitted on."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from adios.common.soundness import require, require_array
from benchmarks.data import encoders, pictures
from benchmarks.data.impute import filled
from benchmarks.data.readers import Dataset, read_like
from benchmarks.data.readers.dataset import as_given, as_list, feature_names
from benchmarks.data.rows import side_by_side
from benchmarks.data.source import listed
from benchmarks.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Features:
    columns: dict[str, Any]  # The training file's, as `read_like` takes them.
    means: np.ndarray | None = None  # They stand in for missing values.
    is_sparse: bool = False  # A user's baseline may work on only one form.
    embedder: dict[str, np.ndarray] | None = None  # The state of what encodes the text or the pictures.
    encoder: str = "doc2vec"  # Its kind. A model from when there was only one does not say.

    def check(self, width: int) -> None:
        """Require that what a model's file held gives `width` features."""
        numbered = self.columns["numbered"]
        found = numbered[1] if numbered else len(feature_names(self.columns["features"]))
        require((self.embedder is None) == (self.columns["text"] is None), "its text lacks a part")
        if self.embedder is not None:
            kinds = ["pretrained"] if self.columns.get("pictures") else encoders.KINDS
            require(self.encoder in kinds, "its encoder is of no known kind")
            found += encoders.load(self.encoder).checked_width(self.embedder)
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

    def renamed(self, *, text: list[str], images: str | None) -> Self:
        """For a file whose columns of text, or of pictures, have other names than in training."""
        if not text and images is None:
            return self
        has_pictures, known = self.columns.get("pictures", False), as_list(self.columns["text"])
        if text and (has_pictures or not known):
            raise UserError("--text names a column of text, but the model was fitted without one.")
        if images is not None and not has_pictures:
            raise UserError("--images names a column of pictures, but the model was fitted without one.")
        if text and len(text) != len(known):
            raise UserError(f"The model reads its text from {listed(known)}. Give --text once for each.")
        return replace(self, columns=self.columns | {"text": images or as_given(text)})

    def read(self, path: Path, *, encoding: str | None = None) -> Any:
        """One row for each of the file's."""
        data = read_like(path, self.columns, encoding=encoding)
        tell(data.notes, data.warnings)
        X: Any = data.X
        if self.embedder is not None:
            X = side_by_side(X, self._embedded(data, self.embedder))
        elif not sparse.issparse(X) and (empty := np.isnan(X).all(axis=1).sum()):
            logger.warning("Warning: rows without any value, labelled as an average row: %d.", empty)
        if np.isnan(X.data if sparse.issparse(X) else X).any():
            if self.means is None:
                raise UserError(f"{path} has missing values, and a model saved from Python cannot fill them.")
            X = filled(X, self.means)
        if self.is_sparse:
            return sparse.csr_array(X)
        return X.toarray() if sparse.issparse(X) else X

    def _embedded(self, data: Dataset, embedder: encoders.State) -> Any:
        inputs = data.texts or pictures.checked(data.pictures or [])
        vectors = encoders.load(self.encoder).embed_new(inputs, embedder)
        if blank := np.count_nonzero(~(abs(vectors).sum(axis=1) > 0)):
            what = "usable word in %d of %d texts" if data.texts else "picture in %d of %d rows"
            logger.warning(f"Warning: the model finds no {what}.", blank, len(inputs))
        return vectors


def tell(notes: list[str], warnings: list[str]) -> None:
    for note in notes:
        logger.info("Note: %s", note)
    for warning in warnings:
        logger.warning("Warning: %s", warning)
