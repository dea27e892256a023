"""Messages made fit for tables and pages, which are passed around: nothing of this machine stays in them."""

import re

from benchmarks.records.paths import without_folders

_VARIABLE = r"\b(?:(?:ADIOS|CUDA|HF|MKL|NUMBA|OMP|PYTORCH|SLURM|TORCH|XDG)_[A-Z_]+|[A-Z]+_[A-Z_]+(?==))"


def for_a_footnote(message: str) -> str:
    """Also without the asides and the sentences that name an environment variable."""
    sentences = re.split(r"(?<=[.?])\s+", re.sub(rf" \({_VARIABLE}[^)]*\)", "", without_folders(message)))
    return " ".join(sentence for sentence in sentences if not re.search(_VARIABLE, sentence))
