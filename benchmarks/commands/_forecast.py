"""A forecast, as JSON and as lines for a terminal."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator

from tabulate import tabulate

from benchmarks.planning import host
from benchmarks.planning.demands import duration
from benchmarks.planning.forecast import Forecast, Share
from benchmarks.planning.request import Request
from benchmarks.records.runs import Settings

_COLUMNS = ("Dataset", "From", "Download", "Disk", "Prepare", "Fits", "Done", "Job time", "Memory")


def here(request: Request, cores: int | None) -> Forecast:
    return Forecast(request, host.here(cores), host.slowness())


def as_json(forecast: Forecast) -> Settings:
    return {
        "suite": forecast.request.suite,
        "datasets": [_dataset(forecast, share) for share in forecast.shares],
        **_counts(forecast.to_do, forecast.fits_done),
        "seconds": round(forecast.seconds, 1),
        "peak_rss_mb": round(forecast.peak_mb),
        "cores": forecast.host.cores,
        "gpus": len(forecast.host.cards),
        "left_out": forecast.left_out,
        "only_by_name": forecast.not_asked_for,
        "cost_unknown": forecast.guessed,
    }


def short(forecast: Forecast) -> str:
    absent = [share.name for share in forecast.shares if not share.is_available]
    lines = [_headline(forecast), *(f"Not run: {reason}" for reason in forecast.left_out)]
    if download := sum(_to_download(share) for share in forecast.shares):
        lines.append(f"{_size(download)} will be downloaded first.")
    if absent:
        lines.append(f"Left out: {', '.join(absent)}. `adios-bench plan` with the same options says why.")
    return "\n".join(lines)


def whole(forecast: Forecast) -> str:
    rows = [_row(forecast, share) for share in forecast.shares]
    table = tabulate(rows, _COLUMNS, "plain", disable_numparse=True, colalign=["left"] * 2 + ["right"] * 7)
    sections = {"Left out": _left_out(forecast), "Notes": _notes(forecast)}
    listed = {title: [_wrapped(item) for item in items] for title, items in sections.items()}
    lists = ["\n".join([title, *items]) for title, items in listed.items() if items]
    return "\n\n".join([_headline(forecast), table, *lists])


def _counts(to_do: Counter[str], fits_done: int) -> Settings:
    return {
        "fits": to_do["fit"],
        "fits_done": fits_done,
        "tunings": to_do["tune"],
        "partitions": to_do["partition"],
    }


def _dataset(forecast: Forecast, share: Share) -> Settings:
    reason = share.summary.get("unavailable") or share.summary["incomplete"]
    return {
        "name": share.name,
        "available": share.is_available,
        **({"reason": reason} if reason else {}),
        "labels_only": bool(share.summary.get("incomplete")),
        "source": _source(share),
        "download_mb": round(0 if _is_prepared(share) else share.outlook.download_mb, 1),
        "disk_mb": round(_disk(share), 1),
        **_counts(share.to_do, share.fits_done),
        "job_seconds": round(forecast.seconds_of(share.jobs), 1),
        "peak_rss_mb": round(share.peak_mb),
        "size_rule": share.cuts,
    }


def _headline(forecast: Forecast) -> str:
    to_do, cores, cards = forecast.to_do, forecast.host.cores, len(forecast.host.cards)
    if not to_do:
        done = f", with {_many(forecast.fits_done, 'fit')} done" if forecast.fits_done else ""
        return f"Suite {forecast.request.suite}: nothing to train{done}."
    jobs = _many(to_do["fit"], "fit") + (f" and {_many(to_do['tune'], 'tuning')}" if to_do["tune"] else "")
    machine = _many(cores, "core") + (f" and {_many(cards, 'GPU')}" if cards else "")
    return (
        f"Suite {forecast.request.suite}: {jobs} to do. About {duration(forecast.seconds)} on {machine}, "
        f"and {_size(forecast.peak_mb)} for the largest job."
    )


def _row(forecast: Forecast, share: Share) -> list[str]:
    sizes = [_size(0 if _is_prepared(share) else share.outlook.download_mb), _size(_disk(share))]
    if not share.is_available:
        return [share.name, "left out", *sizes, *[""] * 5]
    preparing, training = (
        duration(forecast.seconds_of(jobs)) if jobs else ""
        for jobs in (share.preparations, [*share.tasks.values()])
    )
    source = _source(share) + ", labels only" * bool(share.summary["incomplete"])
    counts = [str(count or "") for count in (share.to_do["fit"], share.fits_done)]
    return [share.name, source, *sizes, preparing, *counts, training, _size(share.peak_mb)]


def _left_out(forecast: Forecast) -> Iterator[str]:
    for share in forecast.shares:
        if not share.is_available:
            yield f"{share.name}: {share.summary['unavailable']}"
        elif share.summary["incomplete"]:
            yield f"{share.name}, all that needs its features: {share.summary['incomplete']}"
    yield from forecast.left_out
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
    if forecast.host.cards and any(job.gpus for share in forecast.shares for job in share.jobs):
        yield "The times of jobs on a GPU are assumed, not measured."
    if download := sum(map(_to_download, forecast.shares)):
        yield (
            f"The time is without the {_size(download)} to download, and no host was asked. "
            "With ADIOS_OFFLINE=1, the plan shows what runs if none answers."
        )


def _is_prepared(share: Share) -> bool:
    return share.is_available and not share.preparations


def _source(share: Share) -> str:
    return "prepared" if _is_prepared(share) else share.outlook.source if share.is_available else ""


def _to_download(share: Share) -> float:
    return share.outlook.download_mb if share.preparations else 0


def _disk(share: Share) -> float:
    return share.outlook.disk_mb * (len(share.preparations) if share.is_available else 1)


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
