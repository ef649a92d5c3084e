"""Runs a user's method on the answers so far, up to the first request that has none."""

import random
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NoReturn

from mistakes import Mistake, Overrun, call, function_named, kind_of
from prompts import Failure, fill

ROLES = ("system", "user", "assistant")
DEFAULT_MAX_CALLS = 100
# Each other request of the lab starts the method again, so there must be an end to them too.
REQUESTS_PER_CALL = 10


class Unanswered(BaseException):
    pass


class Options(dict[str, Any]):
    def __missing__(self, name: str) -> NoReturn:
        raise Mistake(f"there is no option {name!r}. Give it a default in OPTIONS.")


class Lab:
    def __init__(self, given: list[Any], max_calls: int) -> None:
        examples, options, self._templates, seed, answers = given
        self.random = random.Random(seed)
        self.options = Options(options)
        self._answers = iter(answers)
        self._examples = repr(examples)
        self._inputs = repr([example[0] for example in examples])
        self._known: dict[tuple[str, ...], Any] = {}
        self._requests = 0
        self._calls = 0
        self._max_calls = max_calls
        self._unanswered: list[Any] | None = None
        self._lacked_code = False

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Mistake(f"lab has no {name}. Use ask, ask_all, prompt, code, run, fit, random or options.")

    def ask(self, prompt: object) -> str:
        return self.ask_all([prompt])[0]

    def ask_all(self, prompts: object) -> list[str]:
        messages = [_messages(prompt) for prompt in _members(prompts, "ask_all takes a list of prompts")]
        self._calls += len(messages)
        if self._calls > self._max_calls:
            raise Overrun(
                f"the method asks for more than {self._max_calls} calls in one trial. "
                "End its loop sooner, or set MAX_CALLS higher in the file."
            )
        answers = self._answer(["ask", messages]) if messages else []
        for reply, code, outputs, right in answers:
            self._known["code", reply] = code
            self._known["run", reply, self._inputs] = outputs
            self._known["fit", reply, self._examples] = right
        return [answer[0] for answer in answers]

    def prompt(self, template: object, **slots: object) -> str:
        return fill(self._templates, template, slots)

    def code(self, reply: object) -> str | None:
        code = None if reply is None else self._remembered(["code", _text(reply, "code takes a reply")])
        self._lacked_code |= code is None
        return code

    def run(self, reply: object, inputs: object) -> list[Any]:
        rule = _text(reply or "", "run takes a reply or a program")
        outcomes = self._remembered(["run", rule, _members(inputs, "run takes a list of inputs")])
        return [_copy(value) if status == "ok" else Failure(status, value) for status, value in outcomes]

    def fit(self, reply: object, examples: object) -> float:
        rule = _text(reply or "", "fit takes a reply or a program")
        pairs = _examples(examples)
        return self._remembered(["fit", rule, pairs]) / len(pairs) if pairs else 0.0

    def _remembered(self, request: list[Any]) -> Any:
        key = (*request[:2], *map(repr, request[2:]))
        if key not in self._known:
            most = REQUESTS_PER_CALL * self._max_calls
            self._requests += 1
            if self._requests > most:
                raise Overrun(
                    f"the method uses code, run and fit more than {most} times in one trial. "
                    "End its loop sooner, or set MAX_CALLS higher in the file."
                )
            self._known[key] = self._answer(request)
        return self._known[key]

    def _answer(self, request: list[Any]) -> Any:
        checksum = hash(repr(request))
        answered = None if self._unanswered else next(self._answers, None)
        if answered is None:
            self._unanswered = self._unanswered or ["request", checksum, request]
            raise Unanswered
        expected, answer = answered
        if expected != checksum:
            raise Mistake("the method asks for something else each time it runs. Draw only from lab.random.")
        return answer


def _copy(value: Any) -> Any:
    """Several times as fast as `deepcopy` on lists, which most outputs are."""
    if type(value) is list:
        return [member if type(member) is int else _copy(member) for member in value]
    return deepcopy(value)


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise Mistake(f"lab.{what}, and got {kind_of(value)}. Give it a string.")
    return value


def _members(value: Any, what: str) -> list[Any]:
    if isinstance(value, (str, dict)) or not isinstance(value, Iterable):
        raise Mistake(f"lab.{what}, and got {kind_of(value)}. Put it in a list.")
    return list(value)


def _messages(prompt: Any) -> object:
    if isinstance(prompt, str) and prompt.strip():
        return prompt
    if isinstance(prompt, (list, tuple)) and prompt and all(map(_is_message, prompt)):
        return [[message["role"], message["content"]] for message in prompt]
    raise Mistake(
        'this is not a prompt. Give some text, or a list such as [{"role": "user", "content": "..."}]. '
        "For several prompts, use lab.ask_all."
    )


def _is_message(message: Any) -> bool:
    return (
        isinstance(message, dict) and message.get("role") in ROLES and isinstance(message.get("content"), str)
    )


def _examples(value: object) -> list[list[Any]]:
    examples = _members(value, "fit takes a list of examples")
    if not all(isinstance(example, (list, tuple)) and len(example) == 2 for example in examples):
        raise Mistake("lab.fit got an example that is no pair. Give each as (input, output).")
    return [list(example) for example in examples]


def _line_setting(name: str, source: str) -> int:
    return next((number for number, line in enumerate(source.split("\n"), 1) if line.startswith(name)), 1)


def describe(namespace: dict[str, Any], source: str) -> list[Any]:
    function_named("solve", ["examples", "lab"], namespace)

    def setting(name: str, default: object, is_good: Any, cure: str) -> Any:
        value = namespace.get(name, default)
        if not is_good(value):
            raise Mistake(f"{name} cannot be {value!r}. Use {cure}.", _line_setting(name, source))
        return value

    def are_options(value: Any) -> bool:
        return isinstance(value, dict) and all(
            isinstance(name, str) and name.isidentifier() and type(default) in (int, float, str, bool)
            for name, default in value.items()
        )

    options = setting(
        "OPTIONS", {}, are_options, 'names with numbers, text, True or False, as in {"guesses": 6}'
    )
    temperature = setting(
        "TEMPERATURE", 0, lambda value: type(value) in (int, float) and 0 <= value <= 2, "0 to 2"
    )
    setting("MAX_CALLS", DEFAULT_MAX_CALLS, lambda value: type(value) is int and value > 0, "1 or more")
    pairs = [list(option) for option in options.items()]
    return ["method", str(temperature), pairs, _line_setting("OPTIONS", source)]


def advance(namespace: dict[str, Any], *given: Any) -> list[Any]:
    examples, options, _templates, seed, _answers = given
    lab = Lab(list(given), namespace.get("MAX_CALLS", DEFAULT_MAX_CALLS))
    namespace.get("OPTIONS", {}).update(options)
    random.seed(seed)
    try:
        result, line = call(namespace["solve"], [tuple(example) for example in examples], lab)
    except BaseException:
        if not lab._unanswered:
            raise
        return lab._unanswered
    # The method may have caught the exception that was to stop it.
    if lab._unanswered:
        return lab._unanswered

    rules: list[Any] = list(result) if isinstance(result, (list, tuple)) else [result]
    # A method that hands on what `lab.code` found is not at fault for a reply that held nothing.
    if lab._lacked_code:
        rules = ["" if rule is None else rule for rule in rules or [None]]
    strangers = [rule for rule in rules if not isinstance(rule, str)]
    if strangers or not rules:
        got = kind_of(strangers[0]) if strangers else "an empty list"
        raise Mistake(f"solve returned {got}. Return a reply or a program as text, or a list of them.", line)
    return ["result", rules]
