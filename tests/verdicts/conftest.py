import pytest

from benchmarks.records import locations


@pytest.fixture(autouse=True)
def reference_folder(tmp_path, monkeypatch):
    """Where the reference run is sought. Nothing is there unless the test puts it there."""
    folder = tmp_path / "reference"
    monkeypatch.setattr(locations, "reference", lambda: folder)
    return folder
