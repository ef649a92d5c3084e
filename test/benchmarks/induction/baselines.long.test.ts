import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import '../../../src/benchmarks/index.ts'
import { answerAsBaseline, searchIn } from '../../../src/engine/contract/baselines.ts'
import { Threads } from '../../../src/engine/lab/threads.ts'
import { BASELINE_NAMES, baselineModel } from '../../../src/models/baselines.ts'
import { equal, str } from '../../../src/python/value.ts'
import { SandboxPool } from '../../../src/sandbox/pool.ts'
import { hasPublicData, publicData, root } from '../../support/files.ts'

const sandbox = new SandboxPool()
afterAll(() => sandbox.close())

const lines = (examples) =>
  examples.map(({ input, output }) => `Input: ${str(input)}\nOutput: ${str(output)}`).join('\n')
const user = (content) => [{ role: 'user', content }]
const answer = (name, examples) =>
  answerAsBaseline(name, user(`Find the rule.\n\n${lines(examples)}\n\nWrite fn.`))
const examplesOf = (inputs, rule) => inputs.map((input) => ({ input, output: rule(input) }))
const codeOf = (reply) => /```python\n(.*?)```/s.exec(reply)[1]

async function passes(reply, tests, scoring = 'standard') {
  const outcomes = await sandbox.run({
    code: codeOf(reply),
    inputs: tests.map(({ input }) => input),
    scoring,
  })
  return outcomes.every((outcome, i) => outcome.status === 'ok' && equal(outcome.value, tests[i].output))
}

const rowsOf = (path) =>
  readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
const seenIn = ({ train }, noisy) => [...train.normal.slice(0, 10 - noisy), ...train.noise.slice(0, noisy)]

async function solved(name, rows, noisy) {
  const verdicts = await Promise.all(rows.map((row) => passes(answer(name, seenIn(row, noisy)), row.test)))
  return verdicts.filter(Boolean).length
}

const WORDS = [
  'garden',
  'Window',
  'pencil',
  'mother',
  'stable',
  'bridge',
  'candle',
  'summer',
  'forest',
  'planet',
]
const PANGRAM = 'Sphinx of black quartz, judge my vow!'
const cipher = (move) => (text) =>
  text.replace(/[a-z]/gi, (letter) => {
    const a = letter < 'a' ? 65 : 97
    return String.fromCharCode(a + (move(letter.charCodeAt(0) - a) % 26))
  })
const spoilLast = (count, examples) =>
  examples.map((example, i) =>
    i < examples.length - count ? example : { ...example, output: `${example.output.slice(0, -2)}zz` },
  )

describe('on datasets', () => {
  it.skipIf(!hasPublicData)(
    'noise breaks only the strict baseline on the published Caesar file',
    async () => {
      const rows = rowsOf(publicData('rule-induction/crypto/caesar.jsonl'))
      expect(await solved('baseline', rows, 0)).toBeGreaterThanOrEqual(95)
      expect(await solved('baseline', rows, 3)).toBeGreaterThanOrEqual(95)
      expect(await solved('baseline-strict', rows, 0)).toBeGreaterThanOrEqual(95)
      expect(await solved('baseline-strict', rows, 3)).toBeLessThanOrEqual(5)
    },
  )

  it.each(['crypto/caesar', 'crypto/keyboard', 'arithmetic/arithmetic_base16_digits2'])(
    'noise breaks only the strict baseline on %s',
    async (file) => {
      const rows = rowsOf(join(root, 'datasets', `${file}.jsonl`)).slice(0, 10)
      expect(await solved('baseline', rows, 3)).toBeGreaterThanOrEqual(9)
      expect(await solved('baseline-strict', rows, 0)).toBe(10)
      expect(await solved('baseline-strict', rows, 3)).toBe(0)
    },
  )
})

describe('letter substitutions', () => {
  it.each([
    ['a shift by 19', (i) => i + 19],
    ['a reflection about another axis', (i) => 33 - i],
    ['an affine map', (i) => 7 * i + 11],
  ])('finds %s, and applies it to letters that it never saw', async (_, move) => {
    const [examples, tests] = [examplesOf(WORDS, cipher(move)), examplesOf([PANGRAM], cipher(move))]
    expect(await passes(answer('baseline', spoilLast(3, examples)), tests, 'reference')).toBe(true)
    expect(await passes(answer('baseline-strict', examples), tests)).toBe(true)
    expect(await passes(answer('baseline-strict', spoilLast(3, examples)), tests)).toBe(false)
  })

  it.each([
    ['one-to-one', (i) => (i % 2 === 0 ? i + 1 : i - 1)],
    ['many-to-one', (i) => i * i],
  ])('learns a %s table by vote', async (_, move) => {
    const examples = spoilLast(2, examplesOf(WORDS, cipher(move)))
    expect(
      await passes(answer('baseline', examples), examplesOf(['Stream', 'wisdom'], cipher(move)), 'reference'),
    ).toBe(true)
  })

  it('prefers a shift to a table that absorbs noise on rare letters', () => {
    const noise = [
      { input: 'jazz', output: 'xbqq' },
      { input: 'quiet', output: 'kvjfu' },
    ]
    const examples = [
      ...examplesOf(
        WORDS.slice(0, 8),
        cipher((i) => i + 1),
      ),
      ...noise,
    ]
    expect(answer('baseline', examples)).toContain('a shift of the alphabet by 1, which fits 8 of 10')
    expect(answer('baseline-strict', examples)).toMatch(/table .* fits 10 of 10/)
  })
})

describe('arithmetic', () => {
  const PAIRS = [
    [45, 19],
    [23, 88],
    [71, 71],
    [140, 35],
    [9, 62],
    [59, 47],
    [318, 29],
    [77, 101],
    [64, 35],
    [83, 58],
  ]
  const OPERATIONS = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => Math.floor(a / b),
    '%': (a, b) => a % b,
    ',': (a, b) => a + b,
  }
  const sums = (pairs, base, signs, write = (text) => text.toUpperCase()) =>
    pairs.map(([a, b], i) => {
      const sign = signs[i % signs.length]
      return {
        input: write(`${a.toString(base)} ${sign} ${b.toString(base)}`),
        output: write(OPERATIONS[sign](a, b).toString(base)),
      }
    })

  it.each([
    [2, '+'],
    [5, '-'],
    [13, '*'],
    [36, '+'],
    [12, ','],
    [6, '+-*/%'],
  ])('finds base %i with the signs %s', async (base, signs) => {
    const examples = sums(PAIRS, base, signs)
    const tests = sums(
      [
        [0, 0],
        [3, 1000],
        [99999, 4242],
        [500, 7],
        [500, 7],
      ],
      base,
      signs,
    )
    expect(await passes(answer('baseline', spoilLast(3, examples)), tests, 'reference')).toBe(true)
    expect(await passes(answer('baseline-strict', examples), tests)).toBe(true)
    expect(await passes(answer('baseline-strict', spoilLast(3, examples)), tests)).toBe(false)
  })

  it('writes digits in the case of the examples', async () => {
    expect(
      await passes(answer('baseline', sums(PAIRS, 20, '+', String)), sums([[390, 9]], 20, '+', String)),
    ).toBe(true)
  })

  it('sides with the majority even when its base cannot read the others', () => {
    const decimal = sums(
      [
        [98, 19],
        [89, 28],
        [79, 99],
        [88, 48],
      ],
      10,
      '+',
    )
    expect(answer('baseline', [...decimal, ...sums(PAIRS.slice(0, 5), 7, '+')])).toContain(
      'base 7, which fits 5 of 9',
    )
  })
})

describe('when no program fits', () => {
  const unruly = [
    { input: 'red', output: 'it\'s "fine" \\ ```' },
    { input: 'green', output: '</think>' },
    { input: 'blue', output: '142' },
    { input: '', output: '' },
  ]

  it.each([
    ['strings', unruly],
    [
      'other values',
      [
        { input: [1, 2], output: [[9], "it's", '"\u0001', null, true] },
        { input: 7, output: { dict: [['a', { float: '1.0' }]] } },
        { input: [], output: 142 },
      ],
    ],
  ])('the strict baseline memorises %s', async (_, examples) => {
    const reply = answer('baseline-strict', examples)
    expect(reply).toContain('memorised')
    expect(reply).not.toContain('</think>')
    expect(await passes(reply, examples)).toBe(true)
  })

  it('the tolerant baseline says so, and offers no rule', async () => {
    const reply = answer('baseline', unruly.slice(0, 3))
    expect(reply).toContain('offers no rule')
    expect(await passes(reply, [{ input: 'red', output: null }])).toBe(true)
  })
})

describe('reading a prompt', () => {
  const examples = spoilLast(
    3,
    examplesOf(
      WORDS,
      cipher((i) => i + 9),
    ),
  )
  const expected = answer('baseline', examples)

  it.each([
    ['Windows line ends', user(lines(examples).replaceAll('\n', '\r\n'))],
    ['examples that start within a line', user(`Voici : ${lines(examples)}`)],
    [
      'another order and repeats',
      user(`${lines(examples.toReversed())}\nIt failed on:\n${lines(examples.slice(7))}`),
    ],
    ['an earlier exchange', [...user(lines([{ input: 'a', output: 'b' }])), ...user(lines(examples))]],
    [
      'a follow-up without examples',
      [...user(lines(examples)), { role: 'assistant', content: 'Input: a\nOutput: b' }, ...user('Again.')],
    ],
  ])('answers alike with %s', (_, messages) => {
    expect(expected).toContain('by 9, which fits 7 of 10')
    expect(answerAsBaseline('baseline', messages)).toBe(expected)
  })

  it('answers any prompt with its label and one function that runs', async () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom(...'aZ019 +-/%[]{},:\'"\\`\n'.split('')) }),
      fc.stringMatching(/^[0-9a-c]{1,3} ?[-+*/%] ?[0-2]$/),
      fc.stringMatching(/^[a-dA]{3}$/),
      fc.json(),
    )
    const prompt = fc.oneof(
      text,
      fc.array(fc.record({ input: text, output: text }), { maxLength: 4 }).map(lines),
    )
    const codes = new Set()
    fc.assert(
      fc.property(fc.constantFrom(...BASELINE_NAMES), prompt, (name, content) => {
        const reply = answerAsBaseline(name, user(content))
        expect(reply).toMatch(
          /^This is a program search, not a language model\.[^`]+```python\ndef fn\(x\):\n[^`]+```\n$/,
        )
        codes.add(codeOf(reply))
      }),
      { seed: 1, numRuns: 500 },
    )
    for (const code of [...codes].slice(0, 30)) {
      expect(await sandbox.run({ code, inputs: ['1 + 1'], scoring: 'standard' })).toMatchObject([
        { status: 'ok' },
      ])
    }
  })
})

describe('as a model', () => {
  it.each(BASELINE_NAMES)('%s answers from a thread, for nothing', async (name) => {
    const threads = new Threads(1)
    onTestFinished(() => threads.close())
    const model = baselineModel(name)
    expect(model).toMatchObject({ identity: { baseline: name, version: 1 }, price: { input: 0, output: 0 } })

    const provider = await model.connect(() => {}, searchIn(threads))
    const messages = user(
      lines(
        spoilLast(
          3,
          examplesOf(
            WORDS,
            cipher((i) => i + 2),
          ),
        ),
      ),
    )
    expect(await provider.complete({ messages })).toEqual({
      text: answerAsBaseline(name, messages),
      finish: 'stop',
    })
    await expect(provider.complete({ messages }, AbortSignal.abort(new Error('stopped')))).rejects.toThrow(
      'stopped',
    )
  })

  it('refuses a name that is no baseline', () => {
    expect(() => baselineModel('baseline-x')).toThrow('Use one of baseline, baseline-strict, baseline-online')
  })
})
