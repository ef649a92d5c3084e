"""`standard` scoring: one namespace, run a statement at a time, so that only the function is judged."""

import __future__

import ast
from collections.abc import Iterator
from types import CodeType

from analysis import (
    inner_import_may_fail,
    names_bound_by,
    names_called_by,
    names_changed_by,
    names_in,
    only_declares,
)
from checkers import Function, is_checker, needs_one_input, takes_input
from default_dtype import widen_comparisons
from unused_imports import single_imports, tolerate_unused_imports
from values import CANDIDATE_FILE

ENTRY = "fn"


class Statement:
    """`code` is the error itself where the statement parses but does not compile, like a stray `return`."""

    def __init__(self, node: ast.stmt, code: CodeType | SyntaxError) -> None:
        self.node = node
        self.code = code
        self.binds = names_bound_by(node)
        self.mentions = names_in(code) if isinstance(code, CodeType) else set[str]()


def plan(source: str) -> tuple[list[Statement], str | None]:
    """The top-level statements to run, and the name of the function to call."""
    import_may_fail = True
    names_dtype = "dtype" in source
    try:
        whole = compile(source, CANDIDATE_FILE, "exec")
        import_may_fail = "import" in source and inner_import_may_fail(whole)
        # Most replies end here, which spares building their syntax tree.
        if ENTRY in whole.co_names and only_declares(whole) and not (import_may_fail or names_dtype):
            return [Statement(ast.Pass(), whole)], ENTRY
    except SyntaxError:
        pass
    module = ast.parse(source, CANDIDATE_FILE)
    if import_may_fail:
        tolerate_unused_imports(module)
    if names_dtype:
        widen_comparisons(module)
    statements = list(_compile_each(module))
    entry = _entry(statements)
    if entry != ENTRY and (method := _method(module, entry)):
        statements += _compile_each(ast.parse(f"{ENTRY} = {method}"))
        entry = ENTRY
    return (_without_demos(statements, entry) if entry else []), entry


def _compile_each(module: ast.Module) -> Iterator[Statement]:
    flags = 0
    for node in _split_imports(module.body):
        try:
            code = compile(ast.Module([node], []), CANDIDATE_FILE, "exec", flags)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            yield Statement(node, code)
        except SyntaxError as error:
            yield Statement(node, error)


def _split_imports(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, (ast.Import, ast.ImportFrom)) and len(node.names) > 1:
            yield from single_imports(node)
        else:
            yield node


def _entry(statements: list[Statement]) -> str | None:
    if any(ENTRY in statement.binds for statement in statements):
        return ENTRY
    functions: dict[str, Function] = {}
    mentions: dict[str, set[str]] = {}
    for statement in statements:
        match statement.node:
            case (ast.FunctionDef(name=name) as function) | ast.Assign(
                targets=[ast.Name(id=name)], value=ast.Lambda() as function
            ):
                functions.pop(name, None)
                functions[name] = function
                named = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
                mentions[name] = (named & statement.mentions) - {name}
            case _:
                pass
    # A `main()` or a `check(cases)` cannot be the rule, nor make the rule a helper.
    takers = [name for name, function in functions.items() if takes_input(function)]
    rules = [
        name for name in takers if not is_checker(name, functions[name], mentions[name] & functions.keys())
    ]
    names = rules or takers or list(functions)
    called = {other for name in names for other in mentions[name]}
    choices = [name for name in names if name not in called] or names
    choices = [name for name in choices if needs_one_input(functions[name])] or choices
    return choices[-1] if choices else None


def _method(module: ast.Module, entry: str | None) -> str | None:
    """`Solution().fn`, for a rule that is a method: `fn`, or else the last that no other method uses."""
    found: dict[str, str] = {}
    used: set[str] = set()
    for owner in (node for node in module.body if isinstance(node, ast.ClassDef)):
        for method in (node for node in owner.body if isinstance(node, ast.FunctionDef)):
            is_bound = any(parameter.arg == "self" for parameter in method.args.args)
            found[method.name] = f"{owner.name}{'()' if is_bound else ''}.{method.name}"
            used |= {node.attr for node in ast.walk(method) if isinstance(node, ast.Attribute)} - {
                method.name
            }
    public = [name for name in found if name not in used and not name.startswith("_")]
    if entry is None:
        return found.get(ENTRY) or (found[public[-1]] if public else None)
    # A function that calls the method is the rule, and one that does not is its helper.
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == entry]
    is_called = any(getattr(node, "attr", "") == ENTRY for each in functions for node in ast.walk(each))
    return None if is_called else found.get(ENTRY)


def _without_demos(statements: list[Statement], entry: str) -> list[Statement]:
    """Leaves out what only tries the function: it may be slow, endless, or leave state behind."""
    drivers = {entry}
    for statement in statements:
        if isinstance(statement.node, ast.FunctionDef) and not drivers.isdisjoint(statement.mentions):
            drivers |= statement.binds
    trials = {
        statement for statement in statements if not drivers.isdisjoint(names_called_by(statement.node))
    }
    if not trials:
        return statements

    writers: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in statement.binds | names_changed_by(statement.node):
            writers.setdefault(name, []).append(statement)
    needed_names = [entry]
    while needed_names:
        for statement in writers.pop(needed_names.pop(), []):
            trials.discard(statement)
            needed_names.extend(statement.mentions)
    return [statement for statement in statements if statement not in trials]
