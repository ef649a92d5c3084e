"""Tweney's two labels in place of true and false, so that no answer reads as a failure."""

from typing import Any

OPTIONS = {"yes": "DAX", "no": "MED"}


def play(game: Any, lab: Any) -> str:
    yes, no = lab.options["yes"], lab.options["no"]
    prompt = game.prompt.replace("True", yes).replace("False", no)
    chat = [{"role": "user", "content": f"{prompt}\n\nYour lambda must be true where my rule gives {yes}."}]
    was_used = True
    while True:
        reply = lab.ask(chat)
        move = lab.read(reply)
        test = move.test if game.tests_left else None
        if move.guess or not (test or was_used):
            return reply
        was_used = bool(test)
        label = (yes if game.test(*test) else no) if test else "I could not use that reply"
        then = f"Tests left: {game.tests_left}." if game.tests_left else "Give your Final Guess."
        chat += [{"role": "assistant", "content": reply}, {"role": "user", "content": f"{label}. {then}"}]
