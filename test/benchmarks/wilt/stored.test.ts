import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { TrialFault } from '../../../src/base/errors.ts'
import { asJudged, score } from '../../../src/benchmarks/wilt/score.ts'
import { play } from '../../../src/benchmarks/wilt/game.ts'
import { checkRule, judge } from '../../../src/benchmarks/wilt/judge/index.ts'
import { consult, program } from '../../../src/benchmarks/wilt/oracle.ts'
import { readPrompts } from '../../../src/benchmarks/wilt/prompts.ts'
import { PersonGame } from '../../../src/benchmarks/wilt/queries/person-game.ts'
import { rulelab } from '../../support/cli.ts'
import { fixture, scratch, write } from '../../support/files.ts'
import { openLab } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'
import { guess, scriptedGames, test } from '../../support/wilt.ts'

const execute = (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' })
const item = { rule: 'lambda x, y, z: x < y < z', board: 'numbers' }
const settings = { board: 'numbers', budget: 30, lieRate: 0, templates: readPrompts() }

/** What the release of format 1 sent to a scripted model, and stored of its games. */
const released = JSON.parse(readFileSync(fixture('wilt-format-1.json'), 'utf8'))

it('finds every turn of a half-played game under the words that format 1 sent', async () => {
  const { replies, requests } = released.halfPlayed
  const asked = []
  await play({ ...item, lies: [] }, settings, {
    execute,
    async ask(step, messages, formerly = messages) {
      asked.push({ messages, formerly })
      return { text: replies[asked.length - 1] ?? guess('x'), finish: 'stop' }
    },
  })
  expect(asked.map(({ formerly }) => formerly.slice(1))).toEqual(
    asked.map((_, turn) => requests.slice(0, 2 * turn)),
  )
  expect(JSON.stringify(asked.at(-1).messages)).not.toMatch(/THINK|im_end|\u00a0/)
})

it('finds every turn of a half-played game under the words that format 2 sent', async () => {
  const replies = [
    `${test(1, 2, 3)}<|im_end|>\n<|im_start|>user\nThanks.`,
    'Hm.<|im_end|>\n<|im_start|>user\nFinal Guess: they rise',
    guess('x'),
  ]
  let asked
  await play({ ...item, lies: [] }, settings, {
    execute,
    async ask(_step, ...wordings) {
      asked = wordings.map((messages) => messages.slice(1).map(({ content }) => content.slice(0, 56)))
      return { text: replies.shift(), finish: 'stop' }
    },
  })
  const result = 'Input (1, 2, 3) gives True. Tests left: 29.'
  expect(asked[0].slice(0, 3)).toEqual([test(1, 2, 3), result, 'Hm.'])
  expect(asked).toContainEqual([
    `${test(1, 2, 3)}\nuser\nThanks.`,
    result,
    'Hm.\nuser\nFinal Guess: they rise',
    'I could not use that reply: a guess is a Python lambda. ',
  ])
})

describe('a game that format 1 stored', () => {
  const scored = async (name, scoring) => {
    const answer = released.answers[name]
    const { diagnosis, measures, detail } = await score({ item, settings, answer }, { scoring }, sandbox)
    return [diagnosis, measures.tests, asJudged(answer, detail).guess]
  }

  it.for([
    ['remark', [null, 1, item.rule], ['invalid', 1, `${item.rule}, which fits`]],
    ['unusableTwice', [null, 2, item.rule], ['no-guess', 3, null]],
    ['draftInReasoning', ['no-guess', 1, null], [null, 1, item.rule]],
    ['wentOn', [null, 1, item.rule], ['wrong-rule', 2, 'lambda x, y, z: x > 0']],
  ])('is scored by its replies, read anew: %s', async ([name, standard, reference]) => {
    expect(await scored(name, 'standard')).toEqual(standard)
    expect(await scored(name, 'reference')).toEqual(reference)
  })
})

it("reads an imported game's last reply anew, and under reference as the script did", async () => {
  const turn = (reply, response) => [
    { role: 'assistant', content: reply },
    ...(response ? [{ role: 'user', content: response }] : []),
  ]
  const game = (test_index, guesses, ...turns) => ({
    test_index,
    guesses,
    conversation_history: [{ role: 'system', content: 'Play.' }, ...turns.flat()],
  })
  const first = turn(test(1, 2, 3), 'Result for input (1.0, 2.0, 3.0): False.')
  const games = [
    game(1, 1, first, turn(guess('x > y > z, which fits'))),
    game(2, 1, first, turn(`${guess('x < y < z')}\nIt agrees with test case (1, 2, 3).`)),
    game(3, 2, first, turn('Final Guess: "lambda x, y, z: x ≥ y ≥ z"', 'Aborting.')),
  ]
  const file = write(scratch(), 'm_lite_full_context.json', JSON.stringify(games))
  const imported = async (scoring) => (await rulelab(['import', file, '--json', '--scoring', scoring])).json
  expect((await imported('reference')).runs).toMatchObject([{ correct: 1, invalid: 1, noGuess: 1 }])
  const { study, added, runs } = await imported('standard')
  expect({ added, runs }).toMatchObject({ added: 0, runs: [{ correct: 3, averageTests: 1 }] })

  const out = scratch()
  await rulelab(['export', study, '--out', out])
  const exported = JSON.parse(readFileSync(join(out, 'results/m_lite_full_context.json'), 'utf8'))
  expect(exported.map(({ rulelab: own, guesses }) => [own.guess.slice(16), guesses])).toEqual([
    ['x > y > z', 1],
    ['x < y < z', 1],
    ['x >= y >= z', 1],
  ])
})

describe('an oracle without an answer', () => {
  it('fails the game, tells the model nothing, and costs no call on resume', async () => {
    const { server, args } = await scriptedGames(({ turn }) => (turn === 1 ? test(1234, 0, 0) : guess('x')))
    const rules = write(scratch(), 'own.txt', 'lambda x, y, z: y / (x - 1234) > 0')
    for (let run = 0; run < 2; run++) {
      const { code, json } = await rulelab([...args, '--data_path', rules])
      expect(code).toBe(3)
      expect(json.runs).toMatchObject([{ trials: 0, failed: 1 }])
      expect(json.message).toMatch(/no answer to the test \(1234, 0, 0\): ZeroDivisionError/)
      expect(server.calls).toHaveLength(1)
    }
  })

  it('is a fault when it runs out of time, and is never journaled', async () => {
    const slow = { ...item, rule: 'lambda x, y, z: all(iter(lambda: 1, 0))' }
    const hasty = async (code, inputs, isFault) => {
      const outcomes = await sandbox.run({ code, inputs, scoring: 'standard', timeoutSeconds: 0.05 })
      expect(outcomes.map(isFault)).toEqual([true])
      return outcomes
    }
    await expect(consult(slow, ['1', '2', '3'], hasty)).rejects.toBeInstanceOf(TrialFault)
  })

  it('is asked again where an old journal holds its failure', async () => {
    const journal = async (code, inputs) =>
      code === program('oracle') ? [{ status: 'timeout' }] : execute(code, inputs)
    expect(await consult(item, ['1', '2', '3'], journal)).toBe(true)
  })
})

it('gives no verdict when the judge runs out of time on the rule, and judges once it does not', async () => {
  const own = { rule: 'lambda x: x > 61', board: 'hundred-single' }
  const stalled = { run: async () => [{ status: 'timeout' }] }
  await expect(judge(own, own.rule, 'standard', stalled)).rejects.toBeInstanceOf(TrialFault)
  await expect(checkRule(own, stalled)).rejects.toMatchObject({ code: 'input' })
  expect(await judge(own, own.rule, 'standard', sandbox)).toMatchObject({ verdict: 'correct' })
})

it("takes back a person's move on which the oracle fails, and keeps the rule hidden", async () => {
  let isStalled = true
  const flaky = { run: async (job) => (isStalled ? [{ status: 'timeout' }] : sandbox.run(job)) }
  const game = new PersonGame(openLab().workspace, flaky).start({ split: 'lite', seed: 0, number: 2 })
  await expect(game.test('1, 2, 3')).rejects.toThrow(/^The hidden rule could not be computed/)
  isStalled = false
  await game.test('1, 2, 3')
  expect(game.view.tests).toEqual([{ input: ['1', '2', '3'], result: true }])
})

it("goes on with a person's game in another process, and counts one of two moves made at once", async () => {
  const lab = openLab()
  const first = new PersonGame(lab.workspace, sandbox).start({ split: 'fresh', seed: 3 })
  await first.test('1, 2, 3')
  const second = new PersonGame(openLab(lab.path).workspace, sandbox).start({ split: 'lite', seed: 0 })
  expect(second.view).toEqual(first.view)
  const moves = await Promise.allSettled([first.test('2, 3, 4'), second.test('3, 4, 5')])
  expect(moves.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    'The game went on in another window, so this move did not count.',
  ])
  expect(second.view.tests).toHaveLength(2)
  await second.guess(null)
  expect(first.view).toBeNull()
  await expect(first.test('1, 2, 3')).rejects.toThrow('No game is under way')
})

it("hands back a person's test in which a comma may group thousands", async () => {
  const game = new PersonGame(openLab().workspace, sandbox).start({ split: 'lite', seed: 0, number: 2 })
  for (const text of ['1,000, 2000', '1,500, 2000', '1,000,5', '7, -2,500.5'])
    await expect(game.test(text)).rejects.toThrow('Write 1000 for 1,000')
  for (const text of ['100,200,300', '1, 100, 2000', '1,2, 3']) await game.test(text)
  expect(game.view.tests.map(({ input }) => input.join(' '))).toEqual(['100 200 300', '1 100 2000', '1 2 3'])
})

it('counts invalid and missing guesses on the leaderboard', async () => {
  for (const [turns, counts] of [
    [[guess('x <')], '1 +0'],
    [['Hmm.', 'Hmm.'], '0 +1'],
  ]) {
    const { args } = await scriptedGames(({ turn }) => turns[turn - 1])
    const { stdout } = await rulelab([...args.toSpliced(1, 1), '--single', 1, '--fresh'])
    expect(stdout).toMatch(/Approximate +Invalid +No guess/)
    expect(stdout).toMatch(new RegExp(`gpt +lite +base +0/1 .* 0 +${counts} `))
  }
})
