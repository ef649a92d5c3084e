"""Draws one item from a user's generator."""

import random
from collections.abc import Callable
from copy import deepcopy
from math import isfinite
from typing import Any

from mistakes import Mistake, call, kind_of, line_of, takes
from seeds import give_entropy, seed_modules

# Repeats in a row, after which there is taken to be no new input.
PATIENCE = 1000
# The parts of a dataset's row.
TAKEN = ("id", "idx", "index", "function", "train", "test", "places")


def describe(namespace: dict[str, Any]) -> list[Any]:
    """The file's options, and those of them that `make` names as parameters."""
    make = namespace.get("make")
    if not callable(make):
        raise Mistake("the file defines no function called make. Add one: def make(rng):", 1)
    options = namespace.get("OPTIONS", {})
    if _fault_in(options) and takes(make, 1):
        # The file has another use for the name.
        options = {}
    if fault := _fault_in(options):
        raise Mistake(f"OPTIONS {fault}", line_of(make))

    code = getattr(make, "__code__", None)
    takes_any = code and code.co_flags & 8
    passed = [name for name in options if takes_any or name in _parameters_of(make)[1:]]
    positional = _parameters_of(make)[: code.co_argcount] if code else ()
    required = positional[1 : len(positional) - len(getattr(make, "__defaults__", None) or ())]
    if not takes(make, 1) and not (required and set(required) <= set(passed)):
        cure = ", ".join(["rng", *options])
        raise Mistake(
            f"make has the wrong parameters. Write: def make({cure}): or add to OPTIONS.",
            line_of(make),
        )
    return ["options", [list(option) for option in options.items()], passed]


def _parameters_of(make: object) -> tuple[str, ...]:
    code = getattr(make, "__code__", None)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()


def _fault_in(fields: Any) -> str | None:
    if not isinstance(fields, dict):
        return f'must be a dict such as {{"k": 2}}, and not {kind_of(fields)}.'
    for name, value in fields.items():
        if not (isinstance(name, str) and name.isidentifier()) or name in TAKEN:
            return f"cannot have the name {name!r}. Use a plain word other than {', '.join(TAKEN)}."
        if type(value) not in (int, float, str, bool) or (type(value) is float and not isfinite(value)):
            return f"cannot hold {value!r:.40} as {name}. Use a number, a text, True or False."
    return None


def draw(
    load: Callable[[], dict[str, Any]], seed: str, count: int, options: dict[str, Any], passed: list[str]
) -> list[Any]:
    give_entropy(f"entropy of {seed}")
    # What the file draws from `random` at its top level is the same for all items, as after one import.
    namespace = load()
    if options:
        namespace["OPTIONS"].update(options)
    seed_modules(seed)
    made, line = call(namespace["make"], random.Random(seed), **{name: options[name] for name in passed})
    if not (
        isinstance(made, (tuple, list)) and len(made) in (2, 3) and takes(made[0], 1) and takes(made[1], 0)
    ):
        raise Mistake(
            "make must return two functions, rule(x) and sample(). End it with: return rule, sample", line
        )
    rule: Any = made[0]
    sample: Any = made[1]
    fields: Any = made[2] if len(made) == 3 else {}
    if fault := _fault_in(fields):
        raise Mistake(f"the fields that make returns {fault}", line)
    if changed := next((name for name in options if fields.get(name, options[name]) != options[name]), None):
        raise Mistake(f"{changed} is an option, and so a field already. Call this one something else.", line)

    examples: dict[str, list[Any]] = {}
    repeats = 0
    while len(examples) < count:
        value = deepcopy(_plain("sample", *call(sample)))
        key = repr(_in_order(value))
        repeats = repeats + 1 if key in examples else 0
        if repeats > PATIENCE:
            raise Mistake(
                f"sample gave only {len(examples)} distinct inputs, and an item needs {count}. "
                "Draw from a wider range, or ask for fewer examples.",
                line_of(sample),
            )
        if key not in examples:
            examples[key] = [value, deepcopy(_plain("rule", *call(rule, deepcopy(value))))]

    if any(rule(deepcopy(value)) != output for value, output in examples.values()):
        raise Mistake(
            "rule gave two outputs for one input. Draw its random parts in make, outside it.", line_of(rule)
        )
    return ["examples", list(examples.values()), fields]


def _in_order(value: Any) -> object:
    return sorted(value.items()) if isinstance(value, dict) else value


def _plain(name: str, value: Any, line: int) -> object:
    """A dataset is JSON, in which a tuple would come back as a list, unequal to the output."""
    if value is None:
        raise Mistake(f"{name} returned None. End it with a return.", line)
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if type(part) is list:
            waiting.extend(part)
        elif type(part) is dict and all(type(key) is str for key in part):
            waiting.extend(part.values())
        elif part is not None and type(part) not in (bool, int, float, str):
            raise Mistake(
                f"{name} returned {kind_of(part)}, which a dataset cannot hold. "
                "Use numbers, strings, lists, and dicts whose keys are strings.",
                line,
            )
    return value
