import { studyKind } from '../../../ui/scripts/try.tsx'

export const strategies = studyKind({
  benchmark: 'wilt',
  kind: 'strategies',
  noun: 'strategy',
  dataset: { name: 'split', label: 'Split', usual: 'lite' },
  dose: { name: 'lie_rate', label: 'Lies' },
  terms: {
    'game.prompt, game.tests_left': "The study's opening text, and what is left of the budget.",
    'game.test(x, y, z)': "The oracle's answer, which may be a lie.",
    'game.results': 'The (triple, answer) pairs so far.',
    'lab.read(reply)': 'Its move: .test or .guess, or neither.',
    'lab.run(guess, triples)': 'What a guess gives for each triple.',
    'lab.fit(guess, results)': 'The share of the results that a guess agrees with.',
    return: 'A reply, or a lambda as text.',
  },
  start: `def play(game, lab):
    chat = [{"role": "user", "content": game.prompt}]
    while True:
        reply = lab.ask(chat)
        move = lab.read(reply)
        if not move.test or not game.tests_left:
            return reply
        result = game.test(*move.test)
        said = f"{result}. Tests left: {game.tests_left}."
        chat.append({"role": "assistant", "content": reply})
        chat.append({"role": "user", "content": said})
`,
})
