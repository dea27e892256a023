"""A forecast, as JSON and as lines for a terminal."""

import shutil
import textwrap
from collections.abc import Iterator

from tabulate import tabulate

from benchmarks.jobs.task import Task
from benchmarks.planning.demands import Demand, duration
from benchmarks.planning.forecast import Forecast, Share
from benchmarks.records.runs import Settings

_COLUMNS = ("Dataset", "From", "Download", "Disk", "Prepare", "Fits", "Done", "Job time", "Memory")


def as_json(forecast: Forecast) -> Settings:
    return {
        "suite": forecast.request.suite,
        "datasets": [_dataset(share) for share in forecast.shares],
        **_counts(forecast.to_do),
        "fits_done": forecast.fits_done,
        "seconds": round(forecast.seconds, 1),
        "peak_rss_mb": round(forecast.peak_mb),
        "predictions_mb": round(sum(share.predictions_mb for share in forecast.shares), 1),
        "cores": forecast.host.cores,
        "gpus": forecast.n_cards,
        "left_out": forecast.plan.obstacles,
        "only_by_name": forecast.not_asked_for,
        "cost_unknown": forecast.guessed,
    }


def short(forecast: Forecast) -> str:
    absent = [share.name for share in forecast.shares if not share.is_available]
    lines = [_headline(forecast), *(f"Not run: {reason}" for reason in forecast.plan.obstacles)]
    if download := _to_download(forecast):
        lines.append(f"{_size(download)} will be downloaded first.")
    if absent:
        lines.append(f"Left out: {', '.join(absent)}. `adios-bench plan` with the same options says why.")
    return "\n".join(lines)


def whole(forecast: Forecast) -> str:
    rows = [_row(share) for share in forecast.shares]
    table = tabulate(rows, _COLUMNS, "plain", disable_numparse=True, colalign=["left"] * 2 + ["right"] * 7)
    sections = {"Left out": _left_out(forecast), "Notes": _notes(forecast)}
    listed = {title: [_wrapped(item) for item in items] for title, items in sections.items()}
    lists = ["\n".join([title, *items]) for title, items in listed.items() if items]
    return "\n\n".join([_headline(forecast), table, *lists])


def _counts(to_do: list[Task]) -> dict[str, int]:
    """A tuning is counted among the fits too, since its winner is one."""
    return {
        "fits": sum(task.is_fit for task in to_do),
        "tunings": sum(task.search is not None for task in to_do),
        "partitions": sum(not task.is_fit for task in to_do),
    }


def _dataset(share: Share) -> Settings:
    reason = share.summary.get("unavailable") or share.summary["incomplete"]
    return {
        "name": share.name,
        "available": share.is_available,
        **({"reason": reason} if reason else {}),
        "labels_only": bool(share.summary.get("incomplete")),
        "source": _source(share),
        "download_mb": round(share.download_mb, 1),
        "disk_mb": round(share.disk_mb, 1),
        "predictions_mb": round(share.predictions_mb, 1),
        **_counts(share.to_do),
        "fits_done": share.fits_done,
        "job_seconds": round(sum(job.seconds for job in share.jobs), 1),
        "peak_rss_mb": round(share.peak_mb),
        "size_rule": share.cuts,
    }


def _headline(forecast: Forecast) -> str:
    if not forecast.to_do:
        done = f", with {_many(forecast.fits_done, 'fit')} done" if forecast.fits_done else ""
        return f"Suite {forecast.request.suite}: nothing to train{done}."
    counts = _counts(forecast.to_do)
    tuned = f", {counts['tunings']:,} with tuning" if counts["tunings"] else ""
    machine = _many(forecast.host.cores, "core")
    if forecast.n_cards:
        machine += f" and {_many(forecast.n_cards, 'GPU')}"
    needs = f"{_size(forecast.peak_mb)} of memory for the largest job"
    if predictions := sum(share.predictions_mb for share in forecast.shares):
        needs += f" and {_size(predictions)} of disk for predictions"
    return (
        f"Suite {forecast.request.suite}: {_many(counts['fits'], 'fit')} to do{tuned}. "
        f"About {duration(forecast.seconds)} on {machine}, with {needs}."
    )


def _row(share: Share) -> list[str]:
    sizes = [_size(share.download_mb), _size(share.disk_mb)]
    if not share.is_available:
        return [share.name, "left out", *sizes, "", "", "", "", ""]
    source = f"{_source(share)}, labels only" if share.summary["incomplete"] else _source(share)
    counts = [str(count or "") for count in (_counts(share.to_do)["fits"], share.fits_done)]
    return [
        share.name,
        source,
        *sizes,
        _time(share.preparations),
        *counts,
        _time(share.training),
        _size(share.peak_mb),
    ]


def _left_out(forecast: Forecast) -> Iterator[str]:
    for share in forecast.shares:
        if not share.is_available:
            yield f"{share.name}: {share.summary['unavailable']}"
        elif share.summary["incomplete"]:
            yield f"{share.name}, all that needs its features: {share.summary['incomplete']}"
    yield from forecast.plan.obstacles
    if names := forecast.not_asked_for:
        yield f"Unless --methods names them: {', '.join(names)}."


def _notes(forecast: Forecast) -> Iterator[str]:
    for share in forecast.shares:
        if share.cuts:
            cuts = ", ".join(_many(most, what.removesuffix("s")) for what, most in share.cuts.items())
            yield f"{share.name} is large, so the size rule gives every method at most: {cuts}."
        if share.summary.get("is_guess"):
            yield f"{share.name} has not been read yet, so its shape is guessed from its files' size."
        if share.name in forecast.request.fallbacks:
            yield f"The built-in {share.name} runs since no other dataset of its task can be had."
    if names := forecast.guessed:
        yield f"The cost of {', '.join(names)} is not known, so it is that of a typical method."
    if forecast.n_cards:
        yield "The times of jobs on a GPU are assumed, not measured."
    if download := _to_download(forecast):
        yield (
            f"The time is without the {_size(download)} to download, and no host was asked. "
            "With ADIOS_OFFLINE=1, the plan shows what runs if none answers."
        )


def _source(share: Share) -> str:
    if not share.is_available:
        return ""
    return share.outlook.source if share.preparations else "prepared"


def _to_download(forecast: Forecast) -> float:
    return sum(share.download_mb for share in forecast.shares if share.is_available)


def _time(jobs: list[Demand]) -> str:
    return duration(sum(job.seconds for job in jobs)) if jobs else ""


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _size(mb: float) -> str:
    return "" if not mb else f"{mb / 1000:.1f} GB" if mb >= 1000 else f"{max(mb, 1):.0f} MB"


def _wrapped(item: str) -> str:
    """Paths and addresses stay whole, so that they can be copied."""
    width = shutil.get_terminal_size((120, 24)).columns
    return textwrap.fill(
        item,
        width,
        initial_indent="- ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
