"""A label order that the ADIOS authors published. It is no dataset, so a fit asks for it."""

import gzip
import pickletools
from pathlib import Path
from typing import Any

from benchmarks.data.fetch import fetch
from benchmarks.errors import UserError

FOLDER = "authors-orders"


def published_order(files: dict[str, Any], cache: Path) -> list[int]:
    """`files` holds one file, as a dataset's source does. Unpickling could run code, so it is only read."""
    [path] = fetch(FOLDER, {"sources": [{"files": files}]}, cache)["files"].values()
    steps = pickletools.genops(gzip.decompress(Path(path).read_bytes()))
    order: list[Any] = [number for step, number, _ in steps if step.name.startswith("BININT")]
    if not order or sorted(order) != list(range(len(order))):
        raise UserError(f"{path} is no order of labels: it does not hold each number from 0 on once.")
    return order
