import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { induction } from '../../../src/benchmarks/induction/benchmark.ts'
import { drawExamples } from '../../../src/benchmarks/induction/examples/draw.ts'
import { expandLayouts } from '../../../src/benchmarks/induction/examples/layouts.ts'
import { MODES } from '../../../src/benchmarks/induction/types.ts'
import { poseTrial } from '../../../src/engine/trial/trial.ts'

const supply = (kind) => Array.from({ length: 60 }, (_, i) => ({ input: `${kind} ${i}`, output: i }))
const ITEM = { train: { normal: supply('normal'), ood: supply('ood'), noise: supply('noise') }, test: [] }
const slotsOf = (shown) => shown.flatMap(({ kind }, i) => (kind === 'noise' ? [i] : []))

const layouts = fc
  .integer({ min: 1, max: 60 })
  .chain((nTrain) => fc.tuple(fc.constant(nTrain), fc.nat(nTrain)))
  .chain(([nTrain, noisy]) =>
    fc.record({
      nTrain: fc.constant(nTrain),
      noisy: fc.constant(noisy),
      ood: fc.nat(nTrain - noisy),
      position: fc.option(fc.integer({ min: -1, max: nTrain - noisy }), { nil: undefined }),
    }),
  )

it('has the right count and place of noise for every valid size, ratio and position', () => {
  fc.assert(
    fc.property(layouts, fc.nat(), ({ nTrain, noisy, ood, position }, seed) => {
      const options = { noise_ratio: [noisy / nTrain], ood_ratio: [ood / nTrain] }
      const positions = position === undefined ? undefined : [position]
      const [layout] = expandLayouts({ ...options, position: positions }, nTrain).layouts
      const shown = drawExamples(ITEM, layout, new Random(seed))
      const inputs = (kind, count) => ITEM.train[kind].slice(0, count).map(({ input }) => input)
      const seen = (isNoise) =>
        shown.filter(({ kind }) => (kind === 'noise') === isNoise).map(({ input }) => input)

      expect(seen(false)).toEqual([...inputs('normal', nTrain - noisy - ood), ...inputs('ood', ood)])
      expect(seen(true).toSorted()).toEqual(inputs('noise', noisy).toSorted())
      const block = Array.from({ length: noisy }, (_, i) => (position ?? nTrain - noisy) + i)
      expect(position === -1 ? block : slotsOf(shown)).toEqual(block)
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('draws every set of random slots equally often', () => {
  const layout = { nTrain: 10, noisy: 3, ood: 0, position: -1 }
  const draws = Array.from({ length: 12_000 }, (_, i) =>
    slotsOf(drawExamples(ITEM, layout, new Random(i))).join(),
  )
  const counts = [...Map.groupBy(draws, (slots) => slots).values()].map(({ length }) => length)
  expect(counts).toHaveLength(120)
  // The 99.9th percentile of chi-squared with 119 degrees of freedom is 172.4.
  expect(counts.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0)).toBeLessThan(172.4)
})

it('shows the same examples whatever the model, the method or the generation', () => {
  const who = fc.record({ model: fc.string(), mode: fc.constantFrom(...MODES), generation: fc.nat(3) })
  fc.assert(
    fc.property(who, who, fc.integer(), fc.nat(5), (a, b, seed, repeat) => {
      const pose = ({ model, mode, generation }) => {
        const settings = { mode, nTrain: 10, noisy: 3, ood: 1, position: -1 }
        return poseTrial(
          induction,
          { model: { endpoint: '', model }, settings, seed, generation },
          ITEM,
          repeat,
        ).puzzle.examples
      }
      expect(pose(a)).toEqual(pose(b))
      expect(Object.keys(pose(a)[0])).toEqual(['input', 'output'])
    }),
    { seed: 1, numRuns: 100 },
  )
})
