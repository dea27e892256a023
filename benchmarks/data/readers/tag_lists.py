"""One cell's tags, written as a list: by JSON, Python, NumPy, R or PostgreSQL."""

import ast
import json
import re
import warnings

from benchmarks.data.readers.source import normal

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_CALL = re.compile(r"(?s)(?:np\.)?(?:array|tensor|frozenset|set|list)\((.*?)(?:,\s*dtype=[^()]*)?\)")
_NUMBERS = re.compile(r"[\d\s,.+-]*+")
_LITERAL = (
    rf"np\.(?:True|False)_|[ub]?(?:{_QUOTED})|[-+]?[\d.]++(?:e[-+]?\d+)?|[Tt]rue|[Ff]alse|None|null|nan|NaN"
)
# NumPy prints no commas between items, and wraps each in its type inside a Python list.
_ITEM = re.compile(rf"(?s)\s*+(?:np\.\w+\(({_LITERAL})\)|({_LITERAL})(?=\s*,|\s*\Z|\s+['\"\dTF-]))\s*+,?\s*+")
_NAME = re.compile(rf"(?s)\s*+(?:({_QUOTED})\s*+|(?!['\"])([^,\[\]{{}}]*+))(?:,|\Z)")
_NOTHING = ("None", "null", "nan", "NaN")


def inside(cell: str) -> str | None:
    """What stands between a list's brackets, or None if the cell is no list."""
    if call := _CALL.fullmatch(cell):
        cell = call[1] or "[]"
    cell = cell[1:] if cell.startswith("c(") else "[]" if cell == "character(0)" else cell
    return cell[1:-1] if cell[:1] + cell[-1:] in ("[]", "()", "{}") else None


def items(body: str, separator: str | None) -> list[str]:
    """The tags between a list's brackets. A ValueError names the form of a list that holds anything else."""
    if re.search(r"(?:^|[\s,])\.\.\.(?:[\s,]|$)", re.sub(_QUOTED, "", body)):
        raise ValueError("a list cut short by '...'")
    if _NUMBERS.fullmatch(body):
        numbers = body.replace(",", " ").split()
        return [number.rstrip(".") for number in numbers] if "." in body else numbers
    if re.match(rf"\s*+(?:\{{|(?:{_QUOTED})\s*+:|\w+:\s*+(?:{_QUOTED}|[\d.]++\s*+(?:,|\Z)))", body):
        raise ValueError("a list of objects" if body.lstrip()[0] == "{" else "an object with keys and values")
    # Not literal_eval on the whole list, which would join NumPy's ['a' 'b'] into one string.
    if (words := _all(_ITEM, body)) is not None:
        return [_decoded(word) for word in words if word not in _NOTHING]
    if re.match(rf"\s*+(?:\[|\(\s*+(?:{_QUOTED}|\d+\s*,))", body):
        raise ValueError("a list of lists")
    if separator and is_split_by_separator(body):
        return body.split(separator)
    if (words := _all(_NAME, body)) is None:
        raise ValueError("a list whose quotes or brackets do not match")
    return list(map(_decoded, words))


def is_split_by_separator(body: str) -> bool:
    """Whether a list holds bare words. Numbers and quoted names need no separator to tell them apart."""
    return not _NUMBERS.fullmatch(body) and _all(_ITEM, body) is None and not re.match(r"""\s*['"]""", body)


def _all(pattern: re.Pattern[str], body: str) -> list[str] | None:
    """The items, if they make up the whole text."""
    words, position = [], 0
    while position < len(body):
        if not (match := pattern.match(body, position)):
            return None
        words.append(match[1] or match[2])
        position = match.end()
    return words


def _decoded(word: str) -> str:
    if not re.fullmatch(rf"(?s)[ub]?(?:{_QUOTED})", word):
        return re.sub(r"^np\.(True|False)_$", r"\1", word)
    if "\\" not in word:
        return word.lstrip("ub")[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # of an unknown escape, which is kept
            is_json = word[0] == '"' and not re.search(r"\\[xU']", word)
            value = json.loads(word, strict=False) if is_json else ast.literal_eval(word)
        return normal((value if isinstance(value, bytes) else value.encode()).decode())
    except (ValueError, SyntaxError):
        raise ValueError("a list with a faulty backslash") from None
