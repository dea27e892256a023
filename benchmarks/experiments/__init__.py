"""One module for each table or figure, named as the experiment with `_` for `-`.

Each has:

- `TASK`: "multilabel" or "binary".
- `cells(scope: Scope) -> Iterator[Cell]`: the runs that it needs.
- `tables(results: Results) -> dict[str, Table]`: by file stem, the experiment's own name first.
- `FIGURES` (optional): the modules of `benchmarks.report.figures` that draw it.
- `ONE_FOLD` (optional): true if it shows one model, so that further folds would add nothing.

The Snakefile imports these modules, so they import nothing numerical at their top.
"""

import importlib
import pkgutil
from types import ModuleType


def names() -> list[str]:
    stems = (module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)
    return [stem.replace("_", "-") for stem in stems if not stem.startswith("_")]


def load(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
