import { afterAll, expect, it } from 'vitest'
import { judge } from '../../../src/benchmarks/wilt/judge/index.ts'
import { consult } from '../../../src/benchmarks/wilt/oracle.ts'
import { SPLITS } from '../../../src/benchmarks/wilt/splits.ts'
import { SandboxPool } from '../../../src/sandbox/pool.ts'

const sandbox = new SandboxPool()
afterAll(() => sandbox.close())

const execute = (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' })

const SWAPS = {
  '<': '<=',
  '<=': '<',
  '>': '>=',
  '>=': '>',
  '==': '>=',
  '!=': '<',
  '+': '-',
  '*': '+',
  '&': '^',
  '|': '^',
  '^': '|',
  and: 'or',
}

/** Each changes the last place that it can, since the first is the easier to notice. */
function mutationsOf({ rule, board }) {
  const [, head, body] = /^(.*?: )(.*)$/.exec(rule)
  const atLast = (pattern, change) => {
    const match = [...body.matchAll(pattern)].at(-1)
    return match
      ? body.slice(0, match.index) + change(match[0]) + body.slice(match.index + match[0].length)
      : []
  }
  const each = `n in (${head.slice(7, -2)},)`
  return [
    atLast(/(?<!\*\* |range\()\b\d+\b/g, (bound) => `(${bound} + ${board === 'numbers' ? 0.125 : 1})`),
    atLast(/(?<= )(?:[<>=!]=|[<>])(?= )/g, (operator) => SWAPS[operator]),
    atLast(/(?<= )(?:[+*&|^]|and)(?= )/g, (operator) => SWAPS[operator]),
    body.includes(' for ') ? [] : atLast(/ and (?!.* and ).*/g, () => ''),
    `(${body}) and all(abs(n) <= ${board === 'numbers' ? 200 : 60} for ${each})`,
    board === 'numbers' ? `(${body}) and all(n % 1 == 0 for ${each})` : [],
  ]
    .flat()
    .map((mutated) => head + mutated)
}

/** Rules that a limit cannot change, since their members are all whole, or all small. */
const ALL_WHOLE = /^lambda x, y, z: (x % 2 == 0|x % 1 == 0|all\(n >= 0 and isqrt)/
const ALL_SMALL = /^lambda x, y, z: -?\d+ <= x <= \d+ /

/** No number is below the minimum, and no root that was rounded down squares to more. */
const CANNOT_EXCEED = /min\(x, y, z\) >= [xyz]$|isqrt\(int\(n\)\) \*\* 2 >= n/

/** On the numbers from 1 to 100, equivalence can be settled by trying each in each slot. */
async function isEquivalent({ rule, board }, guess) {
  if (CANNOT_EXCEED.test(guess) && board === 'numbers') return true
  if (board === 'numbers')
    return guess.includes('n % 1 == 0 for')
      ? ALL_WHOLE.test(rule)
      : guess.includes('<= 200 for') && ALL_SMALL.test(rule)
  const probes =
    board === 'hundred'
      ? '[(a, b, c) for a in R for b in (a, 25, 50, 60, 75) for c in R]'
      : '[(a,) for a in R]'
  const code = `from math import *\nR = range(1, 101)\nf = ${rule}\ng = ${guess}\ndef fn(_): return all(bool(f(*p)) == bool(g(*p)) for p in ${probes})`
  return (await execute(code, [null]))[0].value
}

it.each(['full', 'lite', 'bayesian', 'bayesian_single'])(
  'calls each rule of %s correct, and no mutation that differs, with a true counterexample',
  async (split) => {
    const full = SPLITS.full(0).map(({ item }) => item.rule)
    const items = SPLITS[split](0)
      .map(({ item }) => item)
      .filter(({ rule }) => split === 'full' || !full.includes(rule))
    const faults = []
    const check = async (item, guess) => {
      const { verdict, counterexample, expected, got } = await judge(item, guess, 'standard', sandbox)
      if ((verdict === 'correct') !== (guess === item.rule || (await isEquivalent(item, guess))))
        faults.push([item.rule, guess, verdict])
      if (verdict === 'correct') return
      const exactly = (rule) => consult({ ...item, rule }, counterexample.map(String), execute)
      if (
        expected === got ||
        (await exactly(item.rule)) !== expected ||
        (await exactly(guess)) !== Boolean(got)
      )
        faults.push([item.rule, guess, counterexample])
    }
    await Promise.all(
      items.flatMap((item) => [item.rule, ...mutationsOf(item)].map((guess) => check(item, guess))),
    )
    expect(faults).toEqual([])
  },
  600_000,
)
