"""Putting generated sources on the host, and the catalogue's entries that lead there."""

import gzip
import hashlib
import pickle
import random
from pathlib import Path
from typing import Any

from benchmarks.data.catalogue import Entry
from scripts.rehearsal.host import Host
from scripts.rehearsal.sources import SOURCES


def stage(name: str, entry: Entry, host: Host) -> Entry:
    """The changes to `entry`. Its first source stays as it is, but for its addresses and hashes."""
    generate, cut = SOURCES[name]
    made, real = generate(cut), entry["sources"][0]
    files = {}
    for file, spec in real["files"].items():
        content = host.files[f"/{name}/{file}"] = made.files[file]
        pin = {"sha256": hashlib.sha256(content).hexdigest()} if "sha256" in spec else {}
        files[file] = {"urls": [f"{host.url}/{name}/{file}"], **pin}
    costs = {key: entry["expected"][key] / cut for key in ("download_mb", "disk_mb", "prepare_seconds")}
    return made.changes | {
        "generated": True,
        "comparable": False,
        "credit": f"Generated in the form of {name}, with 1/{cut} of its rows",
        "cost": f"Here its files are generated, with 1/{cut} of the rows.",
        "expected": costs,
        "sources": [real | {"files": files}],
    }


def stage_protocol(settings: dict[str, Any], entries: dict[str, Entry], host: Host) -> dict[str, Any]:
    """The changes to an experiment that follows the authors: its test rows cut down, and orders made up."""
    test_rows = {
        name: [row // SOURCES[name][1] for row in rows] for name, rows in settings["test_rows"].items()
    }
    orders = {}
    for name, (file,) in settings["orders"].items():
        n_labels = entries[name]["shape"]["labels"]
        order = random.Random(0).sample(range(n_labels), n_labels)
        content = host.files[f"/orders/{file}"] = gzip.compress(pickle.dumps(order, protocol=2), mtime=0)
        sha256 = hashlib.sha256(content).hexdigest()
        orders[name] = {file: {"sha256": sha256, "urls": [f"{host.url}/orders/{file}"]}}
    return {"test_rows": test_rows, "orders": orders}


def save_encoder(folder: Path) -> None:
    """A tiny untrained network with GoogLeNet's 1,024 outputs, whose own would take most of the time."""
    import torch
    import transformers

    torch.manual_seed(0)
    layers: dict[str, Any] = {"embedding_size": 8, "hidden_sizes": [8, 1024], "depths": [1, 1]}
    transformers.ResNetModel(transformers.ResNetConfig(**layers)).save_pretrained(folder)
    processor = '{"image_processor_type": "ConvNextImageProcessor", "size": {"shortest_edge": 32}}'
    (folder / "preprocessor_config.json").write_text(processor, encoding="utf-8")
