"""The label on each list concept. The files beside this one hold a family each.

The generator reads those files as text, and a concept's body becomes its row's `function`. So a body uses
only built-ins. One that starts with `if` is a conditional, and its examples take the two branches in turn.
"""

from collections.abc import Callable
from typing import Literal

type Rule = Callable[[list[int]], list[int]]

# Model-labelled, and not measured on any solver.
type Difficulty = Literal["easy", "medium", "hard"]

# The inputs that show a concept best. They are drawn in list-concepts.ts.
type Shape = Literal[
    "plain",
    "long",
    "short",
    "low",
    "small",
    "tiny",
    "zeros",
    "repeats",
    "sometimes-repeats",
    "runs",
    "tallies",
    "headed",
    "tailed",
    "places",
]


def concept(difficulty: Difficulty, inputs: Shape = "plain") -> Callable[[Rule], Rule]:
    return lambda rule: rule
