import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { SUBSETS } from '../../../src/benchmarks/induction/datasets/catalogue.ts'
import { loadVocabulary } from '../../../src/benchmarks/induction/generators/ciphers.ts'
import { countsFor } from '../../../src/benchmarks/induction/generators/generator.ts'
import { generateDataset, GENERATORS } from '../../../src/benchmarks/induction/generators/index.ts'
import { root } from '../../support/files.ts'
import { sandbox } from '../../support/sandbox.ts'

const BASES = [7, 8, 9, 11, 16]
const CIPHERS = ['caesar', 'atbash', 'keyboard']
const NAMES = [...BASES.map((base) => `base${base}`), ...CIPHERS]

const rows = {}
beforeAll(async () => {
  // The bundled rows, and some that nobody has looked at.
  for (const name of NAMES) {
    const generator = GENERATORS[name]
    rows[name] = [
      ...(await generator.generate({ seed: 0, size: 100, counts: countsFor(), sandbox })),
      ...(await generator.generate({ seed: 41, size: 30, counts: countsFor(), sandbox })),
    ]
  }
})

const clean = (row) => [...row.train.normal, ...row.train.ood, ...row.test]
const all = (row) => [...clean(row), ...row.train.noise]

describe.each(NAMES)('%s', (name) => {
  it('regenerates the bundled file from seed 0', async () => {
    const bundled = readFileSync(
      join(root, 'datasets', SUBSETS.find((one) => one.name === name).file),
      'utf8',
    )
    expect(await generateDataset(name, { seed: 0, counts: countsFor(), sandbox })).toBe(bundled)
    expect(bundled.trimEnd().split('\n')).toHaveLength(100)
  })

  it('repeats no row, and no input within a row in any case or operand order', () => {
    const key = ({ input }) => input.toLowerCase().split(' + ').toSorted().join()
    for (const row of rows[name]) {
      const { normal, ood, noise } = row.train
      expect([normal, ood, noise, row.test].map((part) => part.length)).toEqual([10, 5, 5, 10])
      expect(new Set(all(row).map(key)).size).toBe(30)
    }
    expect(new Set(rows[name].map((row) => all(row).map(key).join())).size).toBe(130)
  })

  it("has a function that gives every clean output and none of its row's noisy ones", async () => {
    for (const [code, group] of Map.groupBy(rows[name], (row) => row.function)) {
      const [right, wrong] = [group.flatMap(clean), group.flatMap((row) => row.train.noise)]
      const inputs = [...right, ...wrong].map(({ input }) => input)
      const outcomes = await sandbox.run({ code, inputs, scoring: 'standard' })
      expect(outcomes.filter(({ status }) => status !== 'ok')).toEqual([])
      const values = outcomes.map(({ value }) => value)
      expect(values.slice(0, right.length)).toEqual(right.map(({ output }) => output))
      expect(wrong.filter(({ output }, i) => output === values[right.length + i])).toEqual([])
    }
  })
})

describe.each(BASES)('sums in base %i', (base) => {
  const basesOf = ({ input, output }) =>
    Array.from({ length: 35 }, (_, i) => i + 2).filter((radix) => {
      const [a, b] = input.split(' + ').map((operand) => Number.parseInt(operand, radix))
      return (a + b).toString(radix).toUpperCase() === output && isWrittenIn(radix, input)
    })
  const isWrittenIn = (radix, input) =>
    input.match(/\w/g).every((digit) => Number.parseInt(digit, 36) < radix)

  it('single out the base with each clean example', () => {
    expect(new Set(rows[`base${base}`].flatMap(clean).map((example) => basesOf(example).join()))).toEqual(
      new Set([String(base)]),
    )
  })

  it('have decimal noise whose input is valid in the base', () => {
    const noise = rows[`base${base}`].flatMap((row) => row.train.noise)
    expect(
      noise.filter((example) => !basesOf(example).includes(10) || !isWrittenIn(base, example.input)),
    ).toEqual([])
  })

  it('have three digits out of distribution, and two elsewhere', () => {
    for (const row of rows[`base${base}`]) {
      for (const example of all(row)) {
        expect(example.input).toMatch(
          row.train.ood.includes(example) ? /^[^0]\w\w \+ [^0]\w\w$/ : /^[^0]\w \+ [^0]\w$/,
        )
      }
    }
  })
})

describe('ciphers', () => {
  const keyOf = (row) => /cipher = '(\w+)'/.exec(row.function)[1]

  it('use the shifts 1 to 5, the reversed alphabet and the keyboard', () => {
    const keys = (name) => [...new Set(rows[name].map(keyOf))].toSorted((a, b) => a.localeCompare(b))
    expect(keys('caesar').map((key) => key.slice(0, 3))).toEqual(['bcd', 'cde', 'def', 'efg', 'fgh'])
    expect(keys('atbash')).toEqual(['zyxwvutsrqponmlkjihgfedcba'])
    expect(keys('keyboard')).toEqual(['qwertyuiopasdfghjklzxcvbnm'])
  })

  it.each(CIPHERS)("make %s noise from the row's own key", (name) => {
    for (const row of rows[name]) {
      const kept = row.train.noise.flatMap(({ input, output }) =>
        Array.from(
          input.toLowerCase(),
          (letter, i) => keyOf(row)[letter.charCodeAt(0) - 97] === output[i].toLowerCase(),
        ),
      )
      // Another key would agree with hardly any letter.
      expect(kept.filter(Boolean).length / kept.length).toBeGreaterThan(0.25)
    }
  })

  it.each(CIPHERS)('show a capital in the first five %s examples', (name) => {
    expect(
      rows[name].filter((row) => !row.train.normal.slice(0, 5).some(({ input }) => /^[A-Z]/.test(input))),
    ).toEqual([])
  })

  it('test the keyboard only on letters of the first five examples', () => {
    const letters = (examples) => new Set(examples.flatMap(({ input }) => input.toLowerCase().split('')))
    for (const row of rows.keyboard) {
      expect(letters(row.test).difference(letters(row.train.normal.slice(0, 5)))).toEqual(new Set())
    }
  })

  it('use words in distribution, and other orders of letters out of it', async () => {
    const words = new Set((await loadVocabulary()).words)
    for (const row of CIPHERS.flatMap((name) => rows[name])) {
      expect(all(row).filter(({ input }) => !words.has(input.toLowerCase()))).toEqual(row.train.ood)
    }
  })

  it('leave out offensive words and their inflections', async () => {
    const { words } = await loadVocabulary()
    expect(words.filter((word) => /^(idiot|moron|damn|murder)/.test(word))).toEqual([])
    expect(words).toContain('garden')
  })
})

describe('generateDataset', () => {
  it('starts a larger dataset with the rows of a smaller one, and draws others from another seed', async () => {
    const generate = (seed, size) => generateDataset('caesar', { seed, size, sandbox })
    const small = await generate(7, 2)
    expect((await generate(7, 3)).startsWith(small)).toBe(true)
    expect(await generate(8, 2)).not.toBe(small)
  })

  it.each([
    ['constructor', { seed: 0 }, /no generator called "constructor".*base7/],
    ['caesar', { seed: 0, size: 0 }, /cannot generate 0 rows/],
    ['caesar', { seed: 0, size: 2.5 }, /cannot generate 2.5 rows/],
    ['caesar', { seed: Number.NaN }, /Use a whole number/],
  ])('refuses %s with %o', async (name, options, message) => {
    await expect(generateDataset(name, { ...options, counts: countsFor(), sandbox })).rejects.toThrow(message)
  })
})
