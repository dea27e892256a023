"""Messages made fit for tables and pages, which are passed around: nothing of this machine stays in them."""

import re
from pathlib import Path

_FOLDERS = re.compile(r"""(?<![^\s'"`(=\[])~?(?:/[^\s/'"`,;:)]+)+(?=/[^\s/])""")
_VARIABLE = r"\b(?:(?:ADIOS|CUDA|HF|MKL|NUMBA|OMP|PYTORCH|SLURM|TORCH|XDG)_[A-Z_]+|[A-Z]+_[A-Z_]+(?==))"


def without_folders(text: str) -> str:
    """Paths are given from the working folder, or else by their last name."""
    if "/" not in text:
        return text
    for folder, short in (Path.cwd(), ""), (Path.home(), "~/"):
        if folder != folder.parent:
            text = re.sub(rf"(?<![\w.:/-]){re.escape(str(folder))}/", short, text)
    return _FOLDERS.sub("…", text)


def for_a_footnote(message: str) -> str:
    """Also without the asides and the sentences that name an environment variable."""
    sentences = re.split(r"(?<=[.?])\s+", re.sub(rf" \({_VARIABLE}[^)]*\)", "", without_folders(message)))
    return " ".join(sentence for sentence in sentences if not re.search(_VARIABLE, sentence))
