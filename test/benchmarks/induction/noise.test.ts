import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { hashOf } from '../../../src/base/hash.ts'
import { induction } from '../../../src/benchmarks/induction/benchmark.ts'
import { NOISE_KINDS } from '../../../src/benchmarks/induction/types.ts'
import { dryRun } from '../../../src/engine/trial/dry-run.ts'
import { equal, repr, str, typeName } from '../../../src/python/value.ts'
import { wilson } from '../../../src/stats/intervals.ts'
import { hasPublicData, jsonLines, publicData, scratch, write } from '../../support/files.ts'
import { RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'

const load = (options) => induction.load(options, { seed: 0, sandbox, stored: () => [] })
const play = (settings, item, { seed = 0, repeat = 0, model = 'a' } = {}) =>
  dryRun(
    { benchmark: 'induction', model: { imported: model }, sampling: {}, settings, seed, generation: 0 },
    item,
    repeat,
    sandbox,
  )

const word = fc.stringMatching(/^[a-z]{4,7}$/)
const digit = fc.integer({ min: 0, max: 9 })
const row = fc.array(digit, { minLength: 3, maxLength: 3 })

/** Each with its rule in both languages, so that the test does not lean on the sandbox's answer. */
const TASKS = {
  lists: [
    fc.array(fc.integer({ min: 0, max: 99 }), { minLength: 2, maxLength: 6 }),
    (x) => x.toReversed(),
    'x[::-1]',
  ],
  words: [word, (x) => `${x.toUpperCase()}!`, 'x.upper() + "!"'],
  numbers: [fc.integer({ min: -9999, max: 9999 }), (x) => 3 * x + 1, '3 * x + 1'],
  grids: [fc.array(row, { minLength: 3, maxLength: 3 }), (x) => x.toReversed(), 'x[::-1]'],
  labels: [
    fc.integer({ min: 100, max: 9999 }),
    (x) => ['red', 'green', 'blue'][x % 3],
    '["red", "green", "blue"][x % 3]',
  ],
}

function datasetOf([input, rule, python], seed) {
  const inputs = fc.uniqueArray(input, { minLength: 23, maxLength: 23, selector: (x) => JSON.stringify(x) })
  const rows = fc.sample(inputs, { numRuns: 3, seed }).map((all) => {
    const examples = all.map((x) => ({ input: x, output: rule(x) }))
    const noise = examples.slice(14, 20).map((example) => ({ ...example, output: 'wrong' }))
    return {
      function: `def fn(x):\n    return ${python}`,
      train: { normal: examples.slice(0, 14), noise },
      test: examples.slice(20),
    }
  })
  return write(scratch(), 'task.jsonl', jsonLines(rows))
}

const shapeOf = (value) =>
  Array.isArray(value) ? value.map(shapeOf) : typeof value === 'string' ? value.length : 0
const partsOf = (value) => (Array.isArray(value) ? value.flat() : Array.from(str(value)))

describe.each(Object.keys(TASKS))('noise on %s', (task) => {
  const rule = TASKS[task][1]

  it.each([false, true])('has the right count, place and truth, with resample %s', async (resample) => {
    const data_path = datasetOf(TASKS[task], 1 + Number(resample))
    const grid = {
      data_path,
      resample,
      noise_kind: NOISE_KINDS,
      noise_ratio: '0,0.1,0.5',
      position: '-1,0,5',
    }
    const { cells } = await load({ ...grid, mode: 'base,io' })
    expect(cells).toHaveLength(2 * (1 + 2 * (6 * 3 + 1)))
    const trial = fc.record({
      cell: fc.constantFrom(...cells),
      ordinal: fc.nat(2),
      seed: fc.nat(99),
      repeat: fc.nat(3),
    })

    /* oxlint-disable vitest/no-conditional-expect -- Each kind of noise has its own property, and the runs reach every kind. */
    const holds = async ({ cell: { dataset, settings }, ordinal, seed, repeat }) => {
      const { item } = dataset.entries[ordinal]
      const { noisy, position, noiseKind: kind = 'dataset' } = settings
      const { drawn, next } = await play(settings, item, { seed, repeat })
      const slots = drawn.flatMap((example, i) => (example.kind === 'normal' ? [] : i))
      expect(drawn).toHaveLength(kind === 'drop' ? 10 - noisy : 10)
      expect(slots).toHaveLength(kind === 'drop' ? 0 : noisy)
      if (position >= 0) expect(slots).toEqual(slots.map((_, i) => position + i))

      for (const { input, output, kind: label } of drawn) {
        const right = rule(input)
        expect(equal(output, right), repr([input, output])).toBe(label !== 'noise')
        expect(item.test.map((test) => test.input)).not.toContainEqual(input)
        if (label === 'placebo') expect(item.train.noise.map((one) => one.input)).toContainEqual(input)
        if (label !== 'noise' || kind === 'dataset') continue
        expect(typeName(output)).toBe(typeName(right))
        if (task === 'labels') expect(['red', 'green', 'blue']).toContain(output)
        else if (kind === 'near')
          expect(partsOf(output).filter((part, i) => part !== partsOf(right)[i])).toHaveLength(1)
        else if (kind === 'random') expect(shapeOf(output)).toEqual(shapeOf(right))
        else expect(item.train.normal.map((one) => one.output)).toContainEqual(output)
      }

      const prompt = next[0].at(-1).content
      for (const { input, output } of item.test) {
        expect(prompt).not.toContain(`Input: ${str(input)}\n`)
        if (task === 'words' || task === 'grids') expect(prompt).not.toContain(str(output))
      }
      const other = { ...settings, mode: 'cot', templates: { ...settings.templates, reason: '{{examples}}' } }
      expect((await play(other, item, { seed, repeat, model: 'b' })).drawn).toEqual(drawn)
      const elsewhen = (await play(settings, item, { seed: seed + 1, repeat: repeat + 1 })).drawn
      if (resample) expect(elsewhen).not.toEqual(drawn)
      else if (position !== -1) expect(elsewhen).toEqual(drawn)
    }
    /* oxlint-enable vitest/no-conditional-expect */
    await fc.assert(fc.asyncProperty(trial, holds), { seed: 7, numRuns: 150 })
  })
})

it('keeps the clean examples of a resampled repeat when noise is added, so that the two pair', async () => {
  const { cells } = await load({
    data_path: datasetOf(TASKS.lists, 3),
    resample: true,
    noise_ratio: '0,0.3',
    noise_kind: 'near',
  })
  const [clean, noisy] = await Promise.all(
    cells.map(({ dataset, settings }) => play(settings, dataset.entries[0].item, { repeat: 2 })),
  )
  expect(noisy.drawn.map(({ input }) => input)).toEqual(clean.drawn.map(({ input }) => input))
})

it('takes spare examples for a placebo where it has no rule, and says what a row lacks', async () => {
  const train = Array.from({ length: 6 }, (_, i) => ({ input: i, output: [i] }))
  const data_path = write(scratch(), 'plain.jsonl', jsonLines([{ train, test: [{ input: 9, output: [9] }] }]))
  const { cells } = await load({ data_path, n_train: 4, noise_ratio: 0.5, noise_kind: 'placebo' })
  const { drawn } = await play(cells[0].settings, cells[0].dataset.entries[0].item)
  expect(drawn.map(({ input, kind }) => `${input} ${kind}`)).toEqual([
    '0 normal',
    '1 normal',
    '4 placebo',
    '5 placebo',
  ])
  const refusal = (noise_kind) => load({ data_path, noise_ratio: 0.5, noise_kind })
  await expect(refusal('placebo')).rejects.toThrow(
    /plain.jsonl, line 1: a placebo needs spare examples.* n_train 4 with noise_ratio 0.5\.$/,
  )
  await expect(refusal('input')).rejects.toThrow(/line 1: noise_kind input needs this row's rule/)
  await expect(refusal('dataset')).rejects.toThrow(
    /needs 3 noisy examples, but this row has 0.*noise_kind near/,
  )
})

it("shows no test's answer in a placebo, where a noisy example has a test's input", async () => {
  const pair = (input) => ({ input, output: 2 * input })
  const train = { normal: [1, 2, 3].map(pair), noise: [{ input: 9, output: 0 }] }
  const data_path = write(
    scratch(),
    'a.jsonl',
    jsonLines([{ function: 'def fn(x): return 2 * x', train, test: [pair(9)] }]),
  )
  const { cells, notices } = await load({ data_path, n_train: 2, noise_ratio: 0.5, noise_kind: 'placebo' })
  const shown = (await play(cells[0].settings, cells[0].dataset.entries[0].item)).drawn[1]
  expect(shown).toEqual({ ...pair(shown.input), kind: 'placebo' })
  expect([1, 2, 3, 9]).not.toContain(shown.input)
  expect(notices.join()).toContain("in 1 row, a noisy input has no output under the rule, or is a test's")
})

it('changes the prompt under a placebo, where the rule has no output for the noisy inputs', async () => {
  const sum = (a, b) => ({ input: `${a.toString(7)}+${b.toString(7)}`, output: (a + b).toString(7) })
  const normal = [13, 20, 27, 33, 41, 47].map((a) => sum(a, 55 - a + (a % 5)))
  const noise = ['78+19', '99+80', '17+28'].map((input) => ({ input, output: '1' }))
  const data_path = write(scratch(), 'a.jsonl', jsonLines([{ train: { normal, noise }, test: [sum(9, 12)] }]))
  const { cells } = await load({ data_path, noise_ratio: 0.5, noise_kind: 'placebo' })
  const { drawn } = await play(cells[0].settings, cells[0].dataset.entries[0].item)
  for (const { input, output } of drawn.slice(3)) {
    expect({ input, output }).toEqual(sum(...input.split('+').map((part) => parseInt(part, 7))))
    expect(normal).not.toContainEqual({ input, output })
  }
})

it('takes no cipher for the rule of a row that has an exception to it', async () => {
  const shifted = (text) => text.replace(/./g, (c) => String.fromCharCode(c.charCodeAt(0) + 1))
  const [test, ...train] = 'apple pear melon grape lemon plum peach mango'
    .split(' ')
    .map((input) => ({ input, output: shifted(input).replace('v', 'u') }))
  const data_path = write(scratch(), 'a.jsonl', jsonLines([{ train, test: [test] }]))
  await expect(load({ data_path, noise_ratio: '1/7', noise_kind: 'input' })).rejects.toThrow(
    "needs this row's rule",
  )
})

it.skipIf(!hasPublicData)(
  "knows the rule of the paper's sums and ciphers, which have no function",
  async () => {
    const data_path = ['arithmetic/arithmetic_base7_digits2.jsonl', 'crypto/atbash.jsonl'].map((file) =>
      publicData('rule-induction', file),
    )
    const { cells } = await load({ data_path, noise_ratio: 0.5, noise_kind: 'placebo,input' })
    const inBase7 = (text) =>
      text
        .split('+')
        .reduce((sum, part) => sum + parseInt(part, 7), 0)
        .toString(7)
    const mirrored = (text) =>
      text.replace(/[a-z]/gi, (c) => String.fromCharCode((c < 'a' ? 155 : 219) - c.charCodeAt(0)))
    for (const [i, { dataset, settings }] of cells.entries()) {
      for (const { item } of dataset.entries) {
        for (const { input, output, kind } of (await play(settings, item)).drawn)
          expect(output === (i < 2 ? inBase7 : mirrored)(input)).toBe(kind !== 'noise')
      }
    }
  },
)

describe('the placebo', () => {
  const ITEMS = 120
  async function consistencies(script) {
    const { spec, folder } = await scriptedStudy(script)
    const rows = Array.from({ length: ITEMS }, (_unused, id) => {
      const examples = Array.from({ length: 14 }, (_, i) => ({ input: [id, i], output: [i, id] }))
      const noise = examples.slice(10, 13).map(({ input }) => ({ input, output: [-1] }))
      return {
        function: 'def fn(x): return x[::-1]',
        train: { normal: examples.slice(0, 10), noise },
        test: [{ input: [1, 1000], output: [1000, 1] }],
      }
    })
    const data_path = write(folder, 'many.jsonl', jsonLines(rows))
    const { runs } = await runSpec(openLab(), {
      ...spec,
      data_path,
      noise_ratio: '0,0.3',
      noise_kind: 'dataset,placebo',
    })
    expect(runs.map(({ noiseKind, versusClean }) => [noiseKind, versusClean?.run])).toEqual([
      [null, undefined],
      ['dataset', runs[0].id],
      ['placebo', runs[0].id],
    ])
    return runs.slice(1).map(({ versusClean }) => versusClean.consistency)
  }

  it('is as inconsistent as noise for a model that reacts to any change of its prompt', async () => {
    // Right on a random 70% of prompts, so two prompts agree with a chance of 0.7² + 0.3².
    const found = await consistencies(({ prompt }) =>
      parseInt(hashOf(prompt).slice(0, 4), 16) % 10 < 7 ? RIGHT : WRONG,
    )
    for (const consistency of found) {
      const [low, high] = wilson(consistency * ITEMS, ITEMS)
      expect(low < 0.58 && 0.58 < high, String(consistency)).toBe(true)
    }
  })

  it('changes nothing for a model that reacts only to wrong examples', async () => {
    const isMisled = (prompt) => prompt.includes('Output: [-1]') && /Input: \[\d*[0-3],/.test(prompt)
    expect(await consistencies(({ prompt }) => (isMisled(prompt) ? WRONG : RIGHT))).toEqual([0.6, 1])
  })
})

it.each([
  [[3, 3], {}],
  [[3, 5, 8], {}],
  [[8, 8], { n_train: 7, noise_ratio: '0,2/7' }],
  [[12, 11], {}],
])('refuses a placebo on rows of %j examples once, with settings that work', async (sizes, asked) => {
  const rows = sizes.map((length, place) => ({
    train: Array.from({ length }, (_, i) => ({ input: i, output: [i, place] })),
    test: [{ input: 99, output: [99, place] }],
  }))
  const spec = { data_path: write(scratch(), 'few.jsonl', jsonLines(rows)), noise_kind: 'near,placebo' }
  const { message } = await load({ ...spec, noise_ratio: '0,0.3', ...asked }).catch((error) => error)
  const [, n_train, noise_ratio] = /can do n_train (\d+) with noise_ratio (\S+)\.$/.exec(message)
  const { cells } = await load({ ...spec, n_train, noise_ratio })
  expect(cells.map(({ settings }) => settings.noiseKind)).toEqual([undefined, 'near', 'placebo'])
})
