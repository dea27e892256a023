"""Whether a user's baseline is still the one that made a record of version 0.1.0, by that version's hash."""

import ast
from contextlib import suppress

from benchmarks.planning import fingerprints
from benchmarks.records.formats import Record


def edited(record: Record, code: fingerprints.Code) -> list[str]:
    """The files of the method that differ. Our own all do, so they are not asked."""
    own, found = record["run"]["method"].replace("-", "_"), []
    for name, path in code.paths.items():
        is_users = name.startswith("./") or own in (path.stem, path.parent.name)
        if is_users and (before := record["code"].get(name.removeprefix("./"))):
            with suppress(SyntaxError, ValueError):
                if before == fingerprints.digest(ast.dump(_Essentials().visit(ast.parse(path.read_bytes())))):
                    continue
            found.append(name)
    return found


class _Essentials(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        only_types = isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"
        return node.orelse if only_types else self.generic_visit(node)
