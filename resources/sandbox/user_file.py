"""Runs a user's own file. Unlike in a candidate, any error in it counts."""

import io
import sys
from types import FrameType
from typing import Any

import generator
import lab
from failures import failure
from measure import MeasureLab
from method import MethodLab
from mistakes import Mistake
from strategy import StrategyLab
from values import CANDIDATE_FILE, encode

LINES_PER_REPORT = 20_000
KINDS: dict[str, type[lab.Lab]] = {"measure": MeasureLab, "method": MethodLab, "strategy": StrategyLab}


class Script:
    refusal = None

    def __init__(self, job: dict[str, Any]) -> None:
        self.source: str = job["code"]
        self.is_followed: bool = job["script"] == "follow"

    def may_leave_traces(self) -> bool:
        return True

    def run(self, argument: Any, namespace: dict[str, Any]) -> str:
        task, *given = argument
        if self.is_followed:
            _follow()
        try:
            code = compile(self.source, CANDIDATE_FILE, "exec")
            empty = dict(namespace)

            def load() -> dict[str, Any]:
                namespace.clear()
                namespace.update(empty)
                exec(code, namespace)
                return namespace

            if task == "describe":
                result = lab.describe(KINDS[given[0]], load(), self.source)
            elif task == "advance":
                kind, options, seeds_all, goes = given
                result = [lab.advance(KINDS[kind], load, options, seeds_all, go) for go in goes]
            elif task == "options":
                result = generator.describe(load())
            else:
                result = generator.draw(load, *given)
        except Mistake as mistake:
            result = ["mistake", mistake.line or _last_line(mistake), mistake.message, type(mistake).__name__]
        except BaseException as error:
            return failure(error, self.source)
        return f'{{"status":"ok","value":{encode(result)}}}'


def _last_line(error: BaseException) -> int:
    line, entry = 1, error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == CANDIDATE_FILE:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line


def _follow() -> None:
    """Prints each new line of the file, and any long loop. A case that is stopped keeps only its prints."""
    out = sys.stdout
    sys.stdout = sys.stderr = _Discard()
    met: set[int] = set()
    recent: list[tuple[int, int]] = []
    depth = 0

    def trace(frame: FrameType, event: str, _argument: object) -> Any:
        nonlocal depth
        if frame.f_code.co_filename != CANDIDATE_FILE:
            return None
        depth += (event == "call") - (event == "return")
        if event == "line":
            recent.append((depth, frame.f_lineno))
            if frame.f_lineno not in met:
                met.add(frame.f_lineno)
                print(frame.f_lineno, file=out)
            elif len(recent) >= LINES_PER_REPORT:
                # The first line of the outermost function that is still moving is the head of its loop.
                print(min(recent)[1], file=out)
                recent.clear()
        return trace

    sys.settrace(trace)


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
