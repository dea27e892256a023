"""What a source file says, without its comments and docstrings, in a form that every Python agrees on."""

import ast
from typing import Any

_IGNORED_FIELDS = {"ctx", "kind", "type_comment", "type_ignores"}
_LABELS = {"citation", "display_name"}  # Of an estimator. Tables show them, and no fit reads them.


def essentials(node: Any) -> Any:
    """Nested lists for a syntax tree. Empty fields are left out, since each version of Python adds some."""
    if isinstance(node, list):
        return [essentials(item) for item in node if not _is_description(item)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.JoinedStr):
        return _pieces(node)
    found: list[Any] = [type(node).__name__]
    for name, value in ast.iter_fields(node):
        if name not in _IGNORED_FIELDS and value not in (None, []):
            found.append([name, essentials(value)])
    return found


def _pieces(text: ast.JoinedStr) -> list[Any]:
    """Python 3.12 cuts an f-string's plain text at other places than 3.11."""
    pieces: list[Any] = [""]
    for value in text.values:
        if isinstance(value, ast.Constant):
            pieces[-1] += value.value
        else:
            pieces += [essentials(value), ""]
    return pieces


def _is_description(node: Any) -> bool:
    match node:
        case ast.Expr(ast.Constant()):
            return True
        case ast.Assign([ast.Name(name)], ast.Constant()) | ast.AnnAssign(ast.Name(name), _, ast.Constant()):
            return name in _LABELS
    return False
