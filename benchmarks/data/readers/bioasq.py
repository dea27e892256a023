"""BioASQ task A: one JSON object whose list of articles is far too large to load whole."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from benchmarks.data.readers.dataset import Dataset, Options
from benchmarks.data.readers.matrices import tag_matrix
from benchmarks.data.source import LONGEST_LINE, Source, normal, shown

# Some releases open with {'articles'=[, which is not JSON.
_OPENING = re.compile(r"""\s*+(?:\{\s*+["']?articles["']?\s*+[:=]\s*+)?\[""")
_BETWEEN = re.compile(r"[\s,]*+")
_CHUNK = 2**20


def read(sources: list[Source], options: Options) -> list[Dataset]:
    files = [list(articles(source)) for source in sources]
    names = sorted({tag for file in files for _, tags in file for tag in tags})
    for source, file in zip(sources, files, strict=True):
        if not file or not names:
            raise source.error("expected articles with tags, found none.")
        source.note("The file holds texts, not features. A run embeds the abstracts.")
    return [
        Dataset(
            X=np.empty((len(file), 0), np.float32),
            Y=tag_matrix([tags for _, tags in file], names),
            feature_names=[],
            label_names=names,
            format="BioASQ JSON",
            texts=[text for text, _ in file],
            description={"text": "abstractText"},
        )
        for source, file in zip(sources, files, strict=True)
    ]


def articles(source: Source) -> Iterator[tuple[str, list[str]]]:
    """Each article's abstract ("" if it has none) and MeSH tags, in bounded memory."""
    with source.text() as text:
        window = _Window(source, text)
        listed = window.skip(_OPENING)  # otherwise JSON Lines
        while (following := window.next_character()) == "{":
            article, line = window.decode()
            abstract, tags = article.get("abstractText") or "", article.get("meshMajor")
            if not (isinstance(tags, list) and all(isinstance(item, str) for item in [abstract, *tags])):
                raise source.error("expected an article with abstractText and a list meshMajor.", line)
            yield abstract, tags
        if listed and following != "]":
            raise window.error("another article or ]")
        if listed:
            window.position += 1
            if window.next_character() == "}":
                window.position += 1
        if window.next_character():
            raise window.error("the end of the file" if listed else "an article")


class _Window:
    """The part of the text now in memory."""

    def __init__(self, source: Source, text: IO[str]) -> None:
        self.source, self.text = source, text
        self.decoder = json.JSONDecoder(strict=False)
        self.buffer, self.position, self.counted, self.lines = "", 0, 0, 1
        self.extend()

    def line(self) -> int:
        self.lines += self.buffer.count("\n", self.counted, self.position)
        self.counted = self.position
        return self.lines

    def extend(self) -> bool:
        self.line()
        rest = self.buffer[self.position :]
        more = normal(self.text.read(max(_CHUNK, len(rest))))
        self.buffer, self.position, self.counted = rest + more, 0, 0
        return bool(more)

    def skip(self, pattern: re.Pattern[str]) -> bool:
        if match := pattern.match(self.buffer, self.position):
            self.position = match.end()
        return bool(match)

    def next_character(self) -> str:
        while self.skip(_BETWEEN) and self.position == len(self.buffer) and self.extend():
            pass
        return self.buffer[self.position : self.position + 1]

    def decode(self) -> tuple[dict[str, Any], int]:
        line = self.line()
        while True:
            try:
                article, self.position = self.decoder.raw_decode(self.buffer, self.position)
                return article, line
            except (ValueError, RecursionError) as error:
                if len(self.buffer) - self.position > LONGEST_LINE or not self.extend():
                    cause = getattr(error, "msg", "too deep or too long")
                    raise self.source.error(f"expected a whole article in JSON ({cause}).", line) from None

    def error(self, expected: str) -> Exception:
        rest = self.buffer[self.position : self.position + 50]
        found = shown(rest) if rest else "the end of the file"
        return self.source.error(f"expected {expected}, found {found}.", self.line())
