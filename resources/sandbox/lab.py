"""Runs a user's file on the answers so far, up to the first request that has none."""

import random
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, NoReturn

from mistakes import Mistake, Overrun, call, function_named, kind_of
from prompts import Failure
from seeds import give_entropy, seed_modules

ROLES = ("system", "user", "assistant")
DEFAULT_MAX_CALLS = 100
# Each other request of the lab starts the file again, so there must be an end to them too.
REQUESTS_PER_CALL = 10


class Unanswered(BaseException):
    pass


class Options(dict[str, Any]):
    def __missing__(self, name: str) -> NoReturn:
        raise Mistake(f"there is no option {name!r}. Give it a default in OPTIONS.")


class Lab:
    """What every file's `lab` has. A kind of file adds `_begin`, `_end` and its own requests."""

    _KIND: str
    # The file's function, and what it gets before `lab`.
    _ENTRY: tuple[str, str]
    _NAMES: str
    _TEMPERATURE: float | None = 0

    def __init__(self, options: dict[str, Any], seed: int, answers: list[Any], max_calls: int) -> None:
        self.random = random.Random(seed)
        self.options = Options(options)
        self._answers = iter(answers)
        self._known: dict[tuple[str, ...], Any] = {}
        self._requests = 0
        self._calls = 0
        self._max_calls = max_calls
        self._unanswered: list[Any] | None = None

    def _begin(self, given: Any) -> object:
        """The first argument of the file's function."""
        raise NotImplementedError

    def _learn(self, reply: str, foreseen: Any) -> None:
        """Keeps what came with a reply, to save requests about it."""

    def _end(self, result: Any, line: int) -> object:
        """Checks what the file returned on that line."""
        raise NotImplementedError

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Mistake(f"lab has no {name}. Use {self._NAMES}.")

    def ask(self, prompt: object) -> str:
        return self.ask_all([prompt])[0]

    def ask_all(self, prompts: object) -> list[str]:
        messages = [_messages(prompt) for prompt in members(prompts, "ask_all takes a list of prompts")]
        self._calls += len(messages)
        if self._calls > self._max_calls:
            raise Overrun(
                f"the {self._KIND} asks for more than {self._max_calls} calls in one trial. "
                "End its loop sooner, or set MAX_CALLS higher in the file."
            )
        answers = self._answer(["ask", messages]) if messages else []
        for reply, foreseen in answers:
            self._learn(reply, foreseen)
        return [reply for reply, _ in answers]

    def run(self, reply: object, inputs: object) -> list[Any]:
        rule = text(reply or "", "run takes a reply or a program")
        outcomes = self._remembered(["run", rule, members(inputs, "run takes a list of inputs")])
        return [copied(value) if status == "ok" else Failure(status, value) for status, value in outcomes]

    def _remembered(self, request: list[Any]) -> Any:
        key = (*request[:2], *map(repr, request[2:]))
        if key not in self._known:
            most = REQUESTS_PER_CALL * self._max_calls
            self._requests += 1
            if self._requests > most:
                raise Overrun(
                    f"the {self._KIND} makes more than {most} requests besides its calls in one trial. "
                    "End its loop sooner, or set MAX_CALLS higher in the file."
                )
            self._known[key] = self._answer(request)
        return self._known[key]

    def _answer(self, request: list[Any]) -> Any:
        checksum = hash(repr(request))
        answered = None if self._unanswered else next(self._answers, None)
        if answered is None:
            served_by = "common" if request[0] in ("ask", "run") else "own"
            self._unanswered = self._unanswered or [served_by, checksum, request]
            raise Unanswered
        expected, answer = answered
        if expected != checksum:
            raise Mistake(
                f"the {self._KIND} asks for something else each time it runs. Draw only from lab.random."
            )
        return answer


def copied(value: Any) -> Any:
    """Several times as fast as `deepcopy` on lists, which most outputs are."""
    if type(value) is list:
        return [member if type(member) is int else copied(member) for member in value]
    return deepcopy(value)


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise Mistake(f"lab.{what}, and got {kind_of(value)}. Give it a string.")
    return value


def members(value: Any, what: str) -> list[Any]:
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


def _line_setting(name: str, source: str) -> int:
    return next((number for number, line in enumerate(source.split("\n"), 1) if line.startswith(name)), 1)


def describe(kind: type[Lab], namespace: dict[str, Any], source: str) -> list[Any]:
    function_named(kind._ENTRY[0], [kind._ENTRY[1], "lab"], namespace)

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

    def is_temperature(value: Any) -> bool:
        return value is kind._TEMPERATURE or (type(value) in (int, float) and 0 <= value <= 2)

    temperature = setting("TEMPERATURE", kind._TEMPERATURE, is_temperature, "0 to 2")
    setting("MAX_CALLS", DEFAULT_MAX_CALLS, lambda value: type(value) is int and value > 0, "1 or more")
    pairs = [list(option) for option in options.items()]
    return ["file", str(temperature), pairs, _line_setting("OPTIONS", source)]


def advance(
    kind: type[Lab],
    load: Callable[[], dict[str, Any]],
    options: dict[str, Any],
    seeds_all: bool,
    go: list[Any],
) -> list[Any]:
    """One go through the file for one trial: its next request, or its result."""
    given, seed, answers = go
    if seeds_all:
        give_entropy(seed + 2**32)
        seed_modules(seed)
    namespace = load()
    if not seeds_all:
        random.seed(seed)
    lab = kind(options, seed, answers, namespace.get("MAX_CALLS", DEFAULT_MAX_CALLS))
    namespace.get("OPTIONS", {}).update(options)
    try:
        result, line = call(namespace[kind._ENTRY[0]], lab._begin(given), lab)
    except BaseException:
        if not lab._unanswered:
            raise
        return lab._unanswered
    # The file may have caught the exception that was to stop it.
    return lab._unanswered or ["result", lab._end(result, line)]
