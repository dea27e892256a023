"""A table as LaTeX: plain ASCII, which needs the booktabs package and nothing else."""

import re
import unicodedata
from collections.abc import Iterator

from benchmarks.experiments._table import Block, Row, Table, Value

_ROWS_A_PAGE = 40  # A float cannot break, so a longer table becomes several.
_LONG_TEXT = 32  # Characters: a column with more wraps.
_LINE = 78  # Characters across a plain article, roughly.
_PAIR = "r@{}l"  # A mean and its spread are two columns, so that last digits line up.
_SHRUNK_TO_FIT = r"""}\ifdim\wd0>\linewidth\ifdefined\resizebox
\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0"""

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


def render(table: Table) -> str:
    pages = list(_pages(table.blocks))
    lines = [r"% Needs \usepackage{booktabs}. With graphicx too, a table wider than the line is shrunk."]
    for page in pages:
        title = escape(table.title)
        lines += [r"\begin{table}[htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"]
        # The title has the paper's number in it, which \caption would contradict with its own.
        lines.append(rf"\textbf{{{title}}}{'' if page is pages[0] else ' (continued)'}\par\smallskip")
        lines += [r"\sbox0{%", *_tabular(table, page), _SHRUNK_TO_FIT]
        if page is pages[-1]:
            notes = (escape(f"{note.mark} {note.text}".strip()) + r"\par" for note in table.footnotes)
            lines += [r"\par\smallskip\raggedright\scriptsize", *notes]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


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


def _pages(blocks: list[Block]) -> Iterator[list[Block]]:
    page: list[Block] = []
    for block in blocks:
        for start in range(0, len(block.rows) or 1, _ROWS_A_PAGE):
            piece = Block(block.rows[start : start + _ROWS_A_PAGE], block.heading)
            if page and sum(len(each.rows) + 1 for each in [*page, piece]) > _ROWS_A_PAGE:
                yield page
                page = []
            page.append(piece)
    yield page


def _tabular(table: Table, blocks: list[Block]) -> Iterator[str]:
    kinds = _column_kinds(table)
    yield rf"\begin{{tabular}}{{{''.join(kinds)}}}"
    yield r"\toprule"
    yield _row(list(map(Value, table.header)), kinds)
    for block in blocks:
        yield r"\midrule"
        if block.heading:
            heading = rf"\emph{{{escape(block.heading.text)}}}{_marks(block.heading)}"
            yield rf"\multicolumn{{{len(kinds) + kinds.count(_PAIR)}}}{{l}}{{{heading}}} \\"
        yield from (_row(row, kinds) for row in block.rows)
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def _column_kinds(table: Table) -> list[str]:
    """Columns of long text wrap, and share what the others leave of the line."""
    columns = [[Value(name), *(row[i] for row in table.rows)] for i, name in enumerate(table.header)]
    widths = [max(len(str(value)) for value in column) for column in columns]
    left = 1 - sum(width + 2 for width in widths if width <= _LONG_TEXT) / _LINE
    share = max(left / max(sum(width > _LONG_TEXT for width in widths), 1) - 2 / _LINE, 0.18)
    kinds = []
    for column, width, numeric in zip(columns, widths, table.numeric, strict=True):
        if numeric:
            kinds.append(_PAIR if any(value.spread is not None for value in column) else "r")
        else:
            kinds.append(rf"p{{{share:.2f}\linewidth}}" if width > _LONG_TEXT else "l")
    return kinds


def _row(row: Row, kinds: list[str]) -> str:
    return " & ".join(map(_cell, row, kinds)) + r" \\"


def _cell(value: Value, kind: str) -> str:
    text, marks = escape(value.text), _marks(value)
    text = rf"\textbf{{{text}}}" if value.bold else text
    text = rf"\textit{{{text}}}" if value.published else text
    if kind == _PAIR and value.number is None:
        return rf"\multicolumn{{2}}{{c}}{{{text}{marks}}}"
    if kind == _PAIR:
        spread = "" if value.spread is None else rf"\,{{\scriptsize$\pm$\,{value.spread_text}}}"
        return f"{text} & {spread}{marks}"
    if kind == "r":
        return rf"{text}\rlap{{{marks}}}" if marks else text
    # \raggedright would take over the \\ that ends the row.
    return text + marks if kind == "l" else rf"\rightskip=0pt plus 1fil\relax {text}{marks}"


def _marks(value: Value) -> str:
    return rf"\textsuperscript{{{escape(value.marks)}}}" if value.marks else ""
