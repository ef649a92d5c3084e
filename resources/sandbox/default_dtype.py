"""Makes `a.dtype == int` true of a 64-bit array. NumPy's compiled code reads that `int` as 32 bits."""

import ast
from typing import TypeGuard


def widen_comparisons(module: ast.Module) -> None:
    for node in ast.walk(module):
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            _widen(node)
    ast.fix_missing_locations(module)


def _widen(node: ast.Compare) -> None:
    [operator], [right] = node.ops, node.comparators
    dtype, other = (right, node.left) if _is_dtype(right) and _is_int(node.left) else (node.left, right)
    if not _is_dtype(dtype):
        return
    if isinstance(operator, (ast.Eq, ast.NotEq)) and _is_int(other):
        node.left, node.ops = dtype, [ast.In() if isinstance(operator, ast.Eq) else ast.NotIn()]
        node.comparators = [ast.Tuple([other, ast.Constant("int64")], ast.Load())]
    elif isinstance(operator, (ast.In, ast.NotIn)) and _lists_int(other):
        other.elts.append(ast.Constant("int64"))


def _is_dtype(node: ast.expr) -> bool:
    match node:
        case ast.Attribute(attr=name) | ast.Name(id=name):
            return name.endswith("dtype")
        case _:
            return False


def _is_int(node: ast.expr) -> bool:
    match node:
        case ast.Name(id="int") | ast.Constant(value="int"):
            return True
        case ast.Call(func=function, args=[argument]):
            return _is_dtype(function) and _is_int(argument)
        case _:
            return False


def _lists_int(node: ast.expr) -> TypeGuard[ast.Tuple | ast.List]:
    return isinstance(node, (ast.Tuple, ast.List)) and any(map(_is_int, node.elts))
