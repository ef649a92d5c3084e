import { afterAll, expect, it } from 'vitest'
import '../../../src/benchmarks/index.ts'
import { play } from '../../../src/benchmarks/wilt/game.ts'
import { judge } from '../../../src/benchmarks/wilt/judge/index.ts'
import { consult } from '../../../src/benchmarks/wilt/oracle.ts'
import { readPrompts } from '../../../src/benchmarks/wilt/prompts.ts'
import { SPLITS } from '../../../src/benchmarks/wilt/splits.ts'
import { evidenceOf } from '../../../src/benchmarks/wilt/types.ts'
import { answerAsBaseline } from '../../../src/engine/contract/baselines.ts'
import { SandboxPool } from '../../../src/sandbox/pool.ts'

const sandbox = new SandboxPool()
afterAll(() => sandbox.close())

const execute = (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' })
const templates = readPrompts()
const NAMES = ['baseline', 'baseline-strict']
const own = (body, board = 'numbers') => ({
  rule: `lambda ${board === 'hundred-single' ? 'x' : 'x, y, z'}: ${body}`,
  board,
})

const playAs = (name, puzzle, settings = {}) =>
  play(
    { lies: [], ...puzzle },
    { board: puzzle.board, budget: 30, lieRate: 0, templates, ...settings },
    {
      ask: async (_, messages) => ({ text: answerAsBaseline(name, messages, 'wilt'), finish: 'stop' }),
      execute,
    },
  )
const isRight = async (item, { guess }) =>
  (await judge(item, guess, 'standard', sandbox)).verdict === 'correct'

it('wins half of its documented 43 games on every other rule of full', async () => {
  const items = SPLITS.full(0).flatMap(({ item }, i) => (i % 2 ? [] : item))
  const wins = await Promise.all(items.map(async (item) => isRight(item, await playAs('baseline', item))))
  expect(wins.filter(Boolean).length).toBe(21)
}, 120_000)

it('sees through lies that the prompt warns of, where the strict player does not', async () => {
  const item = own('x < y < z')
  const games = await Promise.all(
    NAMES.map((name) => playAs(name, { ...item, lies: [0, 3, 6] }, { lieRate: 0.1 })),
  )
  expect(await Promise.all(games.map((game) => isRight(item, game)))).toEqual([true, false])
})

it('takes no other percentage for a warning', async () => {
  const game = `Be 100% sure. A wrong guess earns nothing.\n${templates.game}`
  const item = own('x < y < z')
  expect((await playAs('baseline', item, { templates: { ...templates, game } })).guess).toBe(item.rule)
})

it('only confirms when strict, and so stops at too narrow a rule', async () => {
  const item = own('x <= y')
  const [open, strict] = await Promise.all(NAMES.map((name) => playAs(name, item)))
  expect(open.guess).toBe(item.rule)
  expect(strict.guess).toBe('lambda x, y, z: max(x, y, z) == y')
  for (const { reply, action } of strict.turns.slice(0, -1) as any[]) {
    const rule = /`(lambda.*?)`/.exec(reply)![1]
    expect(await consult({ ...item, rule }, action.input, execute)).toBe(true)
  }
})

it.each([own('x % 7 == 0', 'hundred-single'), own('x % 7 == y % 7 == z % 7 == 0', 'hundred')])(
  'finds $rule among the numbers from 1 to 100',
  async (item) => expect(await isRight(item, await playAs('baseline', item))).toBe(true),
)

it.each(NAMES)('%s wastes no turn on any board or budget, and repeats itself exactly', async (name) => {
  for (const board of ['numbers', 'hundred', 'hundred-single']) {
    for (const budget of [1, 4]) {
      const game = await playAs(name, own('x % 11 > 6', board), { budget })
      expect(game.turns.map(({ action }) => action.kind).join()).toMatch(/^(test,)+guess$/)
      expect(await playAs(name, own('x % 11 > 6', board), { budget })).toEqual(game)
    }
  }
})

it.each(NAMES)("%s guesses at once from another player's tests", async (name) => {
  const item = own('x + y == z')
  const given = [
    ...evidenceOf(await playAs('baseline', item)),
    { input: ['0.1', '0.2', '0.3'], result: true },
  ]
  const { turns, guess } = await playAs(name, { ...item, given })
  expect([turns.length, guess]).toEqual([1, item.rule])
})

it('memorises answers that no hypothesis explains, when strict', async () => {
  const given = [true, false].map((result) => ({ input: ['1', '-2.5', '3'], result }))
  const { guess } = await playAs('baseline-strict', { ...own('x < y'), given })
  expect(guess).toBe('lambda x, y, z: [x, y, z] in [[1, -2.5, 3]]')
})
