"""What a method's `lab` adds: the study's templates, and a reply's code and fit."""

from typing import Any

from lab import Lab, members, text
from mistakes import Mistake, kind_of
from prompts import fill


class MethodLab(Lab):
    _KIND = "method"
    _ENTRY = ("solve", "examples")
    _NAMES = "ask, ask_all, prompt, code, run, fit, random or options"

    def _begin(self, given: Any) -> object:
        examples, self._templates = given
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


def _examples(value: object) -> list[list[Any]]:
    examples = members(value, "fit takes a list of examples")
    if not all(isinstance(example, (list, tuple)) and len(example) == 2 for example in examples):
        raise Mistake("lab.fit got an example that is no pair. Give each as (input, output).")
    return [list(example) for example in examples]
