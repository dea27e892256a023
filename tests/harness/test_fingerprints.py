"""What a fingerprint of code sees, and what it does not."""

import ast

import pytest

from benchmarks.planning import fingerprints
from benchmarks.planning.syntax import essentials

SOURCE = '''
"""A method."""
import logging

logger = logging.getLogger(__name__)


class Method:
    citation = "Someone 2016"

    def fit(self, X, rule="adaptive"):
        assert X.ndim == 2, "two dimensions"
        if not len(X):
            raise ValueError(f"No rows in {X!r}.")
        logger.info("Fitting %d rows.", len(X))
        self.name_ = f"{rule:>{10}}é" "s" f"{1.5:.1f}"
        match rule:
            case "fixed" | None:
                return [x async for x in X if (y := x)]
        return X[1:, ::2] @ (0.5, 1e-3, b"a", ...)
'''


def fingerprint(source):
    return fingerprints.digest(essentials(ast.parse(source), []))


def test_every_python_gives_the_same_fingerprint():
    assert fingerprint(SOURCE) == "332e5dbe0905e2fd"


@pytest.mark.parametrize(
    ("before", "after", "matters"),
    [
        ("A method.", "Another docstring.", False),
        ("Someone 2016", "Someone else", False),
        ("    citation", '    display_name: str = "Mine"\n    citation', False),
        ("two dimensions", "a matrix", False),
        ('f"No rows in {X!r}."', '"Empty."', False),
        ("Fitting %d", "Training on %d", False),
        ("        match", '        print("here", X)  # A comment.\n        match', False),
        ("        match", "        print(X.pop())\n        match", True),
        ("ValueError", "StopIteration", True),
        ("== 2", "== 3", True),
        ('"adaptive"', '"tuned"', True),
        ("0.5", "0.6", True),
        ("1e-3", "0", True),
        ("::2", "2:", True),
        ("é", "e", True),
    ],
)
def test_only_an_edit_that_could_change_a_result_counts(before, after, matters):
    assert before in SOURCE
    assert (fingerprint(SOURCE.replace(before, after)) != fingerprint(SOURCE)) == matters


def test_a_users_helper_is_told_from_the_built_in_one_of_its_name(tmp_path):
    (folder := tmp_path / "baselines").mkdir()
    (folder / "mine.py").write_text("from . import prior\nfrom baselines.prior import *\n")
    (folder / "prior.py").write_text("import numba\n")
    code = fingerprints.code(folder / "mine.py", harness="jobs/fits/")
    assert {"./baselines/mine.py", "./baselines/prior.py", "baselines/prior.py"} <= code.files.keys()
    assert "numba" in code.versions and not code.is_edited()
    (folder / "prior.py").write_text("import numba\nFACTOR = 2\n")
    assert code.is_edited()


def test_plumbing_and_saving_are_outside_a_fit():
    files = fingerprints.code("benchmarks.jobs.fits.multilabel", "baselines.MLP", harness="jobs/fits/").files
    assert "adios/training.py" in files and not [name for name in files if "saving" in name]
    assert {name.rpartition("/")[0] for name in files if "benchmarks" in name} == {"benchmarks/jobs/fits"}
