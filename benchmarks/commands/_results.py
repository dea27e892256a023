"""Opening the results folder that a command names."""

from pathlib import Path

from benchmarks.analysis.choosing import narrowed
from benchmarks.errors import UserError
from benchmarks.records import formats, locations
from benchmarks.records.results import Results


def opened(folder: Path | None, **options: str | None) -> Results:
    """Narrowed by the `metrics`, `methods` and `datasets` given, each as names separated by commas."""
    from benchmarks.planning import review

    if folder and not folder.exists() and ("results" / folder).exists():
        folder = "results" / folder  # A suite's name.
    chosen = {kind: _names(kind, text) for kind, text in options.items() if text is not None}
    return narrowed(review.current(folder or _latest()), **chosen)


def _latest() -> Path:
    """The folder of the latest run, or else the reference run's."""
    requests = [
        path for path in Path().glob("results/*/request.json") if path.with_name(formats.INDEX).exists()
    ]
    return max(requests, key=lambda path: path.stat().st_mtime).parent if requests else locations.reference()


def _names(kind: str, text: str) -> list[str]:
    if names := list(dict.fromkeys(filter(None, map(str.strip, text.split(","))))):
        return names
    raise UserError(f"--{kind} needs at least one name.")
