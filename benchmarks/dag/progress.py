"""Following a run through Snakemake's logger, and telling the user how far it is."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent

from benchmarks.planning.demands import duration


class Progress(logging.Handler):
    def __init__(self, on_end: Callable[[], None]) -> None:
        super().__init__()
        self._on_end = on_end
        self.finished_rules: set[str] = set()
        self.failed: dict[str, Path | None] = {}  # The log of each job that failed, by its first output.
        self.ended: set[str] = set()  # The first outputs of all jobs that have ended.
        self._started: dict[int, tuple[str, str, float]] = {}
        self._expected: dict[str, tuple[str, float]] = {}
        self._since, self._cores = time.monotonic(), 1

    def expect(self, jobs: dict[str, tuple[str, float]], cores: int) -> None:
        """The jobs to tell of: by output, each one's name and its estimated seconds."""
        self._expected, self._since, self._cores = jobs, time.monotonic(), cores

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_INFO:
            self._started[record.jobid] = record.rule_name, _first(record.output), time.monotonic()
        elif event == LogEvent.JOB_FINISHED and record.job_id in self._started:
            rule, output, since = self._started[record.job_id]
            self.finished_rules.add(rule)
            self.failed.pop(output, None)
            self._tell(output, f"done in {duration(time.monotonic() - since)}")
        elif event == LogEvent.JOB_ERROR and record.jobid in self._started:
            _, output, _ = self._started[record.jobid]
            self.failed[output] = Path(log) if (log := _first(record.log)) else None
            self._tell(output, f"failed; see {log}")

    def _tell(self, output: str, news: str) -> None:
        is_news = output not in self.ended or output not in self.failed  # Snakemake tells of errors twice.
        self.ended.add(output)
        self._on_end()
        if output not in self._expected or not is_news:
            return
        done = [seconds for key, (_, seconds) in self._expected.items() if key in self.ended]
        whole = sum(seconds for _, seconds in self._expected.values())
        # The pace so far, as if a tenth of the work had gone to plan, or the first small jobs would set it.
        pace = (time.monotonic() - self._since + whole / 10 / self._cores) / (sum(done) + whole / 10)
        line = f"{self._expected[output][0]}: {news}. {len(done)} of {len(self._expected)}"
        if len(done) < len(self._expected):
            line += f", about {duration(pace * (whole - sum(done)))} left"
        print(line + ".", flush=True)


def _first(files: list[str]) -> str:
    """Snakemake follows a file's name with its flags in brackets."""
    return str(files[0]).partition(" (")[0] if files else ""
