"""What a WILT strategy has: the game, and a `lab` that reads turns. The rule and the lies stay outside."""

from numbers import Integral, Real
from typing import Any, NamedTuple, NoReturn

from lab import Lab, members, text
from mistakes import Mistake, kind_of
from prompts import Failure

Triple = tuple[int | float, ...]
NO_RESULT = Failure("error", "the guess gives no result")


class Move(NamedTuple):
    test: Triple | None
    guess: str | None


class Game:
    def __init__(self, lab: "StrategyLab", prompt: str, tests_left: int, given: list[Any]) -> None:
        self._lab = lab
        self.prompt = prompt
        self.tests_left = tests_left
        self.results = [(_triple(numbers), answer) for numbers, answer in given]

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Mistake(f"game has no {name}. Use prompt, tests_left, test or results.")

    def test(self, *numbers: Any) -> bool:
        written = self._lab._written(numbers, "game.test")
        answer = self._lab._answer(["test", written])
        if isinstance(answer, str):
            raise Mistake(answer)
        self.tests_left -= 1
        self.results.append((_triple(written), answer))
        return answer


class StrategyLab(Lab):
    _KIND = "strategy"
    _ENTRY = ("play", "game")
    _NAMES = "ask, ask_all, read, run, fit, random or options"
    # As in the plain game, with which it is compared.
    _TEMPERATURE = None

    def _begin(self, given: Any) -> object:
        self._arity, *rest = given
        self._lacked_guess = False
        return Game(self, *rest)

    def _learn(self, reply: str, foreseen: Any) -> None:
        self._known["read", reply] = foreseen

    def read(self, reply: object) -> Move:
        test, guess = self._remembered(["read", text(reply, "read takes a reply")])
        self._lacked_guess = guess is None
        return Move(test and _triple(test), guess)

    def run(self, reply: object, inputs: object) -> list[Any]:
        guess = text(reply or "", "run and lab.fit take a reply or a lambda")
        tests = [self._written(one, "a guess") for one in members(inputs, "run takes a list of tests")]
        return [NO_RESULT if got is None else got for got in self._remembered(["evaluate", guess, tests])]

    def fit(self, guess: object, results: object) -> float:
        pairs = members(results, "fit takes a list of results")
        if not all(isinstance(pair, (list, tuple)) and len(pair) == 2 for pair in pairs):
            raise Mistake("lab.fit got a result that is no pair. Give each as ((x, y, z), answer).")
        given = self.run(guess, [numbers for numbers, _ in pairs])
        return sum(got == pair[1] for got, pair in zip(given, pairs, strict=True)) / max(1, len(pairs))

    def _written(self, numbers: Any, taker: str) -> list[str]:
        found = list(numbers) if hasattr(numbers, "__iter__") else [numbers]
        if len(found) != self._arity or not all(isinstance(number, Real) for number in found):
            wanted = "one number" if self._arity == 1 else "three numbers"
            cure = "Write game.test(*move.test)." if taker == "game.test" else "Give each test as a tuple."
            raise Mistake(f"{taker} takes {wanted}, and got {repr(numbers)[:60]}. {cure}")
        return [str(int(number) if isinstance(number, Integral) else float(number)) for number in found]

    def _end(self, result: Any, line: int) -> object:
        # A strategy that hands on what `lab.read` found is not at fault for a reply that held no guess.
        if result is None and self._lacked_guess:
            return ""
        if not isinstance(result, str):
            raise Mistake(f"play returned {kind_of(result)}. Return a reply, or a lambda as text.", line)
        return result


def _triple(numbers: list[str]) -> Triple:
    return tuple(int(number) if number.lstrip("-").isdigit() else float(number) for number in numbers)
