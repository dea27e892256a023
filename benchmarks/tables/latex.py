"""A table as LaTeX: plain ASCII, which needs the booktabs package and nothing else."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from textwrap import wrap
from typing import TypeVar

from jinja2 import Environment, PackageLoader

from benchmarks.tables.model import Block, Row, Table, Value

T = TypeVar("T")

_LINES_A_PAGE = 36  # A float cannot break, so a longer table becomes several.
_LONG_TEXT = 32  # Characters: a column with more wraps.
# Characters, roughly: across one of a paper's two columns, across a plain article, and across both columns.
_COLUMN, _LINE, _BOTH_COLUMNS = 52, 78, 112

_MATHS = dict(
    zip(
        "±×→←−≠≤≥≈·⟨⟩′∞αβγδεηθλμνπρστφχψωΓΔΘΛΣΦΨΩ",
        r"""\pm \times \rightarrow \leftarrow - \neq \leq \geq \approx \cdot \langle \rangle {}' \infty
        \alpha \beta \gamma \delta \epsilon \eta \theta \lambda \mu \nu \pi \rho \sigma \tau \phi \chi
        \psi \omega \Gamma \Delta \Theta \Lambda \Sigma \Phi \Psi \Omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
_COMMANDS = dict(
    zip(
        "\\~^<>|`†‡§¶…–—‘’“”ßæÆœŒøØłŁı",
        """textbackslash textasciitilde textasciicircum textless textgreater textbar textasciigrave dag ddag
        S P dots textendash textemdash textquoteleft textquoteright textquotedblleft textquotedblright
        ss ae AE oe OE o O l L i""".split(),  # noqa: SIM905
        strict=True,
    )
)
_CHARACTERS = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row these would be taken for arguments of the line break before it.
    | {character: f"{{{character}}}" for character in "[*"}
    | {character: f"${command}$" for character, command in _MATHS.items()}
    | {character: f"\\{command}{{}}" for character, command in _COMMANDS.items()}
    | {'"': r"\texttt{\char34}", "²": "$^2$", "\u00a0": "~"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def render(table: Table, label: str = "") -> str:
    """Its label is `tab:` and `label`. In a paper of two columns, it takes both unless it fits one."""
    n_lines = len(table.rows) + len(table.blocks) + sum(1 + len(n.text) // _COLUMN for n in table.footnotes)
    is_wide = sum(_widths(table)) > _COLUMN or n_lines > 1.4 * _LINES_A_PAGE
    tabulars = [each for places in _side_by_side(table) for each in _tabulars(table, places)]
    pages = _filled(tabulars, itemgetter("lines"), _LINES_A_PAGE)
    return _float("table.tex", table.title, label, is_wide=is_wide, table=table, pages=pages, marks=_marks)


def figure(name: str, caption: str, *, is_wide: bool) -> str:
    """The float that shows `name`.pdf. Its label is `fig:` and `name`."""
    return _float("figure.tex", caption, name, is_wide=is_wide, name=name)


def _float(file: str, caption: str, label: str, *, is_wide: bool, **more: object) -> str:
    caption = re.sub(r"^(Table|Figure) \d\. ", "", caption)  # LaTeX gives it a number of its own.
    label = re.sub(r"[^\w.+@-]", "", label, flags=re.ASCII)
    template = _environment().get_template(file)
    return template.render(more, caption=caption, label=label, star="*" if is_wide else "")


@cache
def escape(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # Doubled, these would join into one sign.


def _character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if not character.isprintable():
        return " "
    if character.isascii():
        return character
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}]"  # pdfLaTeX has no glyph for it.


def _side_by_side(table: Table) -> Iterator[list[int]]:
    """The places of the columns, in groups of about one width. Each repeats the columns that name a row."""
    widths = [width if width <= _LONG_TEXT else _LONG_TEXT // 2 for width in _widths(table)]
    n_names = 1 + next((place for place, numeric in enumerate(table.numeric) if not numeric), 0)
    others, room = range(n_names, len(widths)), _BOTH_COLUMNS - sum(widths[:n_names])
    n_groups = len(list(_filled(others, widths.__getitem__, room)))
    while room > 0 and len(list(_filled(others, widths.__getitem__, room - 1))) == n_groups:
        room -= 1
    return ([*range(n_names), *group] for group in _filled(others, widths.__getitem__, room))


def _tabulars(table: Table, places: list[int]) -> Iterator[dict]:
    """Those columns, cut to the height of a page."""
    blocks = [Block([[row[n] for n in places] for row in each.rows], each.heading) for each in table.blocks]
    table = Table(table.title, [table.header[n] for n in places], blocks)
    shares = _shares(_widths(table))
    kinds = [
        "r" if numeric else rf"p{{{share:.2f}\linewidth}}" if share else "l"
        for share, numeric in zip(shares, table.numeric, strict=True)
    ]
    spreads = [max((value.spread_text for value in column), key=len, default="") for column in table.columns]
    shared = {"header": table.header, "kinds": kinds, "cells": lambda row: map(_cell, row, kinds, spreads)}

    def lines(row: Row) -> int:
        wrapped = (wrap(str(v), int(share * _LINE)) for v, share in zip(row, shares, strict=True) if share)
        return max([1, *map(len, wrapped)])

    def height(piece: Block) -> int:
        return 1 + sum(map(lines, piece.rows))

    pieces = [Block(rows, b.heading) for b in blocks for rows in _filled(b.rows, lines, _LINES_A_PAGE)]
    for own in _filled(pieces, height, _LINES_A_PAGE):
        yield shared | {"blocks": own, "lines": 1 + sum(map(height, own))}


def _filled(items: Sequence[T], height: Callable[[T], int], room: int) -> Iterator[list[T]]:
    """The items in order, as many together as there is room for."""
    page: list[T] = []
    used = 0
    for item in items:
        used += height(item)
        if page and used > room:
            yield page
            page, used = [], height(item)
        page.append(item)
    yield page


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("benchmarks.tables"),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        line_statement_prefix="##",
    )
    environment.filters["tex"] = escape
    return environment


def _widths(table: Table) -> list[int]:
    """In characters, with the space between columns."""
    return [
        max(len(str(value)) for value in (f"{name} ", *column)) + (not numeric)
        for name, column, numeric in zip(table.header, table.columns, table.numeric, strict=True)
    ]


def _shares(widths: list[int]) -> list[float]:
    """Columns of long text wrap, and share what the others leave of the line. The others have 0."""
    left = 1 - sum(width + 2 for width in widths if width <= _LONG_TEXT) / _LINE
    share = max(left / max(sum(width > _LONG_TEXT for width in widths), 1) - 2 / _LINE, 0.18)
    return [share if width > _LONG_TEXT else 0 for width in widths]


def _cell(value: Value, kind: str, widest_spread: str) -> str:
    text, marks = escape(value.text), _marks(value)
    text = rf"\textbf{{{text}}}" if value.bold else text
    text = rf"\textit{{{text}}}" if value.published else text
    if kind != "r":  # \raggedright would take over the \\ that ends the row.
        return text + marks if kind == "l" else rf"\rightskip=0pt plus 1fil\relax {text}{marks}"
    if widest_spread and value.number is not None:
        spread = rf"{{\scriptsize\,$\pm$\,{value.spread_text or widest_spread}}}"
        text += rf"\phantom{spread}" if value.spread is None else spread  # So that digits line up.
    return rf"{text}\rlap{{{marks}}}" if marks else text


def _marks(value: Value) -> str:
    return rf"\textsuperscript{{{escape(value.marks)}}}" if value.marks else ""
