import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { analyseGame } from '../../../src/benchmarks/wilt/analysis.ts'
import { pointOf } from '../../../src/benchmarks/wilt/grammar/expression.ts'
import { poolOf } from '../../../src/benchmarks/wilt/grammar/pool.ts'
import { times } from '../../../src/benchmarks/wilt/numbers.ts'
import { program } from '../../../src/benchmarks/wilt/oracle.ts'
import { arityOf, BOARDS } from '../../../src/benchmarks/wilt/types.ts'
import { sandbox } from '../../support/sandbox.ts'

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
const analyse = (board, tests, guess, judgement: any = { verdict: 'wrong', sizeRatio: 2 }, given?) =>
  analyseGame(
    { rule: '', board },
    { prompt: '', turns: tests.map(turn), given, testsUsed: tests.length, guess },
    judgement,
    sandbox,
  )

it('counts what each test leaves, and passes over a test off the board', async () => {
  const tests = [
    ['64', true],
    ['200', false],
    ['1', true],
    ['27', true],
    ['2', false],
    ['2', true],
    ['3', true],
  ]
  const { course, measures } = await analyse('hundred-single', tests, 'lambda x: x > 2')
  // 64 lies in 64 × 37 - 1 intervals and 10 other sets. With 1: 36 intervals, squares, cubes, powers of 2, 4, 8.
  expect([course.pool, ...course.remaining]).toEqual([5090, 2377, 2377, 41, 37, 1, 0, 0])
  expect(course.contradicted).toEqual([2, 5])
  // The last test had nothing left to rule out, so it is not idle.
  expect(measures).toMatchObject({ hypothesesLeft: 0, idleTests: 1 / 6, positiveTests: 4 / 7 })
})

it('measures the guess in exact arithmetic, and takes it as not true where it raises', async () => {
  const tests = [
    ['0.1 0.2 0.3', true, 'Try a sum'],
    ['1 0 1', true, '<think>other</think>try a SUM'],
    ['1 2 3', false, ''],
    ['5 5 5', false, 'Nothing alike'],
  ]
  expect(await analyse('numbers', tests, 'lambda x, y, z: ((x + y) == z) and abs(x / y) > -1')).toMatchObject(
    {
      course: { contradicted: [1, 2], novelty: [1, 0, null, 1] },
      measures: {
        positiveTests: 0.5,
        contradicting: 1,
        guessLength: 'x+y==zandabs(x/y)>-1'.length,
        operators: 6,
        sizeRatio: 2,
      },
    },
  )
})

it.each([
  [null, null],
  ['lambda x, y, z: x +', { verdict: 'invalid' }],
])('measures only the tests where the guess is %s', async (guess, judgement) => {
  const { course, measures } = await analyse('numbers', [['1 2 3', true]], guess, judgement)
  expect(measures).toEqual({ hypothesesLeft: course.remaining[0], idleTests: 0 })
})

it.each([
  ['ran no test', undefined],
  ["was handed another's tests", [{ input: ['1', '2', '3'], result: true }]],
])('gives no share of positive tests to a player who %s', async (_, given) => {
  const { measures } = await analyse('numbers', [], 'lambda x, y, z: x < y', undefined, given)
  expect(measures).toMatchObject({ positiveTests: undefined, guessLength: 3 })
})
