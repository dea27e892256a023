"""A table as Markdown, padded so that it also reads well as plain text."""

import re
import textwrap
from functools import cache

from tabulate import tabulate

from benchmarks.tables.model import Row, Table, Value

_LINE = 110
# Only what could be read as markup, since every backslash shows in a terminal.
_INLINE = re.compile(
    r"[\\`*|~$]|<(?![\d.]+$)|&(?=#?\w+;)|\](?=[(:])|(?<!\S)#(?=#*$)|(?<![^\W_])_|_(?![^\W_])"
)
_OPENS_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=#>])")


def render(table: Table) -> str:
    paragraphs = [f"## {escape(table.title)}"]
    header, *lines = _lines(table)
    for block in table.blocks:
        if block.heading:
            paragraphs.append(f"### {escape(block.heading.text)} {block.heading.marks}".rstrip())
        if block.rows:
            paragraphs.append("\n".join([header, *lines[: len(block.rows)]]))
            del lines[: len(block.rows)]
    if notes := table.footnotes:
        paragraphs.append("\n".join(_bullet(f"{note.mark} {note.text}") for note in notes))
    return "\n\n".join(paragraphs) + "\n"


@cache
def escape(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return _INLINE.sub(r"\\\g<0>", printable)


def _lines(table: Table) -> list[str]:
    """The header with its rule, then each row. Columns are as wide in one block as in the next."""
    columns = [
        _numbers(column) if numeric else _words(column)
        for column, numeric in zip(table.columns, table.numeric, strict=True)
    ]
    header, *rest = tabulate(
        zip(*columns, strict=True),
        list(map(escape, table.header)),
        tablefmt="pipe",
        colalign=["right" if numeric else "left" for numeric in table.numeric] if table.rows else None,
        disable_numparse=True,
        preserve_whitespace=True,
    ).split("\n")
    return [f"{header}\n{rest[0]}", *rest[1:]]


def _words(values: Row) -> list[str]:
    return [f"{_stars(value)}{escape(value.text)}{_stars(value)} {value.marks}".rstrip() for value in values]


def _numbers(values: Row) -> list[str]:
    """Padded on the right, so that last digits line up whatever follows them."""
    tails = [
        f"{value.spread_text and '±'}{value.spread_text}{_stars(value)}{value.marks}" for value in values
    ]
    width = max(map(len, tails), default=0)
    return [
        _stars(value) + escape(value.text) + (tail if value.number is None else tail.ljust(width))
        for value, tail in zip(values, tails, strict=True)
    ]


def _stars(value: Value) -> str:
    return "**" if value.bold and value.text else ""


def _bullet(text: str) -> str:
    lines = textwrap.wrap(escape(text).strip(), _LINE - 3, break_long_words=False, break_on_hyphens=False)
    return "- " + "\n  ".join(_OPENS_BLOCK.sub(r"\1\\\2", line) for line in lines)
