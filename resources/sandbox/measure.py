"""What a measure gets of a trial, and what it may return."""

import json
import re
from numbers import Number
from typing import Any

from lab import Lab, Unanswered
from mistakes import Mistake, kind_of

LONGEST_LABEL = 200


class Parts(dict[str, Any]):
    """Reads as `trial.noisy_slots`, `trial["noisy_slots"]`, and trials.csv's `trial.noisySlots`."""

    def __missing__(self, name: str) -> Any:
        for spelling in (name, re.sub("_(.)", lambda found: found[1].upper(), str(name))):
            if spelling in self:
                return self[spelling]
        raise KeyError(name)

    def get(self, name: str, default: Any = None, /) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name} here, only {', '.join(self)}") from None


def _parts(value: Any) -> Any:
    if type(value) is list:
        return [Parts(member) if type(member) is dict else member for member in value]
    return Parts(value) if type(value) is dict else value


class MeasureLab(Lab):
    _KIND = "measure"
    _ENTRY = ("measure", "trial")
    _NAMES = "ask, ask_all, run, random or options"

    def _begin(self, given: Any) -> object:
        trial, self._has_judge = given
        return Parts({name: _parts(value) for name, value in trial.items()})

    def _answer(self, request: list[Any]) -> Any:
        if request[0] == "ask" and not self._has_judge:
            raise Mistake("lab.ask needs a judge. Name a model, as with --model.")
        answer = super()._answer(request)
        # The judge's reply is not to be had for now. The other trials of this go carry on.
        if answer is None:
            self._unanswered = ["result", None]
            raise Unanswered
        return answer

    def _end(self, result: Any, line: int) -> object:
        if result is None:
            result = {}
        if not isinstance(result, dict):
            raise Mistake(f'measure returned {kind_of(result)}. Name each value, as in {{"words": 3}}.', line)
        cells = {str(name): _cell(name, value, line) for name, value in result.items()}
        return [json.dumps(cells), line]


def _cell(name: object, value: Any, line: int) -> object:
    # One of NumPy's scalars.
    if getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, str) and len(value) > LONGEST_LABEL:
        raise Mistake(
            f"{name} is a text of {len(value):,} characters. Keep a label to {LONGEST_LABEL}.", line
        )
    if value is None or isinstance(value, (bool, str)):
        return value
    if not isinstance(value, Number) or isinstance(value, complex):
        raise Mistake(f"{name} is {kind_of(value)}. Give a number, True or False, a label, or None.", line)
    number: Any = value
    if not (number == number and abs(number) < 1e300):
        raise Mistake(f"{name} is not a finite number. Give None to leave the trial out.", line)
    return float(number)
