"""adios-bench inspect"""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.commands import _reading as reading


def inspect(
    context: typer.Context,
    file: Path,
    labels: reading.Labels = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    text: reading.Text = None,
    images: reading.Images = None,
    features: reading.Features = None,
    drop_unlabelled: reading.DropUnlabelled = False,
    min_label_count: reading.MinLabelCount = None,
    ignore_repeats: reading.IgnoreRepeats = False,
    group: reading.Group = None,
    encoding: reading.Encoding = None,
    tag_separator: reading.TagSeparator = None,
) -> None:
    """Say what a data file holds."""
    from benchmarks.data import inspection
    from benchmarks.data.catalogue import reading_keys

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    facts = inspection.inspect(file, **reading_keys(context.params))
    print(json.dumps(facts, indent=1) if as_json else inspection.describe(facts))
