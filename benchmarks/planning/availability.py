"""The datasets of a results folder: which can be trained on now, and which only hold earlier results."""

import re
from collections.abc import Callable
from pathlib import Path

from benchmarks.planning import preparations, sizes
from benchmarks.planning.preparations import ONE_SPLIT, Preparation
from benchmarks.planning.request import Request
from benchmarks.records import paths
from benchmarks.records.formats import Record, folds_of
from benchmarks.records.runs import Settings

Summaries = Callable[[Preparation], Settings | None]
# What a reader's message quotes may be a cell, unless it is said to be a name.
_QUOTED = re.compile(r"""(column |feature |label |separator )?(?<!\w)('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")""")


class Availability:
    def __init__(
        self, request: Request, earlier: Record, summary_of: Summaries = Preparation.summary, *, asks: bool
    ) -> None:
        """`earlier` is the folder's index. Without `asks`, the request adds no dataset to it."""
        entries, held = request.config["datasets"], earlier.get("datasets", {})
        wanted = request.datasets if asks else []
        self.prepared: dict[str, Settings] = {}
        for name in filter(entries.__contains__, [*held, *wanted, *request.fallbacks]):
            # A dataset is split as the latest request for it said.
            is_asked = name not in held or (asks and name in (*wanted, *request.fallbacks))
            splitting = request.splitting(name) if is_asked else held[name].get("splitting", ONE_SPLIT)
            folds = preparations.of_dataset(name, entries[name], splitting, request.workdir)
            summaries = [summary_of(fold) or _unprepared(fold) for fold in folds]
            # The size of a user's file is known only now, so the size rule takes its first folds.
            most = request.allowance(sizes.of_summary(summaries[0])).folds
            if most and not is_asked:
                most = len(folds_of(held[name]))
            self.prepared[name] = _summary(summaries[:most]) | {"splitting": splitting}

        self.split_before = {
            name: before
            for name in wanted
            if name in held
            and (before := held[name].get("splitting", ONE_SPLIT)) != self.prepared[name]["splitting"]
        }
        available = [name for name in wanted if "unavailable" not in self.prepared[name]]
        covered = {request.task_of(name) for name in available}
        self.filling_in = [
            name
            for name in request.fallbacks
            if asks and request.task_of(name) not in covered and "unavailable" not in self.prepared[name]
        ]
        self.in_use = {name: self.prepared[name] for name in available + self.filling_in}

        # A built-in dataset that only filled in leaves the tables once its task has another.
        filled_in = [name for name in earlier.get("fallbacks", []) if name not in available]
        dropped = {name for name in filled_in if request.task_of(name) in covered}
        self.fallbacks = sorted({*filled_in, *self.filling_in} - dropped)
        configured = request.changes.get("datasets", {})
        self.listed = {
            name: _standing(
                _shareable(self.prepared[name], request.workdir), held.get(name), name in configured
            )
            for name in [*held, *wanted, *self.filling_in]
            if name in self.prepared and name not in dropped
        }


def _summary(folds: list[Settings]) -> Settings:
    """The first fold's, with what sets the others apart."""
    first, *others = folds
    if lacking := next((summary for summary in (first, *others) if "unavailable" in summary), None):
        return lacking | {"made_from": first["made_from"]}
    # A recipe whose source fixes the split gives the same one for every fold.
    others = [summary for summary in others if summary["fingerprints"] != first["fingerprints"]]
    apart = [{key: summary[key] for key in ("folder", "fingerprints", "split")} for summary in others]
    return first | ({"other_folds": apart} if apart else {})


def _unprepared(preparation: Preparation) -> Settings:
    missing = [f"{path} is missing." for path in preparation.missing_files]
    reason = " ".join(missing) or "It has changed, and has not been prepared again."
    return preparation.described({"unavailable": reason})


def _shareable(summary: Settings, workdir: Path) -> Settings:
    """Without this machine's folders, or the cells of a user's file. The run prints its messages whole."""

    def plain(text: str) -> str:
        if summary["role"] == "own":
            text = _QUOTED.sub(lambda quoted: quoted[0] if quoted[1] else "'…'", text)
        return paths.without_folders(text, workdir)

    messages = {key: summary[key] for key in ("warnings", "unavailable", "incomplete") if key in summary}
    return summary | paths.in_texts(messages, plain)


def _standing(now: Settings, before: Settings | None, is_configured: bool) -> Settings:
    """Results outlive the cache and the files: they stand unless the data is here, and is not as it was."""
    if "unavailable" not in now or not before or "unavailable" in before:
        return now
    is_same = before.get("made_from", now["made_from"]) == now["made_from"]
    is_anothers = before.get("merged") and not is_configured  # They may have had it from files of their own.
    return before if is_same or is_anothers or now.get("is_absent") else now
