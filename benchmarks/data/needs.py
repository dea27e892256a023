"""What a dataset needs besides its files: libraries, and the weights of an image encoder.

Nothing here imports what it looks for.
"""

import ctypes.util
import importlib.util
import os
import sys
from importlib import metadata

from benchmarks.data.catalogue import Entry, recipe_of

DEFAULT_ENCODER = "googlenet"
GOOGLENET_WEIGHTS = "googlenet-1378be20.pth"
GOOGLENET: Entry = {
    "files": {
        GOOGLENET_WEIGHTS: {
            "sha256": "1378be20a8e875cf1568b8a71654e704449655e34711a959a38b04fb34905cef",
            "urls": [f"https://download.pytorch.org/models/{GOOGLENET_WEIGHTS}"],
        }
    }
}
OTHER_ENCODER = "or set `encoder` to a Hugging Face model, such as microsoft/resnet-50"


def encoder_of(entry: Entry) -> str | None:
    return entry.get("encoder", DEFAULT_ENCODER) if recipe_of(entry) == "sun2012" else None


def lacking(entry: Entry, source: Entry) -> str:
    """What must be installed before the entry can be prepared from this source, and how; or nothing."""
    entry = entry | source.get("settings", {})
    steps = [_rar()] if "libarchive" in source.get("needs", []) else []
    if (encoder := encoder_of(entry)) == "googlenet":
        steps.append(_torchvision())
    elif encoder and not _is_installed("transformers"):
        steps.append("transformers: pip install transformers (the `images` extra)")
    elif recipe_of(entry) in ("bioasq", "pubmed") or "text" in entry:
        steps.append(_gensim())
    return " and ".join(f"needs {step}" for step in steps if step)


def _is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def _gensim() -> str:
    if _is_installed("gensim"):
        return ""
    if sys.version_info >= (3, 14):
        return "gensim, which is built for Python 3.13 at most: delete .venv, and run make PYTHON=python3.13"
    return "gensim: pip install gensim (the `text` extra)"


def _rar() -> str:
    if not (_is_installed("libarchive") and _is_installed("rarfile")):
        return "a RAR reader: pip install libarchive-c rarfile (the `rar` extra)"
    if not (os.getenv("LIBARCHIVE") or ctypes.util.find_library("archive")):  # As its binding looks for it.
        return "the system's libarchive: apt install libarchive-dev, or conda install libarchive"
    return ""


def _torchvision() -> str:
    torch, is_installed = metadata.version("torch"), _is_installed("torchvision")
    # Linux's plain torchvision is built for CUDA, and cannot be imported beside a torch that is not.
    needs_cpu_build = sys.platform == "linux" and torch.endswith("+cpu")
    if is_installed and (not needs_cpu_build or "+" in metadata.version("torchvision")):
        return ""
    install = f"pip install torchvision torch=={torch}"
    if needs_cpu_build:
        build = f"the CPU build of torchvision, in place of any other: uv {install} --torch-backend cpu"
        return f"{build}, {OTHER_ENCODER}"
    return f"torchvision: {install} (the `googlenet` extra), {OTHER_ENCODER}"
