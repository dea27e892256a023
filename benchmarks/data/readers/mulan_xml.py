"""Mulan's XML file, which lists the columns that are labels."""

import re
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.data.readers.limits import LONGEST_LINE
from benchmarks.data.readers.source import Source, listed, normal


def label_columns(source: Source, names: set[str], path: Path) -> set[str]:
    # A label keeps any backslashes that the ARFF's quoting takes away.
    labels = [name if name in names else re.sub(r"\\(.)", r"\1", name) for name in _names(path)]
    if absent := [name for name in labels if name not in names]:
        raise source.error(
            f"expected a column for each label in {path.name}, found none for {listed(absent)}."
        )
    return set(labels)


def _names(path: Path) -> list[str]:
    """The names in a Mulan XML file, at any depth."""
    source = Source(path)
    with source.binary() as (_, stream):
        content = stream.read(LONGEST_LINE + 1)
    if len(content) > LONGEST_LINE or b"<!ENTITY" in content.replace(b"\0", b""):
        raise source.error("expected a plain list of labels, without entities and under 64 MiB.")
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        expected = 'well-formed XML, in UTF-8 or as declared by <?xml version="1.0" encoding="cp1252"?>'
        raise source.error(f"expected {expected} ({error}).", getattr(error, "position", [None])[0]) from None
    names = [normal(node.get("name", "")) for node in root.iter() if node.tag.rpartition("}")[2] == "label"]
    if not names or not all(names):
        raise source.error('expected a <label name="..."> element for each label.')
    return names
