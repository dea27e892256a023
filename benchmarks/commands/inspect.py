"""adios-bench inspect"""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands._reading import Encoding, Group, Labels, TagSeparator, Text


def inspect(
    file: Path,
    labels: Labels = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    text: Text = None,
    group: Group = None,
    encoding: Encoding = None,
    tag_separator: TagSeparator = None,
) -> None:
    """Say what a data file holds."""
    from benchmarks.data import inspection

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    facts = inspection.inspect(
        file, labels, text=text, group=group, encoding=encoding, tag_separator=tag_separator
    )
    print(json.dumps(facts, indent=1) if as_json else inspection.describe(facts))
