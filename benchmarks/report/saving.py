"""Saving a figure as a PDF and a PNG, for the price of one drawing, with the LaTeX that shows it."""

from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib as mpl
import pypdfium2
from fontTools import subset
from matplotlib.figure import Figure
from PIL.PngImagePlugin import PngInfo

from benchmarks.records import storage
from benchmarks.report.layout import POINTS_AN_INCH
from benchmarks.report.style import COLUMN
from benchmarks.tables import latex

# Without dates or versions, the same results give the same bytes.
_METADATA = {"CreationDate": None, "Creator": None, "Producer": None}


def _bare_font(*arguments: Any, load: Any = subset.load_font, **options: Any) -> Any:
    """A PDF numbers and places each glyph itself. Cutting down a font's tables for that takes long."""
    font = load(*arguments, **options)
    if "glyf" in font:
        font.setGlyphOrder([".notdef", *map("g{}".format, range(1, font["maxp"].numGlyphs))])
    for table in ("GDEF", "GPOS", "GSUB", "MATH", "kern", "post"):
        if table in font:
            del font[table]
    # Of its several maps from characters to glyphs, the last is the widest.
    font["cmap"].tables = [table for table in font["cmap"].tables if table.isUnicode()][-1:]
    return font


def save(figure: Figure, folder: Path, name: str) -> None:
    """Call it inside `style.applied`."""
    pdf = folder / f"{name}.pdf"
    with storage.atomic(pdf) as scratch, patch.object(subset, "load_font", _bare_font):
        figure.savefig(scratch, metadata=_METADATA)

    title, _, caption = str(figure.get_label()).partition("\n")
    words, is_wide = f"{title}. {caption}" if title else caption, figure.get_figwidth() > 1.2 * COLUMN
    storage.write_text(folder / f"{name}.tex", latex.figure(name, words, is_wide=is_wide))
    about = PngInfo()  # The page reads these, also of a figure that an earlier drawing left.
    about.add_text("Title", title)
    about.add_text("Description", caption)

    # Rendering the PDF is many times quicker than having Matplotlib draw the figure again.
    dpi = figure.dpi if mpl.rcParams["savefig.dpi"] == "figure" else mpl.rcParams["savefig.dpi"]
    opacity = 0 if mpl.rcParams["savefig.transparent"] else 255
    page = pypdfium2.PdfDocument(pdf.read_bytes())[0]
    picture = page.render(scale=dpi / POINTS_AN_INCH, fill_color=(255, 255, 255, opacity)).to_pil()
    with storage.atomic(folder / f"{name}.png") as scratch:
        picture.save(scratch, dpi=(dpi, dpi), compress_level=1, pnginfo=about)
