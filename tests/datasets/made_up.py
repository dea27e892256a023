"""Small files, built in memory."""

import numpy as np


def svmlight(X, labels, *, base=1):
    lines = (
        " ".join([str(label), *(f"{column + base}:{row[column]:g}" for column in np.flatnonzero(row))])
        for row, label in zip(X, labels, strict=True)
    )
    return ("\n".join(lines) + "\n").encode()


def topic_articles(n, *, topics=4):
    """(text, tags): the words of each text come from its topic's own vocabulary."""
    random = np.random.RandomState(0)
    for row in range(n):
        topic = row % topics
        text = " ".join(f"w{topic}x{word}" for word in random.randint(150, size=60))
        yield text, [f"topic {topic}", "a", "b", *["c"] * (row % 10 != 9), f"rare {row}"]
