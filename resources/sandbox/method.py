"""What a method's `lab` adds: the study's templates, a reply's code and fit, and queries."""

import json
from itertools import islice
from typing import Any

from lab import Lab, copied, members, text
from mistakes import Mistake, Overrun, kind_of
from prompts import Failure, fill


class MethodLab(Lab):
    _KIND = "method"
    _ENTRY = ("solve", "examples")
    _NAMES = "ask, ask_all, prompt, code, run, fit, query, queries_left, random or options"

    def _begin(self, given: Any) -> object:
        examples, self._templates, oracle = given
        self._may_query = oracle is not None
        self._queries_left, self._longest_query = oracle or (0, 0)
        self._examples = repr(examples)
        self._inputs = repr([example[0] for example in examples])
        self._lacked_code = False
        return [tuple(example) for example in examples]

    def _learn(self, reply: str, foreseen: Any) -> None:
        code, outputs, right = foreseen
        self._known["code", reply] = code
        self._known["run", reply, self._inputs] = outputs
        self._known["fit", reply, self._examples] = right

    def prompt(self, template: object, **slots: object) -> str:
        return fill(self._templates, template, slots)

    def code(self, reply: object) -> str | None:
        code = None if reply is None else self._remembered(["code", text(reply, "code takes a reply")])
        self._lacked_code |= code is None
        return code

    def fit(self, reply: object, examples: object) -> float:
        rule = text(reply or "", "fit takes a reply or a program")
        pairs = _examples(examples)
        return self._remembered(["fit", rule, pairs]) / len(pairs) if pairs else 0.0

    @property
    def queries_left(self) -> int:
        return self._queries_left

    def query(self, value: object) -> Any:
        if not self._may_query:
            raise Mistake("Rulelab did not see that this method queries. Write lab.query, with that name.")
        if self._queries_left <= 0:
            raise Overrun("the method has no query left. Check lab.queries_left first.")
        self._queries_left -= 1
        answer = self._answer(["query", _written(value, self._longest_query + 1)])
        return copied(answer[0]) if answer else Failure("error", "the rule has no output for this input")

    def _end(self, result: Any, line: int) -> object:
        rules: list[Any] = list(result) if isinstance(result, (list, tuple)) else [result]
        # A method that hands on what `lab.code` found is not at fault for a reply that held nothing.
        if self._lacked_code:
            rules = ["" if rule is None else rule for rule in rules or [None]]
        strangers = [rule for rule in rules if not isinstance(rule, str)]
        if strangers or not rules:
            got = kind_of(strangers[0]) if strangers else "an empty list"
            raise Mistake(
                f"solve returned {got}. Return a reply or a program as text, or a list of them.", line
            )
        return rules


def _written(value: object, longest: int) -> str:
    """The start of a value's JSON, so that a huge one takes no time. NumPy's values count as plain data."""
    try:
        pieces = json.JSONEncoder(ensure_ascii=False, default=lambda other: other.tolist()).iterencode(value)
        return "".join(piece[:longest] for piece in islice(pieces, longest))[:longest]
    except (AttributeError, TypeError, ValueError, RecursionError):
        return f"<{type(value).__name__}>"


def _examples(value: object) -> list[list[Any]]:
    examples = members(value, "fit takes a list of examples")
    if not all(isinstance(example, (list, tuple)) and len(example) == 2 for example in examples):
        raise Mistake("lab.fit got an example that is no pair. Give each as (input, output).")
    return [list(example) for example in examples]
