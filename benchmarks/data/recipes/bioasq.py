"""BioASQ's task A: abstracts and their MeSH terms."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.data.abstracts import from_articles
from benchmarks.data.catalogue import Entry, inputs
from benchmarks.data.readers.bioasq import articles
from benchmarks.data.rows import Rows
from benchmarks.data.source import Source


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    def every_article() -> Iterator[tuple[str, Iterable[str]]]:
        for path in inputs(entry, files):
            yield from articles(Source(path, entry.get("encoding")))

    return from_articles(every_article, entry)
