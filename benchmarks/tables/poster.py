"""What the poster's tables have in common: one block a dataset, and the poster's value beside ours."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from benchmarks.analysis.columns import Column
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.pipelines import Pipeline
from benchmarks.records.formats import folds_of
from benchmarks.tables import values
from benchmarks.tables.model import Block, Note, Row, Table
from benchmarks.tables.sentences import say, told

AUC = Column("auc", percent=False, digits=4)


def table(
    frame: Frame, name: str, header: list[str], rows: Callable[[Fits], Iterable[Row]]
) -> dict[str, Table]:
    """From the `rows` of each dataset's fits. Its words are the macro `name` of `poster.txt`."""
    fits, blocks = frame.fits(name), []
    for dataset, own in fits.by("dataset").items():
        heading = values.dataset_label(frame, dataset)
        if not frame.is_papers(dataset):
            heading = replace(heading, notes=(Note(say("poster.other_data", dataset)),))
        if len(folds_of(frame.datasets[dataset])) > 1:
            heading = replace(heading, notes=(*heading.notes, Note(say("poster.reused_rows", dataset))))
        blocks.append(Block(list(rows(own)), heading))
    return {
        name: told(header, blocks + values.unavailable(frame, name, fits, "binary"), f"poster.{name}", frame)
    }


def described(pipeline: Pipeline, fits: Fits) -> Row:
    """The columns "Kernel", "T" and "I_sample"."""
    rounds, landmarks = (
        values.number(n) if n else values.NOT_APPLICABLE for n in (pipeline.rounds, pipeline.landmarks)
    )
    if fewer := set(filter(None, (e.facts.get("fewer_landmarks", {}).get(e.part) for e in fits.done))):
        landmarks = replace(landmarks, notes=(Note(say("poster.fewer_landmarks", fits.dataset, max(fewer))),))
    return [values.label(pipeline.kernel, fits), rounds, landmarks]
