"""Sizes past which a file is refused. Each is well above any public dataset's."""

LIMITS = {
    "rows": 100_000_000,
    "features": 100_000_000,
    "labels": 5_000_000,
    "values in a row": 2_000_000,
    "attributes": 2_000_000,
    "columns": 250_000,
    "stored values": 2_000_000_000,
    "blank or comment lines": 1_100_000,  # a spreadsheet may save all of its 1,048,576 rows
    "different words in a column": 2**24,  # the integers that float32 holds exactly
}
LONGEST_LINE = 64 * 2**20
# A compressed file may unpack to this many bytes, or to this multiple of its size if that is more.
ALWAYS_UNPACKED, GREATEST_RATIO = 64 * 2**20, 500
