"""Tweney's two labels in place of true and false, so that no answer reads as a failure."""

from typing import Any

OPTIONS = {"yes": "DAX", "no": "MED"}


def play(game: Any, lab: Any) -> str:
    yes, no = lab.options["yes"], lab.options["no"]
    prompt = game.prompt.replace("True", yes).replace("False", no)
    chat = [{"role": "user", "content": f"{prompt}\n\nYour lambda must be true where my rule gives {yes}."}]
    while True:
        reply = lab.ask(chat)
        move = lab.read(reply)
        if not move.test or not game.tests_left:
            return reply
        label = yes if game.test(*move.test) else no
        then = f"Tests left: {game.tests_left}." if game.tests_left else "Give your Final Guess."
        chat += [{"role": "assistant", "content": reply}, {"role": "user", "content": f"{label}. {then}"}]
