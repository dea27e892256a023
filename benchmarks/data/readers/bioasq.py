"""BioASQ task A: one JSON object whose list of articles is far too large to load whole."""

import json
import re
from collections.abc import Iterator

from benchmarks.data.source import LONGEST_LINE, Source, normal, shown

TEXT, TAGS = "abstractText", "meshMajor"

# Some releases open with {'articles'=[, which is not JSON.
_OPENING = re.compile(r"""\s*+(?:\{\s*+["']?articles["']?\s*+[:=]\s*+)?\[""")
_CLOSING = re.compile(r"\]\s*+\}?\s*+")
_NEXT = re.compile(r"[^\s,]|\Z")
_CHUNK = 2**20


def articles(source: Source) -> Iterator[tuple[str, list[str]]]:
    """Each article's abstract ("" if it has none) and MeSH tags, in bounded memory."""
    decoder = json.JSONDecoder(strict=False)
    with source.text() as text:
        buffer, lines_before = normal(text.read(_CHUNK)), 0
        opening = _OPENING.match(buffer)  # Without one, it is JSON Lines.
        end = opening.end() if opening else 0

        def error(message: str) -> Exception:
            return source.error(message, lines_before + buffer.count("\n", 0, start) + 1)

        while True:
            start = next(_NEXT.finditer(buffer, end)).start()
            try:
                article, end = decoder.raw_decode(buffer, start)
            except (ValueError, RecursionError):
                rest = buffer[start:]
                if len(rest) > LONGEST_LINE or not (more := text.read(max(_CHUNK, len(rest)))):
                    break
                lines_before += buffer.count("\n", 0, start)
                buffer, end = rest + normal(more), 0
                continue
            fields = article if isinstance(article, dict) else {}
            abstract, tags = fields.get(TEXT) or "", fields.get(TAGS)
            if not (isinstance(tags, list) and all(isinstance(item, str) for item in [abstract, *tags])):
                raise error(f"expected an article with {TEXT} and a list {TAGS}.")
            yield abstract, tags
    if opening and not rest:
        raise error("expected another article or ], found the end of the file.")
    if rest and not (opening and _CLOSING.fullmatch(rest)):
        raise error(f"expected a whole article in JSON, found {shown(rest)}.")
