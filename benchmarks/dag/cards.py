"""Which GPU each job may see. Snakemake only counts the jobs that hold one."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.planning.host import VISIBLE_CARDS


class Cards:
    def __init__(self, cards: Callable[[], tuple[str, ...]]) -> None:
        """There are none on a cluster's node, where its scheduler has chosen."""
        self._cards = cards
        self._holders: Counter[str] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def taken(self, gpus: int, device: str) -> Iterator[dict[str, str]]:
        """The environment of a job that declared `gpus`. The cards are its own until the block ends."""
        is_choice = device.startswith("cuda:") or (device == "cuda" and not gpus)
        named = list(filter(None, self._cards())) if gpus else []
        if is_choice or (gpus and not named):
            yield {}
            return
        with self._lock:
            # The least used, since a user may let jobs share, with --resources gpu=N.
            cards = sorted(named, key=self._holders.__getitem__)[:gpus]
            self._holders.update(cards)
        try:
            yield {VISIBLE_CARDS: ",".join(cards)}
        finally:
            with self._lock:
                self._holders.subtract(cards)
