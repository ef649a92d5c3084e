import { expect, it } from 'vitest'
import { checkOutcomes, vote } from '../../../src/benchmarks/induction/check.ts'
import { parseLiteral } from '../../../src/python/literal.ts'

const outcome = (text) => ({ status: 'ok', value: parseLiteral(text) })
const passes = (got, expected, scoring) =>
  checkOutcomes([outcome(got)], [{ input: 0, output: parseLiteral(expected) }], 'other', scoring)[0].passed

it.each([
  ['98.60000000000001', '98.6'],
  ['110.00000000000001', '110.0'],
  ['110', '110.00000000000001'],
  ['0.09999999997671694', '0.1'],
  ['5.551115123125783e-17', '0.0'],
  ['6.630000000000001e-34', '6.63e-34'],
  ['1.1000000000000002e22', '1.1e22'],
  ['[[1, (0.30000000000000004, "a")]]', '[[1, (0.3, "a")]]'],
  ['{"a": [0.30000000000000004], "b": None}', '{"b": None, "a": [0.3]}'],
  ['{0.30000000000000004: 1}', '{0.3: 1}'],
  ['{1, 0.30000000000000004, 0.7}', '{0.7, 0.3, 1}'],
  ['[98.6, 212.00000000000003]', '[98.6, 212]'],
])('takes %s for %s, though not under reference', (got, expected) => {
  expect([passes(got, expected, 'standard'), passes(got, expected, 'reference')]).toEqual([true, false])
})

it.each([
  ['0.3003', '0.3'],
  ['0.333333', '0.3333333333333333'],
  ['1234567890.13', '1234567890.12'],
  ['2e-15', '1e-15'],
  ['0.0', '1e-15'],
  ['1e-9', '0.0'],
  ['1e308', '1e999'],
  ['2.9999999999999996', '3'],
  ['1000000000000001', '1000000000000000'],
  ['1000000000000001.0', '1000000000000000.0'],
  ['[0.5, 100000000000000000001]', '[0.5, 100000000000000000000]'],
  ['1e20', '100000000000000000001'],
  ['"0.30000000000000004"', '"0.3"'],
  ['(0.30000000000000004,)', '[0.3]'],
  ['[0.3, 0.3]', '[0.3]'],
  ['{0.3, 0.30000000000000004}', '{0.3, 0.7}'],
  ['{"a": 0.3, "b": 0.7}', '{"a": 0.7, "b": 0.3}'],
])('does not take %s for %s', (got, expected) => {
  expect(passes(got, expected, 'standard')).toBe(false)
})

it('does not let rounding error split a vote', () => {
  const ballots = ['1.5', '0.3', '0.30000000000000004'].map((text) => [outcome(text)])
  expect(['standard', 'reference'].map((scoring) => vote(ballots, scoring, 'other').voice)).toEqual([1, 0])
})
