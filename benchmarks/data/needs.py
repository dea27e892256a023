"""What a dataset needs besides its files: libraries, and the weights of an image encoder.

Nothing here imports what it looks for.
"""

import ctypes.util
import importlib.metadata
import importlib.util
import os
import sys
from collections.abc import Iterable

from benchmarks.data.catalogue import Entry, recipe_module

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
    return entry.get("encoder", "googlenet") if recipe_module(entry).endswith(".sun2012") else None


def lacking(entry: Entry, source: Entry | None = None) -> str:
    """What must be installed before the entry can be prepared from this source, and how; or nothing."""
    entry = entry | (source or {}).get("settings", {})
    modules = [*_modules(entry), *(source or {}).get("needs", [])]
    return " and ".join(f"needs {step}" for step in map(_step_to_install, modules) if step)


def _modules(entry: Entry) -> Iterable[str]:
    if encoder := encoder_of(entry):
        return ["torchvision" if encoder == "googlenet" else "transformers"]
    return ["gensim"] if recipe_module(entry).endswith((".bioasq", ".pubmed", ".text")) else []


def _step_to_install(module: str) -> str | None:
    if importlib.util.find_spec(module) is not None:
        # As the binding itself looks for it.
        if module == "libarchive" and not (os.getenv("LIBARCHIVE") or ctypes.util.find_library("archive")):
            return "the system's libarchive: apt install libarchive-dev, or conda install libarchive"
        return None
    if module == "gensim" and sys.version_info >= (3, 14):
        return "gensim, which is built for Python 3.13 at most: make PYTHON=python3.13, with no .venv yet"
    if module == "torchvision":
        torch = importlib.metadata.version("torch")
        return f"torchvision: pip install torchvision torch=={torch} (the `googlenet` extra), {OTHER_ENCODER}"
    package, extra = {
        "gensim": ("gensim", "text"),
        "libarchive": ("libarchive-c rarfile", "rar"),
        "transformers": ("transformers", "images"),
    }[module]
    return f"{module}: pip install {package} (the `{extra}` extra)"
