"""A table as LaTeX: plain ASCII, which needs the booktabs package and nothing else."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from textwrap import wrap
from typing import TypeVar

from jinja2 import Environment, PackageLoader, Template

from benchmarks.tables.model import Block, Row, Table, Value

T = TypeVar("T")

_LINES_A_PAGE = 36  # A float cannot break, so a longer table becomes several.
_LONG_TEXT = 32  # Characters: a column with more wraps.
_LINE = 78  # Characters across a plain article, roughly.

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
    | {'"': r"\texttt{\char34}", "²": "$^2$"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def render(table: Table, label: str = "") -> str:
    """Its label is `tab:` and `label`."""
    shares = _shares(table)
    kinds = [
        "r" if numeric else rf"p{{{share:.2f}\linewidth}}" if share else "l"
        for share, numeric in zip(shares, table.numeric, strict=True)
    ]
    spreads = [max((value.spread_text for value in column), key=len, default="") for column in table.columns]
    return _template().render(
        table=table,
        caption=re.sub(r"^(Table|Figure) \d\. ", "", table.title),  # LaTeX gives it a number of its own.
        label=re.sub(r"[^\w.+-]", "", label, flags=re.ASCII),
        pages=list(_pages(table.blocks, shares)),
        kinds=kinds,
        cells=lambda row: map(_cell, row, kinds, spreads),
        marks=_marks,
    )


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


def _pages(blocks: list[Block], shares: list[float]) -> Iterator[list[Block]]:
    def lines(row: Row) -> int:
        wrapped = (wrap(str(v), int(share * _LINE)) for v, share in zip(row, shares, strict=True) if share)
        return max([1, *map(len, wrapped)])

    pieces = [
        Block(rows, block.heading) for block in blocks for rows in _filled(block.rows, lines, _LINES_A_PAGE)
    ]
    return _filled(pieces, lambda piece: 1 + sum(map(lines, piece.rows)), _LINES_A_PAGE)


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
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("benchmarks.tables"),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        line_statement_prefix="##",
    )
    environment.filters["tex"] = escape
    return environment.get_template("table.tex")


def _shares(table: Table) -> list[float]:
    """Columns of long text wrap, and share what the others leave of the line. The others have 0."""
    widths = [
        max(len(str(value)) for value in (name, *column))
        for name, column in zip(table.header, table.columns, strict=True)
    ]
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
