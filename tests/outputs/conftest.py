import pytest
from PIL import Image

from benchmarks.records import locations
from benchmarks.report import saving
from tests.tables.made_up import MadeUp

SCORES = {"macro_f1": 0.4, "micro_f1": 0.5, "p@1": 0.6, "p@5": 0.3}


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(locations, "reference", lambda: tmp_path / "no-reference")


@pytest.fixture
def run(tmp_path):
    """Two rows of Table 4."""
    made_up = MadeUp(tmp_path / "results/quick")
    for method in ("br", "plst"):
        add(made_up, method)
    return made_up


@pytest.fixture
def saved(monkeypatch):
    """The names of the figures that are saved, which takes no time here."""
    names = []

    def save(figure, folder, name):
        names.append(name)
        folder.mkdir(exist_ok=True)
        Image.new("L", (1, 1), len(names)).save(folder / f"{name}.png")
        (folder / f"{name}.pdf").write_text(f"drawing {len(names)}")

    monkeypatch.setattr(saving, "save", save)
    return names


def add(made_up, method, experiment="table4", **how):
    name = f"records/d/{method}/{experiment}-{len(made_up.index['cells'])}.json"
    made_up.add(experiment, "d", method, SCORES, name=name, **how)
    return made_up.load()


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def put(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
