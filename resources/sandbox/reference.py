"""`reference` scoring: the whole code at once, and its first `def`, as the research script runs it."""

import ast
import re
from types import CodeType

from default_dtype import widen_comparisons
from values import CANDIDATE_FILE

# The script looks for the name in the text, so a `def` in a comment or a string counts too.
DEFINITION = re.compile(r"def (\w+)\(")


def plan(source: str) -> tuple[CodeType, str | None]:
    module = ast.parse(source, CANDIDATE_FILE)
    first = DEFINITION.search(source)
    postpones_annotations = any(
        isinstance(node, ast.ImportFrom)
        and node.module == "__future__"
        and any(alias.name == "annotations" for alias in node.names)
        for node in module.body
    )
    if not postpones_annotations:
        module = _EagerAnnotations().visit(module)
    if "dtype" in source:
        widen_comparisons(module)
    return compile(module, CANDIDATE_FILE, "exec"), first[1] if first else None


class _EagerAnnotations(ast.NodeTransformer):
    """The published numbers predate Python 3.14, so `def fn(x: List[int])` failed without its import."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        self.generic_visit(node)
        if node.type_params:
            return [node]
        parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        annotations = [*(parameter.annotation for parameter in parameters), node.returns]
        return [*(ast.copy_location(ast.Expr(each), each) for each in annotations if each), node]
