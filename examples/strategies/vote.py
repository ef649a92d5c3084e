"""Play the tests, then sample several guesses. The best fit wins, and among equals the commonest."""

from typing import Any

TEMPERATURE = 0.7
OPTIONS = {"guesses": 5}


def play(game: Any, lab: Any) -> str | None:
    chat = [{"role": "user", "content": game.prompt}]
    while game.tests_left and (test := lab.read(reply := lab.ask(chat)).test):
        said = f"{game.test(*test)}. Tests left: {game.tests_left}."
        chat += [{"role": "assistant", "content": reply}, {"role": "user", "content": said}]
    chat[-1]["content"] += "\nNow give your Final Guess."
    guesses = [lab.read(one).guess for one in lab.ask_all([chat] * lab.options["guesses"])]
    return max(guesses, key=lambda guess: (bool(guess), lab.fit(guess, game.results), guesses.count(guess)))
