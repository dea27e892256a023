"""A user's table with a column of text, whose doc2vec vector follows the other features."""

from pathlib import Path

from benchmarks.data import hashes
from benchmarks.data.catalogue import Entry
from benchmarks.data.doc2vec import EMBEDDER, embed, write_corpus
from benchmarks.data.recipes.files import rows_and_texts
from benchmarks.data.rows import MultiLabelRows, side_by_side
from benchmarks.errors import UserError


def build(entry: Entry, files: dict[str, Path], work: Path) -> MultiLabelRows:
    rows, texts = rows_and_texts(entry, files)
    if not texts:
        raise UserError("`recipe: text` needs a column of text. Name it under `text`.")
    return embedded(rows, texts, entry, work)


def embedded(rows: MultiLabelRows, texts: list[str], entry: Entry, work: Path) -> MultiLabelRows:
    vectors, made_from = embed(write_corpus(texts, work), n_rows=len(texts), train=rows.split[0], entry=entry)
    rows.made_from = hashes.of_values(made_from, hashes.of_matrix(rows.X))
    rows.X, rows.embedder = side_by_side(rows.X, vectors), work / EMBEDDER
    rows.notes.append(f"Embedded the column {rows.columns['text']!r} with doc2vec, fitted on train.")
    return rows
