"""The measured rows as Markdown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]

METRICS = {
    "p@5": "P@5 {:.2%}",
    "micro_f1": "micro-F1 {:.2%}",
    "macro_f1": "macro-F1 {:.2%}",
    "auc": "AUC {:.4f}",
    "objective": "objective {:.6f}",
}


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    cells: Callable[[Row], list[str]]

    def head(self, setting: Row) -> str:
        """A paragraph on the machine, then the table's first two lines."""
        versions = ", ".join(f"{name} {version}" for name, version in setting["versions"].items())
        threads = f"{setting['threads']} thread{'s' * (setting['threads'] > 1)}"
        times = f"medians of {setting['repeats']}" if "repeats" in setting else "one run each"
        if "clock" in setting:
            times += f", in {setting['clock']} time"
        paragraph = f"{setting['hardware']}; {threads}; {times}. {versions}."
        return "\n".join([paragraph, "", _line(self.columns), _line(["---"] * len(self.columns))])

    def line(self, name: str, row: Row) -> str:
        if "failed" not in row and "not_run" not in row:
            return _line([f"`{name}`", *self.cells(row)])
        why = f"Failed: {row['failed']}" if "failed" in row else f"Not run: {row['not_run']}"
        cells = [f"`{name}`", row.get("title", ""), row.get("beside", "")]
        return _line([*cells, *[""] * (len(self.columns) - len(cells) - 1), why])


def _comparison(row: Row) -> list[str]:
    sides = row["ours"], row["peer"]
    missed = [what for what in ("speed", "quality") if not row[f"{what}_met"]]
    return [
        _joined(row["title"], row["ours"].get("precision")),
        row["beside"],
        " / ".join(_duration(side["seconds"]) for side in sides),
        f"{row['ratio']:.2f}×",
        " / ".join(f"{side['peak_mb']:,.0f}" for side in sides),
        "; ".join(_quality(name, [side["quality"][name] for side in sides]) for name in sides[0]["quality"]),
        _joined(f"{row['target']:g}×", row["bar"]),
        f"**no** ({' and '.join(missed)})" if missed else "yes",
    ]


def _scale(row: Row) -> list[str]:
    guess, growth, limit = row.get("extrapolated"), row.get("growth"), row.get("limit_mb")
    within = "" if limit is None else "yes" if row["peak_mb"] < limit else "**no**"
    return [
        row["data"],
        _joined(guess and "*extrapolated*", row["stage"], row.get("whole_forest") and "memory for all trees"),
        f"{'≈ ' if guess else ''}{_duration(row['seconds'])}",
        f"{'≈ ' if guess else ''}{row['peak_mb'] / 1000:.2f}",
        f"time {growth['seconds']:.1f}×, memory {growth['peak_mb']:.1f}×" if growth else "",
        "" if limit is None else f"{limit / 1000:g}",
        _joined(within, guess and "by extrapolation"),
    ]


def _quality(name: str, values: list[float]) -> str:
    label, _, form = METRICS.get(name, name + " {:,.0f}").rpartition(" ")
    return f"{label} {' / '.join(form.format(value).removesuffix('%') for value in values)}"


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _joined(*parts: Any) -> str:
    return ", ".join(filter(None, parts))


def _line(cells: list[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


COMPARISONS = Table(
    "comparisons",
    [
        "Name",
        "Ours",
        "Beside",
        "Time, ours / peer",
        "Speed-up",
        "Peak MB, ours / peer",
        "Validation quality, ours / peer",
        "Target",
        "Met",
    ],
    _comparison,
)
SCALE = Table(
    "scale", ["Name", "Data", "What", "Time", "Peak GB", "For 10× the rows", "Limit GB", "Within"], _scale
)
