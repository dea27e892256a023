"""URL Reputation, cut to the shape of the SSFL challenge."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np
from tqdm import tqdm

from benchmarks.data.archives import base_name, reporting_damage, scratch_folder
from benchmarks.data.catalogue import Entry, one_input
from benchmarks.data.recipes import svmlight
from benchmarks.data.rows import BinaryRows
from benchmarks.data.split import shuffled
from benchmarks.errors import UserError

PARTS = ("train", "test", "unlabelled")
DAY = re.compile(r"Day\d+\.svm")


def build(entry: Entry, files: dict[str, Path], work: Path) -> BinaryRows:
    archive, cut_to = one_input(entry, files), entry.get("cut_to", {})
    if cut_to.keys() != {*PARTS, "features"}:
        raise UserError(
            "The recipe url_reputation needs `cut_to`, with train, test, unlabelled and features."
        )
    n_rows = sum(1 for _ in tqdm(_lines(archive), desc="Counting rows", mininterval=5))
    ends = np.cumsum([cut_to[part] for part in PARTS])
    if n_rows < ends[-1]:
        raise UserError(f"{archive} has {n_rows:,} rows, fewer than the {ends[-1]:,} that `cut_to` asks for.")
    part_of_row = np.searchsorted(ends, shuffled(n_rows), side="right")

    with scratch_folder(work) as folder:
        sampled = {part: folder / f"{part}.svm" for part in PARTS}
        with ExitStack() as stack:
            outputs = [stack.enter_context(path.open("wb")) for path in sampled.values()]
            lines = tqdm(_lines(archive), desc="Sampling rows", total=n_rows, mininterval=5)
            for line, part in zip(lines, part_of_row, strict=True):
                if part < len(PARTS):
                    outputs[part].write(line + b"\n")
        # Either base will do: a column that no row uses is dropped below.
        rows = svmlight.build({**sampled, "index_base": 0}, {}, work)

    counts = np.bincount(rows.X.indices, minlength=rows.X.shape[1])
    counts -= np.bincount(rows.X[rows.split[1]].indices, minlength=rows.X.shape[1])  # test has no say
    commonest = np.argsort(-counts, kind="stable")[: min(cut_to["features"], np.count_nonzero(counts))]
    rows.X = rows.X[:, np.sort(commonest)]
    rows.notes.append(
        f"A fixed random {ends[-1]:,} of {n_rows:,} rows, and the {len(commonest):,} features "
        "most frequent outside test."
    )
    return rows


def _lines(archive: Path) -> Iterator[bytes]:
    """Every row of every day, streamed from the tar inside the zip."""
    with reporting_damage(archive), zipfile.ZipFile(archive) as outer:
        inner = [name for name in outer.namelist() if base_name(name) == "url_svmlight.tar.gz"]
        if not inner:
            raise UserError(f"{archive} holds no file named url_svmlight.tar.gz.")
        with outer.open(inner[0]) as packed:
            for day in _days(packed):
                yield from filter(None, map(bytes.strip, day.read().splitlines()))


def _days(packed: IO[bytes]) -> Iterator[IO[bytes]]:
    with tarfile.open(fileobj=packed, mode="r|gz") as tar:
        for member in tar:
            if member.isfile() and DAY.fullmatch(base_name(member.name)) and (day := tar.extractfile(member)):
                yield day
