import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import writeWorkbook from 'write-excel-file/node'
import { play } from '../../../src/benchmarks/wilt/game.ts'
import { readPrompts } from '../../../src/benchmarks/wilt/prompts.ts'
import { rulelab } from '../../support/cli.ts'
import { hasPublicData, publicData, scratch, write } from '../../support/files.ts'
import { failure } from '../../support/model-server.ts'
import { guess, scriptedGames, test } from '../../support/wilt.ts'

const templates = readPrompts()
const REPLIES = [
  '',
  'Hmm.',
  test(1, 2),
  test('inf', 1, 2),
  test(1, 2, 3),
  test(1, 2, 3),
  test(3, 2, 1),
  '<think>',
  guess('x'),
]

async function playOut(replies, budget) {
  let calls = 0
  const answer = await play(
    { rule: '', board: 'numbers', lies: [] },
    { board: 'numbers', budget, lieRate: 0, templates },
    {
      ask: async () => ({ text: replies[calls++ % replies.length], finish: 'stop' }),
      execute: async () => [{ status: 'ok', value: true }],
    },
  )
  return { ...answer, calls }
}

it('ends within its budget plus two calls, whatever the model says', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(fc.constantFrom(...REPLIES), fc.string()), { minLength: 1 }),
      fc.integer({ min: 1, max: 30 }),
      async (replies, budget) => {
        const { calls, testsUsed } = await playOut(replies, budget)
        expect(calls).toBeLessThanOrEqual(budget + 2)
        expect(testsUsed).toBeLessThanOrEqual(budget)
      },
    ),
    { seed: 3, numRuns: 400 },
  ))

it('charges a test for an unusable reply, tells the tests truly left, and ends at two such replies in a row', async () => {
  const { turns } = await playOut([test(1, 2, 3), 'Hmm.', test(1, 2, 3), guess('x')], 3)
  expect(turns.map(({ response }) => response)).toEqual([
    'Input (1, 2, 3) gives True. Tests left: 2.',
    expect.stringMatching(/^I could not use that reply.* Tests left: 1\./),
    expect.stringMatching(/Tests left: 0\.\nNo test is left/),
    undefined,
  ])
  expect(await playOut([''], 30)).toMatchObject({ calls: 2, guess: null })
  expect(await playOut([test(1, 2, 3)], 30)).toMatchObject({ calls: 32, testsUsed: 30, guess: null })
})

it('fails the trial on a fault in turn 17, and goes on from there, through both APIs and past empty turns', async () => {
  let isBroken = true
  const { server, args } = await scriptedGames(({ turn, api, messages }) => {
    if (api === 'anthropic' && messages.some(({ content }) => !content.trim()))
      return failure(400, 'Empty content')
    if (messages.some(({ role }, i) => role !== (i % 2 ? 'assistant' : 'user')))
      return failure(400, 'Roles must alternate')
    if (turn === 17 && isBroken) return failure(400, 'Broken')
    return turn === 3 ? '' : turn <= 20 ? test(turn % 19, 0.5, 1) : guess('x > y > z')
  }, 'gpt,claude')
  const stopped = await rulelab([...args, '--single', 1, '--multi', 2, '--sleep', 0.001])
  expect(stopped.code).toBe(3)
  expect(stopped.json.runs).toMatchObject([
    { trials: 0, failed: 1 },
    { trials: 0, failed: 1 },
  ])

  isBroken = false
  const before = server.calls.length
  const { json } = await rulelab([...args, '--single', 1, '--resume'])
  const game = {
    correct: 1,
    failed: 0,
    calls: 21,
    averageTests: 20,
    repeatedTests: 1,
    approximate: 0,
    points: 1000 + 100 * (1 - 20 / 30),
  }
  expect(json.runs).toMatchObject([game, game])
  expect(
    server.calls
      .slice(before)
      .filter(({ api }) => api === 'openai')
      .map(({ messages }) => (messages.length + 1) / 2),
  ).toEqual([17, 18, 19, 20, 21])
  expect(
    server.calls.some(({ body }) => 'temperature' in body || JSON.stringify(body).includes('x > y > z')),
  ).toBe(false)
})

it('lies on the stated share of tests and says so, lets another model guess from them, and survives export', async () => {
  const { server, args } = await scriptedGames(({ turn, prompt }) =>
    turn <= 10 && !prompt.includes('Someone else') ? test(turn, 20, 30) : guess('x <= y < z'),
  )
  const terms = ['--split', 'lite', '--single', 2, '--max_tests', 10, '--lie_rate', '0,0.3']
  const swap = [...args.with(3, 'claude'), ...terms, '--swap', 'gpt']
  expect((await rulelab(swap)).stderr).toMatch(/needs the games of "gpt"/)
  const out = scratch()
  const played = (await rulelab([...args, ...terms, '--output_path', out])).json
  const swapped = (await rulelab([...swap, '--output_path', out])).json
  expect(swapped.runs).toMatchObject(
    [0, 0.3].map((lieRate) => ({ swap: 'gpt', lieRate, calls: 1, approximate: 1 })),
  )
  const paired = await rulelab(['compare', played.runs[0].id, swapped.runs[1].id])
  expect(paired.stdout).toMatch(
    /gpt · lite · base · no lies: .*\n.*claude · lite · base · 30% lies · the tests of gpt: /,
  )
  const shown = server.calls
    .filter(({ api }) => api === 'anthropic')
    .map(({ prompt }) => [prompt.includes('about 30%'), prompt.match(/gives False/g)?.length ?? 0])
  expect(shown).toEqual(
    expect.arrayContaining([
      [false, 0],
      [true, 3],
    ]),
  )

  const imported = (await rulelab(['import', out, '--json', '--workspace', join(scratch(), 'w.db')])).json
  const figures = ({ runs }) =>
    runs.map((run) =>
      [
        run.model,
        run.dataset,
        run.swap,
        run.lieRate,
        run.approximate,
        run.averageTests,
        run.repeatedTests,
      ].join(),
    )
  expect(new Set(figures(imported))).toEqual(new Set([...figures(played), ...figures(swapped)]))
})

it("plays a user's rules however the file was saved, and refuses bad input before any call", async () => {
  const { server, args } = await scriptedGames(() => guess('x + y > 3'))
  const rules = (name, text) => [...args, '--data_path', write(scratch(), name, text)]
  const files = {
    'mine.txt': '# Mine\r\nlambda x, y, z: x + y > 3\r\n\r\nlambda x, y, z: z == 1\r\n',
    'mine.csv':
      '\uFEFFMy rules;\nRule;Description\nlambda x, y, z: x + y > 3;Sum\nlambda x, y, z: z == 1;One\n',
    'mine.json': '[{"rule": "lambda x, y, z: x + y > 3"}, {"rule": "lambda x, y, z: z == 1"}]',
    'mine.xlsx': await writeWorkbook([
      ['Id', 'Rule'],
      [1, 'lambda x, y, z: x + y > 3'],
      [2, 'lambda x, y, z: z == 1'],
    ]).toBuffer(),
  }
  for (const [name, text] of Object.entries(files))
    expect((await rulelab(rules(name, text))).json.runs).toMatchObject([{ trials: 2, correct: 1 }])

  const refusals = [
    [rules('a.txt', 'lambda x, y, z: x\nx < y'), /a.txt, line 2: a rule is a Python lambda/],
    [rules('b.txt', 'lambda x, y, z: x <'), /fails: SyntaxError/],
    [[...args, '--split', 'bayesian', '--scoring', 'reference'], /means nothing on these rules/],
    [[...args, '--single', 51], /lite has no rule 51/],
    [[...args, '--lie_rate', 0.001], /is no lie at all/],
  ]
  for (const [command, message] of refusals)
    expect(await rulelab(command)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
  expect(server.calls).toHaveLength(2)
})

it('judges one guess from the command line', async () => {
  const { json } = await rulelab([
    'judge',
    '--split',
    'full',
    '--rule',
    12,
    '--guess',
    'lambda x, y, z: min(x, y, z) >= 0',
    '--json',
  ])
  expect(json).toMatchObject({ verdict: 'approximate', counterexample: [0, 0, 0] })
})

it.skipIf(!hasPublicData)("imports the research script's games with its scores, once", async () => {
  const folder = publicData('reference-outputs', 'wilt')
  const { summary, games } = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))
  await rulelab(['import', join(folder, 'checkpoints')])
  const { json } = await rulelab(['import', folder, '--scoring', 'reference', '--json'])
  expect(json).toMatchObject({
    added: 0,
    runs: [
      {
        model: 'scripted',
        dataset: 'lite',
        accuracy: summary.accuracy,
        averageTests: summary.avg_guesses,
        points: summary.points,
      },
    ],
  })
  const out = scratch()
  await rulelab(['export', json.study, '--out', out])
  const exported = JSON.parse(readFileSync(join(out, 'results/scripted_lite_full_context.json'), 'utf8'))
  expect(exported).toMatchObject(
    games.map(({ test_index, points, guesses }) => ({ test_index, points, guesses })),
  )
})
