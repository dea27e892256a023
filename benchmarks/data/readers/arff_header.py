"""ARFF's words and its declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.data.readers.source import Line, Source, shown

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s++({QUOTED}|[^\s{{'\"][^\s{{]*+)\s*+(.+)")
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{QUOTED})|\\.|[^%])*+")
_CELL = re.compile(rf"\s*+((?:[0-9]++\s++)?(?:{QUOTED})|(?!['\"])[^,]*+)\s*+(,|\Z)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, nominal or text
    levels: tuple[str, ...] = ()


def statements(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines that say something, without their comments."""
    for number, line in lines:
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0]
        if line := line.strip():
            yield number, line


def read_header(source: Source, lines: Iterator[Line]) -> tuple[str, list[Attribute]]:
    """The relation's name and the attributes. Consumes `lines` up to @data."""
    relation, attributes, number = "", [], None
    for number, line in lines:
        keyword = line.split(maxsplit=1)[0].lower()
        if keyword == "@relation":
            relation = line[len(keyword) :].strip()
        elif keyword == "@attribute":
            attributes.append(_attribute(source, number, line))
            source.check_size("attributes", len(attributes), number)
        elif line.lower() == "@data" and attributes:
            return relation, attributes
        else:
            raise source.error(
                f"expected @relation, @attribute lines, then @data; found {shown(line)}.", number
            )
    raise source.error("expected @data and the rows, found the end of the file.", number)


def _attribute(source: Source, number: int, line: str) -> Attribute:
    if not (match := _ATTRIBUTE.fullmatch(line)):
        raise source.error(f"expected '@attribute NAME TYPE', found {shown(line)}.", number)
    name, declared = unquote(match[1]), match[2]
    if declared[0] + declared[-1] == "{}":
        body = declared[1:-1].strip().removesuffix(",")
        if "," in re.sub(QUOTED, "", body):
            cells = split_cells(source, number, body)
        else:  # Weka also takes {0 1}
            cells = re.findall(rf"{QUOTED}|\S+", body) or [""]
        levels = map(unquote, cells)
        return Attribute(name, "nominal", tuple(dict.fromkeys(levels)))
    kind = declared.split()[0].lower()
    if kind not in (*_NUMERIC, "string", "date"):
        expected = "numeric, real, integer, string, date or {values}"
        raise source.error(
            f"expected the type of {shown(name)} ({expected}), found {shown(declared)}.", number
        )
    return Attribute(name, "numeric" if kind in _NUMERIC else "text")


def split_cells(source: Source, number: int, text: str) -> list[str]:
    """The pieces between commas, still in their quotes."""
    if "'" not in text and '"' not in text:
        return [cell.strip() for cell in text.split(",")]
    cells, position = [], 0
    while match := _CELL.match(text, position):
        cells.append(match[1].rstrip())
        if not match[2]:
            return cells
        position = match.end()
    raise source.error(f"expected a closing quote and then a comma in {shown(text[position:])}.", number)


def unquote(word: str) -> str:
    """Backslashes escape only inside quotes: bare, TAG_m\\'usica is a name as it stands."""
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])
