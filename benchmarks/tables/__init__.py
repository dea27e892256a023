"""Tables in no particular format, the cells and sentences that fill them, and their writers."""

from benchmarks.tables.model import Block, Note, Row, Table, Value
from benchmarks.tables.sentences import say, told

__all__ = ["Block", "Note", "Row", "Table", "Value", "say", "told"]
