"""What a user's own file has done wrong."""

from collections.abc import Callable
from sys import setprofile
from types import FrameType
from typing import Any

from values import CANDIDATE_FILE


class Mistake(BaseException):
    """Says the cause and the cure. It is no `Exception`, so that the user's own `except` lets it through."""

    def __init__(self, message: str, line: int | None = None) -> None:
        self.message = message
        self.line = line


class Overrun(Mistake):
    """A file asks for more than its MAX_CALLS allows, which may depend on the replies."""


def line_of(function: object) -> int:
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if code and code.co_filename == CANDIDATE_FILE else 1


def function_named(name: str, parameters: list[str], namespace: dict[str, Any]) -> Callable[..., Any]:
    function = namespace.get(name)
    cure = f"def {name}({', '.join(parameters)}):"
    if not callable(function):
        raise Mistake(f"the file defines no function called {name}. Add one: {cure}", 1)
    if not takes(function, len(parameters)):
        raise Mistake(f"{name} has the wrong parameters. Write: {cure}", line_of(function))
    return function


def takes(function: object, count: int) -> bool:
    code = getattr(function, "__code__", None)
    if code is None or hasattr(function, "__self__"):
        return callable(function)
    has_star = code.co_flags & 4
    fewest = code.co_argcount - len(getattr(function, "__defaults__", None) or ())
    return fewest <= count and bool(has_star or count <= code.co_argcount)


def call(function: Callable[..., Any], *arguments: object, **named: object) -> tuple[Any, int]:
    """The result, and the line that returned it."""
    frames: list[FrameType] = []

    def keep(frame: FrameType, _event: str, _argument: object) -> None:
        setprofile(None)
        frames.append(frame)

    setprofile(keep)
    result = function(*arguments, **named)
    setprofile(None)
    is_own = frames and frames[0].f_code.co_filename == CANDIDATE_FILE
    return result, frames[0].f_lineno if is_own else line_of(function)


def kind_of(value: object) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
