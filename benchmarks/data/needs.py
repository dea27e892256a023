"""What a dataset needs besides its files: libraries, and the weights of an encoder.

Nothing here imports what it looks for.
"""

import ctypes.util
import importlib.util
import os
import sys
from importlib import metadata
from pathlib import Path

from benchmarks.data.catalogue import Entry, recipe_of

FITTED_ENCODERS = ("tfidf", "doc2vec")  # Of text. Any other encoder is pretrained.
IMAGE_ENCODER = "microsoft/resnet-50"
# What transformers and sentence-transformers read of a model. None of it is code or pickle.
MODEL_FILES = ["config*.json", "*_config.json", "modules.json", "model*.safetensors*"]
MODEL_FILES += ["tokenizer.json", "*tokens*.json", "vocab.*", "merges.txt", "*.model"]
MODEL_FILES += ["[0-9]_*/*.json", "[0-9]_*/*.safetensors"]
GOOGLENET_WEIGHTS = "googlenet-1378be20.pth"
GOOGLENET_FOLDER = "sun2012"  # Of the downloads, whichever dataset is encoded.
GOOGLENET: Entry = {
    "files": {
        GOOGLENET_WEIGHTS: {
            "sha256": "1378be20a8e875cf1568b8a71654e704449655e34711a959a38b04fb34905cef",
            "urls": [f"https://download.pytorch.org/models/{GOOGLENET_WEIGHTS}"],
        }
    }
}
OTHER_ENCODER = f"or set `encoder` to a Hugging Face model, such as {IMAGE_ENCODER}"


def has_pictures(entry: Entry) -> bool:
    return "images" in entry or recipe_of(entry) == "sun2012"


def encoder_of(entry: Entry) -> str:
    """What encodes the entry's texts or pictures, if it turns out to have any. The papers' keep theirs."""
    if "encoder" in entry:
        return entry["encoder"]
    if has_pictures(entry):
        return IMAGE_ENCODER if "images" in entry else "googlenet"
    is_doc2vec = recipe_of(entry) in ("bioasq", "pubmed") or entry.keys() & {"dimensions", "epochs"}
    return "doc2vec" if is_doc2vec else "tfidf"


def network_of(entry: Entry) -> str | None:
    """The entry's encoder, if that is a pretrained network."""
    return None if (encoder := encoder_of(entry)) in FITTED_ENCODERS else encoder


def model_files(weights: Path) -> list[Path]:
    """Those of a model's folder that decide its vectors."""
    if weights.is_file():
        return [weights]
    return sorted({file for pattern in MODEL_FILES for file in weights.glob(pattern) if file.is_file()})


def lacking(entry: Entry, source: Entry) -> str:
    """What must be installed before the entry can be prepared from this source, and how; or nothing."""
    entry = entry | source.get("settings", {})
    steps = [_rar()] if "libarchive" in source.get("needs", []) else []
    if (encoder := encoder_of(entry)) == "googlenet":
        steps.append(_torchvision())
    elif encoder == "doc2vec":
        steps.append(_gensim())
    elif has_pictures(entry) and not _is_installed("transformers"):
        steps.append("transformers: pip install transformers (the `images` extra)")
    elif network_of(entry) and not has_pictures(entry) and not _is_installed("sentence_transformers"):
        steps.append("sentence-transformers: pip install sentence-transformers (the `sentences` extra)")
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
