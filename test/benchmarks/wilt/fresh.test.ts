import { expect, it } from 'vitest'
import { hashOf } from '../../../src/base/hash.ts'
import { Random } from '../../../src/base/random.ts'
import { evaluate, pack } from '../../../src/benchmarks/wilt/judge/evaluate.ts'
import { judge } from '../../../src/benchmarks/wilt/judge/index.ts'
import { drawNumber, times } from '../../../src/benchmarks/wilt/numbers.ts'
import { SPLITS } from '../../../src/benchmarks/wilt/splits.ts'
import { sandbox } from '../../support/sandbox.ts'

const rulesOf = (split, seed = 0) => SPLITS[split](seed).map(({ item }) => item.rule)

// Not the sample that the rules were picked on, so the bounds below are looser than the generator's.
const random = new Random('fresh test')
const probes = pack(
  times(1500, (i) => times(3, () => drawNumber(random, i % 5 ? 10 : 100, i % 5 === 1 ? 0.25 : 1))),
)
const marksOf = (rules): Promise<any[]> =>
  Promise.all(rules.map(async (rule) => ({ rule, ...(await evaluate(rule, [probes], 'standard', sandbox)) })))
const distance = (a, b) => a.split('').filter((mark, i) => mark !== b[i]).length / a.length

it('keeps the rules that a seed names, and draws others for another', () => {
  expect(hashOf(rulesOf('fresh')).slice(0, 12)).toBe('71132007ce8a')
  expect(rulesOf('fresh', 1).filter((rule) => rulesOf('fresh').includes(rule)).length).toBeLessThan(10)
  expect(new Set(SPLITS.fresh(0).map(({ notes }) => notes.description)).size).toBe(50)
})

it('draws balanced rules that behave unlike one another and unlike the public ones', async () => {
  const known = await marksOf(rulesOf('full'))
  for (const seed of [0, 1, 2]) {
    const fresh = await marksOf(rulesOf('fresh', seed))
    const faults = fresh.flatMap(({ rule, marks, error }, i) => {
      const share = marks.replaceAll('0', '').length / marks.length
      const twin = [...known, ...fresh.slice(0, i)].find((other) => distance(marks, other.marks) < 0.02)
      return error || twin || share < 0.06 || share > 0.94 ? [{ rule, error, share, twin: twin?.rule }] : []
    })
    expect([fresh.length, faults]).toEqual([50, []])
  }
}, 60_000)

it('calls a rule of each form correct against itself', async () => {
  const verdicts = await Promise.all(
    SPLITS.fresh(0)
      .slice(0, 8)
      .map(async ({ item }) => (await judge(item, item.rule, 'standard', sandbox)).verdict),
  )
  expect(verdicts).toEqual(times(8, () => 'correct'))
}, 60_000)
