"""adios-bench inspect"""

import json
import logging
from pathlib import Path
from typing import Any

from benchmarks.commands._options import READING, Json, taking


@taking(READING)
def inspect(file: Path, as_json: Json = False, **options: Any) -> None:
    """Say what a data file holds."""
    from benchmarks.data import inspection
    from benchmarks.data.catalogue import reading_keys

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    facts = inspection.inspect(file, **reading_keys(options))
    print(json.dumps(facts, indent=1) if as_json else inspection.describe(facts))
