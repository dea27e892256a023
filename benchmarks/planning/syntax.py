"""What a source file says, without what cannot change a result, in a form that every Python agrees on."""

import ast
from typing import Any

_IGNORED_FIELDS = {"ctx", "kind", "type_comment", "type_ignores"}
_LABELS = {"citation", "display_name"}
_SPEAKERS = {"print", "warnings.warn"} | {
    f"{logger}.{level}"
    for logger in ("logger", "logging", "log")
    for level in ("debug", "info", "warning", "error", "exception")
}


def essentials(node: Any, imports: list[ast.AST], *, in_message: bool = False) -> Any:
    """Nested lists for a syntax tree. `imports` gains each import, and each `name.attribute`.

    Docstrings, the words of messages and what only a type checker reads are left out. So are empty
    fields, since each version of Python adds some.
    """
    if isinstance(node, list):
        return [essentials(item, imports, in_message=in_message) for item in node if not _is_idle(item)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        return essentials(node.orelse, imports)
    if isinstance(node, ast.Import | ast.ImportFrom) or (
        isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    ):
        imports.append(node)
    if isinstance(node, ast.Assert):
        return ["Assert", essentials(node.test, imports)]
    if in_message and (isinstance(node, ast.JoinedStr) or _is_text(node)):
        return "words"
    if isinstance(node, ast.JoinedStr):
        return _pieces(node, imports)
    in_message = in_message or isinstance(node, ast.Raise) or _is_spoken(node)
    fields = ((name, value) for name, value in ast.iter_fields(node) if name not in _IGNORED_FIELDS)
    return [
        type(node).__name__,
        *([name, essentials(v, imports, in_message=in_message)] for name, v in fields if v not in (None, [])),
    ]


def _pieces(text: ast.JoinedStr, imports: list[ast.AST]) -> list[Any]:
    """Python 3.12 cuts an f-string's plain text at other places than 3.11."""
    pieces: list[Any] = [""]
    for value in text.values:
        if isinstance(value, ast.Constant):
            pieces[-1] += value.value
        else:
            pieces += [essentials(value, imports), ""]
    return pieces


def _is_idle(node: Any) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign) and _is_text(node.value):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return all(getattr(target, "id", None) in _LABELS for target in targets)
    if _is_spoken(node):  # Unless it also does something, such as `print(draw())`.
        return sum(isinstance(inner, ast.Call | ast.NamedExpr) for inner in ast.walk(node)) == 1
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_spoken(node: Any) -> bool:
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and ast.unparse(node.value.func) in _SPEAKERS
    )


def _is_text(node: Any) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)
