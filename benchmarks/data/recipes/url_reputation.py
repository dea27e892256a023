"""URL Reputation, cut to the shape of the SSFL challenge."""

import tarfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.data.archives import UNPACKED, extract, reporting_damage
from benchmarks.data.catalogue import Entry, one_input
from benchmarks.data.recipes import svmlight
from benchmarks.data.rows import Rows
from benchmarks.data.split import BINARY_PARTS, shuffled
from benchmarks.errors import UserError


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    archive, cut_to = one_input(entry, files), entry.get("cut_to", {})
    if cut_to.keys() != {*BINARY_PARTS, "features"}:
        raise UserError(
            "The recipe url_reputation needs `cut_to`, with train, test, unlabelled and features."
        )
    [days] = extract(archive, ["url_svmlight.tar.gz"], work / UNPACKED)
    with reporting_damage(archive):
        n_rows = sum(1 for _ in tqdm(_lines(days), desc="Counting rows", mininterval=5))
    ends = np.cumsum([cut_to[part] for part in BINARY_PARTS])
    if n_rows < ends[-1]:
        raise UserError(f"{archive} has {n_rows:,} rows, fewer than the {ends[-1]:,} that `cut_to` asks for.")
    part_of_row = np.searchsorted(ends, shuffled(n_rows), side="right")

    sampled = {part: days.with_name(f"{part}.svm") for part in BINARY_PARTS}
    with ExitStack() as stack:
        outputs = [stack.enter_context(path.open("wb")) for path in sampled.values()]
        lines = tqdm(_lines(days), desc="Sampling rows", total=n_rows, mininterval=5)
        for line, part in zip(lines, part_of_row, strict=True):
            if part < len(outputs):
                outputs[part].write(line + b"\n")
    days.unlink()
    # Either base will do: a column that no row uses is dropped below.
    rows = svmlight.build({**sampled, "index_base": 0, "ignore_repeats": True}, {}, work)

    counts = np.bincount(rows.X.indices, minlength=rows.X.shape[1])
    counts -= np.bincount(rows.X[rows.split[1]].indices, minlength=rows.X.shape[1])  # test has no say
    commonest = np.argsort(-counts, kind="stable")[: min(cut_to["features"], np.count_nonzero(counts))]
    rows.X = rows.X[:, np.sort(commonest)]
    rows.notes.append(
        f"A fixed random {ends[-1]:,} of {n_rows:,} rows, and the {len(commonest):,} features "
        "most frequent outside test."
    )
    return rows


def _lines(days: Path) -> Iterator[bytes]:
    with tarfile.open(days, "r|gz") as tar:
        for member in tar:
            if (
                member.isfile()
                and Path(member.name).match("Day[0-9]*.svm")
                and (day := tar.extractfile(member))
            ):
                yield from filter(None, map(bytes.strip, day.read().splitlines()))
