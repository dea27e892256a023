"""Tagged abstracts as a multi-label dataset, streamed: memory holds labels, never texts."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from pathlib import Path

import numpy as np
from scipy import sparse
from tqdm import tqdm

from benchmarks.data.catalogue import Entry
from benchmarks.data.doc2vec import EMBEDDER, embed, write_corpus
from benchmarks.data.rows import MultiLabelRows, keep_shared_labels
from benchmarks.data.split import shuffled, split_rows
from benchmarks.errors import UserError

Articles = Callable[[], Iterable[tuple[str, Iterable[str]]]]  # each call starts a pass over (text, tags)

FEWEST_ROWS = 5  # the fewest that fill all three parts


def from_articles(articles: Articles, entry: Entry, work: Path) -> MultiLabelRows:
    counts, n_articles = _count_tags(articles)
    names = _commonest(counts, at_most=entry.get("max_labels"), at_least=entry.get("min_label_count", 1))
    min_tags = entry.get("min_tags", 1)
    columns = {name: column for column, name in enumerate(names)}

    def eligible() -> Iterator[tuple[str, list[int]]]:
        for text, tags in tqdm(articles(), desc="Choosing abstracts", total=n_articles, mininterval=5):
            labels = sorted({columns[tag] for tag in tags if tag in columns})
            if len(labels) >= min_tags and text.strip():
                yield text, labels

    chosen: Iterable[tuple[str, list[int]]] = eligible()
    if n_articles > entry.get("rows", n_articles):
        n_tags = np.fromiter((len(labels) for _, labels in eligible()), dtype=np.int32)
        chosen = compress(chosen, _sampled(n_tags, entry["rows"], by=entry.get("sample", "random")))
    corpus, Y = _write(chosen, n_labels=len(names), work=work)
    if Y.shape[0] < FEWEST_ROWS:
        raise UserError(f"Only {Y.shape[0]} of {n_articles:,} abstracts have {min_tags} or more usable tags.")

    split = split_rows(np.ones(Y.shape[0], dtype=bool), None, entry)
    X, made_from = embed(corpus, n_rows=Y.shape[0], train=split[0], entry=entry)
    notes = [
        f"Kept {len(names):,} of {len(counts):,} tags and {Y.shape[0]:,} of {n_articles:,} abstracts.",
        "Features are doc2vec vectors, fitted on train.",
    ]
    rows = MultiLabelRows(X=X, Y=Y, label_names=names, split=split, notes=notes, made_from=made_from)
    rows.embedder = work / EMBEDDER
    if entry.get("shared_labels"):
        keep_shared_labels(rows)
    return rows


def _count_tags(articles: Articles) -> tuple[Counter[str], int]:
    counts: Counter[str] = Counter()
    n_articles = 0
    for _, tags in tqdm(articles(), desc="Counting tags", mininterval=5):
        counts.update(set(tags))
        n_articles += 1
    return counts, n_articles


def _commonest(counts: Counter[str], *, at_most: int | None, at_least: int) -> list[str]:
    ranked = sorted(counts, key=lambda tag: (-counts[tag], tag))
    return sorted(tag for tag in ranked[:at_most] if counts[tag] >= at_least)


def _sampled(n_tags: np.ndarray, rows: int, *, by: str) -> np.ndarray:
    """A mask of `rows` abstracts: fixed random ones, or those with the fewest tags, ties being random."""
    order = shuffled(len(n_tags))
    keys = [order, n_tags] if by == "fewest_tags" else [order]
    mask = np.zeros(len(n_tags), dtype=bool)
    mask[np.lexsort(keys)[:rows]] = True
    return mask


def _write(
    chosen: Iterable[tuple[str, list[int]]], *, n_labels: int, work: Path
) -> tuple[Path, sparse.csr_array]:
    indices, indptr = array("i"), array("i", [0])

    def texts() -> Iterator[str]:
        for text, labels in chosen:
            indices.extend(labels)
            indptr.append(len(indices))
            yield text

    corpus = write_corpus(texts(), work)
    ones = np.ones(len(indices), dtype=np.float32)
    return corpus, sparse.csr_array((ones, indices, indptr), shape=(len(indptr) - 1, n_labels))
