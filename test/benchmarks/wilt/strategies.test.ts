import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { transcriptAt } from '../../../src/engine/results/transcript.ts'
import { resumeStudy } from '../../../src/engine/run/start.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { startBatchServer } from '../../support/batch-server.ts'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { root, scratch, write } from '../../support/files.ts'
import { scriptedStudy } from '../../support/induction.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { guess, test } from '../../support/wilt.ts'

const FALSIFY = readFileSync(join(root, 'examples/strategies/falsify.py'), 'utf8')
const PRICE = { input: 0, output: 10, batch: 0.5 }
const file = (text, name = 'mine.py') => write(scratch(), name, text)
const playing = (body) => `def play(game, lab):\n${body.replace(/^/gm, '    ')}\n`

/** Three tests, and a guess that is right for the first of the two rules. */
function player({ messages, prompt }) {
  const moves = [test(1, 2, 3), test(3, 2, 1), test(0.1, 0.2, 0.3)]
  const text = (!prompt.includes('Someone else') && moves[(messages.length - 1) / 2]) || guess('x < y < z')
  return { text: `<think>Hm.</think>${text}`, usage: { input: 0, output: 1000 } }
}

async function study(text = FALSIFY, script = player) {
  const { server, config } = await scriptedStudy(script, { entry: { price: PRICE, max_tokens: 1000 } })
  const data_path = file('lambda x, y, z: x < y < z\nlambda x, y, z: x + y == z', 'rules.txt')
  const mode = file(text)
  const spec = { benchmark: 'wilt', model: 'gpt', config_path: config, data_path, max_tests: 4, mode }
  const { benchmark, ...flags } = spec
  const args = [
    benchmark,
    '--json',
    ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]),
  ]
  return { server, spec, args, mode }
}
const scoresOf = ({ runs }) => runs.map(({ mode, correct, trials, calls }) => [mode, correct, trials, calls])
const gameOf = (lab, { study: id, runs }, at = 0, ordinal = 0) =>
  transcriptAt(lab.workspace, { run: `${id}:${runs[at].id}`, ordinal, repeat: 0 })
const heard = ({ own }) =>
  own.moves.flatMap(({ result, lied = false }) => (result === undefined ? [] : [[result, lied]]))

it('runs beside base, hears the same lies, and sends back no reasoning and no temperature', async () => {
  expect(FALSIFY.split('\n').length).toBeLessThan(20)
  const { spec, server, mode } = await study()
  const lab = openLab()
  const base = await runSpec(lab, { ...spec, mode: undefined, lie_rate: '0,0.5' })
  const both = await runSpec(lab, { ...spec, mode: ['base', mode], lie_rate: '0,0.5' })
  expect([both.newCalls, both.runs.slice(0, 2).map(({ id }) => id)]).toEqual([
    16,
    base.runs.map(({ id }) => id),
  ])
  expect(scoresOf(both)).toEqual(['base', 'base', 'mine', 'mine'].map((name) => [name, 1, 2, 8]))
  const lying = gameOf(lab, both, 3)
  expect(heard(lying)).toEqual(heard(gameOf(lab, both, 1)))
  expect(heard(lying).some(([, lied]) => lied)).toBe(true)
  expect(heard(gameOf(lab, both, 2, 1)).map(([result]) => result)).toEqual([true, false, true])
  expect(lying.calls.map(({ step }) => step)).toEqual(lying.own.moves.map(({ step }) => step))
  const { body, messages } = server.calls.at(-1)
  expect([body.temperature, messages[1].content]).toEqual([undefined, test(1, 2, 3)])
})

it('survives kill -9 in mid-game, and resumes without its file', async () => {
  let isHeld = true
  const { args, server, mode } = await study(FALSIFY, (call) =>
    isHeld && call.index >= 3 ? new Promise(() => {}) : player(call),
  )
  const first = spawnRulelab([...args, '--concurrency', 1])
  await expect.poll(() => server.calls.length).toBe(4)
  first.child.kill('SIGKILL')
  await first.done
  isHeld = false
  rmSync(mode)
  const { json } = await rulelab(['resume', '--json'])
  expect([scoresOf(json), json.newCalls]).toEqual([[['mine', 1, 2, 8]], 5])
})

it('has a dry run, keeps to a budget, and pays only for the requests that an edit changes', async () => {
  const { spec, server, mode } = await study()
  const lab = openLab()
  expect(await estimateSpec(lab.path, spec)).toMatchObject({ calls: [2, 10] })
  expect(await runSpec(lab, { ...spec, budget: 0.03 })).toMatchObject({
    status: 'stopped',
    spent: { paid: 0.03 },
  })
  await finish(lab, await resumeStudy(lab, findStudy(lab.workspace), { budget: 1 }, () => {}))
  expect(server.calls.length).toBe(8)
  write(mode, '', `# A remark.\n${FALSIFY}`)
  expect([(await estimateSpec(lab.path, spec)).calls, (await runSpec(lab, spec)).newCalls]).toEqual([
    [0, 0],
    0,
  ])
  write(mode, '', FALSIFY.replace('" if game.tests_left else', '" if game.tests_left > 1 else'))
  expect((await runSpec(lab, spec)).newCalls).toBe(2)
})

it('runs in batches, a turn in each', async () => {
  const { spec } = await study()
  const server = await startBatchServer(player)
  const config_path = file(JSON.stringify({ gpt: server.entry('openai', { price: PRICE }) }), 'models.json')
  expect(scoresOf(await runSpec(openLab(), { ...spec, config_path, batch: true }))).toEqual([
    ['mine', 1, 2, 8],
  ])
  expect(server.batches.map(({ requests }) => requests.length)).toEqual([2, 2, 2, 2])
})

it('runs in shards, and travels in a bundle and an export with its own moves, lies and options', async () => {
  const body = 'game.test(5, 6, 7)\nlab.ask("Any thoughts?")\ngame.test(*lab.read(lab.ask(game.prompt)).test)'
  const { args, mode } = await study(
    `OPTIONS = {"k": 1}\n${playing(`${body}\nreturn "lambda x, y, z: x < y < z"`)}`,
  )
  const [shards, out, bundle] = [scratch(), scratch(), join(scratch(), 'study.db')]
  for (const i of [0, 1])
    await rulelab([...args, '--lie_rate', 0.5, '--shard', `${i}/2`, '--workspace', join(shards, `${i}.db`)])
  rmSync(mode)
  async function imported(path, lab = openLab()) {
    const { json } = await rulelab(['import', path, '--json', '--workspace', lab.path])
    const { factors, averageTests } = json.runs[0]
    const games = [0, 1].map((ordinal) => heard(gameOf(lab, json, 0, ordinal)))
    return [scoresOf(json), factors.k, factors.method_version, averageTests, games]
  }
  const lab = openLab()
  const merged = await imported(shards, lab)
  expect(merged.slice(0, 4)).toEqual([[['mine', 1, 2, 4]], 1, expect.any(String), 2])
  await rulelab(['export', '--out', out, '--workspace', lab.path])
  await rulelab(['export', '--bundle', bundle, '--workspace', lab.path])
  expect(readFileSync(join(out, 'scripts/mine.py'), 'utf8')).toContain('Any thoughts?')
  expect([await imported(bundle), await imported(out)]).toEqual([merged, merged])
})

it('swaps the tests that were run with the same strategy, and no others', async () => {
  const { spec, server, mode } = await study(
    playing('if game.tests_left:\n    game.test(7, 8, 9)\nreturn lab.ask(f"{game.prompt}{game.results}")'),
  )
  const lab = openLab()
  await runSpec(lab, spec)
  const swap = { ...spec, model: 'claude', swap: 'gpt', single: 1 }
  await expect(runSpec(lab, { ...swap, mode: 'base' })).rejects.toThrow(/on these terms, with --mode base/)
  await runSpec(lab, { ...spec, mode: 'base' })
  server.calls.length = 0
  const { runs } = await runSpec(lab, { ...swap, mode: ['base', mode] })
  expect(runs.map(({ correct, averageTests }) => [correct, averageTests])).toEqual([
    [1, 3],
    [1, 1],
  ])
  expect(
    server.calls.filter(({ prompt }) => /\(7, 8, 9\) gives True[^]*\[\(\(7, 8, 9\), True\)\]/.test(prompt)),
  ).toHaveLength(1)
})

async function run(text, script = player, more = {}) {
  const { spec, server } = await study(text, script)
  const result = await runSpec(openLab(), { ...spec, ...more }).catch((error) => ({ refusal: error.message }))
  return { ...result, prompts: server.calls.map(({ prompt }) => prompt) }
}

it('names the options with which a swap finds no games', async () => {
  const spec = { benchmark: 'wilt', model: 'baseline', swap: 'baseline', mode: 'vote', option: 'guesses=2' }
  await expect(runSpec(openLab(), spec)).rejects.toThrow('vote as it is now and guesses=2.')
})

it('needs no model: it tests, fits exactly, and returns a lambda', async () => {
  const result = await run(
    playing(`for triple in [(0.1, 0.2, 0.3), (1, 2, 4), (5, -1, 4), (1e-07, 0, 0)]:
    game.test(*triple)
rules = ["lambda x, y, z: 1 / 0", "no guess", "lambda x, y, z: x < y < z", "lambda x, y, z: x + y == z"]
assert lab.run(rules[3], [(0.1, 0.2, 0.3), (1, 1, 1)]) == [True, False] and lab.fit(rules[0], game.results) == 0
return max(rules, key=lambda rule: lab.fit(rule, game.results))`),
  )
  expect([scoresOf(result), result.prompts]).toEqual([[['mine', 2, 2, 0]], []])
})

it.each(['standard', 'reference'])(
  'counts only the guess that it returns, under %s scoring',
  async (scoring) => {
    const replies = { a: 'Final guess: lambda x, y, z: x < y < z', b: guess('x + y == z'), c: guess('False') }
    const text = playing('replies = lab.ask_all(["a", "b", "c"])\nreturn replies[1]')
    const { runs } = await run(text, ({ prompt }) => replies[prompt], { scoring, single: 2 })
    expect(runs[0]).toMatchObject({ correct: 1, calls: 3, averageTests: 0 })
  },
)

it('takes a reply that is only a lambda', async () => {
  const result = await run(playing('return lab.ask("a")'), () => '```python\nlambda x, y, z: x < y < z\n```')
  expect(scoresOf(result)).toEqual([['mine', 1, 2, 2]])
})

it('ends without a guess where the reply has none, and says when that was cut off', async () => {
  const diagnosesOf = async (...given) => (await run(...given)).runs[0].diagnoses
  expect(await diagnosesOf(playing('return lab.read(lab.ask("a")).guess'))).toEqual({ 'no-guess': 2 })
  expect(await diagnosesOf(FALSIFY, () => ({ text: 'So', finish: 'cut-off' }))).toEqual({ 'cut-off': 2 })
})

it.each(['cut-off', 'refused'])(
  'counts a game as %s where the file hands on what it read of such a reply',
  async (reason) => {
    const { spec } = await study(playing('return lab.read(lab.ask(game.prompt)).guess'), () => ({
      text: 'So',
      finish: reason,
    }))
    expect((await runSpec(openLab(), spec)).runs[0].diagnoses).toEqual({ [reason]: 2 })
  },
)

it('ships examples that forgive one unusable reply, as base does, and not two in a row', async () => {
  const replies = ['Hm.', test(1, 2, 3), 'Hm.', 'Hm.', guess('x < y < z')]
  const script = ({ messages }) => replies[(messages.length - 1) / 2]
  const { runs } = await run('', script, { mode: 'base,falsify,two-labels', single: 1 })
  expect(runs.map(({ calls, noGuess }) => [calls, noGuess])).toEqual(Array.from({ length: 3 }, () => [4, 1]))
})

it('ships three examples that play, on every board, with their options as factors', async () => {
  const mode = 'falsify,two-labels,vote'
  const result = await run('', player, { mode, option: 'guesses=2' })
  expect(scoresOf(result)).toEqual([
    ['falsify', 1, 2, 8],
    ['two-labels', 1, 2, 8],
    ['vote', 1, 2, 12],
  ])
  expect([result.runs[2].factors, result.notices]).toEqual([
    expect.objectContaining({ guesses: 2, temperature: 0.7 }),
    [],
  ])
  const single = { benchmark: 'wilt', model: 'baseline', split: 'bayesian_single', limit: 1, mode }
  expect(await runSpec(openLab(), single)).toMatchObject({ scored: 3, notices: [] })
})

it.each([
  ['def solve(examples, lab):\n    pass', /^mine.py, line 1: .*Add one: def play\(game, lab\):/],
  [`OPTIONS = {"lie_rate": 1}\n${playing('pass')}`, /^mine.py, line 1: lie_rate is the name of one/],
  [playing('while True:\n    game.test(1, 2, 3)'), /^mine.py, line 3: no test is left/],
  [
    playing('while True:\n    game.tests_left = 9\n    game.test(1, 2, 3)'),
    /^mine.py, line 4: no test is left/,
  ],
  [playing('game.test((1, 2, 3))'), /^mine.py, line 2: game.test takes three numbers.*\*move.test/],
  [playing('game.test("1", 2, 3)'), /^mine.py, line 2: game.test takes three numbers/],
  [playing('game.test(float("nan"), 2, 3)'), /^mine.py, line 2: a test takes finite numbers/],
  [playing('game.test(10**400, 2, 3)'), /^mine.py, line 2: a test takes finite numbers/],
  [playing('return game.rule'), /^mine.py, line 2: game has no rule. Use prompt/],
  [playing('return lab.fit("lambda x, y, z: x", [(1, 2, 3)])'), /^mine.py, line 2: .*no pair/],
  [playing('return lambda x, y, z: x'), /^mine.py, line 2: play returned a value of type function/],
  [playing('lab.ask("a")'), /^mine.py, line 2: play returned None/],
])('refuses mistake %# before any call, with its line and cure', async (text, message) => {
  expect(await run(text)).toEqual({ refusal: expect.stringMatching(message), prompts: [] })
})

it('shows a strategy, and a guess that it runs, neither the rule nor the places of the lies', async () => {
  const text = `
import gc, sys

def objects():
    frame, found = sys._getframe(1), []
    while frame:
        found += frame.f_locals.values()
        frame = frame.f_back
    gc.unfreeze()
    found += gc.get_objects()
    return found + [part for one in found for part in gc.get_referents(one)]

def play(game, lab):
    needle = str(700 + 31 * len("a"))
    planted = "x + " + needle + "0"
    game.test(1, 2, 3)
    given, seed, answers = sys._getframe(2).f_locals["go"]
    held = repr([vars(game), vars(lab), given, seed, answers[:1]])
    seen = {one for one in objects() if type(one) is str and "x + " + str(needle) in one and len(one) > 7}
    spy = "lambda x, y, z: any(type(t) is str and '+ 7' + str(31) + ' ' in t for o in __import__('gc').get_objects() for t in __import__('gc').get_referents(o))"
    try:
        open(RULES).close()
        way = "reached"
    except OSError:
        way = "refused"
    lab.ask(f"{sorted(seen)} {lab.run(spy, [(1, 2, 3)])} {way}")
    return lab.ask(re.sub(r"<.*?>|about \\S+", "", held))
`
  const data_path = file('lambda x, y, z: x + 731 > y * z', 'rules.txt')
  const { spec, server } = await study(`import re\nRULES = ${JSON.stringify(data_path)}\n${text}`, () => '')
  const lab = openLab()
  const result = await runSpec(lab, { ...spec, data_path, max_tests: 10, lie_rate: '0.1,0.2' })
  expect([0, 1].map((i) => heard(gameOf(lab, result, i)))).toEqual([[[true, false]], [[true, false]]])
  const prompts = new Set(server.calls.map(({ prompt }) => prompt))
  // All that the file holds is the same, whichever tests are to be lies.
  expect([server.calls.length, prompts.size]).toEqual([4, 2])
  expect(prompts).toContain("['x + 7310'] [False] refused")
})
