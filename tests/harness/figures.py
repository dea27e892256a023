"""Finding the figures that a page states, and telling which of them a passage accounts for."""

import re
from dataclasses import dataclass

_OPEN, _CLOSE = "⟦", "⟧"
_TOKEN = re.compile(
    r"""
    (?P<word> \*\*(?:supported|contradicted|(?:at\ most\ )?negligible|undecided|untested)\*\*
      | \b(?:twice|(?:two|three|four|five|six|seven|eight|nine|ten|twenty)\ (?:times|points|percent))\b )
    | (?:Table|Figure|Algorithm|Equation|section)\ \d\b | §[\d.]+  # Places in the papers.
    | \b\d+\.\d+\.\d+ | \b(?:19|20)\d\d\b(?![.,]\d|%) | \b0/1\b    # Versions, years, and 0/1 predictions.
    | [^\W\d_](?:[\w@]|-(?!\d+\.\d))*                              # Names, such as P@5 and SHA-256.
    | (?P<number> [+−-]?\d+(?:,\d{3})*(?:\.\d+)?%? )
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Result:
    """A value from the reference. In an f-string, it marks the figure that it accounts for."""

    value: object

    def __format__(self, spec):
        text = re.sub(r"^-", "−", format(self.value, spec))
        return f"{_OPEN}{text}{_CLOSE}"


def sections(page):
    """The text under each heading, on one line. Blocks of code and the targets of links state nothing."""
    page = re.sub(r"(?ms)^ *```.*?^ *```", "", page)
    page = re.sub(r"\]\([^)]*\)", "]", re.sub(r"(?m)^ *\d+\. ", "", page))
    _, *parts = re.split(r"(?m)^#+ (.+)", page)
    found = {}
    for heading, text in zip(parts[::2], parts[1::2], strict=True):
        title = re.sub(r"^\d+\. ", "", heading)
        found[title] = " ".join([*found.get(title, "").split(), title, *text.split()])
    return found


def figures(text):
    """Numbers, multiples in words, and verdicts in bold. In code, only decimals and bare numbers."""

    def of_code(span):
        return " ".join(re.findall(r"^[+−-]?\d+%?$|(?<![\w.])\d+\.\d+(?![\w.])", span[1]))

    tokens = _TOKEN.finditer(re.sub(r"`([^`]*)`", lambda span: f" {of_code(span)} ", text))
    return [token[0].strip("*").replace(" ", "-") for token in tokens if token.lastgroup]


def unaccounted(text, passages):
    """The figures of `text` that no `Result` in the passages accounts for.

    Each passage must be there once. In it, … stands for any one cell of a table.
    """
    is_held = [False] * len(text)
    for passage in passages:
        pieces = re.split(f"[{_OPEN}{_CLOSE}]", " ".join(passage.split()))
        whole = "".join(pieces)
        # A passage that begins or ends in a figure must not be part of a longer one.
        pattern = "".join(f"({re.escape(piece)})" for piece in pieces).replace("…", "[^|]*")
        found = list(re.finditer(rf"(?<![\d+−-])(?<!\d[.,]){pattern}(?![.,]?\d)", text))
        assert len(found) == 1, f"The reference gives this, which the page has {len(found)} times:\n{whole}"
        for group in range(2, len(pieces), 2):
            start, end = found[0].span(group)
            is_held[start:end] = [True] * (end - start)
    return figures("".join(" " if held else letter for letter, held in zip(text, is_held, strict=True)))
