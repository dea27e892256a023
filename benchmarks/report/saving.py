"""Saving a figure as a PDF and a PNG, for the price of one drawing."""

from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib as mpl
import pypdfium2
from fontTools import subset
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.records import storage

# Without dates or versions, the same results give the same bytes.
_METADATA = {"CreationDate": None, "Creator": None, "Producer": None}
_POINTS_AN_INCH = 72


def _without_layout_tables(*arguments: Any, load: Any = subset.load_font, **options: Any) -> Any:
    """A PDF places each glyph itself, and cutting a font's rules for that down to size takes long."""
    font = load(*arguments, **options)
    for table in ("GDEF", "GPOS", "GSUB", "MATH", "kern"):
        if table in font:
            del font[table]
    return font


def save(figure: Figure, folder: Path, name: str) -> None:
    """Call it inside `style.applied`."""
    if engine := figure.get_layout_engine():
        for axes in figure.axes:
            _spare_measuring(axes)
        engine.execute(figure)
        figure.set_layout_engine(None)  # With any engine, even "none", savefig draws twice.
    pdf = folder / f"{name}.pdf"
    with storage.atomic(pdf) as scratch, patch.object(subset, "load_font", _without_layout_tables):
        figure.savefig(scratch, metadata=_METADATA)

    # Rendering the PDF is many times quicker than having Matplotlib draw the figure again.
    dpi = figure.dpi if mpl.rcParams["savefig.dpi"] == "figure" else mpl.rcParams["savefig.dpi"]
    opacity = 0 if mpl.rcParams["savefig.transparent"] else 255
    page = pypdfium2.PdfDocument(pdf.read_bytes())[0]
    picture = page.render(scale=dpi / _POINTS_AN_INCH, fill_color=(255, 255, 255, opacity)).to_pil()
    with storage.atomic(folder / f"{name}.png") as scratch:
        picture.save(scratch, dpi=(dpi, dpi), compress_level=1)


def _spare_measuring(axes: Axes) -> None:
    """Matplotlib would go through every tick again for each spine, and for each label, even an empty one."""
    axes.spines[:].set_in_layout(False)
    for axis in (axes.xaxis, axes.yaxis):
        if not axis.get_label_text():
            axis.set_label_coords(0, 0)
