import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { checkRule, judge } from '../../../src/benchmarks/wilt/judge/index.ts'
import { consult } from '../../../src/benchmarks/wilt/oracle.ts'
import { SPLITS } from '../../../src/benchmarks/wilt/splits.ts'
import { SandboxPool } from '../../../src/sandbox/pool.ts'
import { fixture } from '../../support/files.ts'
import { sandbox } from '../../support/sandbox.ts'

const execute = (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' })
const itemOf = (split, number) => SPLITS[split](0)[number - 1].item
const own = (body) => ({ rule: `lambda x, y, z: ${body}`, board: 'numbers' })
const verdictOf = async (item, body, scoring = 'standard') =>
  (await judge(item, `lambda x, y, z: ${body}`, scoring, sandbox)).verdict

const cases = readFileSync(fixture('guesses.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

it.for(cases)('judges $guess against $split $rule', async ({ split, rule, guess, ...row }) => {
  const item = itemOf(split, rule)
  expect(row.expect).toContain((await judge(item, guess, 'standard', sandbox)).verdict)
  const isCorrect =
    'reference_correct' in row
      ? (await judge(item, guess, 'reference', sandbox)).verdict === 'correct'
      : undefined
  expect(isCorrect).toBe(row.reference_correct)
})

it('has 50, 10, 24 and 51 rules, no two alike within a split', () => {
  const sizes = ['full', 'lite', 'bayesian', 'bayesian_single'].map(
    (split) => new Set(SPLITS[split](0).map(({ item }) => item.rule)).size,
  )
  expect(sizes).toEqual([50, 10, 24, 51])
})

it('gives the simplest counterexample, and calls a subset approximate', async () => {
  expect(await judge(itemOf('full', 4), 'lambda x, y, z: x < y < z', 'standard', sandbox)).toMatchObject({
    verdict: 'approximate',
    counterexample: [0, 0, 0],
    expected: true,
    got: false,
  })
})

it.for([
  [15, 'abs(x + y - z) < 0.01', 'approximate'],
  [15, 'round(x + y, 6) == round(z, 6)', 'correct'],
  [33, 'z - x == y - z', 'correct'],
  [40, 'isclose(hypot(x, y), abs(z))', 'correct'],
  [16, 'z / x == y', 'wrong'],
  [15, 'abs(x + y - z) < 0.001', 'correct'],
  [40, 'abs(x * x + y * y - z * z) < 1e-6', 'correct'],
  [12, 'min(x, y, z) >= 0.01', 'approximate'],
  [50, 'x < y < z < x + 1.1', 'approximate'],
  [48, 'not any(float(n).is_integer() for n in (x, y, z))', 'correct'],
  [47, 'all(n in (0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100) for n in (x, y, z))', 'approximate'],
])('sees that for rule %i, %s is %s', async ([rule, body, verdict]) => {
  expect(await verdictOf(itemOf('full', rule), body)).toBe(verdict)
})

describe('the oracle', () => {
  it.each([
    [itemOf('full', 15), ['0.1', '0.2', '0.3'], true],
    [itemOf('full', 16), ['1.1', '1.1', '1.21'], true],
    [itemOf('full', 30), ['-0.7', '-0.2', '-0.1'], true],
    [itemOf('full', 49), ['-0.9', '1.2', '2.3'], true],
    [itemOf('full', 49), ['0.1', '1.1', '2.3'], false],
    [itemOf('full', 44), ['1.9', '2.9', '3.5'], true],
    [own('x / 3 + y == z + 0.1'), ['0.9', '0.1', '0.3'], true],
    [itemOf('bayesian_single', 4), ['64'], true],
    [itemOf('bayesian_single', 1), ['102'], false],
  ])('computes %o on %o exactly', async (item, input, result) => {
    expect(await consult(item, input, execute)).toBe(result)
  })
})

describe('a guess', () => {
  it('finds no trace of the rule in the interpreter that runs it', async () => {
    const pool = new SandboxPool({ size: 1 })
    const search = `(g := __import__('gc')) and any('x > y + 7' + '31' in repr(o) for o in g.get_objects() if type(o) in (list, dict))`
    const item = own('x > y + 731')
    await consult(item, ['1', '2', '3'], (code, inputs) => pool.run({ code, inputs, scoring: 'standard' }))
    const judgement = await judge(
      item,
      `(lambda found: lambda x, y, z: 1 / 0 if found else False)(${search})`,
      'standard',
      pool,
    )
    await pool.close()
    expect(judgement).toMatchObject({ verdict: 'wrong', got: false })
  })

  it('that runs away is invalid, and harms no other', async () => {
    const hasty = {
      run: (job) => sandbox.run(job.inputs[0][0].includes('iter(') ? { ...job, timeoutSeconds: 0.3 } : job),
    }
    const guesses = [
      'all(iter(lambda: 1, 0))',
      'len([0] * 10 ** 9)',
      'exit()',
      "setattr(math, 'floor', None)",
      'math.floor(x) == math.floor(x) and x > y > z',
    ]
    const verdicts = await Promise.all(
      guesses.map((body) => judge(itemOf('full', 1), `lambda x, y, z: ${body}`, 'standard', hasty)),
    )
    expect(verdicts.map(({ verdict }) => verdict)).toEqual([
      'invalid',
      'invalid',
      'invalid',
      'wrong',
      'correct',
    ])
  })
})

it("finds the far edges of a user's rule, and refuses one that cannot be judged", async () => {
  expect(await verdictOf(own('x > 137.5'), 'x > 137')).toBe('approximate')
  expect(await verdictOf(own('z == 7 * x + 13'), 'z == 7 * x + 13 and abs(z) < 100')).not.toBe('correct')
  await expect(checkRule(own('x / y > 1'), sandbox)).rejects.toThrow(
    /fails on \(-20, 0, -20\): ZeroDivisionError/,
  )
  await expect(checkRule(own('x > 5000'), sandbox)).rejects.toThrow(/true on none/)
})
