import json
from pathlib import Path

import pytest
import yaml

from benchmarks.data.fetch import fetch
from benchmarks.data.prepare import prepare

CONFIG = Path(__file__).parents[2] / "workflow" / "config"
CATALOGUE = json.dumps(yaml.safe_load((CONFIG / "datasets.yaml").read_text(encoding="utf-8"))["datasets"])


@pytest.fixture(autouse=True)
def offline_with_no_mirror(monkeypatch):
    monkeypatch.setenv("ADIOS_OFFLINE", "1")
    monkeypatch.setenv("ADIOS_DATA_MIRROR", "")


@pytest.fixture
def real(mirror, monkeypatch, offline_with_no_mirror):
    monkeypatch.setenv("ADIOS_DATA_MIRROR", str(mirror))
    return mirror


@pytest.fixture
def catalogue():
    return json.loads(CATALOGUE)


@pytest.fixture(scope="session")
def schema():
    return yaml.safe_load((CONFIG / "dataset.schema.yaml").read_text(encoding="utf-8"))


@pytest.fixture
def made(tmp_path, catalogue):
    """Fetch and prepare a dataset, with changes to its entry, and return its summary and folder."""

    def make(name="own", **changes):
        changes = {key: str(value) if isinstance(value, Path) else value for key, value in changes.items()}
        entry = catalogue.get(name, {}) | changes
        folder = tmp_path / "prepared" / name
        return prepare(name, entry, fetch(name, entry, tmp_path / "cache"), folder), folder

    return make


@pytest.fixture
def supply(tmp_path, catalogue):
    """Put a made-up file in the cache under a real file's name, and unpin that name."""

    def put(name, file, content):
        for source in catalogue[name]["sources"]:
            source["files"].get(file, {}).pop("sha256", None)
        path = tmp_path / "cache" / name / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return put
