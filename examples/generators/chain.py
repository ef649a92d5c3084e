"""Each item chains k operations on a list. Try it with the option k=2,3,4."""

from collections.abc import Callable
from random import Random
from typing import Any

OPTIONS = {"k": 2}

STEPS: dict[str, Callable[[list[int], int], list[int]]] = {
    "reverse": lambda x, n: x[::-1],
    "sort": lambda x, n: sorted(x),
    "drop": lambda x, n: x[n:],
    "rotate": lambda x, n: x[n:] + x[:n],
    "add": lambda x, n: [v + n for v in x],
    "multiply": lambda x, n: [v * (n + 1) for v in x],
    "append": lambda x, n: [*x, n],
    "accumulate": lambda x, n: [sum(x[: i + 1]) for i in range(len(x))],
}


def make(rng: Random, k: int) -> Any:
    chain = [(name, rng.randint(1, 3)) for name in rng.sample(sorted(STEPS), k)]

    def rule(x: list[int]) -> list[int]:
        for name, n in chain:
            x = STEPS[name](x, n)
        return x

    def sample() -> list[int]:
        return [rng.randint(0, 20) for _ in range(rng.randint(5, 7))]

    return rule, sample, {"sorts": any(name == "sort" for name, _ in chain)}
