"""PubMed abstracts with their MeSH terms, from the systematic reviews of Cohen et al. 2006."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data.abstracts import from_articles
from benchmarks.data.catalogue import Entry, inputs
from benchmarks.data.rows import Rows


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    return from_articles(lambda: articles(inputs(entry, files)), entry)


def articles(paths: list[Path]) -> Iterator[tuple[str, list[str]]]:
    """Each article that has an abstract and terms, once, though the reviews overlap."""
    seen = set()
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if row["abstract"].strip() and row["keywords"].strip() and row["pubmedID"] not in seen:
                    seen.add(row["pubmedID"])
                    yield row["abstract"], row["keywords"].split("; ")
