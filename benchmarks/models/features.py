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
from benchmarks.data.readers.dataset import Numbered, as_given, as_list, feature_names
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
        if self.embedder is None and (empty := _empty_rows(data.X)):
            logger.warning("Warning: rows without any value, labelled as an average row: %d.", empty)
        X: Any = (
            data.X if self.embedder is None else side_by_side(data.X, self._embedded(data, self.embedder))
        )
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
