"""The SSFL challenge's own files, with its own split."""

from pathlib import Path

from benchmarks.data.archives import UNPACKED, extract
from benchmarks.data.catalogue import Entry, inputs
from benchmarks.data.recipes import svmlight
from benchmarks.data.rows import Rows
from benchmarks.errors import UserError

# The svmlight files carry a dummy label; the real ones are in files of their own.
MEMBERS = {
    "train": "public_train_data.svmlight.dat",
    "test": "public_test_data.svmlight.dat",
    "unlabelled": "unlabeled_data.svmlight.dat",
    "train_labels": "public_train.labels.dat",
}


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    if len(given := inputs(entry, files)) != 2:
        raise UserError("For ssfl, `path` lists the challenge's archive and then its file of test labels.")
    archive, test_labels = given
    unpacked = dict(zip(MEMBERS, extract(archive, list(MEMBERS.values()), work / UNPACKED), strict=True))
    return svmlight.build(unpacked | {"test_labels": test_labels, "ignore_repeats": True}, {}, work)
