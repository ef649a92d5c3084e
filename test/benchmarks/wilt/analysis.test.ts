import { afterAll, expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { analyseGame } from '../../../src/benchmarks/wilt/analysis.ts'
import { pointOf } from '../../../src/benchmarks/wilt/grammar/expression.ts'
import { poolOf } from '../../../src/benchmarks/wilt/grammar/pool.ts'
import { times } from '../../../src/benchmarks/wilt/numbers.ts'
import { program } from '../../../src/benchmarks/wilt/oracle.ts'
import { arityOf, BOARDS } from '../../../src/benchmarks/wilt/types.ts'
import { Threads } from '../../../src/engine/lab/threads.ts'
import { sandbox } from '../../support/sandbox.ts'

const threads = new Threads(1)
afterAll(() => threads.close())

const TRICKY = [
  '0.1 0.2 0.3',
  '0.3 0.4 0.5',
  '0.1 0.1 0.01',
  '0.001 0.001 0.001',
  '-999.999 999.999 0',
  '1 2 3.00000000000000000001',
  '9007199254740993 1 9007199254740994',
].map((text) => text.split(' '))

it.each(BOARDS)(
  'gives each hypothesis of %s the same truth in TypeScript and in Python',
  async (board) => {
    const random = new Random('grammar', board)
    const draw = (i) =>
      board === 'numbers'
        ? random.between(-6, 6) * [1, 1, 0.5, 5][i % 4] + 0
        : random.between(1, i % 2 ? 100 : 4)
    const inputs = [
      ...(board === 'numbers' ? TRICKY : times(100, (n) => times(arityOf(board), () => String(n + 1)))),
      ...times(board === 'numbers' ? 80 : 20, (i) => times(arityOf(board), () => String(draw(i)))),
    ]
    const pool = poolOf(board)
    // The oracle's `exact` makes the numbers. The lambdas hold no decimal and no division for it to rewrite.
    const code = `${program('oracle')}
def fn(job):
    points = [[exact(number) for number in point] for point in job[1]]
    return ["".join(str(int(rule(*point))) for point in points) for rule in map(eval, job[0])]`
    const [{ value }]: any = await sandbox.run({
      code,
      inputs: [[pool.map(({ lambda }) => lambda), inputs]],
      scoring: 'standard',
      timeoutSeconds: 60,
    })
    const points = inputs.map(pointOf)
    const differing = pool.filter(({ holds }, i) => points.map((p) => Number(holds(p))).join('') !== value[i])
    expect(differing.map(({ lambda }) => lambda)).toEqual([])
  },
  90_000,
)

const turn = ([input, result, reply = 'Same words']) => ({
  reply,
  finish: 'stop',
  action: { kind: 'test', input: input.split(' ') },
  result,
})
const analyse = (board, tests, guess, judgement: any = { verdict: 'wrong', sizeRatio: 2 }, on?) =>
  analyseGame(
    { rule: '', board },
    { prompt: '', turns: tests.map(turn), testsUsed: tests.length, guess },
    judgement,
    sandbox,
    on,
  )

it('counts what each test leaves, and passes over a test off the board', async () => {
  const tests = [
    ['64', true],
    ['200', false],
    ['1', true],
    ['27', true],
    ['2', false],
    ['2', true],
  ]
  const { pool, remaining, contradicted } = await analyse('hundred-single', tests, 'lambda x: x > 2')
  // 64 lies in 64 × 37 - 1 intervals and 10 other sets. With 1: 36 intervals, squares, cubes, powers of 2, 4, 8.
  expect([pool, ...remaining]).toEqual([5090, 2377, 2377, 41, 37, 1, 0])
  expect(contradicted).toEqual([2, 5])
})

it('measures the guess, in exact arithmetic and alike in a thread', async () => {
  const tests = [
    ['0.1 0.2 0.3', true, 'Try a sum'],
    ['1 0 1', true, '<think>other</think>try a SUM'],
    ['1 2 3', false, ''],
    ['5 5 5', false, 'Nothing alike'],
  ]
  const guess = 'lambda x, y, z: ((x + y) == z) and abs(x / y) > -1'
  const analysis = await analyse('numbers', tests, guess)
  expect(analysis).toMatchObject({
    contradicted: [1, 2],
    occam: { length: 'x+y==zandabs(x/y)>-1'.length, operators: 6, sizeRatio: 2 },
    novelty: [1, 0, null, 1],
  })
  expect(await analyse('numbers', tests, guess, undefined, threads)).toEqual(analysis)
})

it.each([
  [null, null],
  ['lambda x, y, z: x +', { verdict: 'invalid' }],
])('has nothing to measure for the guess %s', async (guess, judgement) => {
  expect(await analyse('numbers', [['1 2 3', true]], guess, judgement)).toMatchObject({
    contradicted: [],
    occam: null,
  })
})
